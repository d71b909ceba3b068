// Package engine holds the workflows that commands share: review a plan, ask,
// carry it out, and survey what exists. It knows nothing of flags or exit codes.
package engine

import (
	"context"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/render"
	"juju-xrel/internal/snapshot"
	"juju-xrel/internal/state"
)

// InputError is a mistake in what the operator named. Nothing was changed.
type InputError struct{ Err error }

// inputError is nil if err is.
func inputError(err error) error {
	if err == nil {
		return nil
	}
	return InputError{err}
}

func (e InputError) Error() string { return e.Err.Error() }

func (e InputError) Unwrap() error { return e.Err }

// Files are the snapshots that a session reads. With neither, all is read live.
type Files struct {
	// From answers every query, and no controller is contacted.
	From *snapshot.Snapshot
	// Facts is shown to the checks in the places that the user may not read.
	Facts *snapshot.Snapshot
	// FactsUnused is called as a session ends that had no such place.
	FactsUnused func()
}

// Session is the connections of one run, or the files that answer in their place.
type Session struct {
	reader   observe.Reader
	pool     *clients.Pool
	files    Files
	clock    clock.Clock
	progress *render.Progress
	// factsUnused says that the last estate had no place for the facts.
	factsUnused bool
	// rereading says that this is a later read of a watch or a wait.
	rereading bool
}

// Open prepares to talk to the controllers of config.Store. It dials none of them yet, and with files.From never.
func Open(config clients.Config, files Files, progress *render.Progress) *Session {
	pool := clients.New(config)
	reader := observe.Reader{Store: config.Store, Backend: observe.Live(pool), Progress: progress.Reading}
	if files.From != nil {
		reader = observe.Reader{Store: config.Store, Backend: files.From.Backend}
	}
	return &Session{reader: reader, pool: pool, files: files, clock: config.Clock, progress: progress}
}

// Close ends every connection.
func (s *Session) Close() {
	s.progress.Clear()
	s.pool.Close()
	if s.factsUnused {
		s.files.FactsUnused()
	}
}

// withFiles dates an estate, and adds the facts of a snapshot.
func (s *Session) withFiles(estate state.Estate) state.Estate {
	estate.Time = s.clock.Now()
	if from := s.files.From; from != nil {
		estate.Time = from.Time
	}
	if facts := s.files.Facts; facts != nil {
		estate.WithFacts, estate.FactsTime = facts.Fill(estate), facts.Earliest
		s.factsUnused = estate.WithFacts == nil
	}
	return estate
}

// connect refuses an unknown name, and learns which controller each leads to where the store does not say.
func (s *Session) connect(ctx context.Context, named []string, reach observe.Reach) error {
	for _, name := range named {
		if err := s.reader.Store.Has(name); err != nil {
			return err
		}
	}
	if s.files.From != nil {
		return nil
	}
	if len(named) > 0 && !s.rereading {
		s.progress.Connecting(named)
	}
	if reach != observe.NamedOnly {
		named = s.reader.Store.Names()
	}
	return s.pool.Identify(ctx, named)
}
