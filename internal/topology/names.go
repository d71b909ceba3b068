package topology

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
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

// MayHaveAlias reports whether another controller may show a listed model too.
// Only a model of a JAAS is shown twice, and behind the JAAS its owner is external.
func (g *Graph) MayHaveAlias(model juju.ModelRef) bool {
	controller := g.Controllers[model.Controller]
	return controller != nil && controller.JAAS || juju.IsExternalUser(model.Owner)
}

// Unlisted says why a controller's models are not all known. It is nil if they are.
func (g *Graph) Unlisted(name string) error {
	controller := cmp.Or(g.Controllers[name], &Controller{})
	if controller.Models.Complete() {
		return nil
	}
	return cmp.Or(controller.Err(), controller.Models.Fault.Err(), errors.New("it was not read"))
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

// ModelNames names the models that the controllers list, by UUID.
type ModelNames map[juju.UUID]juju.ModelRef

// Describe says whose a connection is.
func (n ModelNames) Describe(c state.Connection) string {
	from := "model " + string(c.Model)
	if ref, found := n[c.Model]; found {
		from = ref.String()
	}
	if NamesUser(c) {
		from += " (user " + c.User + ")"
	}
	return RelationName(c.RelationID) + " from " + from
}

// ModelNamed finds the model that a request's name means, or else one that was read and has that full name.
func (g *Graph) ModelNamed(ref juju.ModelRef) *Model {
	if target, asked := g.Targets[ref]; asked {
		return target.Model
	}
	namesakes := g.modelsCalled(ref.Name)
	if i := slices.IndexFunc(namesakes, func(m *Model) bool { return m.Ref == ref }); i >= 0 {
		return namesakes[i]
	}
	return nil
}
