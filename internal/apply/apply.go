// Package apply sends a plan's steps and waits for their effect. It never
// forces anything, and after a lost reply it reads before it sends again.
package apply

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Controller is what a run needs of an offering controller.
type Controller interface {
	Offers(ctx context.Context, model juju.ModelRef) ([]state.Offer, error)
	ConsumeDetails(ctx context.Context, url juju.OfferURL, asUser string) (step.ConsumeDetails, error)
	Offer(ctx context.Context, offer step.OfferSpec) error
	Grant(ctx context.Context, url juju.OfferURL, grants []juju.Grant) []error
	RemoveOffer(ctx context.Context, url juju.OfferURL) error
}

// Model is what a run needs of a model.
type Model interface {
	Connected() bool
	Status(ctx context.Context) (state.Status, error)
	Received(ctx context.Context, unit string) ([]state.Published, error)
	Consume(ctx context.Context, offers []step.ConsumeSpec) []error
	Relate(ctx context.Context, a, b state.RelationEnd, via []netip.Prefix) error
	RemoveRelation(ctx context.Context, id int) error
	RemoveSAAS(ctx context.Context, name string) error
}

// Config says how to reach the controllers, and how long to wait for them.
type Config struct {
	Controller func(*topology.Controller) Controller
	Model      func(*topology.Model) Model
	Clock      clock.Clock
	// Wait bounds all waiting in the run. At zero nothing is confirmed.
	Wait time.Duration
	// Watcher may be nil.
	Watcher Watcher
}

// Watcher follows a run. Its calls do not overlap.
type Watcher interface {
	// Ended reports a step that was to be sent.
	Ended(step *plan.Step, outcome report.StepOutcome)
	// Sending and Waiting say what the run is doing, and how far that has got.
	Sending(activity string, done, total int)
	Waiting(activity string, done, total int)
}

// Run carries out a plan whose checks allow it. Once ctx ends no further change
// is sent, but calls in flight finish, so that the outcome is true.
func Run(ctx context.Context, config Config, snapshot *topology.Graph, p *plan.Plan) *report.Outcome {
	r := &run{
		Config:   config,
		snapshot: snapshot,
		plan:     p,
		deadline: config.Clock.Now().Add(config.Wait),
		unheard:  map[*topology.Model]time.Time{},
		outcome:  &report.Outcome{Steps: map[*plan.Step]report.StepOutcome{}, Waited: config.Wait > 0},
	}
	if p.Goal.Removes() {
		r.remove(ctx)
	} else {
		r.sending(ctx, r.offer, r.grant, r.consume)
		r.awaitSAAS(ctx)
		r.sending(ctx, r.relate, r.rollBack)
		r.confirm(ctx)
	}
	r.outcome.Interrupted = ctx.Err() != nil
	for _, step := range p.Steps {
		if _, ended := r.outcome.Steps[step]; !ended {
			outcome := report.StepOutcome{Result: report.Skipped}
			if step.Pending() {
				outcome.Detail = "the run was interrupted"
			}
			r.outcome.Steps[step] = outcome
		}
	}
	return r.outcome
}

type run struct {
	Config
	snapshot *topology.Graph
	plan     *plan.Plan
	deadline time.Time

	mu      sync.Mutex
	outcome *report.Outcome
	phase   phase
	// current is the latest reading. The snapshot is never changed.
	current *topology.Graph
	// unheard holds, for a model whose offers have stopped answering, when that began.
	unheard map[*topology.Model]time.Time
}

// sending runs phases whose time does not count as waiting, so that a large
// request still has its whole wait to be confirmed in.
func (r *run) sending(ctx context.Context, phases ...func(context.Context)) {
	left := r.deadline.Sub(r.Clock.Now())
	for _, phase := range phases {
		phase(ctx)
	}
	r.deadline = r.Clock.Now().Add(left)
}

// pause waits for d, or as much of it as the deadline leaves. It is false if
// the run is to wait no more.
func (r *run) pause(ctx context.Context, d time.Duration) bool {
	left := r.deadline.Sub(r.Clock.Now())
	return left > 0 && r.Clock.Sleep(ctx, min(d, left)) == nil
}
