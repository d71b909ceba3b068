package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// readExpanded answers a query, and gives its request with the patterns expanded and with nothing outside
// --only. It fails if a pattern reaches something that cannot be read, which must never pass for no match.
func readExpanded(read ReadFunc, query observe.Query) (*topology.Graph, manifest.Request, error) {
	graph, expansion, err := expand(read, query)
	if err == nil {
		err = unsearchedError(expansion.Unsearched)
	}
	return graph, expansion.Request, err
}

func needsExpanding(request manifest.Request) bool {
	return request.HasPatterns() || len(request.Only) > 0
}

// expand is readExpanded for a caller that reports by itself what could not be searched.
func expand(read ReadFunc, query observe.Query) (*topology.Graph, plan.Expansion, error) {
	if !needsExpanding(query.Request) {
		graph, err := read(query)
		return graph, plan.Expansion{Request: query.Request}, err
	}
	// An empty query contacts nobody, and gives the store's names.
	graph, err := read(observe.Query{})
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	query.Request, err = selected(read, query.Request, graph.Store)
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	query.Searches = searches(query.Request, graph.Store)
	graph, err = read(query)
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	expansion, err := plan.Expand(query.Request, graph)
	if err == nil && len(expansion.Unsearched) == 0 && !query.Request.Expanded {
		err = checkOnly(expansion.Request, graph.Store)
	}
	if err != nil {
		return nil, plan.Expansion{}, InputError{err}
	}
	return graph, expansion, nil
}

// selected leaves out what lies outside --only. It searches before it turns to the offers,
// so that the controller of an offer with no match there is not contacted.
func selected(read ReadFunc, request manifest.Request, store manifest.Store) (manifest.Request, error) {
	request = request.Selected(store)
	inDoubt := func(offer manifest.OfferRequest) bool {
		return len(offer.Consumers) == 0 && !request.SelectsOffer(store, offer.URL)
	}
	if !slices.ContainsFunc(request.Offers, inDoubt) {
		return request, nil
	}
	query := observe.Query{Searches: searches(request, store)}
	for i := range query.Searches {
		query.Searches[i].Offer = juju.OfferURL{}
	}
	graph, err := read(query)
	if err != nil {
		return manifest.Request{}, err
	}
	expansion, err := plan.Expand(request, graph)
	if err != nil {
		return manifest.Request{}, InputError{err}
	}
	urlOf := func(offer manifest.OfferRequest) juju.OfferURL { return offer.URL }
	return request.WithOffers(lists.Map(expansion.Request.Offers, urlOf)), nil
}

func searches(request manifest.Request, store manifest.Store) []observe.Search {
	var all []observe.Search
	for _, offer := range request.Offers {
		for _, pattern := range offer.Patterns {
			all = append(all, observe.Search{
				Offer:       offer.URL,
				Controllers: request.Reach(store, offer.URL, pattern),
				Model:       func(ref juju.ModelRef) bool { return request.Searches(store, offer.URL, pattern, ref) },
				Application: func(a state.Application) bool { return pattern.Fits(a.Name, a.Charm) },
			})
		}
	}
	return all
}

// checkOnly refuses a scope that selects nothing of an expanded request, since it is probably mistyped.
func checkOnly(request manifest.Request, store manifest.Store) error {
	for _, scope := range request.Only {
		alone := manifest.Request{Only: []juju.Scope{scope}}
		selects := func(offer manifest.OfferRequest) bool {
			inside := func(c manifest.ConsumerRequest) bool {
				return alone.Selects(store, offer.URL, c.Application.Model)
			}
			return alone.SelectsOffer(store, offer.URL) || slices.ContainsFunc(offer.Consumers, inside)
		}
		if !slices.ContainsFunc(request.Offers, selects) {
			return fmt.Errorf("--only %s selects nothing: the manifest has no offer and no consumer there", scope)
		}
	}
	return nil
}

// unsearchedError names each controller and model once. It is nil if there is none.
func unsearchedError(unsearched []plan.Unsearched) error {
	if len(unsearched) == 0 {
		return nil
	}
	byScope := map[string]error{}
	for _, u := range slices.Backward(unsearched) {
		byScope[u.Scope.String()] = errors.New(u.String())
	}
	errs := lists.Map(slices.Sorted(maps.Keys(byScope)), func(scope string) error { return byScope[scope] })
	const advice = "the search was incomplete, so no plan was made: try again, or skip that part with except or --only"
	return errors.Join(append(errs, errors.New(advice))...)
}
