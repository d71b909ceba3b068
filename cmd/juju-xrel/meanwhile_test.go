package main

// Other people, and outages, in the middle of a run.

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/sandbox"
)

const (
	tillRelation = "north:store.ledger-db south:shop.till"
	slowly       = "delays: {saas: 3s, join: 4s, register: 6s, hook: 3s, remove: 10s}\n"
)

func bareRig(t *testing.T, top string) *rig {
	return newRig(t, top+fmt.Sprintf(faultEstate, "3.6", "", "", ""))
}

func relatedRig(t *testing.T, top string) *rig {
	return newRig(t, top+fmt.Sprintf(faultEstate, "3.6", ledgerOffer, ledgerSAAS, "till ledger-db"))
}

// someoneElse runs juju commands, from any goroutine.
func (r *rig) someoneElse(t *testing.T, lines ...string) {
	for _, line := range lines {
		if got := r.juju(t.Context(), strings.Fields(line)...); got.code != exitOK {
			t.Errorf("juju %s: %s", line, got)
		}
	}
}

// before acts once, when a call has arrived and not been served.
func (r *rig) before(method string, act func() sandbox.Fault) { job{}.strike(r, method, act) }

// adjusted runs a command line on a changed system, and requires an exit code and words in its output.
func (r *rig) adjusted(t *testing.T, adjust func(*system), want exitCode, line string, words ...string) result {
	t.Helper()
	got, err := r.run(t.Context(), adjust, strings.Fields(line)...)
	if err != nil || got.code != want {
		t.Fatalf("juju-xrel %s: want exit %d; %v\n%s", line, want, err, got)
	}
	for _, word := range words {
		if !strings.Contains(got.stdout+got.stderr, word) {
			t.Fatalf("juju-xrel %s does not say %q\n%s", line, word, got)
		}
	}
	return got
}

func (r *rig) requireState(t *testing.T, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if state := r.State().String(); !strings.Contains(state, line) {
			t.Fatalf("%q is not in\n%s", line, state)
		}
	}
}

// alarmClock makes things happen as the command waits past given times.
type alarmClock struct {
	clock.Clock
	start  time.Time
	mu     sync.Mutex
	alarms []alarm
}

type alarm struct {
	at   time.Duration
	ring func()
}

func (c *alarmClock) Sleep(ctx context.Context, d time.Duration) error {
	err := c.Clock.Sleep(ctx, d)
	c.mu.Lock()
	defer c.mu.Unlock()
	for ; len(c.alarms) > 0 && c.Now().Sub(c.start) >= c.alarms[0].at; c.alarms = c.alarms[1:] {
		c.alarms[0].ring()
	}
	return err
}

func withAlarms(alarms ...alarm) func(*system) {
	return func(sys *system) { sys.clock = &alarmClock{Clock: sys.clock, start: sys.clock.Now(), alarms: alarms} }
}

func TestLostCallIsNotRepeatedOnSomeoneElsesChange(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, method, line string
		start              func(*testing.T, string) *rig
		theirs             []string
		stays              string
	}{
		{
			"an offer of another application", "Offer", "apply -y " + tillRelation, bareRig,
			[]string{"offer -c north store.backend:website ledger-db"}, "offer ledger-db backend:website\n",
		},
		{
			"an offer of other endpoints", "Offer", "apply -y " + tillRelation, bareRig,
			[]string{"offer -c north store.ledger-db:metrics"}, "offer ledger-db ledger-db:metrics\n",
		},
		{
			"a SAAS for another offer", "Consume", "apply -y " + tillRelation, bareRig,
			[]string{"consume -m south:shop north:admin/store.bystander ledger-db"}, "saas ledger-db north:admin/store.bystander website admin",
		},
		{
			"a relation on the SAAS that was to go", "DestroyConsumedApplications", "remove -y " + tillRelation, relatedRig,
			[]string{"relate -m south:shop second-till ledger-db"}, "relation second-till:db ledger-db:database joined\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := c.start(t, "")
			r.before(c.method, func() sandbox.Fault {
				r.someoneElse(t, c.theirs...)
				return sandbox.DropBefore()
			})
			r.xrel(t, exitFailed, c.line)
			r.requireState(t, c.stays)
		})
	}
}

func TestRollbackSparesASAASThatSomeoneHasBegunToUse(t *testing.T) {
	t.Parallel()
	r := bareRig(t, "")
	r.before("AddRelation", func() sandbox.Fault {
		r.someoneElse(t, "relate -m south:shop second-till ledger-db")
		return sandbox.CallError("", "out of order")
	})
	got := r.xrel(t, exitFailed, "apply -y --format json "+tillRelation)
	requireTrueReport(t, r.State(), got)
	r.requireState(t, "relation second-till:db ledger-db:database joined\n")
}

func TestSameRelationMadeBySomeoneElseIsAdopted(t *testing.T) {
	t.Parallel()
	r := bareRig(t, "")
	r.before("AddRelation", func() sandbox.Fault {
		r.someoneElse(t, "relate -m south:shop till ledger-db")
		return sandbox.Fault{}
	})
	r.adjusted(t, nil, exitOK, "apply -y --format json "+tillRelation, "someone else had just done it")
}

