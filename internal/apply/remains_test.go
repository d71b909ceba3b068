package apply

import (
	"context"
	"testing"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// forgetfulController lists no offer, as Juju does with one that it fails to describe.
type forgetfulController struct{ Controller }

func (forgetfulController) Offers(context.Context, juju.ModelRef) ([]state.Offer, error) {
	return nil, nil
}

type steadyModel struct {
	linkedModel
	status state.Status
}

func (m steadyModel) Status(context.Context) (state.Status, error) { return m.status, nil }

func TestAnOfferThatIsLeftOutOfTheListHasNotGone(t *testing.T) {
	url := juju.OfferURL{Model: juju.ModelRef{Controller: "north", Owner: "admin", Name: "store"}, Name: "ledger"}
	status := state.Status{Offers: map[string]int{url.Name: 0}}
	for when, listed := range map[string][]state.Offer{"from the start": nil, "in the middle": {{URL: url, UUID: "offer"}}} {
		model := &topology.Model{Controller: &topology.Controller{}, Model: state.Model{
			ModelSummary: state.ModelSummary{Ref: url.Model, UUID: "store", Access: juju.ModelAdmin}, Status: state.Know(status), Offers: state.Know(listed),
		}}
		snapshot := topology.New(state.Estate{
			Controllers: map[juju.UUID]state.Controller{"": {Hosted: map[juju.UUID]state.Model{"store": model.Model}}},
			Targets:     map[juju.ModelRef]state.Target{url.Model: {Model: "store"}},
		})
		p, err := plan.Make(manifest.Request{Offers: []manifest.OfferRequest{{URL: url}}}, snapshot, plan.RemoveOffers)
		if err != nil {
			t.Fatal(err)
		}
		outcome := Run(t.Context(), Config{
			Controller: func(*topology.Controller) Controller { return forgetfulController{} },
			Model:      func(*topology.Model) Model { return steadyModel{status: status} },
			Clock:      clock.NewVirtual(time.Now()), Wait: time.Minute,
		}, snapshot, p)
		if !outcome.Incomplete {
			t.Errorf("%s: the removal counts as complete: %+v", when, outcome.Steps[p.Steps[0]])
		}
	}
}
