package survey

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestExportAdmitsAListingThatWasCutShort(t *testing.T) {
	for total, want := range []int{0, 1} {
		controller := &topology.Controller{Controller: state.Controller{
			InScope: true, Name: "north", Login: state.Login{User: "admin", Superuser: true},
		}}
		model := &topology.Model{Controller: controller, Model: state.Model{
			InScope:      true,
			ModelSummary: state.ModelSummary{Ref: juju.ModelRef{Controller: "north", Owner: "admin", Name: "web"}},
			Status:       state.Know(state.Status{Offers: map[string]int{"backend": total}}),
		}}
		model.Offers = state.Know([]state.Offer{{
			URL: juju.OfferURL{Model: model.Ref, Name: "backend"}, Connections: state.Know([]state.Connection{}),
		}})
		_, notes := Take(graphOf(controller, model)).Export()
		got := 0
		for _, note := range notes {
			got += strings.Count(note.Text, "grants may not be shown")
		}
		if got != want {
			t.Errorf("with %d counted and none listed, the notes are %v", total, notes)
		}
	}
}

func TestAnOfferThatIsLeftOutOfTheListOrphansNoSAAS(t *testing.T) {
	url := juju.OfferURL{Model: juju.ModelRef{Controller: "north", Owner: "admin", Name: "web"}, Name: "backend"}
	controller := &topology.Controller{Controller: state.Controller{InScope: true, Name: "north"}}
	model := &topology.Model{Controller: controller, Model: state.Model{
		InScope:      true,
		ModelSummary: state.ModelSummary{Ref: url.Model, Access: juju.ModelAdmin},
		Status: state.Know(state.Status{
			Offers: map[string]int{url.Name: 0}, SAAS: map[string]state.SAAS{"api": {Name: "api", URL: url}},
		}),
		Offers: state.Know([]state.Offer{}),
	}}
	s := Take(graphOf(controller, model))
	if len(s.Idle) != 1 || s.Idle[0].Orphan || len(s.Limits) != 1 || !strings.Contains(s.Limits[0], url.String()) {
		t.Errorf("the SAASes are %+v, and the limits %q", s.Idle, s.Limits)
	}
}

func graphOf(controller *topology.Controller, model *topology.Model) *topology.Graph {
	controller.Hosted = map[state.ModelKey]state.Model{model.Key(): model.Model}
	return topology.New(state.Estate{
		Store:       map[string]juju.UUID{"north": "n"},
		Controllers: map[juju.UUID]state.Controller{"n": controller.Controller},
	})
}
