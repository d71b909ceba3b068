package plan

import (
	"cmp"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Existing describes every offer, SAAS and relation in a graph's scope, so that the
// checks can judge them. It has no steps and meets no obstacle: nothing is asked
// for, and what is broken is there all the same. An offer's model may be a stand-in.
func Existing(graph *topology.Graph) *Plan {
	p := &inventoryPlanner{planner: newPlanner(graph, Create), offers: map[juju.OfferURL]*Offer{}}
	for _, model := range graph.Models {
		for _, offer := range model.Offers.Value {
			if model.OfferInScope(offer.URL.Name) {
				p.offerAt(juju.OfferURL{Model: model.Ref, Name: offer.URL.Name}, model)
			}
		}
	}
	inventory := graph.Inventory()
	for _, link := range inventory.Links {
		p.addLink(link)
	}
	for _, idle := range inventory.Idle {
		p.saasOf(idle.Consumption, idle.SAAS)
	}
	return p.Plan
}

type inventoryPlanner struct {
	*planner
	offers map[juju.OfferURL]*Offer
}

func (p *inventoryPlanner) offerAt(url juju.OfferURL, model *topology.Model) *Offer {
	if offer := p.offers[url]; offer != nil {
		return offer
	}
	offer := p.newOffer(&manifest.OfferRequest{URL: url}, model)
	if offer.Existing != nil {
		offer.Application = offer.Existing.Application
		for _, endpoint := range offer.Existing.Endpoints {
			offer.Endpoints = append(offer.Endpoints, declared(model, offer.Application, endpoint))
		}
	}
	p.offers[url] = offer
	p.Offers = append(p.Offers, offer)
	return offer
}

func (p *inventoryPlanner) saasOf(consumption *topology.Consumption, existing state.SAAS) *SAAS {
	key := claim{consumption.Consuming, existing.Name}
	if p.claimed[key] == nil {
		offer := p.offerAt(consumption.URL, consumption.Offering)
		none := step.None(offer.placeIn(key.model))
		p.claimed[key] = &SAAS{Name: key.name, Offer: offer, Model: key.model, Existing: &existing, Step: none}
		offer.SAAS = append(offer.SAAS, p.claimed[key])
	}
	return p.claimed[key]
}

func (p *inventoryPlanner) addLink(link *topology.Link) {
	saas := p.saasOf(link.Consumption, link.Consumed())
	offer := saas.Offer
	existing, _ := link.Relation()

	fromOffer, _ := state.FindEndpoint(offer.Endpoints, link.SAAS.Endpoint)
	fromSAAS, _ := state.FindEndpoint(saas.Existing.Endpoints, link.SAAS.Endpoint)
	offered := cmp.Or(fromOffer, fromSAAS, state.Endpoint{Name: link.SAAS.Endpoint, Interface: existing.Interface})
	counterpart := state.Endpoint{Name: link.Consumer.Endpoint, Interface: offered.Interface, Role: state.Requirer}
	if offered.Role == state.Requirer {
		counterpart.Role = state.Provider
	}
	relation := &Relation{
		Offer: offer, SAAS: saas, Model: link.Consuming, Consumer: link.Consumer,
		Endpoint: declared(link.Consuming, link.Consumer.Name, counterpart), Offered: offered,
		Existing: &existing, Step: saas.Step,
	}
	saas.Relations = append(saas.Relations, relation)
	offer.Relations = append(offer.Relations, relation)
}

// declared prefers an endpoint as its charm has it, because only that has the limit and the scope.
func declared(model *topology.Model, application string, endpoint state.Endpoint) state.Endpoint {
	fromCharm, _ := state.FindEndpoint(model.Charms[application].Value.Endpoints, endpoint.Name)
	return cmp.Or(fromCharm, endpoint)
}
