// Package observe reads live state into a snapshot. Reading is bound by round
// trips, so whatever does not depend on another answer is asked for at once.
// A read that fails becomes an unknown fact, and never ends the run.
package observe

import (
	"context"
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ModelsAtOnce bounds the models of one controller that are in use together.
// It leaves a connection each for the controller and for its own model, so
// that none is closed and made again in the middle of its work.
const ModelsAtOnce = clients.MaxConnections - 2

// Depth says how much a run needs to know.
type Depth int

// The depths.
const (
	// Checks is all that the checks of a new relation read.
	Checks Depth = iota
	// ChecksAndProbe also tries the addresses from each consuming controller.
	ChecksAndProbe
	// Relations is only what exists, which is enough to show or remove it.
	Relations
)

// Observer reads through one pool of connections.
type Observer struct {
	Store *store.Store
	Pool  *clients.Pool
	// Progress, if set, hears of each model that has been read. Calls do not overlap.
	Progress func(done, total int)
}

// Request reads what the request names. Its controllers must be in the store.
func (o Observer) Request(ctx context.Context, request manifest.Request, depth Depth) state.Estate {
	// A read that was begun on a guess may never be waited for.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := o.newReading(depth)
	for _, name := range request.Controllers() {
		r.site(name)
	}
	for _, offer := range request.Offers {
		offering := r.site(offer.URL.Model.Controller)
		offering.want(offer.URL.Model, true)
		for _, consumer := range offer.Consumers {
			consuming := r.site(consumer.Application.Model.Controller)
			consuming.want(consumer.Application.Model, false)
			offering.exports = offering.exports || consuming != offering
		}
	}
	r.eachSite(func(s *site) { s.open(ctx) })
	for _, s := range r.sites {
		maps.Copy(r.snapshot.Targets, s.targets)
	}
	r.assign(request)
	r.eachSite(func(s *site) { s.read(ctx) })
	if depth != Relations {
		r.eachSite(func(s *site) { s.readSharedRecords(ctx) })
	}
	if depth == ChecksAndProbe {
		r.eachSite(func(s *site) { s.probe(ctx) })
	}
	return r.estate()
}

// estate gives all that has been read.
func (r *reading) estate() state.Estate {
	estate := state.Estate{Store: r.snapshot.Store, Controllers: map[juju.UUID]state.Controller{}, Targets: map[juju.ModelRef]state.Target{}}
	for uuid, s := range r.sites {
		controller := s.controller.Controller
		controller.Hosted = map[juju.UUID]state.Model{}
		for model, m := range s.subjects {
			controller.Hosted[model] = m.model.Model
		}
		estate.Controllers[uuid] = controller
		for ref, target := range s.targets {
			plain := state.Target{Candidates: target.Candidates, Fault: target.Fault}
			if target.Model != nil {
				plain.Model = target.Model.UUID
			}
			estate.Targets[ref] = plain
		}
	}
	return estate
}

// reading is one pass over the controllers.
type reading struct {
	Observer
	depth    Depth
	snapshot *topology.Graph
	sites    map[juju.UUID]*site

	mu          sync.Mutex
	done, total int
}

func (o Observer) newReading(depth Depth) *reading {
	return &reading{Observer: o, depth: depth, sites: map[juju.UUID]*site{}, snapshot: &topology.Graph{
		Store:       o.Store.UUIDs(),
		Controllers: map[string]*topology.Controller{},
		Targets:     map[juju.ModelRef]topology.Target{},
	}}
}

// site gives the controller of that name. The first name used for it stands for all.
func (r *reading) site(name string) *site {
	uuid := r.snapshot.Store[name]
	if r.sites[uuid] == nil {
		r.sites[uuid] = newSite(r, name)
	}
	r.snapshot.Controllers[name] = r.sites[uuid].controller
	return r.sites[uuid]
}

func (r *reading) eachSite(do func(*site)) {
	var group sync.WaitGroup
	for _, s := range r.sites {
		group.Go(func() { do(s) })
	}
	group.Wait()
}

// assign tells each model that was found what the request needs of it.
func (r *reading) assign(request manifest.Request) {
	find := func(ref juju.ModelRef) *subject {
		if model := r.snapshot.Targets[ref].Model; model != nil {
			return r.site(ref.Controller).subjects[model.UUID]
		}
		return nil
	}
	for _, offer := range request.Offers {
		offering := find(offer.URL.Model)
		if offering != nil {
			offering.offers = append(offering.offers, offer)
		}
		for _, consumer := range offer.Consumers {
			consuming := find(consumer.Application.Model)
			if consuming == nil {
				continue
			}
			consuming.consumers = append(consuming.consumers, consumer.Application.Name)
			if offering != nil {
				link(consuming, offering)
			}
		}
	}
	for _, s := range r.sites {
		r.total += len(s.subjects)
	}
}

// link notes what a relation between two models adds to the reading.
func link(consuming, offering *subject) {
	if consuming.model.Kubernetes || offering.model.Kubernetes || !offering.model.Listed {
		consuming.inCluster, offering.inCluster = true, true
	}
	if !topology.SameController(consuming.model, offering.model) {
		offering.dialled = true
		if !slices.Contains(consuming.site.far, offering) {
			consuming.site.far = append(consuming.site.far, offering)
		}
	}
}

func (r *reading) startedModel() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total++
}

func (r *reading) finishedModel() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.done++; r.Progress != nil {
		r.Progress(r.done, r.total)
	}
}

// start begins a read, and gives a function that waits for its outcome.
func start[T any](ctx context.Context, read func(context.Context) (T, error)) func() state.Fact[T] {
	wait := sync.OnceValue(func() state.Fact[T] { return state.Read(read(ctx)) })
	go wait()
	return wait
}

// gather reads one fact for each distinct key, side by side.
func gather[K ~string, T any](ctx context.Context, keys []K, read func(context.Context, K) (T, error)) map[K]state.Fact[T] {
	pending := map[K]func() state.Fact[T]{}
	for _, key := range lists.Set(keys) {
		pending[key] = start(ctx, func(ctx context.Context) (T, error) { return read(ctx, key) })
	}
	facts := make(map[K]state.Fact[T], len(pending))
	for key, wait := range pending {
		facts[key] = wait()
	}
	return facts
}
