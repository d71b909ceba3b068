package plan

import (
	"cmp"

	"juju-xrel/internal/manifest"
	"juju-xrel/internal/topology"
)

// FindNames is the first stage of Make, which needs no charm. The plan has only the
// request with its models' full names, and an obstacle for each name that leads nowhere.
func FindNames(request manifest.Request, graph *topology.Graph) *Plan {
	p := newPlanner(graph, Create)
	p.Request = p.resolveModels(request)
	for _, offer := range p.Request.Offers {
		at := requestEntry{offer: offer.URL}
		if model := p.model(at, offer.URL.Model); model != nil && p.canTellOffer(at, model, &offer) {
			if model.Offer(offer.URL.Name) == nil {
				p.hasApplication(at, model, cmp.Or(offer.Application, offer.URL.Name))
			}
		}
		for _, want := range offer.Consumers {
			at.consumer = want.Application
			if model := p.model(at, want.Application.Model); model != nil {
				p.hasApplication(at, model, want.Application.Name)
			}
		}
	}
	return p.Plan
}
