package engine

import (
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

// Suspension is the Intent to suspend a request's relations, or to resume them.
type Suspension struct {
	Request manifest.Request
	// Goal is plan.Suspend or plan.Resume.
	Goal plan.Goal
	// Message is the reason for a suspension.
	Message string
}

// Plan needs the consuming controllers too, since only a consuming model says which relation is whose.
func (s Suspension) Plan(r *Reading) (*plan.Plan, error) {
	query := observe.Query{Request: s.Request, Kinds: state.KindBlocks | state.KindModelConfig}
	if s.Goal == plan.Resume {
		// A relation that does not come back is diagnosed as status would.
		query.Kinds = state.AllKinds
	}
	expansion, err := r.readForChange(query, manifest.Request.Controllers)
	if err != nil {
		return nil, err
	}
	planned, err := plan.Suspensions(expansion.Request, r.graph, s.Goal, s.Message)
	return planned, inputError(err)
}

// Question warns of what resuming does not undo.
func (s Suspension) Question() string {
	if s.Goal == plan.Resume {
		return "Resume these?"
	}
	return "Suspend these? The charms will see each relation as broken."
}
