// Package plan works out the steps that take a snapshot to what a request asks
// for. It does no I/O, and its result does not depend on the request's order.
package plan

import (
	"cmp"
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Goal says whether the request's relations are to exist or to go.
type Goal int

// The goals.
const (
	Create Goal = iota
	Remove
	// RemoveOffers is Remove, and then each offer that has no connection left.
	RemoveOffers
)

// Removes reports whether the goal takes anything away.
func (g Goal) Removes() bool { return g != Create }

// Plan is a request resolved against a snapshot.
type Plan struct {
	Goal Goal
	// Request has its owners, applications and endpoints filled in where they could be resolved.
	Request manifest.Request
	Offers  []*Offer
	// Steps is in the order of the phases, and includes those that are already true.
	Steps []*Step
	// Obstacles lists what could not be resolved. Those parts have no steps.
	Obstacles []Obstacle
	// Obstructed lists the relations that obstacles stop although both their models were found.
	Obstructed []*Relation
}

// Offer is one requested offer.
type Offer struct {
	URL     juju.OfferURL
	Request manifest.OfferRequest
	// Leaving says that this entry's relations, and perhaps the offer, are to go.
	Leaving bool
	// Model is, in a removal, a bare stand-in if the model is gone or cannot be reached.
	Model       *topology.Model
	Existing    *state.Offer     // nil if there is none, or it cannot be seen
	Application string           // empty if this user is not shown it
	Endpoints   []state.Endpoint // all that it will have
	Step        *Step            // nil in a removal that leaves offers alone
	Grants      []*Step
	SAAS        []*SAAS
	Relations   []*Relation
	// Others lists, in a removal, the connections that the request does not account for.
	Others []state.Connection

	graph  *topology.Graph
	ignore []manifest.CheckID
}

// SAAS is one offer as consumed in one model.
type SAAS struct {
	Name      string
	Offer     *Offer
	Model     *topology.Model // the consuming model
	Existing  *state.SAAS
	ConsumeAs string // empty: the operator's own user on the offering controller
	Step      *Step
	Relations []*Relation
	// Others lists the SAAS's relations that the request does not name.
	Others []state.Relation
}

// Relation is one requested relation.
type Relation struct {
	Offer    *Offer
	SAAS     *SAAS
	Model    *topology.Model     // the consuming model
	Consumer juju.ApplicationRef // with its endpoint, unless a removal finds no relation
	// Endpoint is the consumer's and Offered the offer's, each from its charm
	// where that can be read. In a removal only their names are sure.
	Endpoint, Offered state.Endpoint
	Via               []netip.Prefix
	Existing          *state.Relation
	Step              *Step
	// Obstructed says that an obstacle stops it. Its SAAS then has no name, and its endpoints may be zero.
	Obstructed bool

	ignore []manifest.CheckID
}

// Make resolves a request. Its only error is a *manifest.ConflictError, for entries
// that turn out to name one thing in two ways and disagree about it.
func Make(request manifest.Request, snapshot *topology.Graph, goal Goal) (*Plan, error) {
	p := &planner{Plan: &Plan{Goal: goal}, snapshot: snapshot, models: map[juju.ModelRef]*topology.Model{}, claimed: map[claim]*SAAS{}}
	request, err := p.resolveModels(request).Normalise()
	if err != nil {
		return nil, err
	}
	p.Request = request
	for i := range request.Offers {
		if goal.Removes() {
			p.planRemoval(&request.Offers[i])
		} else if err := p.planOffer(&request.Offers[i]); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(p.Steps, func(a, b *Step) int {
		phase := cmp.Compare(a.Action.phase(), b.Action.phase())
		if goal.Removes() {
			phase = -phase
		}
		return cmp.Or(phase, a.Model.Compare(b.Model))
	})
	return p.Plan, nil
}

type planner struct {
	*Plan
	snapshot *topology.Graph
	models   map[juju.ModelRef]*topology.Model // by full name
	claimed  map[claim]*SAAS
}

// Relations lists the relations of every offer.
func (p *Plan) Relations() []*Relation {
	var all []*Relation
	for _, offer := range p.Offers {
		all = append(all, offer.Relations...)
	}
	return all
}

// SAAS lists the SAASes of every offer.
func (p *Plan) SAAS() []*SAAS {
	var all []*SAAS
	for _, offer := range p.Offers {
		all = append(all, offer.SAAS...)
	}
	return all
}

// Pending counts the steps to be sent.
func (p *Plan) Pending() int {
	n := 0
	for _, step := range p.Steps {
		if step.Pending() {
			n++
		}
	}
	return n
}

// Ignores reports whether the operator waived a check for the run or for this offer.
func (o *Offer) Ignores(id manifest.CheckID) bool { return slices.Contains(o.ignore, id) }

// Ignores reports whether the operator waived a check for the run, the offer or this consumer.
func (r *Relation) Ignores(id manifest.CheckID) bool {
	return r.Offer.Ignores(id) || slices.Contains(r.ignore, id)
}

// Pending reports whether the relation, or its SAAS, has a step to be sent.
func (r *Relation) Pending() bool { return r.Step.Pending() || r.SAAS.Step.Pending() }

// Ends gives the relation's two ends in the consuming model.
func (r *Relation) Ends() (consumer, saas state.RelationEnd) {
	return state.RelationEnd{Application: r.Consumer.Name, Endpoint: r.Consumer.Endpoint},
		state.RelationEnd{Application: r.SAAS.Name, Endpoint: r.Offered.Name}
}

// Link gives the relation with both ends as they were when the plan was made.
func (r *Relation) Link() *topology.Link { return r.LinkIn(r.Offer.graph) }

// LinkIn gives the relation as a later reading has it.
func (r *Relation) LinkIn(g *topology.Graph) *topology.Link {
	consumer, saas := r.Ends()
	return g.Link(r.Model, consumer, saas, r.Offer.URL, r.Offer.Model)
}

func (p *planner) newOffer(request *manifest.OfferRequest, model *topology.Model) *Offer {
	return &Offer{
		URL:      request.URL,
		Model:    model,
		graph:    p.snapshot,
		Existing: model.Offer(request.URL.Name),
		ignore:   slices.Concat(p.Request.Ignore, request.Ignore),
	}
}
