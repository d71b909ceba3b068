package survey

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
)

func TestExportAdmitsAListingThatWasCutShort(t *testing.T) {
	for total, want := range []int{0, 1} {
		controller := &juju.Controller{Name: "north", Login: juju.Login{User: "admin", Superuser: true}}
		model := &juju.Model{
			ModelSummary: juju.ModelSummary{Ref: juju.ModelRef{Controller: "north", Owner: "admin", Name: "web"}},
			Controller:   controller,
			Status:       juju.Know(juju.Status{Offers: map[string]int{"backend": total}}),
		}
		model.Offers = juju.Know([]juju.Offer{{URL: juju.OfferURL{Model: model.Ref, Name: "backend"}, Connections: juju.Know([]juju.Connection{})}})
		_, notes := Take(&juju.Estate{
			Snapshot: &juju.Snapshot{Store: map[string]juju.UUID{"north": "n"}},
			Models:   []*juju.Model{model}, InScope: map[*juju.Model]bool{model: true}, Asked: []*juju.Controller{controller},
		}).Export()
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
	controller := &juju.Controller{Name: "north"}
	model := &juju.Model{
		ModelSummary: juju.ModelSummary{Ref: url.Model, Access: juju.ModelAdmin},
		Controller:   controller,
		Status:       juju.Know(juju.Status{Offers: map[string]int{url.Name: 0}, SAAS: map[string]juju.SAAS{"api": {Name: "api", URL: url}}}),
		Offers:       juju.Know([]juju.Offer{}),
	}
	s := Take(&juju.Estate{
		Snapshot: &juju.Snapshot{Store: map[string]juju.UUID{"north": "n"}},
		Models:   []*juju.Model{model}, InScope: map[*juju.Model]bool{model: true}, Asked: []*juju.Controller{controller},
	})
	if len(s.Idle) != 1 || s.Idle[0].Orphan || len(s.Limits) != 1 || !strings.Contains(s.Limits[0], url.String()) {
		t.Errorf("the SAASes are %+v, and the limits %q", s.Idle, s.Limits)
	}
}
