package apply

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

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
