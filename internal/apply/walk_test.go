package apply

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

func (w *world) requireChanges(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(w.changes, want) {
		t.Errorf("sent %q, want %q", w.changes, want)
	}
}

func requireComplete(t testing.TB, outcome *Outcome) {
	t.Helper()
	if outcome.Incomplete || outcome.Failed() {
		t.Fatalf("the run is not complete: %+v", outcome)
	}
}

// replace plans a prune that makes one request's relations, and removes those of the other's offer.
func replace(t *testing.T, w *world, add, remove manifest.Request) (*topology.Graph, *plan.Plan) {
	graph := w.graph()
	emptied := manifest.OfferRequest{URL: remove.Offers[0].URL, Exclusive: manifest.Exclusive{Consumers: true}}
	add.Offers, add.FromManifest = append(add.Offers, emptied), true
	p, err := plan.MakePruning(add, graph, plan.Pruning{})
	if err != nil || len(p.Obstacles) > 0 {
		t.Fatalf("cannot plan: %v, %+v", err, p)
	}
	return graph, p
}

func TestAPruneReplacesARelationAsAMoveDoes(t *testing.T) {
	for _, limit := range []int{0, 1} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld([]string{"new", "old"}, "a")
			w.limit = limit
			w.relate("old", "a")
			graph, p := replace(t, w, request("new", "a"), request("old", "a"))
			requireComplete(t, Run(t.Context(), w.config(time.Minute), graph, p))
			w.requireChanges(t, moved("a")...)
		})
	}
}

func TestARunThatCannotWaitRemovesNothingThatIsToBeReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "old"}, "a")
		w.relate("old", "a")
		graph, p := replace(t, w, request("new", "a"), request("old", "a"))
		if outcome := Run(t.Context(), w.config(0), graph, p); !outcome.Incomplete {
			t.Errorf("the outcome is %+v", outcome)
		}
		w.requireChanges(t, "a consume new")
	})
}

// move points three models at another offer, one at a time, each step after the wait of the one before.
func move(t *testing.T, w *world) *Outcome {
	w.relate("old", "a", "b", "c")
	graph := w.graph()
	p, err := plan.MakeMove(manifest.Move{Old: offerURL("old"), New: offerURL("new")}, graph)
	if err != nil || len(p.Obstacles) > 0 {
		t.Fatalf("cannot plan: %v, %+v", err, p)
	}
	config := w.config(10 * time.Second)
	config.Batch, config.NoRollback = 1, true
	return Run(t.Context(), config, graph, p)
}

func moved(model string) []string {
	return []string{model + " consume new", model + " remove-relation", model + " relate new", model + " remove-saas old"}
}

func TestEachBatchHasItsOwnWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "old"}, "a", "b", "c")
		w.joinTime = map[string]time.Duration{"a": 5 * time.Second, "b": 5 * time.Second, "c": 5 * time.Second}
		requireComplete(t, move(t, w))
		w.requireChanges(t, slices.Concat(moved("a"), moved("b"), moved("c"))...)
	})
}

func TestABatchThatIsNotConfirmedStopsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "old"}, "a", "b", "c")
		w.joinTime["b"] = time.Hour
		if outcome := move(t, w); !outcome.Stopped || !outcome.Incomplete || outcome.Failed() {
			t.Errorf("the outcome is %+v", outcome)
		}
		w.requireChanges(t, slices.Concat(moved("a"), moved("b")[:3])...)
	})
}

func TestConfirmationFollowsTheRelationClosely(t *testing.T) {
	for joinTime := time.Duration(0); joinTime <= 2*time.Second; joinTime += 10 * time.Millisecond {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld([]string{"new"}, "a")
			w.roundTrip, w.joinTime["a"] = 50*time.Millisecond, joinTime
			graph, p := w.plan(t, request("new", "a"), plan.Create)
			requireComplete(t, Run(t.Context(), w.config(time.Minute), graph, p))
			took := time.Since(w.shops["a"].relations[1].worksAt)
			if took < 2*time.Second || took > 2600*time.Millisecond {
				t.Errorf("a relation that works after %s is confirmed %s later", joinTime, took)
			}
		})
	}
}

func TestALongWaitPollsEachModelEveryTwoSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new"}, "a", "b")
		w.joinTime = map[string]time.Duration{"a": time.Hour, "b": time.Hour}
		graph, p := w.plan(t, request("new", "a", "b"), plan.Create)
		began := time.Now()
		if outcome := Run(t.Context(), w.config(5*time.Minute), graph, p); !outcome.Incomplete {
			t.Fatalf("the outcome is %+v", outcome)
		}
		for model, polls := range w.statusLog {
			late := lists.Filter(polls, func(at time.Time) bool { return at.Sub(began) > 3*time.Second })
			if early := len(polls) - len(late); early > 12 || len(late) != 149 {
				t.Errorf("%s was read %d times in the first 3 s, and %d times after", model, early, len(late))
			}
		}
	})
}

