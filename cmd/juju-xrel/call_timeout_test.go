package main

import (
	"fmt"
	"strings"
	"testing"
)

const hangingShop = `
controllers:
  north:
    models:
      store: {applications: {postgresql: }, offers: {pg: "postgresql:database"}}
      shop: {applications: {till: }, hangs: [%s]}
      kiosk: {applications: {till: }, saas: {books: "north:store.pg"}, relations: ["till books"]}
`

func wantWords(t *testing.T, got result, phrases ...string) {
	t.Helper()
	unwrapped := strings.Join(strings.Fields(got.stdout+got.stderr), " ")
	for _, phrase := range phrases {
		if !strings.Contains(unwrapped, phrase) {
			t.Errorf("the output lacks %q:\n%s", phrase, got)
		}
	}
}

func TestCallTimeoutEndsAHungRead(t *testing.T) {
	t.Parallel()
	r := newRig(t, fmt.Sprintf(hangingShop, "Client.FullStatus"))
	r.xrel(t, exitUsage, "status --call-timeout 0")
	wantWords(t, r.xrel(t, exitFailed, "status --call-timeout 2s"),
		"Waiting for an answer to FullStatus on model north:admin/shop, for up to 2s",
		"no answer to FullStatus on model north:admin/shop within 2s",
		"kiosk")
}

func TestCallTimeoutEndsAHungChange(t *testing.T) {
	t.Parallel()
	r := newRig(t, fmt.Sprintf(hangingShop, "Application.AddRelation"))
	got := r.xrel(t, exitFailed, "apply -y --call-timeout 2s north:store.pg north:shop.till")
	wantWords(t, got, "no answer to AddRelation on model north:admin/shop within 2s", "may or may not have been done")
	if sent := r.changes(); len(sent) != 2 {
		t.Errorf("want one Consume and one AddRelation, got %v", sent)
	}
}
