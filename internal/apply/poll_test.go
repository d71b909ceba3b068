package apply

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

type hangingModel struct{ linkedModel }

func (hangingModel) Status(ctx context.Context) (state.Status, error) {
	<-ctx.Done()
	return state.Status{}, context.Cause(ctx)
}

func TestAReadThatHangsEndsWithTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hosted := map[juju.UUID]state.Model{"": {}}
		graph := topology.New(state.Estate{Controllers: map[juju.UUID]state.Controller{"": {Hosted: hosted}}})
		model, began := graph.Models[0], time.Now()
		r := &run{
			Config:   Config{Clock: clock.Wall{}, Model: func(*topology.Model) Model { return hangingModel{} }},
			deadline: began.Add(time.Minute),
			snapshot: graph,
		}
		var w watch
		w.add(model, false)
		r.refresh(t.Context(), w)
		if took, err := time.Since(began), r.latest(model).Status.Err(); took != time.Minute+lastLook || state.FaultOf(err) != *errTimeUp {
			t.Errorf("the read ended after %s with %v", took, err)
		}
	})
}
