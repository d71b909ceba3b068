package apply

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
)

type hangingModel struct{ linkedModel }

func (hangingModel) Status(ctx context.Context) (juju.Status, error) {
	<-ctx.Done()
	return juju.Status{}, context.Cause(ctx)
}

func TestAReadThatHangsEndsWithTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model, began := &juju.Model{Controller: &juju.Controller{}}, time.Now()
		r := &run{
			Config:   Config{Clock: clock.Wall{}, Model: func(*juju.Model) Model { return hangingModel{} }},
			deadline: began.Add(time.Minute),
			seen:     map[*juju.Model]*juju.Model{},
		}
		var w watch
		w.add(model, false)
		r.refresh(t.Context(), w)
		if took, err := time.Since(began), r.latest(model).Status.Err; took != time.Minute+lastLook || !errors.Is(err, errTimeUp) {
			t.Errorf("the read ended after %s with %v", took, err)
		}
	})
}
