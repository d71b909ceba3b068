package apply

import (
	"context"
	"testing"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
)

// forgetfulController lists no offer, as Juju does with one that it fails to describe.
type forgetfulController struct{ Controller }

func (forgetfulController) Offers(context.Context, juju.ModelRef) ([]juju.Offer, error) {
	return nil, nil
}

type steadyModel struct {
	linkedModel
	status juju.Status
}

func (m steadyModel) Status(context.Context) (juju.Status, error) { return m.status, nil }

func TestAnOfferThatIsLeftOutOfTheListHasNotGone(t *testing.T) {
	url := juju.OfferURL{Model: juju.ModelRef{Controller: "north", Owner: "admin", Name: "store"}, Name: "ledger"}
	status := juju.Status{Offers: map[string]int{url.Name: 0}}
	for when, listed := range map[string][]juju.Offer{"from the start": nil, "in the middle": {{URL: url, UUID: "offer"}}} {
		model := &juju.Model{
			ModelSummary: juju.ModelSummary{Ref: url.Model, UUID: "store", Access: juju.ModelAdmin},
			Controller:   &juju.Controller{}, Status: juju.Know(status), Offers: juju.Know(listed),
		}
		snapshot := &juju.Snapshot{Targets: map[juju.ModelRef]juju.Target{url.Model: {Model: model}}}
		p, err := plan.Make(juju.Request{Offers: []juju.OfferRequest{{URL: url}}}, snapshot, plan.RemoveOffers)
		if err != nil {
			t.Fatal(err)
		}
		outcome := Run(t.Context(), Config{
			Controller: func(*juju.Controller) Controller { return forgetfulController{} },
			Model:      func(*juju.Model) Model { return steadyModel{status: status} },
			Clock:      clock.NewVirtual(time.Now()), Wait: time.Minute,
		}, snapshot, p)
		if !outcome.Incomplete {
			t.Errorf("%s: the removal counts as complete: %+v", when, outcome.Steps[p.Steps[0]])
		}
	}
}