func TestRemoveSparesWhatAppearsDuringItsWait(t *testing.T) {
	t.Parallel()
	t.Run("a relation on the SAAS", func(t *testing.T) {
		r := relatedRig(t, slowly)
		relate := alarm{5 * time.Second, func() { r.someoneElse(t, "relate -m south:shop second-till ledger-db") }}
		r.adjusted(t, withAlarms(relate), exitUnconfirmed, "remove -y --offers "+tillRelation, "kept: still used by second-till:db")
		r.requireState(t, "relation second-till:db ledger-db:database joined\n", "offer ledger-db ledger-db")
	})
	t.Run("a relation on a SAAS that was idle", func(t *testing.T) {
		r := newRig(t, fmt.Sprintf(faultEstate, "3.6", ledgerOffer, ledgerSAAS, ""))
		r.before("DestroyRelation", func() sandbox.Fault {
			r.someoneElse(t, "relate -m south:shop second-till ledger-db")
			return sandbox.Fault{}
		})
		manifest := `offers: [{url: north:store.bystander, consumers: [south:shop.frontend]}, {url: north:store.ledger-db, consumers: [south:shop.till]}]`
		r.adjusted(t, func(sys *system) { sys.stdin = strings.NewReader(manifest) }, exitOK, "remove -y -f -", "kept: still used by second-till:db")
		r.requireState(t, "relation second-till:db ledger-db:database joined\n")
	})
	t.Run("a new offer of the same name", func(t *testing.T) {
		r := relatedRig(t, slowly)
		remake := alarm{25 * time.Second, func() { r.RemakeOffer("north:store.ledger-db") }}
		r.adjusted(t, withAlarms(remake), exitUnconfirmed, "remove -y --offers "+tillRelation, "the name now stands for a new offer")
		r.requireState(t, "offer ledger-db ledger-db")
	})
}

func TestOfferMadeAnewInMidRunIsLeftAlone(t *testing.T) {
	t.Parallel()
	remakeBefore := func(method string) *rig {
		r := newRig(t, fmt.Sprintf(faultEstate, "3.6", ledgerOffer, "", ""))
		r.before(method, func() sandbox.Fault {
			r.RemakeOffer("north:store.ledger-db")
			return sandbox.Fault{}
		})
		return r
	}
	remakeBefore("GetConsumeDetails").adjusted(t, nil, exitFailed, "apply -y "+newRelation, "removed and made again")
	// The details are fetched while the grant is sent, so they may be the old offer's or the new one's.
	late := remakeBefore("ModifyOfferAccess")
	late.adjusted(t, nil, exitFailed, "apply -y "+newRelation, "the offer was not consumed")
	if slices.ContainsFunc(late.changes(), func(call sandbox.Call) bool { return call.Method == "AddRelation" }) {
		t.Errorf("it related to an offer that was not checked:\n%s", late.State())
	}

	// The second listing is the look before the offer is removed.
	r := newRig(t, fmt.Sprintf(faultEstate, "3.6", ledgerOffer, "", ""))
	r.beforeCall("ListApplicationOffers", 2, func() { r.RemakeOffer("north:store.ledger-db") })
	manifest := `offers: [{url: north:store.bystander, consumers: [south:shop.frontend]}, {url: north:store.ledger-db}]`
	r.adjusted(t, func(sys *system) { sys.stdin = strings.NewReader(manifest) }, exitUnconfirmed, "remove -y --offers -f -", "a new offer")
	r.requireState(t, "offer ledger-db ledger-db")
}

// slowTypist lets something happen between the question and the answer.
type slowTypist struct{ meanwhile func() }

func (s slowTypist) Read(p []byte) (int, error) {
	s.meanwhile()
	return copy(p, "y\n"), io.EOF
}

func TestEverythingIsReadAgainAfterTheAnswer(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		theirs string
		code   exitCode
		says   string
		sent   int
	}{
		{"offer -c north store.backend:website ledger-db", exitRefused, "now fails", 0},
		{"offer -c north store.ledger-db:metrics", exitRefused, "the plan is stale", 0},
		{"disable-command -m south:shop all", exitRefused, "model-ready", 0},
		{"model-config -m north:store saas-ingress-allow=198.51.100.0/24", exitRefused, "ingress", 0},
		{"offer -c north store.ledger-db:database", exitOK, "2 of 2 steps done", 2},
	} {
		t.Run(c.theirs, func(t *testing.T) {
			r := bareRig(t, "")
			r.adjusted(t, func(sys *system) {
				sys.interactive, sys.stdin = true, slowTypist{func() {
					r.someoneElse(t, c.theirs)
					r.ResetCalls()
				}}
			}, c.code, "apply --via 203.0.113.0/24 "+tillRelation, c.says)
			if sent := r.changes(); len(sent) != c.sent {
				t.Errorf("sent %v", sent)
			}
		})
	}
}

