package engine

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Prune is the Intent to bring a manifest about, and to remove what its exclusive lists lack.
type Prune struct {
	Relate
	Terms plan.Pruning
}

// Plan needs the controllers that Relate does. Any other that does not answer only keeps its relations.
func (p Prune) Plan(read ReadFunc) (*plan.Plan, error) {
	p.Request.Prunes = true
	graph, request, err := readExpanded(read, p.query())
	if err != nil {
		return nil, err
	}
	if err := unanswered(graph, request.Controllers()); err != nil {
		return nil, err
	}
	prunesConsumers := func(offer manifest.OfferRequest) bool { return offer.Exclusive.Consumers }
	if slices.ContainsFunc(request.Offers, prunesConsumers) && len(request.Only) == 0 {
		// A prune that was stopped may have left a SAAS with no relation, which shows only in its own model.
		if graph, err = read(observe.Query{Reach: observe.WholeStore}); err != nil {
			return nil, err
		}
	}
	if _, err := readUnlisted(read, request, graph); err != nil {
		return nil, err
	}
	if graph, err = read(p.reviewedQuery()); err != nil {
		return nil, err
	}
	planned, err := plan.MakePruning(request, graph, p.Terms)
	if err == nil && slices.ContainsFunc(planned.Offers, mayCutByRevoking) {
		// A relation that has no connection may rely on the grant, and shows only in its own model.
		// Grants are pruned only if --only selects the offer, and then it selects all the offer's relations.
		if graph, err = read(observe.Query{Reach: observe.WholeStore}); err != nil {
			return nil, err
		}
		planned, err = plan.MakePruning(request, graph, p.Terms)
	}
	if err == nil && len(planned.LosingRelations()) > 0 {
		// A pattern no longer matches a model that has migrated, and is meant for it all the same.
		former := observe.FormerHosts{Controllers: request.ConsumingControllers(), Models: planned.LosingRelations()}
		if graph, err = read(observe.Query{FormerHosts: former}); err != nil {
			return nil, err
		}
		planned, err = plan.MakePruning(request, graph, p.Terms)
	}
	if err == nil && planned.HasDoubts() {
		// The controllers outside --only have been left alone so far, and may show that a line means something else.
		names := lists.Map(request.ControllerNames(), func(c manifest.ControllerName) string { return c.Name })
		if graph, err = listModels(read, lists.Set(names)); err != nil {
			return nil, err
		}
		planned, err = plan.MakePruning(request, graph, p.Terms)
	}
	return planned, inputError(err)
}

func mayCutByRevoking(offer *plan.Offer) bool {
	return slices.ContainsFunc(offer.Revokes, (*step.Revoke).MayCut)
}

// reviewedQuery names the models in which a saved plan removes a SAAS.
func (p Prune) reviewedQuery() observe.Query {
	query := observe.Query{Kinds: state.KindBlocks}
	for _, saas := range p.Terms.Reviewed {
		query.Request.Offers = append(query.Request.Offers, consumedIn(saas.Offer, saas.Model))
	}
	return query
}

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
			if ref, found := names[uuid]; found && request.Selects(graph.Store, url, ref) {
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

// pruneNotice counts what a prune takes away, to go before the question. It is empty for any other plan.
func pruneNotice(planned *plan.Plan) string {
	if planned.Goal != plan.Prune {
		return ""
	}
	var relations, saases, grants int
	for _, s := range planned.Steps {
		switch s.(type) {
		case *step.RemoveRelation:
			relations++
		case *step.RemoveSAAS:
			saases++
		case *step.Revoke:
			grants++
		}
	}
	var removed, losses []string
	if relations > 0 {
		removed = append(removed, prose.Count(relations, "relation"))
	}
	if saases > 0 {
		removed = append(removed, fmt.Sprintf("%d SAAS", saases))
	}
	if len(removed) > 0 {
		losses = append(losses, "removes "+prose.List(removed))
	}
	if grants > 0 {
		losses = append(losses, "lowers or removes "+prose.Count(grants, "grant"))
	}
	if len(losses) == 0 {
		return ""
	}
	return "This " + strings.Join(losses, ", and ") + ".\n"
}
