package engine

import (
	"fmt"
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

// readOnlyAliases gives the parts of --only under the other names that the request's lines may have for their models.
// It also gives the lines of which it is still not known whether they lie within it.
func (r *Reading) readOnlyAliases(request manifest.Request) ([]juju.Scope, []plan.Unsearched, error) {
	inside := lists.Set(lists.Map(request.Only, func(s juju.Scope) string { return s.Model.Controller }))
	inside = lists.Filter(inside, r.graph.Store.Has)
	if err := r.listModels(inside); err != nil {
		return nil, nil, err
	}
	if err := checkOnlyIsUnambiguous(request, r.graph); err != nil {
		return nil, nil, InputError{err}
	}
	namesakes := map[string][]manifest.Namesake{}
	var others []string
	for _, name := range inside {
		namesakes[name] = namesakesOn(name, request, r.graph)
		others = append(others, lists.Map(namesakes[name], func(n manifest.Namesake) string { return n.Controller })...)
	}
	if len(others) > 0 {
		if err := r.listModels(lists.Set(others)); err != nil {
			return nil, nil, err
		}
	}
	var undecided []plan.Unsearched
	for _, name := range inside {
		for _, n := range namesakes[name] {
			if unlisted, err := whyUndecided(r.graph, name, n.Controller); err != nil {
				undecided = append(undecided, plan.Unsearched{
					Offer:   n.Offer,
					Pattern: manifest.Pattern{Consumer: manifest.ConsumerRequest{Application: n.Application}},
					Scope:   juju.Scope{Model: juju.ModelRef{Controller: unlisted}},
					Err:     err,
				})
			}
		}
	}
	return onlyAliases(r.graph, request), undecided, nil
}

// namesakesOn lists the lines that may mean a model within --only on one controller, and that name another.
func namesakesOn(controller string, request manifest.Request, graph *topology.Graph) []manifest.Namesake {
	store := graph.Store
	var namesakes []manifest.Namesake
	for _, model := range graph.Controllers[controller].Models.Value {
		if graph.MayHaveAlias(model.Ref) && len(request.ScopesIn(store, model.Ref)) > 0 {
			namesakes = append(namesakes, request.Namesakes(store, model.Ref)...)
		}
	}
	if graph.ListingError(controller) == nil {
		return lists.Distinct(namesakes)
	}
	// Then each scope stands for whatever it may hold. What --only keeps by its own name is not in question.
	for _, scope := range request.Only {
		mayBeDropped := func(n manifest.Namesake) bool {
			isScopedOffer := n.Offer.Name == scope.Offer && n.Offer.Model == n.Application.Model
			return (scope.Offer == "" || isScopedOffer) && !request.Selects(store, n.Offer, n.Application.Model)
		}
		if scope.Model.Controller == controller {
			namesakes = append(namesakes, lists.Filter(request.Namesakes(store, scope.Model), mayBeDropped)...)
		}
	}
	return lists.Distinct(namesakes)
}

// whyUndecided names the controller without whose list it is not known if a line on other lies within --only.
func whyUndecided(graph *topology.Graph, inside, other string) (unlisted string, err error) {
	if err := graph.ListingError(inside); err != nil {
		if !graph.MayShareModels(inside, other) {
			return "", nil
		}
		return inside, fmt.Errorf("cannot tell which models are within --only %s: %w", inside, err)
	}
	if err := graph.ListingError(other); err != nil {
		return other, fmt.Errorf("cannot tell whether %s shows a model that is within --only: %w", other, err)
	}
	return "", nil
}

// onlyAliases gives the parts of --only under the other names that their models have in the graph.
func onlyAliases(graph *topology.Graph, request manifest.Request) []juju.Scope {
	var scopes []juju.Scope
	for _, names := range graph.ModelNames() {
		if len(names) == 1 {
			continue
		}
		for _, name := range names {
			for _, scope := range request.ScopesIn(graph.Store, name) {
				for _, alias := range names {
					scopes = append(scopes, juju.Scope{Model: alias, Offer: scope.Offer})
				}
			}
		}
	}
	return scopes
}

// withinOnly leaves out what lies outside --only. It searches before it turns to the offers,
// so that the controller of an offer with no match there is not contacted.
func (r *Reading) withinOnly(request manifest.Request, store juju.ControllerNames) (manifest.Request, error) {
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
	if err := r.read(query); err != nil {
		return manifest.Request{}, err
	}
	expansion, err := plan.Expand(request, r.graph)
	if err != nil {
		return manifest.Request{}, InputError{err}
	}
	urlOf := func(offer manifest.OfferRequest) juju.OfferURL { return offer.URL }
	return request.WithOffers(lists.Map(expansion.Request.Offers, urlOf)), nil
}

// checkOnlyIsUnambiguous refuses a scope that leaves out the owner, where several have a model of that name.
func checkOnlyIsUnambiguous(request manifest.Request, graph *topology.Graph) error {
	for _, scope := range request.Only {
		controller := graph.Controllers[scope.Model.Controller]
		if controller == nil || scope.Model.Owner != "" {
			continue
		}
		refs := lists.Map(controller.Models.Value, func(model state.ModelSummary) juju.ModelRef { return model.Ref })
		if candidates := lists.Filter(refs, scope.Model.MayMean); len(candidates) > 1 {
			return fmt.Errorf("--only: %s may mean %s", scope.Model, prose.List(lists.Strings(candidates)))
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
