package apply

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// loseLater has somebody else remove a model's relations with an offer.
func (w *world) loseLater(after time.Duration, model, offer string) {
	time.AfterFunc(after, func() {
		w.serve(func() {
			for id, relation := range w.shops[model].relations {
				if relation.saas == offer {
					delete(w.shops[model].relations, id)
				}
			}
		})
	})
}

func TestARelationOfAnEarlierBatchIsReadAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "old"}, "a", "b", "c")
		w.joinTime["c"] = 5 * time.Second
		w.loseLater(8*time.Second, "a", "new")
		outcome := move(t, w)
		if !outcome.Incomplete || outcome.Relations[0].Health != topology.HealthAbsent || len(outcome.Finish) != 1 {
			t.Errorf("the outcome is %+v", outcome)
		}
	})
}

func TestABystanderThatGoesIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "logs"}, "a", "b")
		w.relate("logs", "a", "b")
		w.loseLater(time.Second, "a", "logs")
		graph, p := w.plan(t, request("new", "a"), plan.Create)
		outcome := Run(t.Context(), w.config(time.Minute), graph, p)
		const want = "north:admin/a.till:db -> north:admin/store.logs worked when the run began"
		named := len(outcome.Remaining) == 1 && strings.Contains(outcome.Remaining[0].Detail, want)
		const remake = "# juju-xrel apply north:admin/store.logs:database north:admin/a.till:db --saas logs"
		if !outcome.Incomplete || !named || !slices.Contains(outcome.Remaining[0].FixLines(), remake) {
			t.Errorf("the outcome is %+v", outcome)
		}
	})
}

func TestAMoveDoesNotRelateAConsumerThatSomeoneElseHasTakenAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "old"}, "a", "b", "c")
		w.loseLater(time.Second, "b", "old")
		outcome := move(t, w)
		suggested := slices.Concat(slices.Concat(outcome.Finish, outcome.Back)...)
		if !outcome.Incomplete || slices.Contains(w.changes, "b relate new") || slices.Contains(suggested, "north:admin/b.till:db") {
			t.Errorf("sent %q, and the outcome is %+v", w.changes, outcome)
		}
	})
}

func TestAnotherModelsConnectionThatGoesIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new"}, "a", "b")
		w.relate("new", "b")
		w.loseLater(time.Second, "b", "new")
		graph, p := w.plan(t, request("new", "a"), plan.Create)
		outcome := Run(t.Context(), w.config(time.Minute), graph, p)
		if !outcome.Incomplete || len(outcome.Remaining) != 1 || !strings.Contains(outcome.Remaining[0].Detail, "it has gone") {
			t.Errorf("the outcome is %+v", outcome)
		}
	})
}

func TestAFleetsReadingFromBeforeTheLastEffectIsNotTheLastWord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new"}, "a", "b")
		w.disconnected, w.joinTime["b"] = true, 8*time.Second
		w.loseLater(8*time.Second, "a", "new")
		graph, p := w.plan(t, request("new", "a", "b"), plan.Create)
		outcome := Run(t.Context(), w.config(time.Minute), graph, p)
		if !outcome.Incomplete || outcome.Relations[0].Health != topology.HealthAbsent {
			t.Errorf("the outcome is %+v", outcome)
		}
	})
}

func TestTheLastReadingIsAwaitedHoweverSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "logs"}, "a", "b")
		w.relate("logs", "a")
		w.joinTime["b"] = 8 * time.Second
		w.loseLater(7*time.Second, "a", "logs")
		config, began := w.config(time.Minute), time.Now()
		config.Reread = func(ctx context.Context, again observe.ModelToReread) state.Model {
			if again.Model.Ref.Name == "a" && time.Since(began) > 7*time.Second {
				time.Sleep(3 * slowReadTime)
			}
			return w.reread(ctx, again)
		}
		graph, p := w.plan(t, request("new", "a", "b"), plan.Create)
		outcome := Run(t.Context(), config, graph, p)
		if !outcome.Incomplete || len(outcome.Remaining) != 1 || !strings.Contains(outcome.Remaining[0].Detail, "it has gone") {
			t.Errorf("the outcome is %+v", outcome)
		}
	})
}
