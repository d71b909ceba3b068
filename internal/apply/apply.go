// Package apply walks a plan's steps in the order of their dependencies, and within a model in the order shown.
// It never forces anything, and after a lost reply it reads before it sends again.
//
// A run goes in rounds. Each either sends every step that is ready, or reads the
// models that open waits are due to look at. Only one goroutine changes a task
// between rounds, and within one only the goroutine of the task's model.
package apply

import (
	"context"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Controller is what a run needs of an offering controller.
type Controller interface {
	step.Controller
	ConsumeDetails(ctx context.Context, url juju.OfferURL, asUser string) (step.ConsumeDetails, error)
}

// Model is what a run needs of a model.
type Model interface {
	step.Model
	Connected() bool
}

// Config says how to reach the controllers, and how long to wait for them.
type Config struct {
	Controller func(*topology.Controller) Controller
	Model      func(*topology.Model) Model
	// Reread is that of an observe.Reader.
	Reread func(context.Context, observe.ModelToReread) state.Model
	Clock  clock.Clock
	// Wait bounds all waiting in the run, or in each batch. At zero nothing is confirmed.
	Wait time.Duration
	// Batch, if set, takes that many consuming models at a time. The first batch
	// that is not confirmed stops the run.
	Batch int
	// NoRollback leaves in place what the run has made and could not use.
	NoRollback bool
	// Watcher may be nil.
	Watcher Watcher
}

// Watcher follows a run. Its calls do not overlap.
type Watcher interface {
	// Ended reports a step that was to be sent.
	Ended(s step.Step, outcome StepOutcome)
	// Sending and Waiting say what the run is doing, and how far that has got.
	Sending(activity string, done, total int)
	Waiting(activity string, done, total int)
}

// Run carries out a plan whose checks allow it. Once ctx ends no further change
// is sent, but calls in flight finish, so that the outcome is true.
func Run(ctx context.Context, config Config, graph *topology.Graph, p *plan.Plan) *Outcome {
	tasks := newTasks(p.Steps)
	r := &run{
		Config:   config,
		plan:     p,
		asked:    newAsked(p),
		tasks:    tasks,
		api:      newAPI(config, graph, p),
		readings: newReadings(config, graph),
		progress: newProgress(config.Watcher, tasks),
		windows:  map[*topology.Controller]window{},
		poller:   newPoller(len(graph.Views)),
	}
	batches := assignBatches(tasks, config.Batch)
	for ; r.batch < batches; r.batch++ {
		r.waited = 0
		r.walk(ctx)
		if r.batch < batches-1 && (!r.batchConfirmed() || r.batchHasHarmed(graph)) {
			r.stopped = ctx.Err() == nil
			break
		}
	}
	r.verifyRest(ctx)
	return r.account(ctx, r.lookAgain(ctx, graph))
}

type run struct {
	Config
	plan  *plan.Plan
	asked asked
	// tasks has each after those that it needs.
	tasks    []*task
	api      *api
	readings *readings
	progress *progress

	// round counts the rounds that have begun. While it is zero, the plan's own reading is still the latest.
	round int
	// lastSent is the latest round that sent a change, or zero.
	lastSent int
	// lastEffect is the latest round whose readings first showed what had come of a change.
	lastEffect int
	// batch is the one in hand, and stopped says that it was not confirmed.
	batch   int
	stopped bool
	// waited is how much of Wait the batch has spent. Sending does not count, so
	// that a large request still has its whole wait to be confirmed in.
	waited time.Duration

	windows map[*topology.Controller]window
	// slowModels says that holding models in a window has not paid, and is given up.
	slowModels bool
	poller
}

// walk takes the batch in hand as far as it will go.
func (r *run) walk(ctx context.Context) {
	for ctx.Err() == nil {
		ready, watched := r.advance()
		admitted, held := r.admit(ready, watched)
		switch {
		case len(admitted) > 0:
			r.sendRound(ctx, admitted)
		case len(held) > 0:
			// Other models are still to have their turn, so this time belongs to the sending.
			r.pollRound(ctx, held)
		case len(watched) > 0:
			stop := r.countAsWaiting()
			r.pollRound(ctx, r.lastWindowFirst(watched))
			stop()
		default:
			return
		}
	}
}

// countAsWaiting spends Wait until stop is called.
func (r *run) countAsWaiting() (stop func()) {
	r.countingFrom = r.Clock.Now()
	return func() {
		r.waited += r.Clock.Now().Sub(r.countingFrom)
		r.countingFrom = time.Time{}
	}
}

// timeLeft gives what remains of Wait.
func (r *run) timeLeft() time.Duration {
	left := r.Wait - r.waited
	if !r.countingFrom.IsZero() {
		left -= r.Clock.Now().Sub(r.countingFrom)
	}
	return max(0, left)
}
