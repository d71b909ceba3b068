package main

// Two operators who ask for different things at once. The loser must say so.

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"juju-xrel/internal/sandbox"
)

const raceEstate = `
controllers:
  east:
    version: "%s"
    users: {bob: login, ann: login}
    models:
      web:
        applications: {prod: backend, staging: backend, ledger-db: }
        offers: {shared: "prod:website", books: "ledger-db:database"}
  west:
    models:
      a: {applications: {frontend: }}
      b: {applications: {frontend: }}
`

func raceRig(t *testing.T, version string) *rig { return newRig(t, fmt.Sprintf(raceEstate, version)) }

// beforeCall acts when the nth call of a method has arrived and not been served.
func (r *rig) beforeCall(method string, nth int32, act func()) {
	var calls atomic.Int32
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method == method && calls.Add(1) == nth {
			act()
		}
		return sandbox.Fault{}
	})
}

// rival runs a whole command of someone else's, which must succeed. It may be called from any goroutine.
func (r *rig) rival(t *testing.T, line string) {
	if got, err := r.run(t.Context(), nil, strings.Fields(line)...); err != nil || got.code != exitOK {
		t.Errorf("the rival's %s: %v\n%s", line, err, got)
	}
}

func TestRaceForAnOffer(t *testing.T) {
	t.Parallel()
	const (
		ours   = "apply -y east:web.site:website --application prod west:a.frontend"
		theirs = "offer -c east web.staging:website site"
	)
	for _, c := range []struct {
		name, version, method string
		nth                   int32
		flags                 string
	}{
		{"between our read and our write", "3.6", "ListApplicationOffers", 2, ""},
		{"after our write", "3.6", "Consume", 1, ""},
		{"after our write, with no wait", "3.6", "Consume", 1, " --wait 0"},
		{"just before a write that cannot overwrite", "4.0", "Offer", 1, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := raceRig(t, c.version)
			r.beforeCall(c.method, c.nth, func() { r.someoneElse(t, theirs) })
			r.adjusted(t, nil, exitFailed, ours+c.flags, "someone else has changed offer site", "it offers staging, not prod")
			r.requireState(t, "offer site staging:website\n")
			if left := r.State().Models["west:admin/a"]; len(left.SAAS)+len(left.Relations) > 0 {
				t.Errorf("our consumer is tied to their application:\n%s", r.State())
			}
		})
	}
	t.Run("an offer that needed no change", func(t *testing.T) {
		r := raceRig(t, "3.6")
		r.beforeCall("AddRelation", 1, func() { r.someoneElse(t, "offer -c east web.staging:website shared") })
		const adopting = "apply -y east:web.shared --application prod west:a.frontend"
		r.adjusted(t, nil, exitFailed, adopting, "it offers staging, not prod")
	})
}

// A step that can do without another must still not go on to an offer or a SAAS that has changed hands.
func TestNothingIsBuiltOnALostRace(t *testing.T) {
	t.Parallel()
	for name, ours := range map[string]string{
		"after an update": "{url: east:web.shared, endpoints: [website, juju-info], grant: {bob: consume}, " +
			"consumers: [west:a.frontend]}",
		"with no change to the offer": "{url: east:web.shared, consumers: [west:a.frontend]}",
		"after a grant":               "{url: east:web.shared, grant: {bob: consume}, consumers: [west:a.frontend]}",
	} {
		t.Run(name, func(t *testing.T) {
			r := raceRig(t, "3.6")
			r.beforeCall("ListApplicationOffers", 2, func() { r.someoneElse(t, "offer -c east web.staging:website shared") })
			manifest := func(sys *system) { sys.stdin = strings.NewReader("offers: [" + ours + "]") }
			r.adjusted(t, manifest, exitFailed, "apply -y -f -", "someone else has changed offer shared")
			after := r.State()
			granted := after.Models["east:admin/web"].Offers["shared"].Grants["bob"] != ""
			if left := after.Models["west:admin/a"]; granted || len(left.SAAS)+len(left.Relations) > 0 {
				t.Errorf("their application was given a user or a consumer:\n%s", after)
			}
		})
	}
}

