package engine

import (
	"juju-xrel/internal/check"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Relate is the Intent to bring about a request's offers, grants and relations.
type Relate struct {
	Request manifest.Request
	// Probe also tries the addresses from each consuming controller.
	Probe bool
}

// Plan needs every controller that the request names.
func (r Relate) Plan(reading *Reading) (*plan.Plan, error) {
	return reading.planRequest(r.query(), plan.Create, manifest.Request.Controllers)
}

func (r Relate) query() observe.Query {
	query := observe.Query{Request: r.Request, OptionalOfferers: true, Kinds: check.Reads(check.Additions) | probing(r.Probe)}
	if r.Request.Prunes {
		query.Kinds |= state.KindOfferedRelations
	}
	return query
}

// Question is the plain one, since nothing is lost.
func (Relate) Question() string { return "Make these changes?" }

// planRequest reads and plans a query's request. needed names the controllers that must answer.
func (r *Reading) planRequest(query observe.Query, goal plan.Goal, needed func(manifest.Request) []string) (*plan.Plan, error) {
	expansion, err := r.readForChange(query, needed)
	if err == nil && goal.Removes() {
		err = inputError(expansion.Request.CheckExceptions(r.graph.Store))
	}
	if err == nil && goal == plan.Create {
		err = r.readUnlisted(expansion.Request)
	}
	switch {
	case err != nil:
		return nil, err
	case query.Request.KeepGoing:
		return planWithoutRefusedParts(expansion, r.graph, goal)
	}
	return makePlan(expansion.Request, r.graph, goal)
}

func makePlan(request manifest.Request, graph *topology.Graph, goal plan.Goal) (*plan.Plan, error) {
	planned, err := plan.Make(request, graph, goal)
	return planned, inputError(err)
}
