package topology

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// A stand-in is what a link or a step holds in place of a model that was not found. It is never part of a graph,
// and says no more than the reader has recorded of the name or of its controller.

// standIn gives a model of which only the name is known. err, which may be nil, says why.
func standIn(controller *Controller, ref juju.ModelRef, err error) *Model {
	model := &Model{Controller: controller}
	model.Ref, model.Offers = ref, state.Missing[[]state.Offer](err)
	return model
}

// NotFound gives the stand-in for a request's name, on a controller that was read. owner completes the name.
func (g *Graph) NotFound(asked juju.ModelRef, owner string) *Model {
	target, controller := g.Targets[asked], g.Controllers[asked.Controller]
	err := cmp.Or(controller.Err(), target.Err())
	model := standIn(controller, asked, err)
	model.Ref.Owner, model.Presence = owner, target.Presence
	if err == nil {
		// The controller answered, and shows this user no such model.
		model.Offers = state.Know[[]state.Offer](nil)
	}
	return model
}

// OwnOrStandIn is Own, or else a stand-in. That has the usual name if the user cannot see the model.
func (c *Controller) OwnOrStandIn() *Model {
	own, _ := c.OwnSummary()
	ref := cmp.Or(own.Ref, juju.ModelRef{Controller: c.Name, Owner: "admin", Name: "controller"})
	return cmp.Or(c.Own, standIn(c, ref, nil))
}

// unlocated gives a stand-in for the model in a SAAS's URL, or nil unless there is a reason why it was not found.
func (g *Graph) unlocated(ref juju.ModelRef) *Model {
	controller := g.Controllers[ref.Controller]
	if controller == nil {
		return nil
	}
	err := cmp.Or(controller.Err(), controller.Models.Err())
	if err == nil && controller.ListsEveryModel() {
		err = fmt.Errorf("%s has no such model: it has gone or moved, "+
			"or whoever consumed the offer gave that name to another controller", controller.Name)
	}
	if err == nil {
		return nil
	}
	model := standIn(controller, ref, err)
	model.Status = state.Missing[state.Status](err)
	return model
}

// SameModel reports whether two views, or two readings, are of one model.
func SameModel(a, b *Model) bool {
	return a.Key() == b.Key() && (a.UUID != "" || a.Controller.Name == b.Controller.Name)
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
	case m.Offer(name) != nil || m.OfferExistsUnlisted(name):
		return state.Present
	case m.Offers.Complete() && m.Access == juju.ModelAdmin:
		return state.Absent
	}
	return state.PresenceUnread
}
