package plan

import (
	"cmp"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Over gives a copy of the plan that describes its offers and relations by a graph which shows more of the
// same models. Nothing is planned again, so it has the very same steps.
func (p *Plan) Over(graph *topology.Graph) *Plan {
	c := &copier{graph: graph, offers: map[*Offer]*Offer{}, saas: map[*SAAS]*SAAS{}, relations: map[*Relation]*Relation{}}
	over := *p
	over.Offers, over.Obstructed = lists.Map(p.Offers, c.copyOffer), lists.Map(p.Obstructed, c.copyRelation)
	return &over
}

// copier maps each part of a plan to its copy, since the parts refer to one another.
type copier struct {
	graph     *topology.Graph
	offers    map[*Offer]*Offer
	saas      map[*SAAS]*SAAS
	relations map[*Relation]*Relation
}

func (c *copier) copyOffer(original *Offer) *Offer {
	if original == nil || c.offers[original] != nil {
		return c.offers[original]
	}
	offer := new(*original)
	c.offers[original] = offer
	offer.graph, offer.Model = c.graph, c.graph.Current(offer.Model)
	if offer.Existing != nil {
		offer.Existing = offer.Model.Offer(offer.URL.Name)
		offer.Application = cmp.Or(offer.Application, offer.Existing.Application)
	}
	offer.Endpoints = lists.Map(offer.Endpoints, func(endpoint state.Endpoint) state.Endpoint {
		return declared(offer.Model, offer.Application, endpoint)
	})
	offer.SAAS, offer.Relations = lists.Map(offer.SAAS, c.copySAAS), lists.Map(offer.Relations, c.copyRelation)
	return offer
}

func (c *copier) copySAAS(original *SAAS) *SAAS {
	if original == nil || c.saas[original] != nil {
		return c.saas[original]
	}
	saas := new(*original)
	c.saas[original] = saas
	saas.Offer, saas.Model = c.copyOffer(saas.Offer), c.graph.Current(saas.Model)
	saas.Relations = lists.Map(saas.Relations, c.copyRelation)
	return saas
}

func (c *copier) copyRelation(original *Relation) *Relation {
	if c.relations[original] != nil {
		return c.relations[original]
	}
	relation := new(*original)
	c.relations[original] = relation
	relation.Offer, relation.SAAS = c.copyOffer(relation.Offer), c.copySAAS(relation.SAAS)
	relation.Model = c.graph.Current(relation.Model)
	relation.Offered = declared(relation.Offer.Model, relation.Offer.Application, relation.Offered)
	return relation
}

// Originals maps each offer and relation of a copy that Over gave to the plan's own.
func (p *Plan) Originals(over *Plan) (map[*Offer]*Offer, map[*Relation]*Relation) {
	offers, relations := map[*Offer]*Offer{}, map[*Relation]*Relation{}
	for i, offer := range over.Offers {
		offers[offer] = p.Offers[i]
	}
	own := append(p.Relations(), p.Obstructed...)
	for i, relation := range append(over.Relations(), over.Obstructed...) {
		relations[relation], offers[relation.Offer] = own[i], own[i].Offer
	}
	return offers, relations
}
