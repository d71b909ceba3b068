package step

import (
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestNothingIsRemovedWithoutProofOfItsSAAS(t *testing.T) {
	g := graphOf(unchanged)
	at := Place{Model: g.Model("shop"), Offering: g.Model("store"), URL: ledger}
	for _, s := range []Step{NewRemoveRelation(g, at, tillEnds, topology.Removable{}), NewRemoveSAAS(at, "ledger", topology.Removable{})} {
		if s.Pending() {
			t.Errorf("%s is to be sent", Name(s))
		}
	}
}

func TestAPrunedGrantIsLookedAtAgainBeforeItGoes(t *testing.T) {
	granted := func(then func(*estate)) *topology.Graph {
		return graphOf(func(e *estate) {
			e.offer.Admin, e.offer.Users = true, []juju.Grant{{User: "bob", Access: juju.OfferConsume}}
			e.offer.Connections = state.Know([]state.Connection{})
			then(e)
		})
	}
	revoke := NewLowerGrant(AtOffer(granted(unchanged).Model("store"), ledger), "bob", juju.OfferNone)
	for name, c := range map[string]struct {
		meanwhile func(*estate)
		want      State
	}{
		"nothing has changed":      {unchanged, Pending},
		"the offer was made anew":  {remade, Conflict},
		"a relation relies on it":  {func(e *estate) { e.offer.Connections.Value = []state.Connection{{User: "bob"}} }, Conflict},
		"the listing is cut short": {func(e *estate) { e.offer.Connections.Read = state.Partial }, Unknown},
	} {
		if got := revoke.Observe(granted(c.meanwhile)); got.State != c.want {
			t.Errorf("%s: got %+v, want %d", name, got, c.want)
		}
	}
}

func TestALoweringThatLeavesTooLittleIsNotDone(t *testing.T) {
	granted := func(grants ...juju.Grant) *topology.Graph {
		return graphOf(func(e *estate) {
			e.offer.Admin, e.offer.Users, e.offer.Connections = true, grants, state.Know([]state.Connection{})
		})
	}
	before := granted(juju.Grant{User: "bob", Access: juju.OfferAdmin})
	verify := NewLowerGrant(AtOffer(before.Model("store"), ledger), "bob", juju.OfferConsume).verify
	if err := verify(granted(juju.Grant{User: "bob", Access: juju.OfferConsume})); err != nil {
		t.Error(err)
	}
	if verify(granted(juju.Grant{User: "ann", Access: juju.OfferRead})) == nil {
		t.Error("bob has lost all access, and that passes")
	}
}
