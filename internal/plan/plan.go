// Package plan works out the steps that take a snapshot to what a request asks
// for. It does no I/O, and its result does not depend on the request's order.
package plan

import (
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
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
	// Move replaces relations with one offer by relations with another.
	Move
	// Prune is Create, and also removes what an exclusive list lacks.
	Prune
	Revoke
	Suspend
	Resume
	Repair
)

// Removes reports whether the goal only takes things away.
func (g Goal) Removes() bool { return g == Remove || g == RemoveOffers || g == Revoke }

// Plan is a request resolved against a snapshot.
type Plan struct {
	Goal Goal
	// Request has its owners, applications and endpoints filled in where they could be resolved.
	Request manifest.Request
	Offers  []*Offer
	// Steps has each after those that it needs, and includes those that are already true.
	Steps []step.Step
	// Obstacles lists what could not be resolved. Those parts have no steps.
	Obstacles []Obstacle
	// Obstructed lists the relations that obstacles stop although both their models were found.
	Obstructed []*Relation
	// Moving is set if the goal is Move.
	Moving *Moving
	// Terraform is set if the plan stands for one of Terraform's.
	Terraform *Terraform
	// LeftOut lists what --keep-going has taken out of WholeRequest to give Request.
	LeftOut      []LeftOut
	WholeRequest manifest.Request
	// MaxRemove is how many relations a prune may remove.
	MaxRemove int
	// Unmet tells of what was asked for, and that no step can bring about.
	Unmet []step.Note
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
	// Step is step.None if the plan leaves offers alone.
	Step      step.Step
	Grants    []*step.Grant
	Revokes   []*step.Revoke
	SAAS      []*SAAS
	Relations []*Relation
	// Others lists, in a removal, the connections that the request does not account for.
	Others []state.Connection
	// Surplus is found only for a manifest.
	Surplus Surplus
	// Unproven lists the surplus relations that a prune leaves, because their ties are only likely.
	Unproven []*topology.Link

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
	Step      step.Step
	Relations []*Relation
	// Others lists the SAAS's relations that the request does not name.
	Others []state.Relation
	// Removable is zero unless the SAAS, or one of its relations, may be removed.
	Removable topology.Removable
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
	Step              step.Step
	// Obstructed says that an obstacle stops it. Its SAAS then has no name, and its endpoints may be zero.
	Obstructed bool

	ignore []manifest.CheckID
}

// Make resolves a request. Its only error is a *manifest.ConflictError, for entries
// that turn out to name one thing in two ways and disagree about it.
func Make(request manifest.Request, graph *topology.Graph, goal Goal) (*Plan, error) {
	p := newPlanner(graph, goal)
	planRequest := p.planAdditions
	if goal.Removes() {
		planRequest = p.planRemovals
	}
	if err := planRequest(request); err != nil {
		return nil, err
	}
	p.keepFirstSAASes()
	p.order()
	return p.Plan, nil
}

// order sorts the steps, once all have been added and told which others to follow.
func (p *planner) order() { p.Steps = step.NewSet(p.Steps).Ordered() }

type planner struct {
	*Plan
	graph *topology.Graph
	// claimed holds the SAASes that are to exist. The described entries are of things as they are.
	claimed       map[saasName]*SAAS
	described     map[juju.OfferURL]*Offer
	describedSAAS map[saasEntry]*SAAS
	// planned holds the existing relations that have a step.
	planned map[relationID]bool
}

type relationID struct {
	model *topology.Model
	id    int
}

func newPlanner(graph *topology.Graph, goal Goal) *planner {
	return &planner{
		Plan: &Plan{Goal: goal}, graph: graph,
		claimed: map[saasName]*SAAS{}, planned: map[relationID]bool{},
		described: map[juju.OfferURL]*Offer{}, describedSAAS: map[saasEntry]*SAAS{},
	}
}

// planAdditions makes a request the plan's own, with all that it resolves filled in. So does planRemovals.
func (p *planner) planAdditions(request manifest.Request) (err error) {
	p.Request, err = p.resolveModels(request).Normalise()
	for i := 0; err == nil && i < len(p.Request.Offers); i++ {
		err = p.planOffer(&p.Request.Offers[i])
	}
	if err == nil {
		p.findSurplus()
	}
	return err
}

func (p *planner) planRemovals(request manifest.Request) (err error) {
	p.Request, err = p.resolveModels(request).Normalise()
	for i := range p.Request.Offers {
		p.planRemoval(&p.Request.Offers[i])
	}
	return err
}

// addRelation gives a relation its step, and lists it.
func (p *planner) addRelation(relation *Relation, s step.Step) {
	relation.Step = s
	p.Steps = append(p.Steps, s)
	relation.list()
	if relation.Existing != nil {
		p.planned[relationID{relation.Model, relation.Existing.ID}] = true
	}
}

func (r *Relation) list() {
	r.SAAS.Relations = append(r.SAAS.Relations, r)
	r.Offer.Relations = append(r.Offer.Relations, r)
}

// ties grades a model's SAASes against an offer.
func (p *planner) ties(model *topology.Model, offer *Offer) topology.Ties {
	return p.graph.Consumption(model, offer.Model, offer.URL).Ties
}

// placeIn is the place of a step for the offer in a consuming model, or in its own.
func (o *Offer) placeIn(model *topology.Model) step.Place {
	return step.Place{Model: model, Offering: o.Model, URL: o.URL}
}

func (r *Relation) stepEnds() step.Ends {
	consumer, saas := r.Ends()
	return step.Ends{Consumer: consumer, SAAS: saas}
}

// Relations lists the relations of every offer.
func (p *Plan) Relations() []*Relation {
	return lists.FlatMap(p.Offers, func(offer *Offer) []*Relation { return offer.Relations })
}

// SAAS lists the SAASes of every offer.
func (p *Plan) SAAS() []*SAAS {
	return lists.FlatMap(p.Offers, func(offer *Offer) []*SAAS { return offer.SAAS })
}

// Pending counts the steps to be sent.
func (p *Plan) Pending() int { return lists.Count(p.Steps, step.Step.Pending) }

// DataWarning is said once of a plan that removes a relation, and is empty for any other.
func (p *Plan) DataWarning() string {
	if !slices.ContainsFunc(p.Relations(), (*Relation).isLost) {
		return ""
	}
	return "A charm may delete its data when its relation goes."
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
		graph:    p.graph,
		Existing: model.Offer(request.URL.Name),
		Step:     step.None(step.AtOffer(model, request.URL)),
		ignore:   slices.Concat(p.Request.Ignore, request.Ignore),
	}
}
