package main

import (
	"context"
	"errors"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/engine"
	"juju-xrel/internal/render"
)

// openStore reads the store once a run, so that arguments and connections go by the same one.
func (g *globals) openStore() (*store.Store, error) {
	if g.store == nil {
		opened, err := store.Open(g.getenv, g.environ...)
		if err != nil {
			return nil, badInput(err)
		}
		g.store = opened
	}
	return g.store, nil
}

// openSession turns the global flags into a session, which the caller must close.
func (g *globals) openSession(ctx context.Context) (*engine.Session, error) {
	if g.timeout <= 0 {
		return nil, errors.New("--timeout must be more than 0, such as 10s")
	}
	clientStore, err := g.openStore()
	if err != nil {
		return nil, err
	}
	progress := render.NewProgress(g.stderr, g.screen(g.errWidth))
	config := g.network
	config.Store, config.Getenv, config.Timeout, config.Clock = clientStore, g.getenv, g.timeout, g.clock
	config.Interrupted = ctx.Done()
	config.CallTimeout = g.callTimeout
	config.SlowCall = progress.SlowCall
	if g.debug {
		config.Debug = progress
	}
	return engine.Open(config, g.snapshots, progress), nil
}

// withExitCode gives an error of the engine its exit code.
func withExitCode(err error) error {
	_, hasCode := errors.AsType[exitError](err)
	_, isInput := errors.AsType[engine.InputError](err)
	refusal, isRefusal := errors.AsType[engine.RefusedError](err)
	switch {
	case err == nil || hasCode:
		return err
	case isInput:
		return badInput(err)
	case isRefusal && refusal.Reason == "":
		return exit(exitRefused)
	case isRefusal:
		return exitError{exitRefused, err}
	}
	return failed(err)
}
