package topology

import "slices"

// WhollyInScope reports whether all of the model was asked about, its SAASes included.
func (m *Model) WhollyInScope() bool { return m.InScope && len(m.OnlyOffers) == 0 }

// OfferInScope reports whether the model's offer of that name was asked about.
func (m *Model) OfferInScope(name string) bool {
	return m.WhollyInScope() || slices.Contains(m.OnlyOffers, name)
}
