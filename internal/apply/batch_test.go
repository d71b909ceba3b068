package apply

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
)

func TestABatchThatHarmsABystanderStopsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "logs"}, "a", "b")
		w.relate("logs", "a", "b")
		w.loseLater(time.Second, "a", "logs")
		graph, p := w.plan(t, request("new", "a", "b"), plan.Create)
		config := w.config(time.Minute)
		config.Batch = 1
		outcome := Run(t.Context(), config, graph, p)
		if !outcome.Stopped || len(outcome.Remaining) != 1 || slices.Contains(w.changes, "b relate new") {
			t.Errorf("sent %q, and the outcome is %+v", w.changes, outcome)
		}
	})
}

func TestASAASThatWaitsForItsOfferDoesNotHurryTheOtherBatches(t *testing.T) {
	w := newWorld([]string{"old", "logs"}, "a", "b")
	w.relate("old", "a", "b")
	w.relate("logs", "a", "b")
	_, p := w.plan(t, request("old", "a", "b"), plan.RemoveOffers)
	tasks := newTasks(p.Steps)
	assignBatches(tasks, 1)
	first := lists.Filter(tasks, func(t *task) bool { return t.batch == 0 })
	if len(first) != 1 || first[0].step.Kind().Name != "remove-relation" {
		t.Errorf("the first batch has %d steps", len(first))
	}
}