func TestWaitsOutlastOutages(t *testing.T) {
	t.Parallel()
	for _, controller := range []string{"north", "south"} {
		for _, c := range []struct {
			line  string
			start func(*testing.T, string) *rig
		}{{"apply -y ", bareRig}, {"remove -y ", relatedRig}, {"remove -y --offers ", relatedRig}} {
			line := c.line + "--format json " + tillRelation
			t.Run(c.line+controller+" drops every connection", func(t *testing.T) {
				r := c.start(t, slowly)
				var alarms []alarm
				for second := range 30 {
					alarms = append(alarms, alarm{time.Duration(second) * time.Second, func() { r.DropConnections(controller) }})
				}
				got := r.adjusted(t, withAlarms(alarms...), exitOK, line, `"confirmed": "both"`)
				requireTrueReport(t, r.State(), got)
			})
			t.Run(c.line+controller+" is silent for a while", func(t *testing.T) {
				r := c.start(t, slowly)
				var silent atomic.Bool
				r.Intercept(func(call sandbox.Call) sandbox.Fault {
					if silent.Load() && call.Controller == controller {
						return sandbox.DropBefore()
					}
					if call.Method == "DestroyConsumedApplications" && len(r.State().Models["north:admin/store"].Offers["ledger-db"].Connections) > 0 {
						t.Error("the SAAS went before the offering side had let go")
					}
					return sandbox.Fault{}
				})
				outage := withAlarms(alarm{6 * time.Second, func() { silent.Store(true) }}, alarm{25 * time.Second, func() { silent.Store(false) }})
				got := r.adjusted(t, outage, exitOK, line, `"confirmed": "both"`)
				requireTrueReport(t, r.State(), got)
			})
		}
	}
}

func TestControllerThatGoesDownDuringAWait(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		controller, line string
		start            func(*testing.T, string) *rig
		at               time.Duration
		code             exitCode
		says             string
	}{
		{"south", "apply", bareRig, time.Second, exitFailed, `"result": "failed"`},
		{"south", "apply", bareRig, 6 * time.Second, exitFailed, `"health": "unknown"`},
		// The consuming side tells of the loss first.
		{"north", "apply", bareRig, 6 * time.Second, exitUnconfirmed, `"health": "error"`},
		{"south", "remove", relatedRig, 5 * time.Second, exitFailed, `"health": "unknown"`},
		{"north", "remove", relatedRig, 15 * time.Second, exitUnconfirmed, `"confirmed": "consumer"`},
	} {
		t.Run(fmt.Sprint(c.line, " loses ", c.controller, " at ", c.at), func(t *testing.T) {
			r := c.start(t, slowly)
			line := c.line + " -y --wait 1m --format json " + tillRelation
			got := r.adjusted(t, withAlarms(alarm{c.at, func() { r.SetDown(c.controller, true) }}), c.code, line, c.says)
			requireTrueReport(t, r.State(), got)
			r.SetDown(c.controller, false)
			got = r.xrel(t, exitOK, line)
			requireTrueReport(t, r.State(), got)
		})
	}
}

func TestReplyThatIsLostWithItsControllerLeavesTheRelationUnknown(t *testing.T) {
	t.Parallel()
	r := bareRig(t, "")
	var lost atomic.Bool
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method == "AddRelation" && lost.CompareAndSwap(false, true) {
			return sandbox.DropAfter()
		} else if lost.Load() {
			return sandbox.DropBefore()
		}
		return sandbox.Fault{}
	})
	r.adjusted(t, nil, exitFailed, "apply -y --format json "+tillRelation, "whether it took effect could not be read", `"health": "unknown"`)
	r.requireState(t, "relation till:db ledger-db:database joined\n")
}

func TestInterruptDuringAWaitConfirmsNothing(t *testing.T) {
	t.Parallel()
	for line, r := range map[string]*rig{"apply": bareRig(t, slowly), "remove --offers": relatedRig(t, slowly)} {
		ctx, interrupt := context.WithCancel(t.Context())
		got, err := r.run(ctx, withAlarms(alarm{6 * time.Second, interrupt}), strings.Fields(line+" -y --format json "+tillRelation)...)
		if interrupt(); err != nil || got.code != exitInterrupted || documentOf(t, got).Relations[0].Confirmed != "no" {
			t.Errorf("%s: %v\n%s", line, err, got)
		}
		if slices.ContainsFunc(r.changes(), func(c sandbox.Call) bool { return c.Method == "DestroyConsumedApplications" }) {
			t.Errorf("%s removed the SAAS", line)
		}
	}
}

func TestSlowCallsDoNotUseUpTheWait(t *testing.T) {
	t.Parallel()
	r := bareRig(t, "")
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Changing {
			_ = r.clock.Sleep(context.Background(), time.Minute) // a virtual sleep cannot fail
		}
		return sandbox.Fault{}
	})
	r.xrel(t, exitOK, "apply -y --wait 10s "+tillRelation)
}
