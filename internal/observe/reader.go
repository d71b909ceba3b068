// Package observe reads controllers, or a snapshot of them, into a state.Estate. Reading
// is bound by round trips, so whatever does not depend on another answer is asked for at once.
// A read that fails becomes a fact with a fault, and never ends the run.
package observe

import (
	"context"
	"maps"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/clients"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// ModelsAtOnce bounds the models of one controller that are in use together.
// It leaves a connection each for the controller and for its own model, so
// that none is closed and made again in the middle of its work.
const ModelsAtOnce = clients.MaxConnections - 2

// Reader decides what a query needs, and asks its backend for that.
type Reader struct {
	Store   *store.Store
	Backend Backend
	// Progress, if set, hears of each model that has been read. Calls do not overlap.
	Progress func(done, total int)
}

// Reading answers queries that depend on one another's results. It reads each fact once.
type Reading struct {
	reader Reader
	ctx    context.Context
	cancel context.CancelFunc

	store juju.ControllerNames
	// controllers gains entries only between queries.
	controllers map[juju.UUID]*controllerReader
	unresolved  []string
}

// Begin starts a reading, which ends with the context or with Close.
func (r Reader) Begin(ctx context.Context) *Reading {
	ctx, cancel := context.WithCancel(ctx)
	return &Reading{
		reader:      r,
		ctx:         ctx,
		cancel:      cancel,
		controllers: map[juju.UUID]*controllerReader{},
	}
}

// Close gives up the reads that were begun on a guess and never needed.
func (r *Reading) Close() { r.cancel() }

// Read answers a query, and gives all that has been read so far. Calls must not overlap.
func (r *Reading) Read(query Query) state.Estate {
	if query.Kinds.Has(state.KindCharms) {
		// Whoever asks for charms will look up their interfaces, and the first round trips leave the CPU idle.
		go catalog.Preload()
	}
	// A controller of the environment is known only once it has been named.
	r.store = r.reader.Store.UUIDs()
	for _, name := range query.Controllers() {
		r.addController(name)
	}
	if query.Reach != NamedOnly {
		for _, name := range r.reader.Store.Names() {
			r.addController(name)
		}
	}
	newQueryReader(r, query).read()
	r.readOtherConsumers(query)
	r.readTies()
	r.followMoves()
	return r.estate()
}

// addController lets the first name that is used for a controller stand for all its others.
func (r *Reading) addController(name string) {
	uuid, stored := r.store[name]
	if stored && r.controllers[uuid] == nil {
		r.controllers[uuid] = newControllerReader(r.ctx, r.reader, name)
	}
}

// controller gives nil for a name that the store lacks.
func (r *Reading) controller(name string) *controllerReader {
	uuid, stored := r.store[name]
	if !stored {
		return nil
	}
	return r.controllers[uuid]
}

func (r *Reading) estate() state.Estate {
	estate := state.Estate{
		Store:       r.store,
		Controllers: map[juju.UUID]state.Controller{},
		Targets:     map[juju.ModelRef]state.Target{},
	}
	for uuid, c := range r.controllers {
		if c.login.wasNeeded() {
			estate.Controllers[uuid] = c.result()
			maps.Copy(estate.Targets, c.targets)
		}
	}
	return estate
}
