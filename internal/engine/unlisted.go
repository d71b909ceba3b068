package engine

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// What an offer has beyond its manifest decides what more is read. Whether it is to go is for plan to say.

// consumedBy is an entry that has a consumer read. That may be just a model, and url may be zero.
func consumedBy(url juju.OfferURL, consumer juju.ApplicationRef) manifest.OfferRequest {
	return manifest.OfferRequest{URL: url, Consumers: []manifest.ConsumerRequest{{Application: consumer}}}
}

// readUnlisted reads the models behind the connections that a manifest does not account for, as far as
// --only reaches. It makes no call if there is none, which is the usual case.
func (r *Reading) readUnlisted(request manifest.Request) error {
	unlisted := map[juju.OfferURL][]juju.UUID{}
	search := observe.Query{Reach: observe.FarEnds}
	for _, offer := range request.Offers {
		existing := existingOffer(r.graph, offer)
		if existing == nil || !request.FromManifest {
			continue
		}
		url, listed := existing.URL, consumersByModel(r.graph, offer)
		for _, connection := range existing.Connections.Value {
			if listed[connection.Model] == nil {
				unlisted[url] = append(unlisted[url], connection.Model)
			}
		}
		if unlisted[url] != nil && request.SelectsOffer(r.graph.Store, url) {
			search.Request.Offers = append(search.Request.Offers, manifest.OfferRequest{URL: url})
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	if err := r.read(search); err != nil {
		return err
	}
	// A model's egress-subnets help to tell which connection is which relation's.
	query := observe.Query{Kinds: state.KindBlocks | state.KindModelConfig}
	for url, models := range unlisted {
		for _, uuid := range lists.Set(models) {
			// It is asked for by its first name. Another would give it a second view, which might become the main one.
			names := r.graph.NamesOfUUID(uuid)
			if slices.ContainsFunc(names, func(name juju.ModelRef) bool { return request.Selects(r.graph.Store, url, name) }) {
				query.Request.Offers = append(query.Request.Offers, consumedBy(url, juju.ApplicationRef{Model: names[0]}))
			}
		}
	}
	return r.read(query)
}

// existingOffer is nil unless an entry's offer was found.
func existingOffer(graph *topology.Graph, offer manifest.OfferRequest) *state.Offer {
	if model := graph.ModelNamed(offer.URL.Model); model != nil {
		return model.Offer(offer.URL.Name)
	}
	return nil
}

func consumersByModel(graph *topology.Graph, offer manifest.OfferRequest) map[juju.UUID][]manifest.ConsumerRequest {
	listed := map[juju.UUID][]manifest.ConsumerRequest{}
	for _, consumer := range offer.Consumers {
		if model := graph.ModelNamed(consumer.Application.Model); model != nil {
			listed[model.UUID] = append(listed[model.UUID], consumer)
		}
	}
	return listed
}

// mayLoseGrant reports whether an offer whose grants are pruned has one above what its entry gives.
func mayLoseGrant(request manifest.Request, offer manifest.OfferRequest, graph *topology.Graph) bool {
	model, existing := graph.ModelNamed(offer.URL.Model), existingOffer(graph, offer)
	if !offer.Exclusive.Grants || existing == nil || !request.SelectsOffer(graph.Store, offer.URL) {
		return false
	}
	return slices.ContainsFunc(model.AddedGrants(existing), func(held juju.Grant) bool {
		covers := func(g juju.Grant) bool { return juju.SameUser(g.User, held.User) && g.Access >= held.Access }
		return !model.Administers(held.User) && !slices.ContainsFunc(offer.Grants, covers)
	})
}

// unlistedRelations lists those within --only that may be with an offer, and that none of its entry's consumers fits.
func unlistedRelations(
	request manifest.Request, offer manifest.OfferRequest, offering *topology.Model, graph *topology.Graph,
) []topology.PossibleUser {
	listed := consumersByModel(graph, offer)
	url := offering.Ref.Offer(offer.URL.Name)
	return lists.Filter(graph.PossibleUsers(offering, url), func(r topology.PossibleUser) bool {
		fits := func(c manifest.ConsumerRequest) bool { return c.Fits(r.Consumer, r.Offered) }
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
	for _, offer := range request.Offers {
		offering := graph.ModelNamed(offer.URL.Model)
		if offering == nil || !offer.Exclusive.Any() {
			continue
		}
		unlisted := unlistedRelations(request, offer, offering, graph)
		if len(unlisted) == 0 && !mayLoseGrant(request, offer, graph) {
			continue
		}
		for _, entry := range request.Written() {
			if entry.URL.Name == offer.URL.Name {
				ask(entry.Line(), offering)
			}
			// Another offer's line may be that of the relation which is to replace an unlisted one.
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
