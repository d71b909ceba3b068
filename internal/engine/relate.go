package engine

import (
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/lists"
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
func (r Relate) Plan(read ReadFunc) (*plan.Plan, error) {
	return planRequest(read, r.query(), plan.Create, manifest.Request.Controllers)
}

func (r Relate) query() observe.Query {
	query := observe.Query{Request: r.Request, OptionalOfferers: true, Kinds: check.Reads(check.Additions)}
	if r.Probe {
		query.Kinds |= state.KindProbes
	}
	return query
}

// Question is the plain one, since nothing is lost.
func (Relate) Question() string { return "Make these changes?" }

// planRequest reads and plans a query's request. needed names the controllers that must answer.
func planRequest(
	read ReadFunc, query observe.Query, goal plan.Goal, needed func(manifest.Request) []string,
) (*plan.Plan, error) {
	if query.Request.KeepGoing {
		graph, expansion, err := expandForChange(read, query)
		if err == nil && goal == plan.Create {
			graph, err = readUnlisted(read, expansion.Request, graph)
		}
		if err != nil {
			return nil, err
		}
		return planWithoutRefusedParts(expansion, graph, goal)
	}
	graph, request, err := readExpanded(read, query)
	if err != nil {
		return nil, err
	}
	if err := unanswered(graph, needed(request)); err != nil {
		return nil, err
	}
	if goal == plan.Create {
		if graph, err = readUnlisted(read, request, graph); err != nil {
			return nil, err
		}
	}
	return makePlan(request, graph, goal)
}

func makePlan(request manifest.Request, graph *topology.Graph, goal plan.Goal) (*plan.Plan, error) {
	planned, err := plan.Make(request, graph, goal)
	return planned, inputError(err)
}

// planWithoutRefusedParts leaves out what is refused or cannot be read, until the checks accept the rest. It takes
// several rounds, since one obstacle can hide another. A failure that is about no part in particular stays.
func planWithoutRefusedParts(expansion plan.Expansion, graph *topology.Graph, goal plan.Goal) (*plan.Plan, error) {
	request := expansion.Request
	planned, err := makePlan(request, graph, goal)
	if err != nil {
		return nil, err
	}
	whole, leftOut := planned.Request, lists.Map(expansion.Unsearched, leaveOutUnsearched)
	for {
		parts := unansweredParts(planned)
		if len(parts) == 0 {
			parts = check.Refusals(graph, planned)
		}
		if len(parts) == 0 {
			parts = obstructedParts(planned.Obstacles)
		}
		rest := plan.Without(request, graph, parts)
		if slices.EqualFunc(rest.Offers, request.Offers, sameConsumers) {
			planned.WholeRequest, planned.LeftOut = whole, leftOut
			return planned, nil
		}
		request, leftOut = rest, append(leftOut, parts...)
		planned, err = makePlan(request, graph, goal)
		if err != nil {
			return nil, err
		}
	}
}

func sameConsumers(a, b manifest.OfferRequest) bool {
	same := func(p, q manifest.Pattern) bool { return p.AllowEmpty == q.AllowEmpty }
	return len(a.Consumers) == len(b.Consumers) && slices.EqualFunc(a.Patterns, b.Patterns, same)
}

func leaveOutUnsearched(u plan.Unsearched) plan.LeftOut {
	return plan.LeftOut{
		Offer:    u.Offer,
		Consumer: u.Pattern.Consumer.Application,
		Reason:   u.String(),
	}
}

// unansweredParts come before the checks, which expect every controller to have answered.
func unansweredParts(planned *plan.Plan) []plan.LeftOut {
	unanswered := lists.Filter(planned.Obstacles, func(o plan.Obstacle) bool { return state.NoAnswer(o.Err()) })
	return obstructedParts(unanswered)
}

// obstructedParts lists those whose obstacle is a failed read.
func obstructedParts(obstacles []plan.Obstacle) []plan.LeftOut {
	var parts []plan.LeftOut
	for _, o := range obstacles {
		if err := o.Err(); err != nil {
			parts = append(parts, plan.LeftOut{Offer: o.Offer, Consumer: o.Consumer, Reason: err.Error()})
		}
	}
	return parts
}
