package topology

// What a user is on a controller and in a model, whatever the offer.

import (
	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

func (c *Controller) isOperator(user string) bool { return juju.SameUser(user, c.User) }

// AccountOf says whether a user exists on the controller, and may log in.
func (c *Controller) AccountOf(user string) Account {
	switch record := c.Users[user]; {
	case record.Value.Disabled:
		return AccountDisabled
	case record.Known(), c.JAAS, c.isOperator(user), juju.IsExternalUser(user):
		return AccountEnabled
	case state.KindOf(record.Err()) == state.NotFound:
		return AccountMissing
	}
	return AccountUnread
}

func (c *Controller) superuser(user string) state.Fact[bool] {
	switch record := c.Users[user]; {
	case c.isOperator(user):
		return state.Know(c.Superuser)
	case record.Known(), juju.SameUser(user, juju.Everyone), state.KindOf(record.Err()) == state.NotFound:
		return state.Know(record.Value.Superuser)
	default:
		return state.Missing[bool](record.Err())
	}
}

// IsSuperuser reports whether the user is known to be one.
func (c *Controller) IsSuperuser(user string) bool { return c.superuser(user).Value }

func (m *Model) modelAdmin(user string) state.Fact[bool] {
	if m.Controller.isOperator(user) {
		return state.Know(m.Access == juju.ModelAdmin)
	}
	for member, access := range m.Members.Value {
		if juju.SameUser(member, user) {
			return state.Know(access == juju.ModelAdmin)
		}
	}
	return state.Fact[bool]{Read: m.Members.Read, Fault: m.Members.Fault}
}

// Administers reports whether the user is known to be an admin of the model or
// a superuser, either of whom may consume its offers without a grant.
func (m *Model) Administers(user string) bool {
	return m.Controller.IsSuperuser(user) || m.modelAdmin(user).Value
}

// OperatorAccess gives the level by which Juju judges the operator's changes to the model's SAASes and relations.
// For those even a superuser needs a grant, except on JAAS, whose admins are admins of each model.
func (m *Model) OperatorAccess() state.Fact[juju.ModelAccess] {
	switch c := m.Controller; {
	case !c.Superuser:
		return state.Know(m.Access)
	case c.JAAS, !m.Granted.Known() && c.isOperator(m.Ref.Owner):
		return state.Know(juju.ModelAdmin)
	}
	return m.Granted
}

// MayWrite is false if Juju is known to refuse the operator's changes to the model's SAASes and relations.
func (m *Model) MayWrite() bool {
	access := m.OperatorAccess()
	return !access.Known() || access.Value >= juju.ModelWrite
}

// MayRevoke reports whether the operator is shown as one who may take access to an offer away.
func (m *Model) MayRevoke(offer *state.Offer) bool {
	a := m.AccessTo(offer, m.Controller.User)
	return a.Superuser.Value || max(a.Listed, a.ViaEveryone.Value) == juju.OfferAdmin
}

// MayGrant says whether the operator may give access to an offer, which is nil if they are yet to make it.
// It is not known for an admin of the model, on a release that asks for more.
func (m *Model) MayGrant(offer *state.Offer) state.Fact[bool] {
	a := m.AccessTo(offer, m.Controller.User)
	switch {
	case !a.Masked || m.Controller.JAAS:
		return state.Know(m.MayRevoke(offer))
	case a.Superuser.Value, a.SoleAdmin, catalog.ModelAdminMayGrant(m.Release()):
		return state.Know(true)
	}
	return state.Fact[bool]{}
}
