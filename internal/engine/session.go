// Package engine holds the workflows that commands share: review a plan, ask,
// carry it out, and survey what exists. It knows nothing of flags or exit codes.
package engine

import (
	"context"
	"slices"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/render"
	"juju-xrel/internal/snapshot"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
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

// reading answers queries that depend on one another's results.
type reading struct {
	*observe.Reading
	ctx     context.Context
	session *Session
	// estate is all that has been read so far.
	estate state.Estate
	// probedBefore, if set, has the probes, which are then not made again.
	probedBefore *state.Estate
	// The stand-ins that one query needed are part of every later answer too.
	unknownOfferers []string
	standInRequest  manifest.Request
}

// begin starts a reading, which the caller must close.
func (s *Session) begin(ctx context.Context) *reading {
	return &reading{Reading: s.reader.Begin(ctx), ctx: ctx, session: s}
}

// graph is a ReadFunc. It fails only if a controller is unknown or
// misnamed, or the run is interrupted: all else is in the graph.
func (r *reading) graph(query observe.Query) (*topology.Graph, error) {
	if r.probedBefore != nil {
		query.Kinds &^= state.KindProbes
	}
	if err := r.read(query); err != nil {
		return nil, err
	}
	if r.probedBefore != nil {
		copyProbes(r.estate, *r.probedBefore)
	}
	graph := topology.New(r.estate)
	graph.OnlyInSAASes = r.session.reader.Store.OnlyInSAASes()
	return graph, nil
}

func (r *reading) read(query observe.Query) (err error) {
	s := r.session
	var unknown []string
	if query.OptionalOfferers {
		unknown = s.unknownOfferers(query.Request)
	}
	named := lists.Filter(query.Controllers(), func(name string) bool { return !slices.Contains(unknown, name) })
	if !s.rereading {
		defer s.progress.Clear()
	}
	if err := s.connect(r.ctx, named, query.Reach); err != nil {
		return InputError{err}
	}
	estate := r.Read(query)
	if s.reader.Store.LoadFromSAASes(r.Unresolved()) {
		// The environment has a controller that a SAAS names, and that one can say which offer the SAAS stands for.
		if err := s.pool.Identify(r.ctx, nil); err != nil {
			return InputError{err}
		}
		estate = r.Read(observe.Query{})
	}
	r.estate = s.withFiles(estate)
	if len(unknown) > 0 {
		r.unknownOfferers, r.standInRequest = unknown, query.Request
	}
	if len(r.unknownOfferers) == 0 || r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	r.estate, err = s.addStandIns(r.estate, r.standInRequest, r.unknownOfferers)
	return err
}

// copyProbes fills the view with the facts of a snapshot too, since some checks judge that.
func copyProbes(to, from state.Estate) {
	for _, view := range []map[juju.UUID]state.Controller{to.Controllers, to.WithFacts} {
		for uuid, controller := range view {
			controller.Probes = from.Controllers[uuid].Probes
			view[uuid] = controller
		}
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
