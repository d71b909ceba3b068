package engine

import (
	"cmp"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// What an offer has beyond its manifest decides what more is read. Whether it is to go is for plan to say.

func consumedIn(url juju.OfferURL, model juju.ModelRef) manifest.OfferRequest {
	consumer := manifest.ConsumerRequest{Application: juju.ApplicationRef{Model: model}}
	return manifest.OfferRequest{URL: url, Consumers: []manifest.ConsumerRequest{consumer}}
}

// readUnlisted reads the models behind the connections that a manifest does not account for, as far as
// --only reaches. It makes no call if there is none, which is the usual case.
func readUnlisted(read ReadFunc, request manifest.Request, graph *topology.Graph) (*topology.Graph, error) {
	if !request.FromManifest {
		return graph, nil
	}
	unlisted := unlistedModels(request, graph)
	if len(unlisted) == 0 {
		return graph, nil
	}
	var err error
	search := observe.Query{Reach: observe.FarEnds}
	for url := range unlisted {
		if request.SelectsOffer(graph.Store, url) {
			search.Request.Offers = append(search.Request.Offers, manifest.OfferRequest{URL: url})
		}
	}
	if graph, err = read(search); err != nil {
		return nil, err
	}

	// A model's egress-subnets help to tell which connection is which relation's.
	query := observe.Query{Kinds: state.KindBlocks | state.KindModelConfig}
	names := graph.ModelNames()
	for url, models := range unlisted {
		for _, uuid := range models {
			ref, found := names[uuid]
			if ref = graph.MainName(ref); found && request.Selects(graph.Store, url, ref) {
				query.Request.Offers = append(query.Request.Offers, consumedIn(url, ref))
			}
		}
	}
	return read(query)
}

// unlistedModels gives, for each offer, the connected models in which the request names no consumer of it.
func unlistedModels(request manifest.Request, graph *topology.Graph) map[juju.OfferURL][]juju.UUID {
	unlisted := map[juju.OfferURL][]juju.UUID{}
	for _, offer := range request.Offers {
		offering := graph.Targets[offer.URL.Model].Model
		if offering == nil || offering.Offer(offer.URL.Name) == nil {
			continue
		}
		passed := map[juju.UUID]bool{}
		for _, consumer := range offer.Consumers {
			if model := graph.Targets[consumer.Application.Model].Model; model != nil {
				passed[model.UUID] = true
			}
		}
		existing := offering.Offer(offer.URL.Name)
		for _, connection := range existing.Connections.Value {
			if !passed[connection.Model] {
				passed[connection.Model] = true
				unlisted[existing.URL] = append(unlisted[existing.URL], connection.Model)
			}
		}
	}
	return unlisted
}

// mayLoseGrant reports whether an offer whose grants are pruned has one above what its entry gives.
func mayLoseGrant(request manifest.Request, offer manifest.OfferRequest, graph *topology.Graph) bool {
	model := graph.ModelNamed(offer.URL.Model)
	if !offer.Exclusive.Grants || model == nil || !request.SelectsOffer(graph.Store, offer.URL) {
		return false
	}
	existing := model.Offer(offer.URL.Name)
	return existing != nil && slices.ContainsFunc(model.AddedGrants(existing), func(held juju.Grant) bool {
		covers := func(g juju.Grant) bool { return juju.SameUser(g.User, held.User) && g.Access >= held.Access }
		return !model.Administers(held.User) && !slices.ContainsFunc(offer.Grants, covers)
	})
}

// unlistedRelations lists those within --only that may be with an offer, and that none of its entry's consumers fits.
func unlistedRelations(
	request manifest.Request, offer manifest.OfferRequest, offering *topology.Model, graph *topology.Graph,
) []topology.PossibleUser {
	listed := map[juju.UUID][]manifest.ConsumerRequest{}
	for _, consumer := range offer.Consumers {
		if model := graph.ModelNamed(consumer.Application.Model); model != nil {
			listed[model.UUID] = append(listed[model.UUID], consumer)
		}
	}
	url := juju.OfferURL{Model: offering.Ref, Name: offer.URL.Name}
	return lists.Filter(graph.PossibleUsers(offering, url), func(r topology.PossibleUser) bool {
		fits := func(c manifest.ConsumerRequest) bool {
			named := state.RelationEnd{Application: c.Application.Name, Endpoint: cmp.Or(c.Application.Endpoint, r.Consumer.Endpoint)}
			return named == r.Consumer && cmp.Or(c.OfferEndpoint, r.Offered.Endpoint) == r.Offered.Endpoint
		}
		return request.Selects(graph.Store, url, r.Model.Ref) && !slices.ContainsFunc(listed[r.Model.UUID], fits)
	})
}

// otherNames lists what has to be ruled out before something unlisted goes: that a line for another
// controller means its model, or its offer's. That controller may lie outside --only.
func otherNames(request manifest.Request, graph *topology.Graph) []observe.OtherName {
	var names []observe.OtherName
	ask := func(line manifest.Line, model *topology.Model) {
		if line.FitsModelName(model.Ref.Name) && !line.FitsModel(graph.Store, model.Ref) {
			for _, controller := range line.Controllers(graph.Store) {
				names = append(names, observe.OtherName{Controller: controller, Model: model.ModelSummary})
			}
		}
	}
	written := maps.Collect(lists.GroupBy(request.Written(), func(o manifest.OfferRequest) string { return o.URL.Name }))
	for _, offer := range request.Offers {
		offering := graph.ModelNamed(offer.URL.Model)
		if offering == nil || !offer.Exclusive.Any() {
			continue
		}
		unlisted := unlistedRelations(request, offer, offering, graph)
		if len(unlisted) == 0 && !mayLoseGrant(request, offer, graph) {
			continue
		}
		for _, entry := range written[offer.URL.Name] {
			ask(entry.Line(), offering)
			for _, line := range entry.Lines() {
				for _, relation := range unlisted {
					name := relation.Consumer.Application
					if line.FitsApplication(name, relation.Model.Status.Value.Applications[name].Charm) {
						ask(line, relation.Model)
					}
				}
			}
		}
	}
	return lists.Distinct(names)
}
