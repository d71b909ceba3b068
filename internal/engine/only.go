package engine

import (
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// readOnlyAliases lists the models of each controller on which a line may mean a model within --only.
// It also gives the lines of which that is still not known.
func readOnlyAliases(
	read ReadFunc, request manifest.Request, store juju.ControllerNames,
) (*topology.Graph, []plan.Unsearched, error) {
	inside := lists.Set(lists.Map(request.Only, func(s juju.Scope) string { return s.Model.Controller }))
	inside = lists.Filter(inside, store.Has)
	graph, err := listModels(read, inside)
	if err != nil {
		return nil, nil, err
	}
	namesakes := map[string][]manifest.Namesake{}
	var others []string
	for _, name := range inside {
		namesakes[name] = namesakesOn(name, request, graph)
		others = append(others, lists.Map(namesakes[name], func(n manifest.Namesake) string { return n.Controller })...)
	}
	if len(others) == 0 {
		return graph, nil, nil
	}
	if graph, err = listModels(read, lists.Set(others)); err != nil {
		return nil, nil, err
	}
	var undecided []plan.Unsearched
	for _, name := range inside {
		for _, n := range namesakes[name] {
			if unlisted, err := whyUndecided(graph, name, n.Controller); err != nil {
				undecided = append(undecided, plan.Unsearched{
					Offer:   n.Offer,
					Pattern: manifest.Pattern{Consumer: manifest.ConsumerRequest{Application: n.Application}},
					Scope:   juju.Scope{Model: juju.ModelRef{Controller: unlisted}},
					Err:     err,
				})
			}
		}
	}
	return graph, undecided, nil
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
	if graph.Unlisted(controller) == nil {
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
	if err := graph.Unlisted(inside); err != nil {
		if !graph.MayShareModels(inside, other) {
			return "", nil
		}
		return inside, fmt.Errorf("cannot tell which models are within --only %s: %w", inside, err)
	}
	if err := graph.Unlisted(other); err != nil {
		return other, fmt.Errorf("cannot tell whether %s shows a model that is within --only: %w", other, err)
	}
	return "", nil
}

// onlyAliases gives the parts of --only under the other names that their models have in the graph.
func onlyAliases(graph *topology.Graph, request manifest.Request) []juju.Scope {
	var scopes []juju.Scope
	for _, names := range graph.Aliases() {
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

// expandByModel expands a request, after it has listed the models of any
// controller through which an exception may mean one of the matches.
func expandByModel(read ReadFunc, request manifest.Request, graph *topology.Graph) (*topology.Graph, plan.Expansion, error) {
	expansion, err := plan.Expand(request, graph)
	if err != nil || len(expansion.Unsearched) == 0 {
		return graph, expansion, inputError(err)
	}
	// A controller that has failed already is not asked again.
	names := lists.Map(expansion.Unsearched, func(u plan.Unsearched) string { return u.Scope.Model.Controller })
	if graph, err = listModels(read, lists.Set(names)); err != nil {
		return nil, plan.Expansion{}, err
	}
	expansion, err = plan.Expand(request, graph)
	return graph, expansion, inputError(err)
}

func listModels(read ReadFunc, controllers []string) (*topology.Graph, error) {
	return read(observe.Query{Searches: listing(controllers)})
}

// listing reads the controllers' lists of models, and none of those models.
func listing(controllers []string) []observe.Search {
	return []observe.Search{{Controllers: controllers, Model: func(juju.ModelRef) bool { return false }}}
}
