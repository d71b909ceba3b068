package check

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
	"slices"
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
	// facts is set if a snapshot fills in what the user may not read.
	facts *factsInput
	// move is set only by Migrate.
	move   *Move
	models map[juju.ModelRef]*topology.Model
}

func newInput(graph *topology.Graph, p *plan.Plan) *Input {
	if p == nil {
		p = &plan.Plan{}
	}
	in := &Input{Graph: graph, Plan: p, models: modelsByName(graph)}
	for _, offer := range p.Offers {
		if offer.Leaving {
			in.parts |= Removals
			in.leavingOffers = append(in.leavingOffers, offer)
			in.leaving = append(in.leaving, offer.Relations...)
		} else {
			in.parts |= Additions
			in.offers = append(in.offers, offer)
			in.wanted = append(in.wanted, offer.Relations...)
		}
	}
	// With no offer resolved, only the goal says what was meant.
	switch {
	case p.Moving != nil:
		in.parts = Additions | Removals
	case in.parts == 0 && p.Goal.Removes():
		in.parts = Removals
	case in.parts == 0:
		in.parts = Additions
	}
	return in
}

// model finds a model by its full name; nil if it was not read.
func (in *Input) model(ref juju.ModelRef) *topology.Model { return in.models[ref] }

// consumption joins a SAAS's model to its offer.
func (in *Input) consumption(saas *plan.SAAS) *topology.Consumption {
	return in.Graph.Consumption(saas.Model, saas.Offer.Model, saas.Offer.URL)
}

// orPass gives the findings if there are any, and otherwise one pass for all the plan's offers.
func (in *Input) orPass(findings []Finding, detail string) []Finding {
	if len(findings) > 0 {
		return findings
	}
	offers := slices.Concat(in.Plan.Offers, lists.Map(in.Plan.Obstructed, offerOf))
	subject := listOf(offers, func(o *plan.Offer) string { return o.URL.String() })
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
