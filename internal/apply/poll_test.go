package apply

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/clock"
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
		model, began := &topology.Model{Controller: &topology.Controller{}}, time.Now()
		r := &run{
			Config:   Config{Clock: clock.Wall{}, Model: func(*topology.Model) Model { return hangingModel{} }},
			deadline: began.Add(time.Minute),
			seen:     map[*topology.Model]*topology.Model{},
		}
		var w watch
		w.add(model, false)
		r.refresh(t.Context(), w)
		if took, err := time.Since(began), r.latest(model).Status.Err(); took != time.Minute+lastLook || state.FaultOf(err) != *errTimeUp {
			t.Errorf("the read ended after %s with %v", took, err)
		}
	})
}
