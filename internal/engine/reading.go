package engine

import (
	"context"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Reading answers queries that depend on one another's results.
type Reading struct {
	observed *observe.Reading
	ctx      context.Context
	session  *Session
	// estate is all that has been read so far, and graph is that joined.
	estate state.Estate
	graph  *topology.Graph
	// probed says that a query has asked for probes. probedBefore, if set, has them, and they are not made again.
	probed       bool
	probedBefore *state.Estate
	// The offers that one query needed described from their SAASes are part of every later answer too.
	unknownOfferers  []string
	describedRequest manifest.Request
}

// begin starts a reading, which the caller must close.
func (s *Session) begin(ctx context.Context) *Reading {
	return &Reading{observed: s.reader.Begin(ctx), ctx: ctx, session: s}
}

func (r *Reading) close() { r.observed.Close() }

// read adds the answer to a query to the graph. It fails only if a controller is unknown or
// misnamed, or the run is interrupted: all else is in the graph.
func (r *Reading) read(query observe.Query) error {
	r.probed = r.probed || query.Kinds.Has(state.KindProbes)
	if r.probedBefore != nil {
		query.Kinds &^= state.KindProbes
	}
	if err := r.readEstate(query); err != nil {
		return err
	}
	if r.probedBefore != nil {
		copyProbes(r.estate, *r.probedBefore)
	}
	r.graph = topology.New(r.estate)
	r.graph.OnlyInSAASes = r.session.reader.Store.OnlyInSAASes()
	return nil
}

// probing gives the kind to add to a query for --probe.
func probing(probe bool) state.Kind {
	if probe {
		return state.KindProbes
	}
	return 0
}

func (r *Reading) readEstate(query observe.Query) (err error) {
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
	estate := r.observed.Read(query)
	if s.reader.Store.LoadFromSAASes(r.observed.Unresolved()) {
		// The environment has a controller that a SAAS names, and that one can say which offer the SAAS stands for.
		if err := s.pool.Identify(r.ctx, nil); err != nil {
			return InputError{err}
		}
		estate = r.observed.Read(observe.Query{})
	}
	r.estate = s.withFiles(estate)
	if len(unknown) > 0 {
		r.unknownOfferers, r.describedRequest = unknown, query.Request
	}
	if len(r.unknownOfferers) == 0 || r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	r.estate, err = s.describeUnknownOffers(r.estate, r.describedRequest, r.unknownOfferers)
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
