package apply

import (
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/topology"
)

// holdTime is how long a wait may keep a model connected while others are queued behind it.
const holdTime = 2 * time.Second

// window is the models of one controller that are being taken through their steps.
// It has no more than the controller has connections for, so each is connected once.
type window map[*topology.Model]bool

// admit picks the ready tasks whose models are in a window, and moves on each window
// that has nothing left to do. held lists the waits for which a window has not moved.
func (r *run) admit(ready, watched []*task) (admitted, held []*task) {
	controllerOf := func(t *task) *topology.Controller { return t.model().Controller }
	for controller, tasks := range lists.GroupBy(ready, controllerOf) {
		current := r.windows[controller]
		models := lists.Distinct(lists.Map(tasks, (*task).model))
		queued := lists.Filter(models, func(m *topology.Model) bool { return !current[m] })
		waiting := lists.Filter(watched, func(t *task) bool { return current[t.model()] && t.isBrief() })
		holding := lists.Filter(waiting, r.holdsWindow)
		switch {
		case len(current)+len(queued) <= observe.ModelsAtOnce:
			current = current.with(queued)
		case len(queued) < len(models) || len(holding) > 0:
			held = append(held, holding...)
		default:
			unfinished := len(lists.Distinct(lists.Map(waiting, (*task).model)))
			r.slowModels = r.slowModels || unfinished > observe.ModelsAtOnce/2
			queued = r.readings.connectedFirst(queued)
			current = window{}.with(queued[:min(len(queued), observe.ModelsAtOnce)])
		}
		r.windows[controller] = current
		admitted = append(admitted, lists.Filter(tasks, func(t *task) bool { return current[t.model()] })...)
	}
	return admitted, held
}

// isBrief is false for a confirmation that has had its first look, since the rest of it may take minutes.
func (t *task) isBrief() bool { return !t.wait.Confirms || !t.watch.judged }

// lastWindowFirst narrows the open waits to the brief ones of the last window, if earlier windows have left
// some open. Those are then read after the last change, and need no reading at the end of the run.
func (r *run) lastWindowFirst(watched []*task) []*task {
	inWindow := func(t *task) bool { return r.windows[t.model().Controller][t.model()] }
	wasLeftOpen := func(t *task) bool { return t.step.Pending() && !inWindow(t) }
	brief := lists.Filter(watched, func(t *task) bool { return inWindow(t) && t.isBrief() && r.holdsWindow(t) })
	if len(brief) > 0 && slices.ContainsFunc(watched, wasLeftOpen) {
		return brief
	}
	return watched
}

func (w window) with(models []*topology.Model) window {
	if w == nil {
		w = window{}
	}
	for _, model := range models {
		w[model] = true
	}
	return w
}

// holdsWindow reports whether a wait may yet end soon enough to save connecting again.
func (r *run) holdsWindow(t *task) bool {
	if r.hasSlowRead(t) {
		return false
	}
	return !t.watch.judged || !r.slowModels && r.Clock.Now().Sub(t.watch.began) < holdTime
}

// eachModel works on models side by side, as many at once as each controller has connections for.
func (s *readings) eachModel(models []*topology.Model, do func(*topology.Model)) {
	byController := lists.Groups(models, func(m *topology.Model) *topology.Controller { return m.Controller })
	lists.InParallel(byController, func(hosted []*topology.Model) {
		var group errgroup.Group
		group.SetLimit(observe.ModelsAtOnce)
		for _, model := range s.connectedFirst(hosted) {
			group.Go(func() error {
				do(model)
				return nil
			})
		}
		_ = group.Wait() // failures are in the outcome
	})
}

// connectedFirst keeps a connection from being closed to make room just before its turn.
func (s *readings) connectedFirst(models []*topology.Model) []*topology.Model {
	return lists.PassingFirst(models, func(model *topology.Model) bool { return s.config.Model(model).Connected() })
}
