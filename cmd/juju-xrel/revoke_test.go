package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"juju-xrel/internal/sandbox"
)

// accessEstate takes a release and, for JAAS, the line that puts it in front.
const accessEstate = `
%s
controllers:
  north:
    version: "%s"
    models:
      store:
        applications: {ledger-db: }
        offers:
          books:
            application: ledger-db
            endpoints: [database]
            grant: {ann@example.test: consume, ben@example.test: admin, cat@example.test: read, dan@example.test: admin}
      shop:
        applications: {till: }
        saas: {books: {offer: "north:store.books", user: ann@example.test}}
        relations: [till books]
`

type accessCase struct{ name, version, front, controller, owner, cut string }

var accessCases = []accessCase{
	{"2.9", "2.9", "", "north", "admin", "suspends them at once"},
	{"3.6", "3.6", "", "north", "admin", "suspends them at once"},
	{"4.0", "4.0", "", "north", "admin", "next renewal"},
	{"JAAS", "3.6", "jaas: {front: {controllers: [north]}}", "front", "alice@example.test", "next renewal"},
}

func (c accessCase) start(t *testing.T) *rig {
	return newRig(t, fmt.Sprintf(accessEstate, c.front, c.version))
}

// requireGrants compares the grants of the estate's four users.
func (c accessCase) requireGrants(t *testing.T, r *rig, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for user, level := range r.State().Models["north:"+c.owner+"/store"].Offers["books"].Grants {
		if name, ours := strings.CutSuffix(user, "@example.test"); ours && user != c.owner {
			got[name] = level
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("the grants are %v, want %v", got, want)
	}
}

func (r *rig) writeManifest(t stopper, text string) {
	if err := os.WriteFile(filepath.Join(r.dir, "manifest.yaml"), []byte(text), 0o600); err != nil {
		t.Fatalf("%v", err)
	}
}

func TestRevokeTakesEveryLevelOnEveryRelease(t *testing.T) {
	t.Parallel()
	for _, c := range accessCases {
		t.Run(c.name, func(t *testing.T) {
			r := c.start(t)
			line := "revoke -y " + c.controller + ":store.books ann@example.test ben@example.test cat@example.test"
			want := exitOK
			if c.name == "4.0" {
				// It hides whether everyone@external keeps the relation up.
				want = exitUnconfirmed
			}
			got := r.xrel(t, want, line)
			if !strings.Contains(got.stdout, "/shop.till:db") || !strings.Contains(got.stdout, c.cut) {
				t.Errorf("the cut is not described\n%s", got)
			}
			c.requireGrants(t, r, map[string]string{"dan": "admin"})

			_ = r.clock.Sleep(t.Context(), 4*time.Minute) // the clock is virtual
			relation, _ := relationBetween(r.State().Models["north:"+c.owner+"/shop"], "till:db", "books:database")
			if relation.Status != "suspended" {
				t.Errorf("the relation is %s", relation.Status)
			}
			r.ResetCalls()
			r.xrel(t, exitOK, line)
			if sent := r.changes(); len(sent) > 0 {
				t.Errorf("a second run sent %v", sent)
			}
		})
	}
}

const lowerGrants = `{offers: [{url: "%s:store.books", exclusive: [grants], grant: {ben@example.test: consume}}]}`

func TestPruneLowersGrantsOnEveryRelease(t *testing.T) {
	t.Parallel()
	for _, c := range accessCases {
		t.Run(c.name, func(t *testing.T) {
			r := c.start(t)
			r.writeManifest(t, fmt.Sprintf(lowerGrants, c.controller))
			got := r.xrel(t, exitOK, "apply -y --prune -f manifest.yaml")
			c.requireGrants(t, r, map[string]string{"ann": "consume", "ben": "consume"})
			if hides := strings.Contains(got.stdout, "cannot see the grants"); hides != (c.version == "4.0") {
				t.Error(got)
			}
		})
	}
}

// Revoking admin sets consume, which would raise a user whom someone else has lowered since the plan.
func TestLoweringNeverRaisesAGrant(t *testing.T) {
	t.Parallel()
	c := accessCases[1]
	r := c.start(t)
	r.writeManifest(t, fmt.Sprintf(lowerGrants, c.controller))
	r.xrel(t, exitOK, "plan --prune -f manifest.yaml")
	planning := 0
	for _, call := range r.Calls() {
		if call.Method == "ListApplicationOffers" {
			planning++
		}
	}
	var mu sync.Mutex
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method != "ListApplicationOffers" {
			return sandbox.Fault{}
		}
		mu.Lock()
		defer mu.Unlock()
		planning--
		if planning == -1 {
			r.juju(t.Context(), "revoke", "-c", "north", "ben@example.test", "consume", "admin/store.books")
		}
		return sandbox.Fault{}
	})
	// ben is left with less than the manifest lists, so the goal is not met.
	r.xrel(t, exitFailed, "apply -y --prune -f manifest.yaml")
	c.requireGrants(t, r, map[string]string{"ann": "consume", "ben": "read"})
}
