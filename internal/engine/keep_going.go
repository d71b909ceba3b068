package engine

import (
	"cmp"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// planWithoutRefusedParts leaves out what is refused or cannot be read, until the checks accept the rest. It takes
// several rounds, since one obstacle can hide another. A failure that is about no part in particular stays.
func planWithoutRefusedParts(expansion plan.Expansion, graph *topology.Graph, goal plan.Goal) (*plan.Plan, error) {
	request, leftOut := expansion.Request, lists.Map(expansion.Unsearched, leaveOutUnsearched)
	var first *plan.Plan
	for {
		planned, err := makePlan(request, graph, goal)
		if err != nil {
			return nil, err
		}
		first = cmp.Or(first, planned)
		parts := unansweredParts(planned)
		if len(parts) == 0 {
			parts = check.Refusals(graph, planned)
		}
		if len(parts) == 0 {
			parts = obstructedParts(planned.Obstacles)
		}
		rest := plan.Without(request, graph, parts)
		if slices.EqualFunc(rest.Offers, request.Offers, sameConsumers) {
			planned.WholeRequest, planned.LeftOut = first.Request, leftOut
			return planned, nil
		}
		request, leftOut = rest, append(leftOut, parts...)
	}
}

func sameConsumers(a, b manifest.OfferRequest) bool {
	same := func(p, q manifest.Pattern) bool { return p.AllowEmpty == q.AllowEmpty }
	return len(a.Consumers) == len(b.Consumers) && slices.EqualFunc(a.Patterns, b.Patterns, same)
}

func leaveOutUnsearched(u plan.Unsearched) plan.LeftOut {
	return plan.LeftOut{Offer: u.Offer, Consumer: u.Pattern.Consumer.Application, Reason: u.String()}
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
