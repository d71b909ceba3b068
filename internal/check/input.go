package check

import (
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// ControllerPair is the way from a consuming controller to an offering one.
type ControllerPair struct {
	Consumer, Offerer *topology.Controller
}

// Input is what a check is given. Every check of a run gets the same one, and none changes it.
type Input struct {
	Graph *topology.Graph
	// Plan may be empty, and is never nil.
	Plan *plan.Plan
	// Doctor says that what exists is judged for its own sake, faults that bite later included.
	Doctor bool
	// UnusedRoutes are to be judged although no relation takes them.
	UnusedRoutes []ControllerPair

	parts Parts
	// offers and wanted are to exist once the plan is done. Some may exist already.
	offers []*plan.Offer
	wanted []*plan.Relation
	// leaving are the relations that are to go, and leavingOffers the offers that a removal names.
	leaving       []*plan.Relation
	leavingOffers []*plan.Offer
	// consumeDetails is set only by Rejudge. It outranks what the graph says of the offering controller's addresses.
	consumeDetails *topology.Advertised
	index          index
}

func newInput(graph *topology.Graph, p *plan.Plan) *Input {
	if p == nil {
		p = &plan.Plan{}
	}
	in := &Input{Graph: graph, Plan: p, index: newIndex(graph)}
	if p.Goal.Removes() {
		in.parts, in.leavingOffers, in.leaving = Removals, p.Offers, p.Relations()
	} else {
		in.parts, in.offers, in.wanted = Additions, p.Offers, p.Relations()
	}
	return in
}

// orPass gives the findings if there are any, and otherwise one pass for all the plan's offers.
func (in *Input) orPass(findings []Finding, detail string) []Finding {
	if len(findings) > 0 {
		return findings
	}
	subject := listOf(in.Plan.Offers, func(o *plan.Offer) string { return o.URL.String() })
	return []Finding{{Status: Pass, Subject: subject, Detail: detail}}
}

// controller gives the named controller, or a bare one if the run never reached it.
func (in *Input) controller(name string) *topology.Controller {
	if c := in.Graph.Controllers[name]; c != nil {
		return c
	}
	return topology.Named(name)
}

func isNew(r *plan.Relation) bool { return r.Existing == nil }

func exists(r *plan.Relation) bool { return r.Existing != nil }

// flatMap joins the lists that each item gives.
func flatMap[T, U any](items []T, convert func(T) []U) []U {
	var all []U
	for _, converted := range lists.Map(items, convert) {
		all = append(all, converted...)
	}
	return all
}
