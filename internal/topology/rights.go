package topology

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Right is why a user may consume an offer.
type Right string

// The values of Right. A user who has several is given the first.
const (
	RightSuperuser  Right = "superuser"
	RightModelAdmin Right = "model-admin"
	RightGrant      Right = "grant"
	RightEveryone   Right = juju.Everyone
	// RightUnknown says that no right is listed, and that one may be hidden.
	RightUnknown Right = "unknown"
	RightNone    Right = "none"
)

// ConsumeRight says by which right a user may consume one of the model's offers. The
// reason is set for RightUnknown, and for a user who has RightNone whatever they are granted.
func (m *Model) ConsumeRight(offer *state.Offer, user string) (right Right, reason string) {
	c, external := m.Controller, juju.IsExternalUser(user)
	own, record := juju.SameUser(user, c.User), c.Users[user]
	switch {
	case !external && !c.JAAS && state.KindOf(record.Err()) == state.NotFound:
		return RightNone, c.Name + " has no user " + user
	case record.Value.Disabled:
		return RightNone, user + " is disabled on " + c.Name
	case own && c.Superuser, record.Value.Superuser:
		return RightSuperuser, ""
	case m.Administers(user):
		return RightModelAdmin, ""
	case offer.GrantOf(user) >= juju.OfferConsume:
		return RightGrant, ""
	case offer.AccessOf(user) >= juju.OfferConsume:
		return RightEveryone, ""
	}
	if reason := m.hiddenRight(offer, user); reason != "" {
		return RightUnknown, reason
	}
	return RightNone, ""
}

// hiddenRight says why a user may have a right that is not listed, and gives "" if they cannot.
func (m *Model) hiddenRight(offer *state.Offer, user string) string {
	c, external := m.Controller, juju.IsExternalUser(user)
	record := c.Users[user]
	recordSettled := record.Known() || user == juju.Everyone || state.KindOf(record.Err()) == state.NotFound
	switch {
	case c.JAAS:
		return "JAAS does not list a right that is held through a group"
	case external && m.HidesEveryone():
		return c.Name + " does not show grants to " + juju.Everyone
	case juju.SameUser(user, c.User) && !external:
		// Every user is shown their own grant.
		return ""
	case !m.Grants(offer).Complete():
		return m.Grants(offer).Why()
	case !recordSettled:
		return "cannot tell whether " + user + " is a superuser: " + record.Why()
	case !m.Members.Known():
		return "cannot tell whether " + user + " is an admin of the model: " + m.Members.Why()
	case external && m.Administers(juju.Everyone):
		return juju.Everyone + " is an admin of the model"
	}
	return ""
}
