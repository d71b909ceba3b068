package main

// The store resolves every controller's name. It finds one in the environment
// only by that name, so it is told of all of a request's before any is compared.

import (
	"fmt"
	"slices"

	"juju-xrel/internal/manifest"
)

// withStarredNames takes a * that is part of a stored controller's name for just that.
func (g *globals) withStarredNames(request manifest.Request) (manifest.Request, error) {
	if !request.HasPatterns() {
		return request, nil
	}
	request, err := request.WithStarredNames(g.store.UUIDs())
	return request, badInput(err)
}

// loadControllers loads those that a request names, and more. It refuses a * that has none to choose from.
func (g *globals) loadControllers(request manifest.Request, more ...string) error {
	g.store.Load(more...)
	for _, name := range request.ControllerNames() {
		g.store.Load(name.Name)
	}
	g.noteUnknownExceptions(request)
	for _, offer := range request.Offers {
		for _, pattern := range offer.Patterns {
			if !slices.ContainsFunc(pattern.Controllers(), manifest.IsPattern) {
				continue
			}
			if _, err := g.store.All(); err != nil {
				const format = "cannot list the controllers for the * in pattern %s: %w"
				return badInput(manifest.At(pattern.Consumer.Origin, fmt.Errorf(format, pattern, err)))
			}
		}
	}
	return nil
}

// noteUnknownExceptions tells of each except that names no known controller.
func (g *globals) noteUnknownExceptions(request manifest.Request) {
	for _, offer := range request.Offers {
		for _, pattern := range offer.Patterns {
			for _, except := range pattern.Except {
				if name := except.Model.Controller; !manifest.IsPattern(name) && !g.isController(name) {
					g.noteNoEffect("except "+except.String(), "no controller "+name+" is known")
				}
			}
		}
	}
}

// forPrune refuses any name that cannot be resolved, since its line may be the one
// that lists a relation. It also lets the prune search the environment's other controllers.
func (g *globals) forPrune(request manifest.Request) (manifest.Request, error) {
	known := g.store.UUIDs()
	for _, name := range request.ControllerNames() {
		if !known.Has(name.Name) {
			return manifest.Request{}, badInput(manifest.At(name.Origin, g.store.Has(name.Name)))
		}
	}
	if len(request.MappedTo) > 0 {
		return request, nil
	}
	unnamed, err := g.store.LoadUnnamed()
	request.Unnamed = slices.Concat(request.Unnamed, unnamed)
	return request, badInput(err)
}
