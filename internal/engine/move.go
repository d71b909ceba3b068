package engine

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

// Move is the Intent to point the consumers of one offer at another.
type Move struct {
	Request manifest.Move
	// Probe also tries the addresses from each consuming controller.
	Probe bool
	// Flags are repeated in the commands that finish the move or take it back.
	Flags []string
}

// Plan needs the old offer's controller only to find the consumers, so that named ones can leave one that is down.
func (m Move) Plan(r *Reading) (*plan.Plan, error) {
	consumers, needed := m.Request.Consumers, []string{m.Request.New.Model.Controller}
	if len(consumers) == 0 {
		// A half-moved model has no connection, and shows only in its own status.
		if err := r.read(observe.Query{Request: m.Request.Reading(nil), Reach: observe.WholeStore}); err != nil {
			return nil, err
		}
		consumers, needed = plan.MoveCandidates(m.Request, r.graph), append(needed, m.Request.Old.Model.Controller)
	}
	query := observe.Query{Request: m.Request.Reading(consumers)}
	query.Kinds = state.AllKinds | state.KindOfferedRelations | probing(m.Probe)
	_, err := r.readForChange(query, func(request manifest.Request) []string {
		return append(needed, consumingControllers(request)...)
	})
	if err != nil {
		return nil, err
	}
	m.Request.Consumers = lists.Map(m.Request.Consumers, func(ref juju.ApplicationRef) juju.ApplicationRef {
		ref.Model = r.graph.MainName(ref.Model)
		return ref
	})
	planned, err := plan.MakeMove(m.Request, r.graph)
	if err != nil {
		return nil, InputError{err}
	}
	planned.Moving.Flags = m.Flags
	return planned, nil
}

// Question implements Intent.
func (Move) Question() string { return "Move these?" }
