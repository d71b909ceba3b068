package topology

import (
	"cmp"
	"errors"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// ModelNames holds, sorted, all the names under which controllers list each model. A JAAS and one behind it both may.
type ModelNames map[juju.UUID][]juju.ModelRef

// ModelNames covers the controllers that have been read, and their models whether or not those were.
func (g *Graph) ModelNames() ModelNames {
	g.naming.Do(func() {
		g.names = ModelNames{}
		for _, c := range g.DistinctControllers() {
			for _, model := range c.Models.Value {
				g.names[model.UUID] = append(g.names[model.UUID], model.Ref)
			}
		}
	})
	return g.names
}

// NamesOf lists all that a model has, its own first.
func (g *Graph) NamesOf(model *Model) []juju.ModelRef {
	return lists.Distinct(append([]juju.ModelRef{model.Ref}, g.ModelNames()[model.UUID]...))
}

// NamesOfUUID is NamesOf for a model that may not have been read. It is empty if no controller lists it.
func (g *Graph) NamesOfUUID(uuid juju.UUID) []juju.ModelRef {
	if model := g.Model(uuid); model != nil {
		return g.NamesOf(model)
	}
	return g.ModelNames()[uuid]
}

// Describe says whose a connection is.
func (n ModelNames) Describe(c state.Connection) string {
	from := "model " + string(c.Model)
	if names := n[c.Model]; len(names) > 0 {
		from = names[0].String()
	}
	if NamesUser(c) {
		from += " (user " + c.User + ")"
	}
	return RelationName(c.RelationID) + " from " + from
}

// MayHaveAlias reports whether another controller may show a listed model too.
// Only a model of a JAAS is shown twice, and behind the JAAS its owner is external.
func (g *Graph) MayHaveAlias(model juju.ModelRef) bool {
	controller := g.Controllers[model.Controller]
	return controller != nil && controller.JAAS || juju.IsExternalUser(model.Owner)
}

// ListingError says why a controller's models are not all known. It is nil if they are.
func (g *Graph) ListingError(name string) error {
	controller := cmp.Or(g.Controllers[name], &Controller{})
	if controller.Models.Complete() {
		return nil
	}
	return cmp.Or(controller.Err(), controller.Models.Fault.Err(), errors.New("it was not read"))
}

// ModelNamed finds the model that a request's name means, or else one that was read and has that full name.
func (g *Graph) ModelNamed(ref juju.ModelRef) *Model {
	if target, asked := g.Targets[ref]; asked {
		return target.Model
	}
	model, _ := lists.Find(g.modelsCalled(ref.Name), func(m *Model) bool { return m.Ref == ref })
	return model
}
