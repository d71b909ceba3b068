package step

import (
	"testing"

	"juju-xrel/internal/state"
)

func TestANewSAASIsNotTakenBackWhileItsApplicationIsToUseAnotherOfferOfTheModel(t *testing.T) {
	unreachable := func(e *estate) { e.relation.Ends, e.saas.Fault = nil, state.SAASNoPath }
	for name, c := range map[string]struct {
		otherConsumer string
		meanwhile     func(*estate)
		want          State
	}{
		"the same application":      {"till", noRelation, Premature},
		"another application":       {"kiosk", noRelation, Pending},
		"neither SAAS has a way in": {"till", unreachable, Pending},
	} {
		g := graphOf(noSAAS)
		at := Place{Model: g.Model("shop"), Offering: g.Model("store"), URL: ledger}
		atBooks, otherEnds := at, tillEnds
		atBooks.URL.Name, otherEnds.SAAS.Application, otherEnds.Consumer.Application = "books", "books", c.otherConsumer
		consume := NewConsume(at, "ledger", "", []string{"database"})
		set := NewSet([]Step{consume, NewRelate(g, at, tillEnds, nil), NewRelate(g, atBooks, otherEnds, nil)})
		if got := consume.Call(set).Undo.Observe(graphOf(c.meanwhile)); got.State != c.want {
			t.Errorf("%s: got %+v, want %d", name, got, c.want)
		}
	}
}
