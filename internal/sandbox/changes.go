package sandbox

import (
	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/world"
)

// change makes a change that no client asked for.
func (sb *Sandbox) change(f func(w *world.World)) {
	sb.world.WithLock(func() {
		f(sb.world)
		sb.world.WakeFailedWorkers()
	})
}

// SetDown stops or starts a controller or a JAAS, for clients and other controllers alike.
func (sb *Sandbox) SetDown(controller string, down bool) {
	s := sb.listenerOf(controller)
	sb.change(func(*world.World) {
		s.server.SetDown(down)
		s.setDown(down)
	})
}

// DropConnections cuts the clients off from a controller, which stays up.
func (sb *Sandbox) DropConnections(controller string) { sb.listenerOf(controller).drop() }

// Cut takes away one controller's route to another, and the connections on it.
func (sb *Sandbox) Cut(from, to string) {
	sb.change(func(w *world.World) { mustController(w, from).CutRoute(mustController(w, to)) })
}

// Mend undoes Cut, or a scenario's cannot-reach.
func (sb *Sandbox) Mend(from, to string) {
	sb.change(func(w *world.World) { mustController(w, from).MendRoute(mustController(w, to)) })
}

func mustController(w *world.World, name string) *world.Controller {
	c := w.Controllers[name]
	return generic.Must(c, generic.Require(c != nil, "there is no controller %q", name))
}

// RemakeModel destroys "controller:[owner/]model" and makes it again under a
// new UUID, with its applications and their local relations but no offer or SAAS.
func (sb *Sandbox) RemakeModel(name string) {
	sb.change(func(w *world.World) { generic.Must(w.FindModel(name)).Remake() })
}

// RemakeOffer removes "controller:[owner/]model.offer" by force and makes it
// again, with the same endpoints and grants, under a new UUID.
func (sb *Sandbox) RemakeOffer(name string) {
	sb.change(func(w *world.World) {
		m, offerName, err := w.FindMember(name)
		o := generic.Must(m, err).Offers[offerName]
		generic.Must(o, generic.Require(o != nil, "there is no offer %q", name)).Remake()
	})
}

// FailHook makes "controller:[owner/]model.application" fail a hook, as a scenario's fail-hook does.
func (sb *Sandbox) FailHook(application, hook string) {
	sb.change(func(w *world.World) { mustApplication(w, application).SetFailHook(hook) })
}

// MendHook lets an application's failing or busy hook finish.
func (sb *Sandbox) MendHook(application string) {
	sb.change(func(w *world.World) { mustApplication(w, application).MendHooks() })
}

func mustApplication(w *world.World, name string) *world.Application {
	m, appName, err := w.FindMember(name)
	a := generic.Must(m, err).Applications[appName]
	return generic.Must(a, generic.Require(a != nil, "there is no application %q", name))
}
