package topology

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
)

// ModelNames names the models that the controllers list, whether or not they were read.
func (g *Graph) ModelNames() ModelNames {
	names := map[juju.UUID]juju.ModelRef{}
	for uuid, aliases := range g.Aliases() {
		names[uuid] = slices.MinFunc(aliases, juju.ModelRef.Compare)
	}
	return names
}

// Aliases holds all the listed names of each model. A JAAS and a controller behind it may both list one.
type Aliases map[juju.UUID][]juju.ModelRef

// Aliases covers the controllers that have been read.
func (g *Graph) Aliases() Aliases {
	aliases := Aliases{}
	for _, name := range slices.Sorted(maps.Keys(g.Controllers)) {
		for _, model := range g.Controllers[name].Models.Value {
			aliases[model.UUID] = append(aliases[model.UUID], model.Ref)
		}
	}
	return aliases
}

// Names lists all that a model has, its own first.
func (a Aliases) Names(model *Model) []juju.ModelRef {
	names := []juju.ModelRef{model.Ref}
	for _, ref := range a[model.UUID] {
		if ref != model.Ref {
			names = append(names, ref)
		}
	}
	return names
}
