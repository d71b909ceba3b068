package plan

import (
	"testing"

	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

// removedRelations prunes every consumer of the world's offer, and counts the relations that would go.
func (w *world) removedRelations(t *testing.T) int {
	emptied := manifest.OfferRequest{URL: w.request.URL, Exclusive: manifest.Exclusive{Consumers: true}}
	request := manifest.Request{Offers: []manifest.OfferRequest{emptied}, FromManifest: true}
	p, err := MakePruning(request, w.graph(), Pruning{})
	if err != nil || len(p.Obstacles) > 0 {
		t.Fatalf("cannot plan: %v, %+v", err, p)
	}
	removed := 0
	for _, s := range p.Steps {
		if _, removes := s.(*step.RemoveRelation); removes {
			removed++
		}
	}
	return removed
}

func TestAPruneRemovesOnlyARelationThatHasAConnection(t *testing.T) {
	for connected, want := range map[string]int{"database": 1, "replica": 0} {
		w := newWorld()
		w.replica()
		w.offer(nil, "database", "replica")
		w.consume(state.SAAS{Name: "ledger"}, "database")
		connection := state.Connection{Model: w.shop.UUID, Endpoint: connected, User: "admin"}
		w.store.Offers.Value[0].Connections = state.Know([]state.Connection{connection})
		if got := w.removedRelations(t); got != want {
			t.Errorf("with a connection on %s, %d relations would go, not %d", connected, got, want)
		}
	}
}
