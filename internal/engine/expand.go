package engine

import (
	"errors"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// readForChange answers a query, and gives its request expanded, with one name for each consuming model. Unless the
// run is to keep going, it fails if one of the needed controllers, or something that a pattern reaches, cannot be read.
func (r *Reading) readForChange(query observe.Query, needed func(manifest.Request) []string) (plan.Expansion, error) {
	expansion, err := r.expand(query)
	if err == nil {
		query.Request = expansion.Request
		expansion.Request, err = r.underMainNames(query)
	}
	switch {
	case err != nil || query.Request.KeepGoing:
		return expansion, err
	case len(expansion.Unsearched) > 0:
		return expansion, unsearchedError(expansion.Unsearched)
	}
	return expansion, unanswered(r.graph, needed(expansion.Request))
}

// underMainNames renames the consumers of a query that has been answered, where they name a model both through a JAAS
// and on the controller behind that. Otherwise it would be planned twice, and each name's steps race with the other's.
func (r *Reading) underMainNames(query observe.Query) (manifest.Request, error) {
	renamed := false
	query.Request.Offers = lists.Map(query.Request.Offers, func(offer manifest.OfferRequest) manifest.OfferRequest {
		offer.Consumers = slices.Clone(offer.Consumers)
		for i := range offer.Consumers {
			ref := &offer.Consumers[i].Application.Model
			if main := r.graph.MainName(*ref); main != *ref {
				*ref, renamed = main, true
			}
		}
		return offer
	})
	offers, gathered := gatherConsumers(query.Request.Offers, r.graph)
	query.Request.Offers = offers
	if !renamed && !gathered {
		return query.Request, nil
	}
	return query.Request, r.read(query)
}

func needsExpanding(request manifest.Request) bool {
	return request.HasPatterns() || len(request.Only) > 0
}

// expand answers a query, and gives its request with the patterns expanded and with nothing outside --only.
func (r *Reading) expand(query observe.Query) (plan.Expansion, error) {
	if !needsExpanding(query.Request) {
		return plan.Expansion{Request: query.Request}, r.read(query)
	}
	// An empty query only resolves the controllers' names.
	if err := r.read(observe.Query{}); err != nil {
		return plan.Expansion{}, err
	}
	query.Request = query.Request.WithUnnamed(r.graph.OnlyInSAASes)
	store := r.graph.Store
	// The names as they are written go first, so that a run in which each model has one waits for nothing more.
	within, err := r.search(query, store)
	var undecided []plan.Unsearched
	if err == nil && len(within.Only) > 0 {
		query.Request.OnlyAliases, undecided, err = r.readOnlyAliases(query.Request)
	}
	if err == nil && len(query.Request.OnlyAliases) > 0 {
		within, err = r.search(query, store)
	}
	if err != nil {
		return plan.Expansion{}, err
	}
	expansion, err := r.expandByModel(within)
	expansion.Unsearched = append(expansion.Unsearched, undecided...)
	if err == nil && len(expansion.Unsearched) == 0 && !within.Expanded {
		err = inputError(checkOnlySelects(expansion.Request, r.graph))
	}
	return expansion, err
}

// search answers the part of a query that lies within --only, with the searches of its patterns, and gives that part.
func (r *Reading) search(query observe.Query, store juju.ControllerNames) (manifest.Request, error) {
	within, err := r.withinOnly(query.Request, store)
	if err != nil {
		return within, err
	}
	query.Request, query.Searches = within, searches(within, store)
	return within, r.read(query)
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

// unsearchedError names each controller and model once.
func unsearchedError(unsearched []plan.Unsearched) error {
	byScope := map[string]error{}
	for _, u := range slices.Backward(unsearched) {
		byScope[u.Scope.String()] = errors.New(u.String())
	}
	const advice = "the search was incomplete, so no plan was made: try again, or skip that part with except or --only"
	return errors.Join(joinSorted(byScope), errors.New(advice))
}

// expandByModel expands a request, after it has asked any controller through which an exception may mean a match.
func (r *Reading) expandByModel(request manifest.Request) (plan.Expansion, error) {
	expansion, err := plan.Expand(request, r.graph)
	if err != nil {
		return expansion, InputError{err}
	}
	// A controller that has failed already is not asked again.
	names := lists.Map(expansion.Unsearched, func(u plan.Unsearched) string { return u.Scope.Model.Controller })
	query := observe.Query{Searches: listing(lists.Set(names)), OtherNames: exceptedNames(expansion.Request, r.graph)}
	if len(query.Controllers()) == 0 {
		return expansion, nil
	}
	if err := r.read(query); err != nil {
		return expansion, err
	}
	expansion, err = plan.Expand(request, r.graph)
	return expansion, inputError(err)
}

// exceptedNames lists the names that exceptions may have had for the matches' models before a migration.
func exceptedNames(request manifest.Request, graph *topology.Graph) []observe.OtherName {
	var names []observe.OtherName
	for _, offer := range request.Offers {
		for _, pattern := range offer.Patterns {
			for _, match := range pattern.Matches {
				model := graph.ModelNamed(match.Model).ModelSummary
				for _, controller := range plan.ExceptedElsewhere(graph.Store, pattern, match) {
					names = append(names, observe.OtherName{Controller: controller, Model: model})
				}
			}
		}
	}
	return lists.Distinct(names)
}

func (r *Reading) listModels(controllers []string) error {
	return r.read(observe.Query{Searches: listing(controllers)})
}

// listing reads the controllers' lists of models, and none of those models.
func listing(controllers []string) []observe.Search {
	return []observe.Search{{Controllers: controllers, Model: func(juju.ModelRef) bool { return false }}}
}
