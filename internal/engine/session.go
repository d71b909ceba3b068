// Package engine holds the workflows that commands share: review a plan, ask,
// carry it out, and survey what exists. It knows nothing of flags or exit codes.
package engine

import (
	"context"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/render"
	"juju-xrel/internal/state"
)

// InputError is a mistake in what the operator named. Nothing was changed.
type InputError struct{ Err error }

func (e InputError) Error() string { return e.Err.Error() }

func (e InputError) Unwrap() error { return e.Err }

// Session is the connections of one run.
type Session struct {
	reader   observe.Reader
	clock    clock.Clock
	progress *render.Progress
}

// Open prepares to talk to the controllers of config.Store. It dials none of them yet.
func Open(config clients.Config, progress *render.Progress) *Session {
	return &Session{
		reader:   observe.Reader{Store: config.Store, Pool: clients.New(config), Progress: progress.Reading},
		clock:    config.Clock,
		progress: progress,
	}
}

// Close ends every connection.
func (s *Session) Close() {
	s.progress.Clear()
	s.reader.Pool.Close()
}

// read answers a query about controllers that the operator named. It fails only
// if one is unknown or misnamed, or the run is interrupted: all else is in the estate.
func (s *Session) read(ctx context.Context, reading *observe.Reading, query observe.Query) (state.Estate, error) {
	for _, name := range query.Controllers() {
		if err := s.reader.Store.Has(name); err != nil {
			return state.Estate{}, InputError{err}
		}
	}
	if len(query.Controllers()) > 0 {
		s.progress.Connecting(query.Controllers())
	}
	defer s.progress.Clear()
	contacted := query.Controllers()
	if query.Reach != observe.NamedOnly {
		contacted = s.reader.Store.Names()
	}
	if err := s.reader.Pool.Identify(ctx, contacted); err != nil {
		return state.Estate{}, InputError{err}
	}
	estate := reading.Read(query)
	estate.Time = s.clock.Now()
	return estate, ctx.Err()
}
