package main

import (
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/sandbox"
)

// JAAS is busy at first, so a call that did not wait for its turn would overtake the one that is shown before it.
func TestAModelNamedThroughJAASAndDirectlyHasOneOrder(t *testing.T) {
	t.Parallel()
	r := newRig(t, `
jaas: {front: {controllers: [north]}}
controllers:
  north:
    client: {name: north}
    models:
      alice@example.test/store:
        applications: {ledger-db: }
        offers: {books: "ledger-db:database", spare: "ledger-db:database"}`)
	const manifest = `
offers:
  - {url: "front:alice@example.test/store.books", grant: {ann@example.test: consume}}
  - {url: "north:alice@example.test/store.spare", grant: {ben@example.test: consume}}`
	if err := os.WriteFile(filepath.Join(r.dir, "manifest.yaml"), []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	const refusals = 5
	var tries atomic.Int32
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Changing && call.Controller == "front" && tries.Add(1) <= refusals {
			return sandbox.TryAgain()
		}
		return sandbox.Fault{}
	})
	r.xrel(t, exitOK, "apply -y -f manifest.yaml")
	got := lists.Map(r.changes(), func(call sandbox.Call) string { return call.Controller })
	if want := append(slices.Repeat([]string{"front"}, refusals+1), "north"); !slices.Equal(got, want) {
		t.Errorf("the calls went to %q, want %q", got, want)
	}
}
