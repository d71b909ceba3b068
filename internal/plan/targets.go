package plan

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// resolveModels gives a copy of the request with each model's full name, so
// that two spellings of one offer or consumer can be united.
func (p *planner) resolveModels(request manifest.Request) manifest.Request {
	resolve := func(ref *juju.ModelRef) {
		if model := p.graph.ModelNamed(*ref); model != nil {
			*ref = model.Ref
		}
	}
	request.Offers = slices.Clone(request.Offers)
	for i := range request.Offers {
		offer := &request.Offers[i]
		resolve(&offer.URL.Model)
		offer.Consumers = slices.Clone(offer.Consumers)
		for j := range offer.Consumers {
			resolve(&offer.Consumers[j].Application.Model)
		}
	}
	return request
}

// model gives the one model that ref means, or records why there is none.
func (p *planner) model(at requestEntry, ref juju.ModelRef) *topology.Model {
	if model := p.graph.ModelNamed(ref); model != nil {
		return model
	}
	switch target := p.graph.Targets[ref]; {
	case target.Presence == state.Planned:
		p.block(at, NotMadeYet{What: "model " + ref.Name})
	case target.Err() != nil:
		p.block(at, Unreadable{What: "the model", Err: target.Err()})
	case len(target.Candidates) > 1:
		p.block(at, SeveralModels{Candidates: target.Candidates})
	default:
		p.block(at, NoModel{})
	}
	return nil
}

// hasApplication records an obstacle unless the model is known to have the application.
func (p *planner) hasApplication(at requestEntry, model *topology.Model, name string) bool {
	if !model.Status.Known() {
		p.block(at, Unreadable{What: "the model's status", Err: model.Status.Err()})
		return false
	}
	if model.ApplicationPresence(name) != state.Present {
		p.block(at, NoApplication{Name: name, Deployed: slices.Sorted(maps.Keys(model.Status.Value.Applications))})
		return false
	}
	return true
}

// charm gives an application's charm, or records why it cannot.
func (p *planner) charm(at requestEntry, model *topology.Model, application string) (state.Charm, bool) {
	charm := model.Charms[application]
	if model.ApplicationPresence(application) == state.Planned {
		if !charm.Known() {
			p.block(at, NotMadeYet{What: "application " + application})
		}
		return charm.Value, charm.Known()
	}
	if !p.hasApplication(at, model, application) {
		return state.Charm{}, false
	}
	if !charm.Known() {
		p.block(at, Unreadable{What: "the charm of " + application, Err: charm.Err()})
	}
	return charm.Value, charm.Known()
}

// FindNames is the first stage of Make, which needs no charm. The plan has only the
// request with its models' full names, and an obstacle for each name that leads nowhere.
func FindNames(request manifest.Request, graph *topology.Graph) *Plan {
	p := newPlanner(graph, Create)
	p.Request = p.resolveModels(request)
	for _, offer := range p.Request.Offers {
		at := requestEntry{offer: offer.URL}
		model := p.model(at, offer.URL.Model)
		if model != nil && p.canTellOffer(at, model, &offer) && model.Offer(offer.URL.Name) == nil {
			p.hasApplication(at, model, offer.OfferedApplication(nil))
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
