package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/report"
)

// manyDatabases has an offer for each verdict. All but two of them fit south:shop.till.
const manyDatabases = `
current: south:shop
controllers:
  north:
    models:
      db:
        applications: {ledger-db: , backend: }
        offers: {good: "ledger-db:database", taken: "ledger-db:database", web: "backend:website"}
  cluster:
    cloud: microk8s
    cluster-ip: {laptop: answers}
    models:
      db: {applications: {postgresql-k8s: }, offers: {hidden: "postgresql-k8s:database"}}
  guest:
    client: {user: deployer}
    models:
      ops/db:
        applications: {ledger-db: }
        offers:
          granted: {application: ledger-db, endpoints: [database], grant: {deployer: consume}}
          readable: {application: ledger-db, endpoints: [database], grant: {deployer: read}}
  south:
    models:
      near: {applications: {ledger-db: }, offers: {near: "ledger-db:database"}}
      shop:
        applications: {till: , taken: frontend, ledger-db: }
        offers: {own: "ledger-db:database"}
`

func decodeJSON[T any](t *testing.T, got result) (document T) {
	t.Helper()
	if err := json.Unmarshal([]byte(got.stdout), &document); err != nil {
		t.Fatalf("%v\n%s", err, got)
	}
	return document
}

func TestOffersForGivesTheVerdictsOfPlan(t *testing.T) {
	t.Parallel()
	r := newRig(t, manyDatabases)
	offers := decodeJSON[report.Offers](t, r.xrel(t, exitOK, "offers --for till --format json")).Offers
	statusReads := map[string]int{}
	for _, call := range r.Calls() {
		if call.Name() == "Client.FullStatus" {
			statusReads[call.Controller+":"+call.Model]++
		}
	}
	for model, reads := range statusReads {
		if reads > 1 {
			t.Errorf("%s was read %d times", model, reads)
		}
	}

	got := lists.Map(offers, func(offer report.ListedOffer) string { return offer.Status + " " + offer.URL })
	want := []string{
		"pass north:admin/db.good", "pass south:admin/near.near", "unknown guest:ops/db.granted",
		"fail cluster:admin/db.hidden", "fail guest:ops/db.readable", "fail north:admin/db.taken",
	}
	if !slices.Equal(got, want) || len(r.changes()) > 0 {
		t.Fatalf("got %q, want %q", got, want)
	}
	problems := func(checks []report.Check) []string {
		found := lists.Filter(checks, func(c report.Check) bool { return c.Status != "pass" })
		return lists.Set(lists.Map(found, func(c report.Check) string { return fmt.Sprint(c) }))
	}
	for _, offer := range offers {
		code := map[string]exitCode{"fail": exitRefused}[offer.Status]
		command := strings.TrimPrefix(offer.Apply, "juju-xrel ")
		planned := decodeJSON[report.Document](t, r.xrel(t, code, command+" --dry-run --format json"))
		if got, want := problems(offer.Fits[0].Checks), problems(planned.Checks); !slices.Equal(got, want) {
			t.Errorf("%s: offers finds\n%q\nand plan\n%q", offer.URL, got, want)
		}
	}

	r.xrel(t, exitOK, strings.TrimPrefix(offers[0].Apply, "juju-xrel ")+" -y")
	const related = "pass      north:admin/db.good:database (postgresql_client), already related\n"
	if got := r.xrel(t, exitOK, "offers north --for shop.till:db -c south"); !strings.HasPrefix(got.stdout, related) {
		t.Error(got)
	}
}

func TestOffersForNamesWhatIsWrongWithTheApplication(t *testing.T) {
	t.Parallel()
	r := newRig(t, manyDatabases)
	for application, want := range map[string]string{
		"tile":            "model south:admin/shop has no application tile: it has ledger-db, taken and till",
		"till:dv":         "till has no endpoint dv: it has db",
		"shpo.till":       "you can see no model south:shpo",
		"soutj:shop.till": `cannot find controller "soutj"`,
		"*.till":          "cannot read consumer",
	} {
		if got := r.xrel(t, exitUsage, "offers --for "+application); !strings.Contains(got.stderr, want) {
			t.Errorf("%s: want %q\n%s", application, want, got)
		}
	}
	r.SetDown("north", true)
	if got := r.xrel(t, exitFailed, "offers --for till"); !strings.Contains(got.stdout, "4 offers for") {
		t.Errorf("the other controllers' offers are missing\n%s", got)
	}
	r.SetDown("south", true)
	if got := r.xrel(t, exitFailed, "offers guest --for till"); got.stdout != "" {
		t.Errorf("it lists offers for an application that it could not read\n%s", got)
	}
}
