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
func Existing(graph *topology.Graph, ignore ...manifest.CheckID) *Plan {
	p := newPlanner(graph, Create)
	p.Request.Ignore = ignore
	for _, model := range graph.Models {
		for _, offer := range model.Offers.Value {
			if model.OfferInScope(offer.URL.Name) {
				p.describeOffer(model.Ref.Offer(offer.URL.Name), model)
			}
		}
	}
	inventory := graph.Inventory()
	for _, link := range inventory.Links {
		p.existingRelation(p.describeOffer(link.URL, link.Offering), link).list()
	}
	for _, idle := range inventory.Idle {
		p.describeSAAS(p.describeOffer(idle.URL, idle.Offering), idle.Consuming, idle.SAAS.Name, &idle.SAAS)
	}
	return p.Plan
}

// ExistingLink is a relation that exists, with the checks that its lines in a manifest waive.
type ExistingLink struct {
	*topology.Link
	Ignore []manifest.CheckID
}

// ExistingOf is Existing for just the offers of a request, whose names have been resolved, and some relations.
func ExistingOf(graph *topology.Graph, request manifest.Request, links []ExistingLink) *Plan {
	p := newPlanner(graph, Create)
	p.Request = manifest.Request{Ignore: request.Ignore, Flags: request.Flags}
	for _, wanted := range request.Offers {
		if model := graph.ModelNamed(wanted.URL.Model); model != nil && model.Offer(wanted.URL.Name) != nil {
			offer := p.describeOffer(wanted.URL, model)
			offer.ignore = append(offer.ignore, wanted.Ignore...)
		}
	}
	for _, link := range links {
		relation := p.existingRelation(p.describeOffer(link.URL, link.Offering), link.Link)
		relation.ignore = link.Ignore
		relation.list()
	}
	return p.Plan
}

// describeOffer lists an offer as it is, once.
func (p *planner) describeOffer(url juju.OfferURL, model *topology.Model) *Offer {
	if p.described[url] == nil {
		p.described[url] = p.addExisting(&manifest.OfferRequest{URL: url}, model)
	}
	return p.described[url]
}

// addExisting lists an offer that the plan does not make or update. It need not be there.
func (p *planner) addExisting(request *manifest.OfferRequest, model *topology.Model) *Offer {
	offer := p.newOffer(request, model)
	offer.Request = *request
	if offer.Existing != nil {
		offer.Application = offer.Existing.Application
		for _, endpoint := range offer.Existing.Endpoints {
			offer.Endpoints = append(offer.Endpoints, declared(model, offer.Application, endpoint))
		}
	}
	p.Offers = append(p.Offers, offer)
	return offer
}

// existingOffer lists a requested offer that has to be there, or records why it is not.
func (p *planner) existingOffer(request *manifest.OfferRequest) *Offer {
	at := requestEntry{offer: request.URL}
	model := p.model(at, request.URL.Model)
	if model == nil || !p.canListOffer(at, model, request.URL.Name) {
		return nil
	}
	if model.Offer(request.URL.Name) == nil {
		p.block(at, NoOffer{Visible: offerNames(model)})
		return nil
	}
	return p.addExisting(request, model)
}

// describeSAAS lists a name in a model under an offer, once. existing is nil unless it stands for that offer.
func (p *planner) describeSAAS(offer *Offer, model *topology.Model, name string, existing *state.SAAS) *SAAS {
	key := saasEntry{offer, saasName{model, name}}
	if p.describedSAAS[key] == nil {
		p.describedSAAS[key] = &SAAS{Name: name, Offer: offer, Model: model, Step: step.None(offer.placeIn(model))}
		offer.SAAS = append(offer.SAAS, p.describedSAAS[key])
	}
	saas := p.describedSAAS[key]
	saas.Existing = cmp.Or(saas.Existing, existing)
	return saas
}

// saasEntry is a name in a model, as one offer's entry takes it.
type saasEntry struct {
	offer *Offer
	saasName
}

// existingRelation describes a link as one of the offer's relations, which has yet to be listed with its step.
func (p *planner) existingRelation(offer *Offer, link *topology.Link) *Relation {
	saas := p.describeSAAS(offer, link.Consuming, link.SAAS.Application, new(link.Consumed()))
	existing, _ := link.Relation()
	consumer, mirrored := topology.SidesOf(link)
	offered, _ := state.FindEndpoint(offer.Endpoints, link.SAAS.Endpoint)
	offered = cmp.Or(offered, mirrored.Endpoint)
	offered.Interface = cmp.Or(offered.Interface, existing.Interface)
	consumer.Endpoint.Interface = offered.Interface
	return &Relation{
		Offer: offer, SAAS: saas, Model: link.Consuming, Consumer: link.Consumer, Existing: &existing, Step: saas.Step,
		Endpoint: declared(link.Consuming, link.Consumer.Name, consumer.Endpoint), Offered: offered,
	}
}

// declared prefers an endpoint as its charm has it, because only that has the limit and the scope.
func declared(model *topology.Model, application string, endpoint state.Endpoint) state.Endpoint {
	fromCharm, _ := state.FindEndpoint(model.Charms[application].Value.Endpoints, endpoint.Name)
	return cmp.Or(fromCharm, endpoint)
}
