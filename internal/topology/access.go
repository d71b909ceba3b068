package topology

import (
	"errors"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Access is all that is known of one user's access to one offer. Every rule about access starts from it.
// A fact that Juju would not show is not known, and its Why says so.
type Access struct {
	User    string
	Account Account
	OnJAAS  bool
	// Superuser is of the offering controller, and ModelAdmin of the offering model.
	Superuser, ModelAdmin state.Fact[bool]
	// Grant is the level that the user holds by name, and ViaEveryone the one that they have as an external user.
	Grant, ViaEveryone state.Fact[juju.OfferAccess]
	// Stored is the part of Grant that can be revoked. On JAAS the rest comes from a group or a role.
	Stored state.Fact[juju.OfferAccess]
	// Listed is the level that the offer shows for the name, whatever that is worth.
	Listed juju.OfferAccess
	// Masked says that the user is listed as an admin of each offer, whatever they hold.
	// SoleAdmin says that nobody else is, so that it must be they who made it.
	Masked, SoleAdmin bool
	// MayHoldUnlisted says why the user may have a right that no listing would show. It is empty if they cannot.
	MayHoldUnlisted string
	// OnlyByList says that nothing but JAAS's list of users, which a deadline can cut short, speaks of this user.
	OnlyByList bool
	// HandedDetails says that the user is the operator, and has just been given the offer's consume details.
	HandedDetails bool
	// RenewsWithoutGrant says that Juju keeps the user's relations up by a right that is not on the offer.
	RenewsWithoutGrant state.Fact[bool]
}

// Account is the state of a user on a controller.
type Account int

// The values of Account. Only a local user can be removed or disabled, and one who has logged in is neither.
const (
	AccountUnread Account = iota
	AccountEnabled
	AccountDisabled
	AccountMissing
)

// AccessTo describes a user's access to one of the model's offers. nil stands for an offer that is yet to be made.
func (m *Model) AccessTo(offer *state.Offer, user string) Access {
	c, own := m.Controller, m.Controller.isOperator(user)
	a := Access{User: user, Account: c.AccountOf(user), Superuser: c.superuser(user), ModelAdmin: m.modelAdmin(user)}
	a.OnJAAS, a.RenewsWithoutGrant = c.JAAS, m.renewsWithoutGrant(a)
	if offer == nil {
		a.Listed = m.defaultGrant(user)
		a.Grant, a.ViaEveryone = state.Know(a.Listed), state.Know(juju.OfferNone)
		if juju.IsExternalUser(user) {
			a.ViaEveryone.Value = m.defaultGrant(juju.Everyone)
		}
		return a
	}
	a.Listed = listedGrant(offer.Users, user)
	if a.Account == AccountUnread && a.Listed != juju.OfferNone && m.HidesEveryone() {
		// These releases list no disabled user.
		a.Account = AccountEnabled
	}
	a.Masked = own && m.Administers(user)
	a.SoleAdmin = a.Masked && !slices.ContainsFunc(offer.Users, func(g juju.Grant) bool {
		return g.Access == juju.OfferAdmin && !c.isOperator(g.User)
	})
	a.HandedDetails = own && m.Details[offer.URL.Name].Known()
	a.Grant, a.ViaEveryone = m.grantByName(offer, a), state.Know(juju.OfferNone)
	if juju.IsExternalUser(user) {
		everyone := Access{User: juju.Everyone, Listed: listedGrant(offer.Users, juju.Everyone)}
		a.ViaEveryone = m.grantByName(offer, everyone)
	}
	isUser := func(other string) bool { return juju.SameUser(other, user) }
	a.OnlyByList = c.JAAS && !own && !slices.ContainsFunc(offer.Denied, isUser)
	a.Stored = a.Grant
	if stored := m.StoredGrants[offer.URL.Name]; c.JAAS {
		a.Stored = state.Fact[juju.OfferAccess]{Value: listedGrant(stored.Value, user), Read: stored.Read}
	}
	switch {
	case juju.IsExternalUser(user):
		a.MayHoldUnlisted = m.UnlistedGrants(offer)
	case c.JAAS:
		a.MayHoldUnlisted = "JAAS does not list the local users of the controllers behind it"
	}
	return a
}

// grantByName is the one rule for whether Juju would show a grant.
func (m *Model) grantByName(offer *state.Offer, a Access) state.Fact[juju.OfferAccess] {
	switch grants := m.Grants(offer); {
	case a.Masked:
		return unknownFact[juju.OfferAccess]("Juju shows an admin of the model as an admin of each offer")
	case a.Listed != juju.OfferNone, m.Controller.isOperator(a.User):
		// Every user is shown their own grant.
		return state.Know(a.Listed)
	case m.Controller.JAAS && len(offer.Users) >= jaasUserLimit && !slices.Contains(offer.Denied, a.User):
		return unknownFact[juju.OfferAccess](m.UnlistedGrants(offer))
	case m.Controller.JAAS && (offer.Admin || a.User == juju.Everyone):
		// JAAS makes this list itself, whatever becomes of the connections.
		return state.Know(a.Listed)
	case !grants.Complete():
		return unknownFact[juju.OfferAccess](grants.Why())
	case m.HidesEveryone() && a.Account != AccountEnabled, m.HidesGrantTo(a.User):
		return unknownFact[juju.OfferAccess]("Juju 4 lists no grant to " + juju.Everyone + " or to a disabled user")
	}
	return state.Know(juju.OfferNone)
}

func unknownFact[T any](why string) state.Fact[T] { return state.Missing[T](errors.New(why)) }

func listedGrant(grants []juju.Grant, user string) juju.OfferAccess {
	grant, _ := lists.Find(grants, func(g juju.Grant) bool { return juju.SameUser(g.User, user) })
	return grant.Access
}

// Grants gives an offer's listed grants. They are complete only if its connections are,
// since Juju gathers both in one go. Even then some may be left out: see UnlistedGrants.
func (m *Model) Grants(offer *state.Offer) state.Fact[[]juju.Grant] {
	switch {
	case !offer.Admin:
		return state.KnowPart(offer.Users, "only an admin of "+offer.URL.String()+" is shown its grants")
	case !offer.Connections.Complete():
		return state.KnowPart(offer.Users, offer.Connections.Why())
	}
	return state.Know(offer.Users)
}

// jaasUserLimit is where JAAS may cut an offer's list of users short, without notice.
const jaasUserLimit = 1000

// UnlistedGrants says what even a complete listing leaves out. It is empty if there is nothing.
func (m *Model) UnlistedGrants(offer *state.Offer) string {
	switch {
	case m.Controller.JAAS && len(offer.Users) >= jaasUserLimit:
		return "JAAS may have cut the list of the offer's users short"
	case m.HidesEveryone():
		return m.Controller.Name + " does not show grants to " + juju.Everyone
	}
	return ""
}

// HidesEveryone reports whether the model's offers never list what all external users, or disabled ones, may do.
// JAAS makes the list itself.
func (m *Model) HidesEveryone() bool { return !m.Controller.JAAS && catalog.HidesEveryone(m.Release()) }

// HidesGrantTo reports whether a grant to this name will never be listed, however much is read.
func (m *Model) HidesGrantTo(user string) bool {
	return juju.SameUser(user, juju.Everyone) && m.HidesEveryone()
}

// defaultGrant is the level that Juju gives on an offer that the operator makes.
func (m *Model) defaultGrant(user string) juju.OfferAccess {
	switch {
	case m.Controller.isOperator(user):
		return juju.OfferAdmin
	case juju.SameUser(user, juju.Everyone):
		return juju.OfferRead
	}
	return juju.OfferNone
}

// AddedGrants lists those that an offer would not have if the operator made it anew.
func (m *Model) AddedGrants(offer *state.Offer) []juju.Grant {
	return lists.Filter(offer.Users, func(g juju.Grant) bool { return g.Access > m.defaultGrant(g.User) })
}

// Granted is the level up to which a grant would change nothing. JAAS stores none for what everyone has.
func (a Access) Granted() juju.OfferAccess {
	if a.OnJAAS {
		return max(a.Listed, a.ViaEveryone.Value)
	}
	return a.Listed
}

// HoldsConsume reports whether a grant, by name or to all external users, is known to let the user consume.
func (a Access) HoldsConsume() bool {
	return max(a.Grant.Value, a.ViaEveryone.Value) >= juju.OfferConsume
}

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

// Means words a right that is not the user's own grant, to follow "can consume".
func (r Right) Means() string {
	return map[Right]string{
		RightSuperuser:  "as a superuser",
		RightModelAdmin: "as an admin of its model",
		RightEveryone:   "through the grant to " + juju.Everyone,
	}[r]
}

// OtherRights lists the known ways in which the user can consume without a grant of their own.
func (a Access) OtherRights() []Right {
	var rights []Right
	switch {
	case juju.SameUser(a.User, juju.Everyone), a.Account == AccountDisabled:
		return nil
	case a.Superuser.Value:
		rights = append(rights, RightSuperuser)
	case a.ModelAdmin.Value:
		rights = append(rights, RightModelAdmin)
	}
	if a.ViaEveryone.Value >= juju.OfferConsume {
		rights = append(rights, RightEveryone)
	}
	return rights
}

// ConsumeRight says by which right a user may consume one of the model's offers. The
// reason is set for RightUnknown, and for a user who has RightNone whatever they are granted.
func (m *Model) ConsumeRight(offer *state.Offer, user string) (right Right, reason string) {
	switch a := m.AccessTo(offer, user); {
	case a.Account == AccountMissing:
		return RightNone, m.Controller.Name + " has no user " + user
	case a.Account == AccountDisabled:
		return RightNone, user + " is disabled on " + m.Controller.Name
	case a.Superuser.Value:
		return RightSuperuser, ""
	case a.ModelAdmin.Value:
		return RightModelAdmin, ""
	case a.Grant.Value >= juju.OfferConsume:
		return RightGrant, ""
	case a.HoldsConsume():
		return RightEveryone, ""
	case a.MayHoldUnlisted != "":
		return RightUnknown, a.MayHoldUnlisted
	case !a.Grant.Known():
		return RightUnknown, a.Grant.Why()
	case !a.ViaEveryone.Known():
		return RightUnknown, a.ViaEveryone.Why()
	case m.Controller.JAAS:
		// Its list has its own admins, and those of the model.
	case !a.Superuser.Known():
		return RightUnknown, "cannot tell whether " + user + " is a superuser: " + a.Superuser.Why()
	case !a.ModelAdmin.Known():
		return RightUnknown, "cannot tell whether " + user + " is an admin of the model: " + a.ModelAdmin.Why()
	case juju.IsExternalUser(user) && m.Administers(juju.Everyone):
		return RightUnknown, juju.Everyone + " is an admin of the model"
	}
	return RightNone, ""
}
