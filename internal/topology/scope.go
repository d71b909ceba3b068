package topology

import (
	"slices"

	"juju-xrel/internal/juju"
)

// WhollyInScope reports whether all of the model was asked about, its SAASes included.
func (m *Model) WhollyInScope() bool { return m.InScope && len(m.OnlyOffers) == 0 }

// OfferInScope reports whether the model's offer of that name was asked about.
func (m *Model) OfferInScope(name string) bool {
	return m.WhollyInScope() || slices.Contains(m.OnlyOffers, name)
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
