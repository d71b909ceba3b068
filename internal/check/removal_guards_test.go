package check

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestRemovalImpactKnowsJujusTraps(t *testing.T) {
	testRules(t, "removal-impact", []rule{
		{"a suspended relation", func(w *world) {
			w.goal = plan.Remove
			w.relate(state.Suspended)
		}, "fail", says("would not leave cleanly")},
		{"a shared SAAS on Juju 4", func(w *world) {
			w.goal, w.south.Version = plan.Remove, juju.Version{Major: 4, Patch: 12}
			w.relate(state.Joined)
			link(w.shop, state.Joined, "kiosk:db", "ledger-db:database")
			w.connect(w.shop.UUID, state.Joined)
		}, "warn", says("also depart from kiosk:db")},
	})
}

// join indexes the world as a reading of it would be, so that a connection leads to its model.
func (w *world) join() {
	estate := state.Estate{Store: w.snapshot.Store, Controllers: map[juju.UUID]state.Controller{}, Targets: map[juju.ModelRef]state.Target{}}
	for _, model := range []*topology.Model{w.store, w.shop} {
		controller := model.Controller.Controller
		controller.Hosted = map[state.ModelKey]state.Model{model.Key(): model.Model}
		estate.Controllers[controller.UUID] = controller
		estate.Targets[model.Ref] = state.Target{Presence: state.Present, Model: model.Key()}
	}
	w.snapshot = topology.New(estate)
}

// refusals gives the words of the failures of removal-impact.
func (w *world) refusals(t *testing.T, p *plan.Plan, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	return words(lists.Filter(Run(w.snapshot, p), func(f Finding) bool { return f.ID == "removal-impact" && f.Status == Fail }))
}

func TestWhatRefusesAPrune(t *testing.T) {
	for want, spoil := range map[string]func(*world, *plan.Pruning){
		"":                      func(*world, *plan.Pruning) {},
		"--max-remove allows 0": func(_ *world, terms *plan.Pruning) { terms.MaxRemove = 0 },
		"no listed consumer":    func(w *world, _ *plan.Pruning) { w.asked().NoConsumers = false },
		"--only leaves out the new one": func(w *world, _ *plan.Pruning) {
			next := manifest.OfferRequest{URL: juju.OfferURL{Model: w.store.Ref, Name: "next"}}
			next.Consumers = []manifest.ConsumerRequest{{Application: juju.ApplicationRef{Model: w.shop.Ref, Name: "till"}}}
			w.request.Only = []juju.Scope{{Model: w.store.Ref, Offer: "ledger-db"}}
			w.request.BeforeOnly = []manifest.OfferRequest{*w.asked(), next}
		},
	} {
		w, terms := newWorld(), plan.Pruning{MaxRemove: 1}
		w.relate(state.Joined)
		w.request.FromManifest = true
		w.asked().Consumers, w.asked().NoConsumers, w.asked().Exclusive.Consumers = nil, true, true
		spoil(w, &terms)
		w.join()
		p, err := plan.MakePruning(w.request, w.snapshot, terms)
		if got := w.refusals(t, p, err); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("want a refusal that says %q, got %q", want, got)
		}
	}
}

func TestAMoveIsRefusedIfTheOldRelationCannotLeave(t *testing.T) {
	w := newWorld()
	w.relate(state.Joined)
	w.consume(fault(state.SAASNoPath, "timed out"))
	deploy(w.store, "next", database)
	request := manifest.Move{Old: w.asked().URL, New: juju.OfferURL{Model: w.store.Ref, Name: "next"}}
	p, err := plan.MakeMove(request, w.snapshot)
	if got := w.refusals(t, p, err); !strings.Contains(got, "the old offer cannot be reached") {
		t.Errorf("got %q", got)
	}
}
