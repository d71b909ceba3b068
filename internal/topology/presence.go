package topology

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// StandIn gives a model of which only the name is known. err, which may be nil, says why.
func StandIn(controller *Controller, ref juju.ModelRef, err error) *Model {
	model := &Model{Controller: controller}
	model.Ref = ref
	model.Offers = state.Missing[[]state.Offer](err)
	return model
}

// Present reports whether the model's controller has shown it. No call can be made to any other model.
func (m *Model) Present() bool { return m.Presence == state.Present }

// KnownOnlyFromSAAS reports whether the store lacks the model's controller, and SAASes describe its offers.
func (m *Model) KnownOnlyFromSAAS() bool {
	return m.Controller.UUID == "" && len(m.Offers.Value) > 0 && !m.Present()
}

// ListsEveryModel reports whether a model that the controller does not list is sure not to be there.
func (c *Controller) ListsEveryModel() bool { return c.Superuser && c.Models.Complete() }

// ApplicationPresence says whether the model has an application of that name.
func (m *Model) ApplicationPresence(name string) state.Presence {
	_, deployed := m.Status.Value.Applications[name]
	switch {
	case slices.Contains(m.PlannedApplications, name):
		return state.Planned
	case deployed:
		return state.Present
	case m.Status.Complete():
		return state.Absent
	}
	return state.PresenceUnread
}

// OfferPresence says whether the model has an offer of that name. Only an admin is listed them all.
func (m *Model) OfferPresence(name string) state.Presence {
	switch {
	case slices.Contains(m.PlannedOffers, name):
		return state.Planned
	case m.Offer(name) != nil || m.Omits(name):
		return state.Present
	case m.Offers.Complete() && m.Access == juju.ModelAdmin:
		return state.Absent
	}
	return state.PresenceUnread
}
