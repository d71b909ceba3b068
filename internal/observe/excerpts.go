package observe

// The snapshot of an offer holds excerpts of the lists around it. One that does not
// answer the question counts as a failed read, so that nothing seems absent for want of it.

import "juju-xrel/internal/state"

// needWholeStatus says that the model's SAASes, or all its applications, bear on the query.
func (m *modelReader) needWholeStatus() { m.needsWholeStatus.Store(true) }

// noteNeeds records what an excerpt would have to hold.
func (m *modelReader) noteNeeds(wanted *wantedOfModel) {
	if wanted.whole || len(wanted.consumers)+len(wanted.searches) > 0 {
		m.needWholeStatus()
	}
	m.namedOffers = append(m.namedOffers, wanted.scopedOffers...)
	for _, offer := range wanted.offers {
		m.namedOffers = append(m.namedOffers, offer.URL.Name)
	}
}

func (m *modelReader) statusResult() state.Fact[state.Status] {
	status := m.currentStatus()
	if status.IsExcerpt() && m.needsWholeStatus.Load() {
		return state.Missing[state.Status](state.NotHeld("the status of " + m.summary.Ref.String()))
	}
	return status
}

func (m *modelReader) offersResult() state.Fact[[]state.Offer] {
	offers := m.currentOffers()
	for _, name := range m.namedOffers {
		if offers.IsExcerpt() && m.offer(name) == nil {
			return state.Missing[[]state.Offer](state.NotHeld("offer " + m.summary.Ref.Offer(name).String()))
		}
	}
	return offers
}
