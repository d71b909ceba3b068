package engine

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// readOnlyAliases lists the models of each controller on which a line may mean a model within --only.
// It also gives the lines of which that is still not known. asked are the controllers that the run needs anyway.
func readOnlyAliases(
	read ReadFunc, request manifest.Request, store juju.ControllerNames, asked []string,
) (*topology.Graph, []plan.Unsearched, error) {
	inside := lists.Set(lists.Map(request.Only, func(s juju.Scope) string { return s.Model.Controller }))
	inside = lists.Filter(inside, store.Has)
	graph, err := listModels(read, inside)
	if err != nil {
		return nil, nil, err
	}
	var namesakes []manifest.Namesake
	for _, name := range inside {
		isAsked := slices.ContainsFunc(asked, func(other string) bool { return store.Same(name, other) })
		if err := graph.Unlisted(name); err != nil && !isAsked {
			// Nothing later would miss this controller, and its scope would pass for empty.
			return nil, nil, fmt.Errorf("cannot tell which models are within --only %s: %w", name, err)
		}
		for _, model := range graph.Controllers[name].Models.Value {
			if graph.MayHaveAlias(model.Ref) && len(request.ScopesIn(store, model.Ref)) > 0 {
				namesakes = append(namesakes, request.Namesakes(store, model.Ref)...)
			}
		}
	}
	if len(namesakes) == 0 {
		return graph, nil, nil
	}
	namesakes = lists.Distinct(namesakes)
	others := lists.Set(lists.Map(namesakes, func(n manifest.Namesake) string { return n.Controller }))
	if graph, err = listModels(read, others); err != nil {
		return nil, nil, err
	}
	return graph, undecided(graph, namesakes), nil
}

// undecided gives those lines whose controllers did not list their models.
func undecided(graph *topology.Graph, namesakes []manifest.Namesake) []plan.Unsearched {
	var unsearched []plan.Unsearched
	for _, n := range namesakes {
		if err := graph.Unlisted(n.Controller); err != nil {
			unsearched = append(unsearched, plan.Unsearched{
				Offer:   n.Offer,
				Pattern: manifest.Pattern{Consumer: manifest.ConsumerRequest{Application: n.Application}},
				Scope:   juju.Scope{Model: juju.ModelRef{Controller: n.Controller}},
				Err:     fmt.Errorf("cannot tell whether %s shows a model that is within --only: %w", n.Controller, err),
			})
		}
	}
	return unsearched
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
