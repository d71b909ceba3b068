package engine

import (
	"errors"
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

// readForChange answers a query, and gives its request expanded, with one name for each consuming model. Unless the
// run is to keep going, it fails if one of the needed controllers, or something that a pattern reaches, cannot be read.
func readForChange(
	read ReadFunc, query observe.Query, needed func(manifest.Request) []string,
) (*topology.Graph, plan.Expansion, error) {
	graph, expansion, err := expand(read, query)
	if err == nil {
		query.Request = expansion.Request
		graph, expansion.Request, err = underMainNames(read, query, graph)
	}
	switch {
	case err != nil || query.Request.KeepGoing:
		return graph, expansion, err
	case len(expansion.Unsearched) > 0:
		return nil, expansion, unsearchedError(expansion.Unsearched)
	}
	return graph, expansion, unanswered(graph, needed(expansion.Request))
}

// underMainNames renames the consumers of a query that has been answered, where they name a model both through a JAAS
// and on the controller behind that. Otherwise it would be planned twice, and each name's steps race with the other's.
func underMainNames(read ReadFunc, query observe.Query, graph *topology.Graph) (*topology.Graph, manifest.Request, error) {
	renamed := false
	query.Request.Offers = lists.Map(query.Request.Offers, func(offer manifest.OfferRequest) manifest.OfferRequest {
		offer.Consumers = slices.Clone(offer.Consumers)
		for i := range offer.Consumers {
			ref := &offer.Consumers[i].Application.Model
			if main := graph.MainName(*ref); main != *ref {
				*ref, renamed = main, true
			}
		}
		return offer
	})
	if gathered := gatherConsumers(query.Request.Offers, graph); !renamed && !gathered {
		return graph, query.Request, nil
	}
	graph, err := read(query)
	return graph, query.Request, err
}

// gatherConsumers moves all of a model's consumers of one offer to one entry, where entries name that offer both
// through a JAAS and on the controller behind it. They share a SAAS. It reports whether it moved any.
func gatherConsumers(offers []manifest.OfferRequest, graph *topology.Graph) (moved bool) {
	type use struct {
		offering, consuming juju.UUID
		offer               string
	}
	first := map[use]*manifest.OfferRequest{}
	for i := range offers {
		offer := &offers[i]
		offering := graph.ModelNamed(offer.URL.Model)
		if offering == nil || offering.UUID == "" {
			continue
		}
		offer.Consumers = slices.DeleteFunc(offer.Consumers, func(c manifest.ConsumerRequest) bool {
			consuming := graph.ModelNamed(c.Application.Model)
			if consuming == nil {
				return false
			}
			key := use{offering.UUID, consuming.UUID, offer.URL.Name}
			if first[key] == nil {
				first[key] = offer
			}
			if graph.ModelNamed(first[key].URL.Model).Ref == offering.Ref {
				return false
			}
			first[key].Consumers, moved = append(first[key].Consumers, c), true
			return true
		})
	}
	return moved
}

func needsExpanding(request manifest.Request) bool {
	return request.HasPatterns() || len(request.Only) > 0
}

// expand answers a query, and gives its request with the patterns expanded and with nothing outside --only.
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
	store := graph.Store
	// The names as they are written go first, so that a run in which each model has one waits for nothing more.
	graph, within, err := search(read, query, store)
	var undecided []plan.Unsearched
	if err == nil && len(within.Only) > 0 {
		query.Request.OnlyAliases, undecided, err = readOnlyAliases(read, query.Request, graph)
	}
	if err == nil && len(query.Request.OnlyAliases) > 0 {
		graph, within, err = search(read, query, store)
	}
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	graph, expansion, err := expandByModel(read, within, graph)
	if err != nil {
		return nil, plan.Expansion{}, err
	}
	expansion.Unsearched = append(expansion.Unsearched, undecided...)
	if len(expansion.Unsearched) == 0 && !within.Expanded {
		err = checkOnlySelects(expansion.Request, graph)
	}
	return graph, expansion, inputError(err)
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
	errs := lists.Map(slices.Sorted(maps.Keys(byScope)), func(scope string) error { return byScope[scope] })
	const advice = "the search was incomplete, so no plan was made: try again, or skip that part with except or --only"
	return errors.Join(append(errs, errors.New(advice))...)
}

// expandByModel expands a request, after it has asked any controller through which an exception may mean a match.
func expandByModel(read ReadFunc, request manifest.Request, graph *topology.Graph) (*topology.Graph, plan.Expansion, error) {
	expansion, err := plan.Expand(request, graph)
	if err != nil {
		return nil, plan.Expansion{}, InputError{err}
	}
	// A controller that has failed already is not asked again.
	names := lists.Map(expansion.Unsearched, func(u plan.Unsearched) string { return u.Scope.Model.Controller })
	query := observe.Query{Searches: listing(lists.Set(names)), OtherNames: exceptedNames(expansion.Request, graph)}
	if len(query.Controllers()) == 0 {
		return graph, expansion, nil
	}
	if graph, err = read(query); err != nil {
		return nil, plan.Expansion{}, err
	}
	expansion, err = plan.Expand(request, graph)
	return graph, expansion, inputError(err)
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

func listModels(read ReadFunc, controllers []string) (*topology.Graph, error) {
	return read(observe.Query{Searches: listing(controllers)})
}

// listing reads the controllers' lists of models, and none of those models.
func listing(controllers []string) []observe.Search {
	return []observe.Search{{Controllers: controllers, Model: func(juju.ModelRef) bool { return false }}}
}
