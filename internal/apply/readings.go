package apply

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// lastLook is how far past the end of the wait a read may run. The status of a
// large model takes a while, but a controller that hangs must not hold the run.
const lastLook = 30 * time.Second

// readings reads models again, and keeps the graph up to date. Its methods may
// overlap, and take the models of the plan's own graph.
type readings struct {
	config Config

	mu      sync.Mutex
	current *topology.Graph
	// unjoined holds what current lacks. Readings are joined only when the graph is asked for.
	unjoined map[*topology.Model]state.Model
	// silentSince holds, for a model whose offers have stopped answering, when that began.
	silentSince map[*topology.Model]time.Time
}

func newReadings(config Config, graph *topology.Graph) *readings {
	return &readings{
		config: config, current: graph,
		unjoined: map[*topology.Model]state.Model{}, silentSince: map[*topology.Model]time.Time{},
	}
}

// reading is some parts of one model.
type reading struct {
	model  *topology.Model
	parts  step.Reads
	status state.Fact[state.Status]
	offers state.Fact[[]state.Offer]
}

// read gives a hung call up after limit.
func (s *readings) read(ctx context.Context, model *topology.Model, parts step.Reads, limit time.Duration) reading {
	result := reading{model: model, parts: parts, status: model.Status}
	var group sync.WaitGroup
	if parts.Has(step.ReadOffers) {
		group.Go(func() {
			again := observe.ModelToReread{Model: model.Model, Offers: true}
			result.offers = s.readWithin(ctx, limit, "ListApplicationOffers", again).Offers
		})
	}
	if parts.Has(step.ReadStatus) {
		result.status = s.readWithin(ctx, limit, "FullStatus", observe.ModelToReread{Model: model.Model, Status: true}).Status
	}
	group.Wait()
	return result
}

// readReceived reads the relation data of a model's applications into the graph.
func (s *readings) readReceived(ctx context.Context, model *topology.Model, applications []string) {
	again := observe.ModelToReread{Receivers: applications}
	s.update(model, func(latest *state.Model) { again.Model = *latest })
	read := s.readWithin(ctx, lastLook, "UnitsInfo", again)
	s.update(model, func(latest *state.Model) { latest.Received, latest.Bags = read.Received, read.Bags })
}

// readWithin names the call that was waited for if the limit passes.
func (s *readings) readWithin(ctx context.Context, limit time.Duration, call string, again observe.ModelToReread) state.Model {
	message := fmt.Sprintf("no answer to %s on model %s before the wait ended", call, again.Model.Ref)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, &state.Fault{Kind: state.Unreachable, Message: message})
	defer cancel()
	return s.config.Reread(ctx, again)
}

func (s *readings) store(fresh reading) {
	s.update(fresh.model, func(model *state.Model) {
		if fresh.parts.Has(step.ReadStatus) {
			model.Status = fresh.status
		}
		if !fresh.parts.Has(step.ReadOffers) {
			return
		}
		if model.Offers.Known() {
			s.silentSince[fresh.model] = s.config.Clock.Now()
		}
		if fresh.offers.Known() {
			delete(s.silentSince, fresh.model)
		}
		model.Offers = fresh.offers
	})
}

// update alters the latest reading of a model, under the lock.
func (s *readings) update(model *topology.Model, alter func(*state.Model)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	latest, found := s.unjoined[model]
	if !found {
		latest = s.current.Current(model).Model
	}
	alter(&latest)
	s.unjoined[model] = latest
}

// graph gives the estate as it was last read.
func (s *readings) graph() *topology.Graph {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unjoined) > 0 {
		s.current = s.current.With(slices.Collect(maps.Values(s.unjoined))...)
		clear(s.unjoined)
	}
	return s.current
}

// inOutage reports whether a model's offers stopped answering only a short while ago.
func (s *readings) inOutage(model *topology.Model) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	since, silent := s.silentSince[model]
	return silent && s.config.Clock.Now().Sub(since) < step.OutagePatience
}

// reread reads a model and gives the graph with that in it. If ctx ends
// meanwhile, the earlier reading stands and the result is nil.
func (r *run) reread(ctx context.Context, model *topology.Model, parts step.Reads) *topology.Graph {
	fresh := r.readings.read(ctx, model, parts, r.timeLeft()+lastLook)
	if ctx.Err() != nil {
		return nil
	}
	r.readings.store(fresh)
	return r.readings.graph()
}