func TestAHungModelIsReportedAndHoldsNoOtherBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new"}, "a", "b")
		w.hung["a"], w.joinTime["b"] = true, 20*time.Second
		graph, p := w.plan(t, request("new", "a", "b"), plan.Create)
		began := time.Now()
		outcome := Run(t.Context(), w.config(time.Minute), graph, p)
		hung, other := outcome.Relations[0], outcome.Relations[1]
		const want = "no answer to FullStatus on model north:admin/a"
		if hung.Health != topology.HealthUnknown || !strings.Contains(hung.Detail, want) {
			t.Errorf("the hung model's relation is %s: %s", hung.Health, hung.Detail)
		}
		took := time.Since(began)
		if other.Health != topology.HealthOK || !outcome.Unreachable || took != time.Minute+lastLook {
			t.Errorf("after %s the other relation is %s: %s", took, other.Health, other.Detail)
		}
	})
}

func TestAnOfferThatIsLeftOutOfTheListHasNotGone(t *testing.T) {
	for _, fromTheStart := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld([]string{"old"})
			w.omitted["old"] = fromTheStart
			graph, p := w.plan(t, request("old"), plan.RemoveOffers)
			w.omitted["old"] = true
			if outcome := Run(t.Context(), w.config(time.Minute), graph, p); !outcome.Incomplete {
				t.Errorf("the removal counts as complete: %+v", outcome.Steps[p.Steps[0]])
			}
		})
	}
}

type linkedModel struct {
	Model
	connected bool
}

func (m linkedModel) Connected() bool { return m.connected }

// In any other order, each connection would be closed just before its turn.
func TestConnectedModelsGoFirst(t *testing.T) {
	controller, tasks := &topology.Controller{}, make([]*task, 100)
	connected := map[*topology.Model]bool{}
	for i := range tasks {
		model := &topology.Model{Controller: controller}
		tasks[i] = &task{step: step.NewRemoveOffer(step.AtOffer(model, offerURL("old")))}
		connected[model] = i >= len(tasks)-observe.ModelsAtOnce
	}
	config := Config{Model: func(m *topology.Model) Model { return linkedModel{connected: connected[m]} }}
	r := &run{readings: newReadings(config, nil), windows: map[*topology.Controller]window{}}
	if admitted, _ := r.admit(tasks, nil); !slices.Equal(admitted, tasks[len(tasks)-observe.ModelsAtOnce:]) {
		t.Errorf("the %d models that go first are not the connected ones", len(admitted))
	}
}

// Each read of such a model is as large as the job, so their number must not grow with it.
func TestManySAASesInOneModelCostFewReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, all := manySAASes(500)
		w.roundTrip = 50 * time.Millisecond
		graph, p := w.plan(t, all, plan.Remove)
		requireComplete(t, Run(t.Context(), w.config(time.Minute), graph, p))
		if reads, calls := len(w.statusLog["a"]), len(w.changes); reads != 3 || calls != 500+500/stepsPerLook {
			t.Errorf("it took %d reads and %d changing calls", reads, calls)
		}
	})
}

// manySAASes gives a model that is related to that many offers, and the request for them.
func manySAASes(size int) (*world, manifest.Request) {
	w := newWorld(nil, "a")
	var all manifest.Request
	for i := range size {
		offer := fmt.Sprint("offer", i)
		w.offers = append(w.offers, offer)
		w.relate(offer, "a")
		all.Offers = append(all.Offers, request(offer, "a").Offers...)
	}
	return w, all
}

// BenchmarkManySAASes plans and carries out a rerun and a removal in one model. The time should grow with the size.
func BenchmarkManySAASes(b *testing.B) {
	for _, size := range []int{200, 2000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				w, all := manySAASes(size)
				for _, goal := range []plan.Goal{plan.Create, plan.Remove} {
					graph, p := w.plan(b, all, goal)
					requireComplete(b, Run(b.Context(), w.config(time.Minute), graph, p))
				}
			}
		})
	}
}

func TestOnlyWhatTheRunItselfMadeIsTakenBack(t *testing.T) {
	for delivery, want := range map[step.Delivery]bool{step.Accepted: true, step.Inferred: true, step.Found: false} {
		failed := &task{step: step.None(step.Place{}), outcome: StepOutcome{Result: Failed}}
		made := &task{call: step.Call{Undo: failed.step}, phase: finished, delivery: delivery, dependents: []*task{failed}}
		if made.needsRollback() != want {
			t.Errorf("after the delivery %d, a rollback is not %v", delivery, want)
		}
	}
}
