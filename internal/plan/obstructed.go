package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/step"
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
	offering := p.models[request.URL.Model]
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
		consuming := p.models[want.Application.Model]
		if consuming == nil || resolved[want.Application] {
			continue
		}
		p.obstruct(&Relation{Offer: offer, Model: consuming, Consumer: want.Application, ignore: want.Ignore}, want)
	}
}
