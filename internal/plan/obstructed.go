package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// obstruct keeps a relation that an obstacle stops, as if it and its SAAS were new,
// so that the checks can still say what else would go wrong. Its steps are not the plan's.
func (p *planner) obstruct(relation *Relation, want manifest.ConsumerRequest) {
	relation.Obstructed = true
	at := relation.Offer.placeIn(relation.Model)
	relation.Step = step.NewRelate(p.graph, at, step.Ends{}, relation.Via)
	relation.SAAS = &SAAS{
		Offer:     relation.Offer,
		Model:     relation.Model,
		ConsumeAs: want.ConsumeAs,
		Step:      step.NewConsume(at, "", want.ConsumeAs, nil),
		Relations: []*Relation{relation},
	}
	p.Obstructed = append(p.Obstructed, relation)
}

// obstructUnresolved keeps the consumers whose two models were found, and whose endpoints were not.
// obstructed has those of the offer's relations that have been kept already.
func (p *planner) obstructUnresolved(request *manifest.OfferRequest, obstructed []*Relation) {
	offering := p.graph.ModelNamed(request.URL.Model)
	if offering == nil {
		return
	}
	offer := p.newOffer(request, offering)
	if last := len(p.Offers) - 1; last >= 0 && p.Offers[last].URL == request.URL {
		offer = p.Offers[last]
	}
	resolved := map[juju.ApplicationRef]bool{}
	for _, relation := range slices.Concat(offer.Relations, obstructed) {
		resolved[relation.Consumer] = true
	}
	for _, want := range request.Consumers {
		consuming := p.graph.ModelNamed(want.Application.Model)
		if consuming == nil || resolved[want.Application] {
			continue
		}
		relation := &Relation{
			Offer: offer, Model: consuming, Consumer: want.Application, Via: want.Via, ignore: want.Ignore,
		}
		p.goByOtherEnd(relation, request, want)
		p.obstruct(relation, want)
	}
}

// goByOtherEnd gives its endpoints to a relation of which an application is not deployed, if the other end has
// just one that could be meant. The missing end then has the same interface in the opposite role, and no limit.
func (p *planner) goByOtherEnd(r *Relation, request *manifest.OfferRequest, want manifest.ConsumerRequest) {
	offer := r.Offer
	offered, application := offer.Endpoints, request.OfferedApplication(offer.Existing)
	if len(offered) == 0 {
		offered = offer.Model.Charms[application].Value.Endpoints
	}
	consumerIsMissing := lacksCharm(r.Model, r.Consumer.Name)
	offeredIsMissing := offer.Existing == nil && lacksCharm(offer.Model, application)
	switch {
	case consumerIsMissing && !offeredIsMissing:
		if far, found := soleEndpoint(offered, want.OfferEndpoint); found {
			r.Offered, r.Endpoint = far, far.Counterpart(r.Consumer.Endpoint)
		}
	case offeredIsMissing && !consumerIsMissing:
		if near, found := soleEndpoint(r.Model.Charms[r.Consumer.Name].Value.Endpoints, r.Consumer.Endpoint); found {
			r.Endpoint, r.Offered = near, near.Counterpart(want.OfferEndpoint)
		}
	}
	if r.HasInterface() {
		offer.Application = application
		p.checkSAASName(r, want)
	}
}

// lacksCharm is false of an application that Terraform will replace, whose present charm stands for the next.
func lacksCharm(model *topology.Model, application string) bool {
	return model.AwaitsApplication(application) && !model.Charms[application].Known()
}

// soleEndpoint gives the named endpoint, or the only one that can cross models if none is named.
func soleEndpoint(endpoints []state.Endpoint, name string) (state.Endpoint, bool) {
	names := offerable(narrowedTo(endpoints, name))
	if len(names) != 1 {
		return state.Endpoint{}, false
	}
	return state.FindEndpoint(endpoints, names[0])
}

// checkSAASName records an obstacle if the name that an obstructed relation would use cannot serve.
func (p *planner) checkSAASName(r *Relation, want manifest.ConsumerRequest) {
	at, ties := requestEntry{offer: r.Offer.URL, consumer: r.Consumer}, p.ties(r.Model, r.Offer)
	if want.SAAS != "" {
		p.usableSAAS(at, r.Offer, r.Model, ties, want.SAAS, topology.SAASNamed)
	} else if name, found := p.defaultName(at, r, ties, nil); found {
		p.usableSAAS(at, r.Offer, r.Model, ties, name, topology.NothingNamed)
	}
}

// HasInterface reports whether the relation's interface and roles are known, though an application may be missing.
func (r *Relation) HasInterface() bool { return r.Offered.Interface != "" }
