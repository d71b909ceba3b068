package sandbox

import "maps"

// change makes a change that no client asked for.
func (sb *Sandbox) change(f func(w *world)) {
	sb.world.look(func() {
		f(sb.world)
		sb.world.repaired()
	})
}

// SetDown stops or starts a controller or a JAAS, for clients and other controllers alike.
func (sb *Sandbox) SetDown(controller string, down bool) {
	s := sb.server(controller)
	sb.change(func(*world) {
		s.site.setDown(down, noSAAS)
		s.shut(down)
	})
}

func noSAAS(*saas) bool { return false }

func (s *site) setDown(down bool, keep func(*saas) bool) {
	if s.down = down; down && s.controller != nil {
		for _, other := range sortedValues(s.controllers) {
			other.sever(s.controller, keep)
		}
	}
}

// DropConnections cuts the clients off from a controller, which stays up.
func (sb *Sandbox) DropConnections(controller string) { sb.server(controller).drop() }

// Cut takes away one controller's route to another, and the connections on it.
func (sb *Sandbox) Cut(from, to string) {
	sb.change(func(w *world) {
		near, far := w.mustController(from), w.mustController(to)
		near.cut[far] = true
		near.sever(far, noSAAS)
	})
}

// Mend undoes Cut, or a scenario's cannot-reach.
func (sb *Sandbox) Mend(from, to string) {
	sb.change(func(w *world) { delete(w.mustController(from).cut, w.mustController(to)) })
}

func (w *world) mustController(name string) *controller {
	c := w.controllers[name]
	return must(c, require(c != nil, "there is no controller %q", name))
}

// RemakeModel destroys "controller:[owner/]model" and makes it again under a
// new UUID, with its applications and their local relations but no offer or SAAS.
func (sb *Sandbox) RemakeModel(name string) {
	sb.change(func(w *world) {
		m := must(w.findModel(name))
		for _, o := range sortedValues(m.offers) {
			o.remove()
		}
		for _, s := range sortedValues(m.saas) {
			s.remove()
		}
		old := m.uuid
		m.uuid = w.successor(old)
		for _, s := range w.sites {
			if s.byUUID[old] == m {
				delete(s.byUUID, old)
				s.byUUID[m.uuid] = m
			}
		}
	})
}

// RemakeOffer removes "controller:[owner/]model.offer" by force and makes it
// again, with the same endpoints and grants, under a new UUID.
func (sb *Sandbox) RemakeOffer(name string) {
	sb.change(func(w *world) {
		m, offerName, err := w.findMember(name)
		o := must(m, err).offers[offerName]
		must(o, require(o != nil, "there is no offer %q", name)).remove()
		m.addOffer(o.name, m.owner, o.app, o.endpoints).grants = maps.Clone(o.grants)
	})
}

// FailHook makes "controller:[owner/]model.application" fail a hook, as a scenario's fail-hook does.
func (sb *Sandbox) FailHook(application, hook string) {
	sb.change(func(w *world) {
		a := w.mustApplication(application)
		a.spec.FailHook = hook
		clear(a.resolved)
	})
}

// MendHook lets an application's failing or busy hook finish.
func (sb *Sandbox) MendHook(application string) {
	sb.change(func(w *world) {
		a := w.mustApplication(application)
		a.spec.FailHook, a.spec.BusyHook, a.secretsLost = "", "", false
		// The scenario's own map is not ours to change.
		a.spec.UnitStates = maps.Clone(a.spec.UnitStates)
		for number, state := range a.spec.UnitStates {
			a.spec.UnitStates[number] = UnitState{Status: state.Status, Message: state.Message}
		}
	})
}

func (w *world) mustApplication(name string) *application {
	m, appName, err := w.findMember(name)
	a := must(m, err).applications[appName]
	return must(a, require(a != nil, "there is no application %q", name))
}
