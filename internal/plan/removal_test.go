package plan

import (
	"maps"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// graph joins the world as a reading of it would be.
func (w *world) graph(more ...*topology.Model) *topology.Graph {
	estate := state.Estate{
		Store:       juju.ControllerNames{"north": "north", "south": "south", "unread": "unread"},
		Controllers: map[juju.UUID]state.Controller{}, Targets: map[juju.ModelRef]state.Target{},
	}
	for _, model := range append(more, w.store, w.shop) {
		controller := model.Controller.Controller
		controller.Models = state.Know([]state.ModelSummary{})
		controller.Hosted = map[state.ModelKey]state.Model{model.Key(): model.Model}
		maps.Copy(controller.Hosted, estate.Controllers[controller.UUID].Hosted)
		estate.Controllers[controller.UUID] = controller
		estate.Targets[model.Ref] = state.Target{Presence: state.Present, Model: model.Key()}
	}
	return topology.New(estate)
}

// kept plans a removal, and says why it leaves the SAAS and the offer.
func (w *world) kept(t *testing.T, goal Goal) (saas, offer string) {
	p, err := Make(manifest.Request{Offers: []manifest.OfferRequest{w.request}}, w.graph(), goal)
	if err != nil || len(p.Obstacles) > 0 {
		t.Fatalf("cannot plan: %v, %+v", err, p)
	}
	for _, s := range p.SAAS() {
		saas = s.Step.Arguments().Remarks.Kept
	}
	return saas, p.Offers[0].Step.Arguments().Remarks.Kept
}

// relate adds a relation between an application of the shop and a SAAS, which it makes if need be.
func (w *world) relate(application, offer string) {
	status := &w.shop.Status.Value
	status.SAAS[offer] = state.SAAS{Name: offer, URL: w.store.Ref.Offer(offer)}
	ends := []state.RelationEnd{{Application: application, Endpoint: "db"}, {Application: offer, Endpoint: "database"}}
	status.Relations = append(status.Relations, state.Relation{ID: len(status.Relations), Ends: ends})
}

func TestEachReasonToKeepASAASOrAnOffer(t *testing.T) {
	for name, c := range map[string]struct {
		goal        Goal
		arrange     func(*world)
		saas, offer string
	}{
		"none":                     {RemoveOffers, func(*world) {}, "", ""},
		"another relation":         {RemoveOffers, func(w *world) { w.relate("kiosk", "ledger") }, "still used by kiosk", "still uses it"},
		"a second SAAS would harm": {Remove, func(w *world) { w.relate("till", "books") }, "till:db with books", ""},
		"but the offer goes too":   {RemoveOffers, func(w *world) { w.relate("till", "books") }, "", ""},
		"but not this application": {Remove, func(w *world) { w.relate("kiosk", "books") }, "", ""},
		"but not on Juju 4": {Remove, func(w *world) {
			w.relate("till", "books")
			w.store.Controller.Version = juju.Version{Major: 4}
		}, "", ""},
		"another application's offer": {RemoveOffers, func(w *world) { w.request.Application = "books" }, "", "not books"},
		"another connection": {RemoveOffers, func(w *world) {
			w.store.Offers.Value[0].Connections = state.Know([]state.Connection{{Model: "elsewhere"}})
		}, "", "1 other connection"},
		"a connection that is only counted": {RemoveOffers, func(w *world) {
			w.store.Status.Value.Offers = map[string]int{"ledger": 1}
		}, "", "counts and does not list"},
		"a relation with no connection": {RemoveOffers, func(w *world) { w.request.Consumers = nil }, "", "may use it"},
	} {
		w := newWorld()
		w.offer(nil, "database")
		w.store.Offers.Value[0].Connections = state.Know([]state.Connection{})
		w.relate("till", "ledger")
		c.arrange(w)
		saas, offer := w.kept(t, c.goal)
		for _, pair := range [][2]string{{saas, c.saas}, {offer, c.offer}} {
			if got, want := pair[0], pair[1]; !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s: kept for %q, and not %q", name, got, want)
			}
		}
	}
}

func TestAPruneKeepsASAASThatANewRelationIsToUse(t *testing.T) {
	w := newWorld()
	w.relate("kiosk", "ledger")
	w.consume(state.SAAS{Name: "ledger"})
	w.store.Offers.Value[0].Connections = state.Know([]state.Connection{{Model: w.shop.UUID, Endpoint: "database"}})
	w.request.Exclusive.Consumers = true
	p, err := MakePruning(manifest.Request{Offers: []manifest.OfferRequest{w.request}, FromManifest: true}, w.graph(), Pruning{})
	if err != nil {
		t.Fatal(err)
	}
	var pending []string
	for _, s := range p.Steps {
		if s.Pending() {
			pending = append(pending, s.Kind().Name)
		}
	}
	if got := strings.Join(pending, " "); got != "remove-relation relate" {
		t.Errorf("the steps are: %s", got)
	}
}
