package apply

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
)

// moveTo plans on the world as it is now, which another run may be changing.
func (w *world) moveTo(t *testing.T, offer string) *Outcome {
	w.mu.Lock()
	graph := w.graph()
	w.mu.Unlock()
	p, err := plan.MakeMove(manifest.Move{Old: offerURL("old"), New: offerURL(offer)}, graph)
	if err != nil || len(p.Obstacles) > 0 {
		t.Errorf("cannot plan: %v, %+v", err, p)
		return &Outcome{}
	}
	return Run(t.Context(), w.config(time.Minute), graph, p)
}

func TestOfTwoMovesThatBothRemoveARelationOneRelates(t *testing.T) {
	for _, offers := range [][2]string{{"new", "third"}, {"third", "new"}} {
		for _, standby := range []bool{false, true} {
			for lag := time.Duration(0); lag < 5*time.Second; lag += 700 * time.Millisecond {
				synctest.Test(t, func(t *testing.T) {
					w := newWorld([]string{"new", "old", "third"}, "a")
					w.roundTrip, w.leaveTime = 50*time.Millisecond, 6*time.Second
					w.relate("old", "a")
					if standby {
						w.shops["a"].saas["new"], w.shops["a"].saas["third"] = true, true
					}
					var first, second *Outcome
					var runs sync.WaitGroup
					runs.Go(func() { first = w.moveTo(t, offers[0]) })
					time.Sleep(lag)
					second = w.moveTo(t, offers[1])
					runs.Wait()
					firstShouldWin := lag > 0 && !standby
					if len(w.shops["a"].relations) != 1 || first.Incomplete == second.Incomplete || firstShouldWin && first.Incomplete {
						t.Errorf("to %v, %v apart, standby %v: sent %q", offers, lag, standby, w.changes)
					}
				})
			}
		}
	}
}

func TestAMoveNamesARelationThatSomeoneElseMadeBesideItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"new", "old", "third"}, "a")
		w.relate("old", "a")
		time.AfterFunc(time.Second, func() { w.serve(func() { w.relate("third", "a") }) })
		if outcome := w.moveTo(t, "new"); !outcome.Incomplete || len(outcome.Remaining) != 1 {
			t.Errorf("the outcome is %+v", outcome)
		}
	})
}
