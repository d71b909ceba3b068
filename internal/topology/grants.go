package topology

import (
	"errors"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// GrantTo gives the level that a user holds on an offer by name. It is not known where Juju would not show it.
func (m *Model) GrantTo(offer *state.Offer, user string) state.Fact[juju.OfferAccess] {
	hidden := func(why string) state.Fact[juju.OfferAccess] {
		return state.Missing[juju.OfferAccess](errors.New(why))
	}
	level, record := offer.GrantOf(user), m.Controller.Users[user]
	mayBeDisabled := !juju.IsExternalUser(user) && (!record.Known() || record.Value.Disabled)
	switch {
	case m.masksGrant(user):
		return hidden("Juju shows an admin of the model as an admin of each offer")
	case level != juju.OfferNone:
		return state.Know(level)
	case !m.Grants(offer).Complete():
		return hidden(m.Grants(offer).Why())
	case m.HidesEveryone() && (juju.SameUser(user, juju.Everyone) || mayBeDisabled):
		return hidden("Juju 4 lists no grant to " + juju.Everyone + " or to a disabled user")
	}
	return state.Know(juju.OfferNone)
}

// masksGrant reports whether a user is listed as an admin of each offer, whatever they hold.
func (m *Model) masksGrant(user string) bool {
	return juju.SameUser(user, m.Controller.User) && m.Administers(user)
}

// RelyingOn lists the connections that may last only while a user's grant lets them consume.
func (m *Model) RelyingOn(offer *state.Offer, grantee string) []state.Connection {
	return lists.Filter(offer.Connections.Value, func(c state.Connection) bool {
		return m.Relies(offer, c.User, grantee)
	})
}

// Relies reports whether a consuming user may depend on a grant: their own, or that to all external users.
func (m *Model) Relies(offer *state.Offer, user, grantee string) bool {
	if !juju.SameUser(grantee, juju.Everyone) {
		return juju.SameUser(user, grantee)
	}
	return juju.IsExternalUser(user) && !m.IsSuperuser(user) && m.GrantTo(offer, user).Value < juju.OfferConsume
}

// IsSuperuser reports whether the user is known to be a superuser of the model's controller.
func (m *Model) IsSuperuser(user string) bool {
	c := m.Controller
	return c.Superuser && juju.SameUser(user, c.User) || c.Users[user].Value.Superuser
}

// Means words a right that is not the user's own grant, to follow "can consume".
func (r Right) Means() string {
	return map[Right]string{
		RightSuperuser:  "as a superuser",
		RightModelAdmin: "as an admin of its model",
		RightEveryone:   "through the grant to " + juju.Everyone,
	}[r]
}

// OtherRights lists the known ways in which a user can consume without a grant of their own. A disabled user has none.
func (m *Model) OtherRights(offer *state.Offer, user string) []Right {
	var rights []Right
	switch {
	case juju.SameUser(user, juju.Everyone), m.Controller.Users[user].Value.Disabled:
		return nil
	case m.IsSuperuser(user):
		rights = append(rights, RightSuperuser)
	case m.Administers(user):
		rights = append(rights, RightModelAdmin)
	}
	if juju.IsExternalUser(user) && offer.GrantOf(juju.Everyone) >= juju.OfferConsume {
		rights = append(rights, RightEveryone)
	}
	return rights
}
