package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const pruneEstate = `
controllers:
  north:
    version: "VERSION"
    models:
      store:
        applications: {ledger-db: }
        offers:
          books: {application: ledger-db, endpoints: [database], grant: {bob: consume, carol: admin}}
          bystander: {application: ledger-db, endpoints: [database], grant: {bob: consume}}
      annex: {applications: {ledger-db: }, offers: {bystander: "ledger-db:database"}}
  south:
    models:
      depot:
        applications: {till: }
        saas: {books: {offer: "north:store.books", user: bob}, bystander: "north:annex.bystander"}
        relations: [till books, till bystander]
      shop:
        applications: {till: }
`

const pruneManifest = `
offers:
  - {url: north:store.books, exclusive: [consumers, grants], grant: {carol: read}, consumers: [south:shop.till]}
`

func TestPruneAndRevokeConvergeAfterAnyMishap(t *testing.T) {
	t.Parallel()
	pruning := []string{"Consume", "AddRelation", "DestroyRelation", "DestroyConsumedApplications", "ModifyOfferAccess"}
	for _, c := range []struct {
		name, version, line string
		calls               []string
	}{
		{"manifest", "3.6", "apply -y --prune -f manifest.yaml", pruning},
		{"saved", "4.0", "apply --prune --plan plan.json", pruning[2:]},
		{"revoke-3.6", "3.6", "revoke -y north:store.books carol", pruning[4:]},
		{"revoke-4.0", "4.0", "revoke -y north:store.books everyone@external", pruning[4:]},
	} {
		start := func(t *testing.T) *rig {
			r := newRig(t, strings.Replace(pruneEstate, "VERSION", c.version, 1))
			r.writeManifest(t, pruneManifest)
			if c.name == "saved" {
				r.xrel(t, exitOK, "plan --prune -f manifest.yaml --save plan.json")
			}
			return r
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := start(t)
			before := holdings(r.State())
			r.xrel(t, exitOK, c.line)
			want := undisturbed{end: r.State().String(), kept: lacking(before, lacking(before, holdings(r.State())))}
			for _, method := range c.calls {
				for _, m := range mishaps {
					t.Run(method+"/"+m.name, func(t *testing.T) {
						r := start(t)
						requireConvergence(t, r, m.run(t, job{}, r, method, strings.Fields(c.line)), m, c.line, want)
					})
				}
			}
		})
	}
}

func requireConvergence(t *testing.T, r *rig, got result, m mishap, line string, want undisturbed) {
	if lost := lacking(want.kept, holdings(r.State())); got.code != m.code || len(lost) > 0 {
		t.Fatalf("want exit %d; lost %q\n%s", m.code, lost, got)
	}
	if got.code == exitOK && r.State().String() != want.end {
		t.Fatalf("exit 0 at\n%s%s", r.State(), got)
	}
	r.Intercept(nil)
	again := r.xrel(t, exitOK, line)
	// A manifest cannot show that it was a prune that left a SAAS unused, so the command is the operator's to run.
	const removal = "remove-saas -m south:admin/depot books"
	if strings.Contains(line, "-f") && strings.Contains(again.stdout, "# juju "+removal) {
		r.juju(t.Context(), strings.Fields(removal)...)
	}
	if end := r.State().String(); end != want.end {
		t.Errorf("ended at\n%sand not\n%s%s", end, want.end, again)
	}
}

func TestFrozenPruneCanStillBeCarriedOut(t *testing.T) {
	t.Parallel()
	r := newRig(t, frozenEstate)
	text := readText(t, "../../testdata/formats/plan-v1-prune.json")
	if err := os.WriteFile(filepath.Join(r.dir, "plan.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	r.xrel(t, exitOK, "apply --prune --plan plan.json")
	var sent []string
	for _, call := range r.changes() {
		sent = append(sent, call.Method)
	}
	slices.Sort(sent)
	const want = "AddRelation Consume DestroyConsumedApplications DestroyRelation ModifyOfferAccess Offer"
	if strings.Join(sent, " ") != want {
		t.Errorf("sent %v", sent)
	}
}
