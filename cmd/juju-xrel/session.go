package main

import (
	"context"
	"errors"
	"maps"
	"slices"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/render"
	"juju-xrel/internal/topology"
)

// session is the client store and the connections of one run.
type session struct {
	observe.Observer
	progress *render.Progress
}

// openStore reads the store once a run, so that arguments and connections go by the same one.
func (g *globals) openStore() (*store.Store, error) {
	if g.store == nil {
		opened, err := store.Open(g.getenv)
		if err != nil {
			return nil, badInput(err)
		}
		g.store = opened
	}
	return g.store, nil
}

// connect prepares to talk to the named controllers. It dials none of them yet.
func (g *globals) connect(ctx context.Context, controllers []string) (*session, error) {
	if g.timeout <= 0 {
		return nil, errors.New("--timeout must be more than 0, such as 10s")
	}
	clientStore, err := g.openStore()
	if err != nil {
		return nil, err
	}
	for _, name := range controllers {
		if err := clientStore.Has(name); err != nil {
			return nil, badInput(err)
		}
	}
	progress := render.NewProgress(g.stderr, g.screen(g.errWidth))
	config := g.network
	config.Store, config.Getenv, config.Timeout, config.Clock = clientStore, g.getenv, g.timeout, g.clock
	config.Interrupted = ctx.Done()
	if g.debug {
		config.Debug = progress
	}
	return &session{
		Observer: observe.Observer{Store: clientStore, Pool: clients.New(config), Progress: progress.Reading},
		progress: progress,
	}, nil
}

func (s *session) close() {
	s.progress.Clear()
	s.Pool.Close()
}

// unanswered joins the errors of the controllers that could not be reached or
// logged in to, leaving out those that the run can do without.
func unanswered(snapshot *topology.Graph, needed func(*topology.Controller) bool) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(snapshot.Controllers)) {
		if c := snapshot.Controllers[name]; c.Name == name && c.Err() != nil && needed(c) {
			errs = append(errs, c.Err())
		}
	}
	return errors.Join(errs...)
}
