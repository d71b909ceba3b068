package apply

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// runUntilModelsHang relates some models, which stop answering while the run waits for one more.
func runUntilModelsHang(ctx context.Context, t *testing.T, models int, wait time.Duration) (*Outcome, time.Duration) {
	shops := []string{"slow"}
	for i := range models {
		shops = append(shops, fmt.Sprint("shop", i))
	}
	w := newWorld([]string{"new"}, shops...)
	w.joinTime["slow"] = 40 * time.Second
	time.AfterFunc(30*time.Second, func() {
		w.serve(func() {
			for _, name := range shops[1:] {
				w.hung[name] = true
			}
		})
	})
	graph, p := w.plan(t, request("new", shops...), plan.Create)
	began := time.Now()
	return Run(ctx, w.config(wait), graph, p), time.Since(began)
}

func TestTheLastReadingSpendsTheWaitOnlyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const wait, turns = 5 * time.Minute, 3
		outcome, took := runUntilModelsHang(t.Context(), t, turns*observe.ModelsAtOnce, wait)
		if !outcome.Incomplete || took > wait+(turns+1)*lastLook {
			t.Errorf("it took %s, and incomplete is %v", took, outcome.Incomplete)
		}
	})
}

func TestAnInterruptEndsTheLastReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if outcome, took := runUntilModelsHang(ctx, t, 1, time.Hour); !outcome.Interrupted || took != time.Minute {
			t.Errorf("it took %s, and interrupted is %v", took, outcome.Interrupted)
		}
	})
}

// stuckModel gets through one item of a call and hangs. As the client does, it then holds back any other change.
type stuckModel struct {
	fakeModel
	stuck *bool
}

func (m stuckModel) Consume(ctx context.Context, specs []step.ConsumeSpec) []error {
	if *m.stuck {
		return []error{&state.Fault{Kind: state.Unreachable, Message: "it was not sent"}}
	}
	*m.stuck = true
	m.fakeModel.Consume(ctx, specs[:1])
	lost := &state.Fault{Kind: state.ReplyLost, Message: "it may or may not have been done"}
	return []error{lost, lost}
}

func TestTheRestOfAHungCallIsNotCalledUnsent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld([]string{"one", "two"}, "a")
		wanted := request("one", "a")
		wanted.Offers = append(wanted.Offers, request("two", "a").Offers...)
		graph, p := w.plan(t, wanted, plan.Create)
		config, stuck := w.config(time.Minute), false
		config.Model = func(m *topology.Model) Model { return stuckModel{fakeModel{w, m.Ref.Name}, &stuck} }
		outcome := Run(t.Context(), config, graph, p)
		got := outcome.Steps[step.OfType[*step.Consume](p.Steps)[1]]
		if got.Result != Failed || !strings.Contains(got.Detail, "may or may not") {
			t.Errorf("got %+v", got)
		}
	})
}
