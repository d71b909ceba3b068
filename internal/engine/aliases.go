package engine

import (
	"cmp"
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/topology"
)

// onlyAliases finds the other names that the models within --only have,
// so that a prune also makes and keeps what a manifest lists under such a name.
func onlyAliases(read ReadFunc, request manifest.Request) ([]juju.Scope, error) {
	if len(request.Only) == 0 {
		return nil, nil
	}
	inside := lists.Set(lists.Map(request.Only, func(s juju.Scope) string { return s.Model.Controller }))
	graph, err := listModels(read, inside)
	if err != nil {
		return nil, err
	}
	var others []string
	for _, name := range inside {
		others = append(others, controllersWithNamesakes(graph, request, name)...)
	}
	others = lists.Set(others)
	if graph, err = listModels(read, others); err != nil {
		return nil, err
	}
	for _, name := range others {
		if controller := graph.Controllers[name]; !controller.Models.Complete() {
			const format = "cannot tell whether %s shows a model that is within --only, so no plan was made: %w"
			return nil, fmt.Errorf(format, name, cmp.Or(controller.Err(), controller.Models.Fault.Err()))
		}
	}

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
	return scopes, nil
}

// controllersWithNamesakes lists the controllers on which the request may name one of this controller's models
// within --only. Only a model of a JAAS is shown twice, and behind the JAAS its owner is external.
func controllersWithNamesakes(graph *topology.Graph, request manifest.Request, name string) []string {
	controller := cmp.Or(graph.Controllers[name], &topology.Controller{})
	var others []string
	for _, model := range controller.Models.Value {
		mayBeOfJAAS := controller.JAAS || juju.IsExternalUser(model.Ref.Owner)
		if mayBeOfJAAS && len(request.ScopesIn(graph.Store, model.Ref)) > 0 {
			others = append(others, request.NamesakeControllers(graph.Store, model.Ref)...)
		}
	}
	return others
}

func listModels(read ReadFunc, controllers []string) (*topology.Graph, error) {
	return read(observe.Query{Searches: listing(controllers)})
}

// listing reads the controllers' lists of models, and none of those models.
func listing(controllers []string) []observe.Search {
	return []observe.Search{{Controllers: controllers, Model: func(juju.ModelRef) bool { return false }}}
}
