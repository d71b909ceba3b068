// Package engine holds the workflows that commands share: review a plan, ask,
// carry it out, and survey what exists. It knows nothing of flags or exit codes.
package engine

import (
	"context"
	"slices"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/render"
	"juju-xrel/internal/state"
)

// InputError is a mistake in what the operator named. Nothing was changed.
type InputError struct{ Err error }

func (e InputError) Error() string { return e.Err.Error() }

func (e InputError) Unwrap() error { return e.Err }

// Session is the connections of one run, or the files that answer in their place.
type Session struct {
	reader   *source
	clock    clock.Clock
	progress *render.Progress
}

// Open prepares to talk to the controllers of config.Store. It dials none of them yet, and with files.From never.
func Open(config clients.Config, files Files, progress *render.Progress) *Session {
	pool := clients.New(config)
	reader := observe.Reader{Store: config.Store, Backend: observe.Live(pool), Progress: progress.Reading}
	if files.From != nil {
		reader = observe.Reader{Store: config.Store, Backend: files.From.Backend}
	}
	return &Session{
		reader:   &source{Reader: reader, Pool: pool, files: files, clock: config.Clock},
		clock:    config.Clock,
		progress: progress,
	}
}

// Close ends every connection.
func (s *Session) Close() {
	s.progress.Clear()
	s.reader.Pool.Close()
	if s.reader.factsUnused {
		s.reader.files.FactsUnused()
	}
}

// read answers a query about controllers that the operator named. It fails only
// if one is unknown or misnamed, or the run is interrupted: all else is in the estate.
func (s *Session) read(ctx context.Context, reading *reading, query observe.Query) (state.Estate, error) {
	var unknown []string
	if query.OptionalOfferers {
		unknown = s.unknownOfferers(query.Request)
	}
	named := lists.Filter(query.Controllers(), func(name string) bool { return !slices.Contains(unknown, name) })
	for _, name := range named {
		if err := s.reader.Store.Has(name); err != nil {
			return state.Estate{}, InputError{err}
		}
	}
	defer s.progress.Clear()
	if err := s.connect(ctx, named, query.Reach); err != nil {
		return state.Estate{}, InputError{err}
	}
	estate := reading.Read(query)
	if len(unknown) > 0 {
		reading.unknownOfferers, reading.standInRequest = unknown, query.Request
	}
	if len(reading.unknownOfferers) == 0 || ctx.Err() != nil {
		return estate, ctx.Err()
	}
	return s.addStandIns(estate, reading.standInRequest, reading.unknownOfferers)
}

// connect learns which controller each name leads to, where the store does not say.
func (s *Session) connect(ctx context.Context, named []string, reach observe.Reach) error {
	if s.reader.files.From != nil {
		return nil
	}
	if len(named) > 0 {
		s.progress.Connecting(named)
	}
	if reach != observe.NamedOnly {
		named = s.reader.Store.Names()
	}
	return s.reader.Pool.Identify(ctx, named)
}
