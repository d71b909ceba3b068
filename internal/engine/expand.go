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
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// readExpanded answers a query, and gives its request with the patterns expanded and with nothing outside
// --only. It fails if a pattern reaches something that cannot be read, which must never pass for no match.
func readExpanded(read ReadFunc, query observe.Query) (*topology.Graph, manifest.Request, error) {
	graph, expansion, err := expandForChange(read, query)
	if err == nil {
		err = unsearchedError(expansion.Unsearched)
	}
	return graph, expansion.Request, err
}

// expandForChange also gives each consuming model one name, and reads what its lines need under that.
func expandForChange(read ReadFunc, query observe.Query) (*topology.Graph, plan.Expansion, error) {
	graph, expansion, err := expand(read, query)
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	var renamed bool
	if expansion.Request, renamed = plan.ThroughOneView(expansion.Request, graph); renamed {
		query.Request = expansion.Request
		graph, err = read(query)
	}
	return graph, expansion, err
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
	// An empty query only resolves the controllers' names.
	graph, err := read(observe.Query{})
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	query.Request = query.Request.WithUnnamed(graph.OnlyInSAASes)
	graph, within, undecided, err := searchByModel(read, query, graph.Store)
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	if err := checkOnlyIsUnambiguous(within, graph); err != nil {
		return nil, plan.Expansion{}, InputError{err}
	}
	graph, expansion, err := expandByModel(read, within, graph)
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	expansion.Unsearched = append(expansion.Unsearched, undecided...)
	if len(expansion.Unsearched) == 0 && !within.Expanded {
		if err := checkOnlySelects(expansion.Request, graph); err != nil {
			return nil, plan.Expansion{}, InputError{err}
		}
	}
	return graph, expansion, nil
}

// searchByModel reads what lies within --only under any name. It goes by the names as they
// are written first, so that a run in which each model has one name waits for nothing more.
func searchByModel(
	read ReadFunc, query observe.Query, store juju.ControllerNames,
) (_ *topology.Graph, within manifest.Request, undecided []plan.Unsearched, err error) {
	graph, within, err := search(read, query, store)
	if err != nil || len(query.Request.Only) == 0 {
		return graph, within, nil, err
	}
	graph, undecided, err = readOnlyAliases(read, query.Request, store)
	if err != nil {
		return nil, manifest.Request{}, nil, err
	}
	if query.Request.OnlyAliases = onlyAliases(graph, query.Request); len(query.Request.OnlyAliases) > 0 {
		graph, within, err = search(read, query, store)
	}
	return graph, within, undecided, err
}

// search answers the part of a query that lies within --only, with the searches of its patterns, and gives that part.
func search(read ReadFunc, query observe.Query, store juju.ControllerNames) (*topology.Graph, manifest.Request, error) {
	var err error
	if query.Request, err = withinOnly(read, query.Request, store); err != nil {
		return nil, manifest.Request{}, err
	}
	query.Searches = searches(query.Request, store)
	graph, err := read(query)
	return graph, query.Request, err
}

// withinOnly leaves out what lies outside --only. It searches before it turns to the offers,
// so that the controller of an offer with no match there is not contacted.
func withinOnly(read ReadFunc, request manifest.Request, store juju.ControllerNames) (manifest.Request, error) {
	request = request.WithinOnly(store)
	hasOnlyPatterns := func(offer manifest.OfferRequest) bool {
		return len(offer.Consumers) == 0 && !request.SelectsOffer(store, offer.URL)
	}
	if !slices.ContainsFunc(request.Offers, hasOnlyPatterns) {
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

func searches(request manifest.Request, store juju.ControllerNames) []observe.Search {
	var all []observe.Search
	for _, offer := range request.Offers {
		for _, pattern := range offer.Patterns {
			all = append(all, observe.Search{
				Offer:       offer.URL,
				Controllers: request.ControllersToSearch(store, offer.URL, pattern),
				Model:       func(ref juju.ModelRef) bool { return request.Searches(store, offer.URL, pattern, ref) },
				Application: func(a state.Application) bool { return pattern.Fits(a.Name, a.Charm) },
			})
		}
	}
	return all
}

// checkOnlyIsUnambiguous refuses a scope that leaves out the owner, where several have a model of that name.
func checkOnlyIsUnambiguous(request manifest.Request, graph *topology.Graph) error {
	for _, scope := range request.Only {
		controller := graph.Controllers[scope.Model.Controller]
		if controller == nil || scope.Model.Owner != "" {
			continue
		}
		var candidates []string
		for _, model := range controller.Models.Value {
			if model.Ref.Name == scope.Model.Name {
				candidates = append(candidates, model.Ref.String())
			}
		}
		if len(candidates) > 1 {
			return fmt.Errorf("--only: %s may mean %s", scope.Model, prose.List(candidates))
		}
	}
	return nil
}

// checkOnlySelects refuses a scope that selects nothing of an expanded request, since it is probably mistyped.
func checkOnlySelects(request manifest.Request, graph *topology.Graph) error {
	store := graph.Store
	for _, scope := range request.Only {
		alone := manifest.Request{Only: []juju.Scope{scope}}
		alone.OnlyAliases = onlyAliases(graph, alone)
		selects := func(offer manifest.OfferRequest) bool {
			inside := func(c manifest.ConsumerRequest) bool {
				return alone.Selects(store, offer.URL, c.Application.Model)
			}
			// A pattern with no match is the better explanation, and a check gives it.
			unmatched := request.Prunes && len(request.Unmatched(store, offer)) > 0
			return unmatched || alone.SelectsOffer(store, offer.URL) || slices.ContainsFunc(offer.Consumers, inside)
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
