package world

import (
	"maps"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/scenario"
)

// SetDown stops or starts the server for other controllers.
func (s *Server) SetDown(down bool) {
	s.Down = down
	if down && s.Controller != nil {
		for _, other := range generic.SortedValues(s.Controllers) {
			other.dropConnectionsTo(s.Controller)
		}
	}
}

// CutRoute takes away the route to another controller, and the connections on it.
func (c *Controller) CutRoute(to *Controller) {
	c.unreachable[to] = true
	c.dropConnectionsTo(to)
}

// MendRoute undoes CutRoute.
func (c *Controller) MendRoute(to *Controller) { delete(c.unreachable, to) }

// Remake gives the model a new UUID, and takes away its offers and SAASes.
func (m *Model) Remake() {
	for _, o := range generic.SortedValues(m.Offers) {
		o.Remove()
	}
	for _, s := range generic.SortedValues(m.SAAS) {
		s.remove()
	}
	old := m.UUID
	m.UUID = m.nextUUID(old)
	for _, s := range m.Servers {
		if s.ByUUID[old] == m {
			delete(s.ByUUID, old)
			s.ByUUID[m.UUID] = m
		}
	}
}

// Remake removes the offer by force and makes it again under a new UUID.
func (o *Offer) Remake() {
	o.Remove()
	o.Model.AddOffer(o.Name, o.Model.Owner, o.App, o.Endpoints).Grants = maps.Clone(o.Grants)
}

// SetFailHook makes every unit fail a hook.
func (a *Application) SetFailHook(hook string) {
	a.Spec.FailHook = hook
	clear(a.resolved)
}

// MendHooks lets every failing or busy hook finish.
func (a *Application) MendHooks() {
	a.Spec.FailHook, a.Spec.BusyHook, a.secretsLost = "", "", false
	// The scenario's own map is not ours to change.
	a.Spec.UnitStates = maps.Clone(a.Spec.UnitStates)
	for number, state := range a.Spec.UnitStates {
		a.Spec.UnitStates[number] = scenario.UnitState{Status: state.Status, Message: state.Message}
	}
}
