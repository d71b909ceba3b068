package apply

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

const (
	// sendAttempts bounds how often a change is sent whose reply keeps being lost.
	sendAttempts = 3
	// settleTime lets a call whose reply was lost finish on the controller, so
	// that the read after it is true and the next call cannot overlap it.
	settleTime = time.Second
)

// effect is what a fresh read shows of a step.
type effect struct {
	taken bool
	// obstacle is someone else's change, which sending the step again would harm.
	obstacle error
}

// change is one call, of one or more steps, with a way to see its effect.
type change struct {
	steps []*plan.Step
	// send gives one error for each step that it is handed.
	send func(ctx context.Context, steps []*plan.Step) []error
	look func(ctx context.Context) (func(*plan.Step) effect, error)
}

// single makes a change of one step.
func single(step *plan.Step, send func(context.Context) error, look func(context.Context) (effect, error)) change {
	return change{
		steps: []*plan.Step{step},
		send:  func(ctx context.Context, _ []*plan.Step) []error { return []error{send(ctx)} },
		look: func(ctx context.Context) (func(*plan.Step) effect, error) {
			seen, err := look(ctx)
			return func(*plan.Step) effect { return seen }, err
		},
	}
}

// deliver sends a change and records what became of each step.
func (r *run) deliver(ctx context.Context, c change) {
	r.send(ctx, c, func(step *plan.Step, ours bool, err error) {
		switch {
		case err != nil:
			r.fail(step, err)
		case ours:
			r.end(step, report.StepOutcome{Result: report.Done, Ours: true})
		default:
			r.end(step, report.StepOutcome{Result: report.Done, Detail: "someone else had just done it"})
		}
	})
}

// send tells ended of each step, with whether it was this run that made it so.
// Nothing is sent once ctx has ended, and a step left undone by that is not told.
func (r *run) send(ctx context.Context, c change, ended func(step *plan.Step, ours bool, err error)) {
	inFlight := context.WithoutCancel(ctx)
	steps := c.steps
	for attempt := 1; len(steps) > 0 && ctx.Err() == nil; attempt++ {
		var doubtful []*plan.Step
		errs := map[*plan.Step]error{}
		lost := false
		for i, err := range c.send(inFlight, steps) {
			if step := steps[i]; state.KindOf(err) == state.ReplyLost || mayHoldAlready(step, err) {
				doubtful, errs[step] = append(doubtful, step), err
				lost = lost || state.KindOf(err) == state.ReplyLost
			} else {
				ended(step, true, err)
			}
		}
		if len(doubtful) == 0 {
			return
		}
		if lost {
			_ = r.Clock.Sleep(inFlight, settleTime) // inFlight never ends
		}
		effectOf, readErr := c.look(inFlight)
		steps = nil
		for _, step := range doubtful {
			err := errs[step]
			switch lost, seen := state.KindOf(err) == state.ReplyLost, effectOf(step); {
			case readErr != nil && lost:
				ended(step, false, fmt.Errorf("%w; whether it took effect could not be read: %s", err, readErr.Error()))
			case readErr != nil:
				ended(step, false, err)
			case seen.taken:
				ended(step, lost, nil)
			case lost && seen.obstacle != nil:
				ended(step, false, seen.obstacle)
			case lost && attempt < sendAttempts:
				steps = append(steps, step)
			default:
				ended(step, false, err)
			}
		}
	}
}

// mayHoldAlready reports whether a refusal could mean that someone else got
// there first. The error alone does not tell: a name may be taken by something else.
func mayHoldAlready(step *plan.Step, err error) bool {
	kind := state.KindOf(err)
	if step.Change == plan.ChangeRemove {
		return kind == state.NotFound || kind == state.Dying
	}
	return kind == state.AlreadyExists || kind == state.NotUpdatable
}

// byModel sorts items by their model, and works on the models side by side, as
// many at once as each controller has connections for. Unless activity is
// empty, it reports progress as if each item were a step.
func byModel[T any](r *run, activity string, items []T, model func(T) *topology.Model, do func(*topology.Model, []T)) {
	if activity != "" {
		defer r.begin(activity, len(items))()
	}
	grouped := map[*topology.Model][]T{}
	models := map[*topology.Controller][]*topology.Model{}
	for _, item := range items {
		m := model(item)
		if grouped[m] == nil {
			models[m.Controller] = append(models[m.Controller], m)
		}
		grouped[m] = append(grouped[m], item)
	}
	var controllers sync.WaitGroup
	for _, list := range models {
		controllers.Go(func() {
			var group errgroup.Group
			group.SetLimit(observe.ModelsAtOnce)
			for _, m := range r.connectedFirst(list) {
				group.Go(func() error {
					do(m, grouped[m])
					return nil
				})
			}
			_ = group.Wait() // failures are in the outcome
		})
	}
	controllers.Wait()
}

// connectedFirst keeps a connection from being closed to make room just before its turn.
func (r *run) connectedFirst(models []*topology.Model) []*topology.Model {
	var connected, others []*topology.Model
	for _, m := range models {
		if r.Model(m).Connected() {
			connected = append(connected, m)
		} else {
			others = append(others, m)
		}
	}
	return append(connected, others...)
}

func offerModel(offer *plan.Offer) *topology.Model          { return offer.Model }
func saasModel(saas *plan.SAAS) *topology.Model             { return saas.Model }
func relationModel(relation *plan.Relation) *topology.Model { return relation.Model }