func TestAnOfferThatWasRepointedIsNotRemoved(t *testing.T) {
	t.Parallel()
	r := raceRig(t, "3.6")
	r.beforeCall("ListApplicationOffers", 2, func() { r.someoneElse(t, "offer -c east web.staging:website shared") })
	r.adjusted(t, nil, exitUnconfirmed, "remove -y --offers east:web.shared", "it offers staging, not prod")
	r.requireState(t, "offer shared staging:website\n")
}

func TestRaceForEndpoints(t *testing.T) {
	t.Parallel()
	const ours = "apply -y east:web.books:metrics"
	t.Run("theirs are not dropped", func(t *testing.T) {
		r := raceRig(t, "3.6")
		const theirs = "offer -c east web.ledger-db:database,juju-info books"
		r.beforeCall("ListApplicationOffers", 2, func() { r.someoneElse(t, theirs) })
		r.adjusted(t, nil, exitFailed, ours, "not sent: someone else has changed offer books")
		r.requireState(t, "offer books ledger-db:database,juju-info\n")
	})
	t.Run("the loss of ours is seen", func(t *testing.T) {
		r := raceRig(t, "3.6")
		r.beforeCall("ListApplicationOffers", 3, func() { r.someoneElse(t, "offer -c east web.ledger-db:database books") })
		r.adjusted(t, nil, exitFailed, ours, "someone else has changed offer books", "it lacks metrics")
	})
}

func TestRaceForAGrant(t *testing.T) {
	t.Parallel()
	const ours = "apply -y east:web.shared west:a.frontend --grant bob"
	t.Run("none is given on an offer that has changed hands", func(t *testing.T) {
		r := raceRig(t, "3.6")
		r.beforeCall("ListApplicationOffers", 2, func() { r.someoneElse(t, "offer -c east web.staging:website shared") })
		r.adjusted(t, nil, exitFailed, ours, "someone else has changed offer shared")
		if level := r.State().Models["east:admin/web"].Offers["shared"].Grants["bob"]; level != "" {
			t.Errorf("bob was given %s", level)
		}
	})
	t.Run("its loss is seen", func(t *testing.T) {
		r := raceRig(t, "3.6")
		r.beforeCall("Consume", 1, func() { r.someoneElse(t, "revoke -c east bob consume admin/web.shared") })
		r.adjusted(t, nil, exitFailed, ours, "bob has the access read, not consume")
	})
}

func TestRaceForViaAndUser(t *testing.T) {
	t.Parallel()
	const relation = "apply -y east:web.shared west:a.frontend "
	for _, c := range []struct {
		name, method, ours, theirs string
		code                       exitCode
		says                       string
	}{
		{"another user", "Consume", "--consume-as ann", "--consume-as bob", exitFailed, "acts for bob, not for ann"},
		{
			"another via", "AddRelation", "--via 203.0.113.0/24", "--via 198.51.100.0/24", exitFailed,
			"it announces 198.51.100.0/24, not 203.0.113.0/24",
		},
		{
			"a via that is not seen", "AddRelation", "--via 203.0.113.0/24 --wait 0", "--via 198.51.100.0/24", exitOK,
			"nothing shows that it is via 203.0.113.0/24",
		},
		{"the same via", "AddRelation", "--via 203.0.113.0/24", "--via 203.0.113.0/24", exitOK, "confirmed on both sides"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := raceRig(t, "3.6")
			r.beforeCall(c.method, 1, func() { r.rival(t, relation+c.theirs) })
			r.adjusted(t, nil, c.code, relation+c.ours, c.says)
			r.requireState(t, "relation frontend:backend shared:website joined")
		})
	}
}

func TestAHungOfferingSideIsNotCalledJoining(t *testing.T) {
	t.Parallel()
	r := bareRig(t, "delays: {join: 1h, register: 1h}\n")
	var related atomic.Bool
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method == "AddRelation" {
			related.Store(true)
		}
		if related.Load() && call.Method == "ListApplicationOffers" {
			_ = r.clock.Sleep(t.Context(), time.Minute) // a virtual sleep cannot fail
			return sandbox.Hang()
		}
		return sandbox.Fault{}
	})
	line := "apply -y --wait 5s --call-timeout 3s " + tillRelation
	got := r.adjusted(t, nil, exitFailed, line, "no answer to ListApplicationOffers")
	if slices.Contains(strings.Fields(got.stdout), "joining") {
		t.Error(got)
	}
}
