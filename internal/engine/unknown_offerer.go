package engine

// An offer's controller need not be in the store. A team may be handed a SAAS, and no login, by
// the team that offers. A relation can then be made and removed from the consuming model alone.

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
)

// unknownOfferers lists the request's offering controllers that the store lacks, and of which nothing is asked.
func (s *Session) unknownOfferers(request manifest.Request) []string {
	needed := map[string]bool{}
	for _, offer := range request.Offers {
		name := offer.URL.Model.Controller
		needed[name] = needed[name] || asksOfOfferingSide(offer)
		for _, consumer := range offer.Consumers {
			needed[consumer.Application.Model.Controller] = true
		}
	}
	return lists.Filter(request.Controllers(), func(name string) bool {
		return !needed[name] && s.reader.Store.Lacks(name)
	})
}

func asksOfOfferingSide(offer manifest.OfferRequest) bool {
	consumesAs := func(consumer manifest.ConsumerRequest) bool { return consumer.ConsumeAs != "" }
	describesOffer := offer.Application != "" || len(offer.Grants) > 0 || offer.Exclusive.Any()
	namesConsumers := len(offer.Consumers) > 0 && len(offer.Patterns) == 0
	return describesOffer || !namesConsumers || slices.ContainsFunc(offer.Consumers, consumesAs)
}

// describeUnknownOffers describes the unknown controllers' offers by the SAASes for them. It fails unless each consumer has one.
func (s *Session) describeUnknownOffers(estate state.Estate, request manifest.Request, unknown []string) (state.Estate, error) {
	for _, offer := range request.Offers {
		if !slices.Contains(unknown, offer.URL.Model.Controller) {
			continue
		}
		saas, err := s.consumedByAll(estate, offer)
		if err != nil {
			return state.Estate{}, err
		}
		observe.DescribeFromSAAS(&estate, offer.URL.Model, saas)
	}
	return estate, nil
}

// consumedByAll gives a SAAS with the offer's URL, and with the endpoints that every consumer's SAAS has.
func (s *Session) consumedByAll(estate state.Estate, offer manifest.OfferRequest) (state.SAAS, error) {
	var common state.SAAS
	unknown, url := s.reader.Store.Has(offer.URL.Model.Controller), offer.URL
	for i, consumer := range offer.Consumers {
		ref := consumer.Application.Model
		host := estate.Controllers[estate.Store[ref.Controller]]
		if host.Err() != nil {
			return state.SAAS{}, host.Err()
		}
		saas, found := saasWithURL(host.Hosted[estate.Targets[ref].Model].Status.Value, url, consumer.SAAS)
		if !found {
			return state.SAAS{}, InputError{unknown}
		}
		if i == 0 {
			common, url = saas, saas.URL
		}
		common.Endpoints = lists.Filter(common.Endpoints, func(endpoint state.Endpoint) bool {
			_, shared := state.FindEndpoint(saas.Endpoints, endpoint.Name)
			return shared
		})
	}
	if missing := state.MissingEndpoints(common.Endpoints, offer.Endpoints); len(missing) > 0 {
		const format = "%w\nit is needed because a SAAS for %s lacks the endpoint %s"
		return state.SAAS{}, InputError{fmt.Errorf(format, unknown, url, missing[0])}
	}
	return common, nil
}

// saasWithURL finds a SAAS with exactly that URL, whose owner may be left out. name may be empty.
func saasWithURL(status state.Status, url juju.OfferURL, name string) (state.SAAS, bool) {
	for _, key := range slices.Sorted(maps.Keys(status.SAAS)) {
		saas, wanted := status.SAAS[key], url
		if wanted.Model.Owner == "" {
			wanted.Model.Owner = saas.URL.Model.Owner
		}
		if saas.URL == wanted && (name == "" || name == key) {
			return saas, true
		}
	}
	return state.SAAS{}, false
}

// queryOfModels asks for all that exists in a request's models. Only an entry
// with an unknown controller is asked for as such, so that its SAASes are checked.
func (s *Session) queryOfModels(request manifest.Request) observe.Query {
	unknown := s.unknownOfferers(request)
	isKnown := func(scope juju.Scope) bool { return !slices.Contains(unknown, scope.Model.Controller) }
	query := observe.Query{Scopes: lists.Filter(modelsOf(request), isKnown), Kinds: state.KindModelConfig}
	query.OptionalOfferers, query.Request.FromManifest = true, request.FromManifest
	query.Request.Offers = lists.Filter(request.Offers, func(offer manifest.OfferRequest) bool {
		return !isKnown(juju.Scope{Model: offer.URL.Model})
	})
	return query
}
