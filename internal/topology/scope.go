package topology

import "slices"

// WhollyInScope reports whether all of the model was asked about, its SAASes included.
func (m *Model) WhollyInScope() bool { return m.InScope && len(m.OnlyOffers) == 0 }

// OfferInScope reports whether the model's offer of that name was asked about, or its application.
func (m *Model) OfferInScope(name string) bool {
	if m.WhollyInScope() || slices.Contains(m.OnlyOffers, name) {
		return true
	}
	offer := m.Offer(name)
	return offer != nil && m.ApplicationInScope(offer.Application)
}

// ApplicationInScope reports whether a scope names the application, which it does only where no offer has that name.
func (m *Model) ApplicationInScope(name string) bool {
	_, deployed := m.Status.Value.Applications[name]
	return slices.Contains(m.OnlyOffers, name) && deployed && m.Offer(name) == nil && !m.OfferExistsUnlisted(name)
}
