package check

import (
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Input is what a check is given. Every check of a run gets the same one, and none changes it.
type Input struct {
	Graph *topology.Graph
	// Plan may be empty, and is never nil.
	Plan *plan.Plan
	// Doctor is set if what exists is judged for its own sake, faults that bite later included.
	Doctor *Doctor

	parts Parts
	// Offers and Wanted are to exist once the plan is done. Some may exist already.
	Offers []*plan.Offer
	Wanted []*plan.Relation
	// Leaving are the relations that are to go, and LeavingOffers the offers that a removal names.
	Leaving       []*plan.Relation
	LeavingOffers []*plan.Offer
	// consumeDetails is set only by Rejudge. It outranks what the graph says of the offering controller's addresses.
	consumeDetails *topology.Advertised
	// facts is set if a snapshot fills in what the user may not read.
	facts *factsInput
	// withInterface holds the obstructed relations whose interface is known.
	withInterface map[finding.RequestEntry]bool
}

func newInput(graph *topology.Graph, p *plan.Plan) *Input {
	if p == nil {
		p = &plan.Plan{}
	}
	in := &Input{Graph: graph, Plan: p}
	in.withInterface = map[finding.RequestEntry]bool{}
	for _, r := range p.Obstructed {
		in.withInterface[entryOf(r.Offer.URL, r.Consumer)] = r.HasInterface()
	}
	for _, offer := range p.Offers {
		// A repair answers only for the relations that it makes or ends.
		if p.Goal == plan.Repair && !slices.ContainsFunc(offer.Relations, (*plan.Relation).Pending) {
			continue
		}
		if offer.Leaving {
			in.parts |= Removals
			in.LeavingOffers = append(in.LeavingOffers, offer)
			in.Leaving = append(in.Leaving, offer.Relations...)
		} else {
			in.parts |= Additions
			in.Offers = append(in.Offers, offer)
			in.Wanted = append(in.Wanted, offer.Relations...)
		}
	}
	// With no offer resolved, only the goal says what was meant.
	switch {
	case p.Goal == plan.Suspend:
		in.parts = Suspensions
	case p.Goal == plan.Resume:
		in.parts = Resumptions
	case p.Moving != nil, p.Goal == plan.Repair, p.Terraform != nil:
		in.parts = Additions | Removals
	case in.parts == 0 && p.Goal.Removes():
		in.parts = Removals
	case in.parts == 0:
		in.parts = Additions
	}
	return in
}

// suspendsOrResumes reports whether the plan is of one of those two commands, which ask for no relation.
func (in *Input) suspendsOrResumes() bool { return in.parts&(Suspensions|Resumptions) != 0 }

// Model finds a model by its full name; nil if it was not read.
func (in *Input) Model(ref juju.ModelRef) *topology.Model { return in.Graph.ModelNamed(ref) }

// consumption joins a SAAS's model to its offer.
func (in *Input) consumption(saas *plan.SAAS) *topology.Consumption {
	return in.Graph.Consumption(saas.Model, saas.Offer.Model, saas.Offer.URL)
}

// NotRunInFull takes the place of a pass where some controllers or models could not be read.
func NotRunInFull(unread []string) Finding {
	return Finding{
		Skipped: true,
		Subject: prose.List(unread),
		Detail:  "not run in full, because it could not read " + prose.List(unread),
		Why:     "It found no fault in the part that was read.",
		Fixes:   []Fix{command.Remark("Nothing to do for this check alone.")},
	}
}

// orPass gives the findings if there are any, and otherwise one pass for all the plan's offers.
func (in *Input) orPass(findings []Finding, detail string) []Finding {
	if len(findings) > 0 {
		return findings
	}
	if in.Doctor != nil && len(in.Doctor.Unread) > 0 {
		return []Finding{NotRunInFull(in.Doctor.Unread)}
	}
	offers := slices.Concat(in.Plan.Offers, lists.Map(in.Plan.Obstructed, plan.OfferOf))
	subject := prose.ListOf(offers, func(o *plan.Offer) string { return o.URL.String() })
	return []Finding{{Status: Pass, Subject: subject, Detail: detail}}
}

// Controller gives the named controller, or a bare one if the run never reached it.
func (in *Input) Controller(name string) *topology.Controller {
	if c := in.Graph.Controllers[name]; c != nil {
		return c
	}
	return topology.Named(name)
}

// HasOfferingSide reports whether a relation has a far end that the checks can look at.
func HasOfferingSide(r *plan.Relation) bool {
	return r.Offer.Model.Present() && (r.SAAS.Existing == nil || r.SAAS.Existing.Fault != state.SAASTerminated)
}

// Routes lists those that the wanted relations take, and then the unused ones.
func (in *Input) Routes() []network.UsedRoute {
	var routes []network.UsedRoute
	keyOf := func(r *plan.Relation) topology.RouteKey { return topology.RouteKeyOf(r.Model, r.Offer.Model) }
	for _, relations := range lists.GroupBy(in.Wanted, keyOf) {
		route := in.Graph.RouteBetween(relations[0].Model, relations[0].Offer.Model)
		if route == nil {
			continue
		}
		if in.consumeDetails != nil {
			route = route.With(*in.consumeDetails)
		}
		routes = append(routes, network.UsedRoute{Route: route, Relations: relations})
	}
	var unused []topology.ControllerPair
	switch {
	case in.Doctor != nil:
		unused = in.Doctor.UnusedRoutes
	case in.Plan.Terraform != nil:
		unused = in.Plan.Terraform.PlannedRoutes(in.Graph)
	}
	for _, pair := range unused {
		routes = append(routes, network.UsedRoute{Route: in.Graph.Route(pair.Consumer, pair.Offerer)})
	}
	return routes
}
