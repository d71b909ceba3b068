package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/engine"
	"juju-xrel/internal/render"
)

// prepare runs before every command. It reads the store once, so that arguments and connections go by the same one.
func (g *globals) prepare(cmd *cobra.Command, _ []string) (err error) {
	switch {
	case slices.Contains(localCommands, cmd.Name()):
		g.noteUnusedGlobals(cmd)
	case cmd.Name() == cobra.ShellCompRequestCmd:
		// A store that cannot be read completes nothing.
		g.store, _ = store.Open(g.getenv)
	case cmd.HasParent() && !cmd.Flags().Changed("from"):
		g.store, err = store.Open(g.getenv, g.environ...)
	}
	return badInput(err)
}

// inSession does work in a session that the global flags describe, and gives its error an exit code.
func inSession[T any](ctx context.Context, g *globals, work func(*engine.Session) (T, error)) (result T, err error) {
	if g.timeout <= 0 {
		return result, errors.New("--timeout must be more than 0, such as 10s")
	}
	progress := render.NewProgress(g.stderr, g.screen(g.errWidth), g.clock.Now)
	config := g.network
	config.Store, config.Getenv, config.Timeout, config.Clock = g.store, g.getenv, g.timeout, g.clock
	config.Interrupted = ctx.Done()
	config.CallTimeout = g.callTimeout
	config.SlowCall = progress.SlowCall
	if g.debug {
		config.Debug = progress
	}
	session := engine.Open(config, g.snapshots, progress)
	defer session.Close()
	result, err = work(session)
	return result, withExitCode(err)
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
