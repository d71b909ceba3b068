package topology

// Juju checks the user behind each relation every three minutes, and suspends it if they may no longer consume.

import (
	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// RenewalOutcome says whether Juju will go on renewing a user's relations to an offer.
type RenewalOutcome int

// The values of RenewalOutcome.
const (
	RenewalUnknown RenewalOutcome = iota
	Renewed
	// RenewedIfEnabled is for a user with a grant, whose account could not be read.
	RenewedIfEnabled
	UserRemoved
	UserDisabled
	GrantLost
	// GrantProbablyLost is for a user whom JAAS does not list, and about whom it could not be asked.
	GrantProbablyLost
)

// Renewal is an outcome, with the reason if that is RenewalUnknown.
type Renewal struct {
	Outcome RenewalOutcome
	Reason  string
}

// RenewalSigns is what bears on a renewal, beside the user's access as it was read.
type RenewalSigns struct {
	// Refused says that their SAAS has been turned away, and Suspended that a relation of theirs is suspended.
	Refused, Suspended bool
	// Granting lists the grants that a plan is about to give.
	Granting []juju.Grant
}

// Renewal is the one rule for whether a user's relations last.
func (a Access) Renewal(signs RenewalSigns) Renewal {
	doubt := func(reason string) Renewal { return Renewal{Reason: reason} }
	holdsConsume := a.HoldsConsume() || a.Masked
	switch {
	case a.Account == AccountMissing:
		return Renewal{Outcome: UserRemoved}
	case a.Account == AccountDisabled:
		return Renewal{Outcome: UserDisabled}
	case a.RenewsWithoutGrant.Value, LetConsume(signs.Granting, a.User):
		return Renewal{Outcome: Renewed}
	case a.Masked && !a.SoleAdmin && !signs.Refused:
		return doubt(a.Grant.Why())
	case holdsConsume && a.Account == AccountUnread:
		return Renewal{Outcome: RenewedIfEnabled}
	case holdsConsume, a.HandedDetails && !a.OnJAAS:
		return Renewal{Outcome: Renewed}
	case a.HandedDetails && !signs.Refused:
		return doubt("it seems to come from a group of their identity provider, which a renewal does not count")
	case signs.Refused:
		// That is proof, whatever is not listed.
	case a.MayHoldUnlisted != "":
		return doubt(a.MayHoldUnlisted)
	case signs.Suspended:
	case !a.Grant.Known():
		return doubt(a.Grant.Why())
	case !a.ViaEveryone.Known():
		return doubt(a.ViaEveryone.Why())
	case !a.RenewsWithoutGrant.Known():
		return doubt("none is listed, and " + a.RenewsWithoutGrant.Why())
	case a.OnlyByList:
		return Renewal{Outcome: GrantProbablyLost}
	}
	return Renewal{Outcome: GrantLost}
}

// NeedsGrant reports whether only a grant by name would make sure that a new relation of the user's lasts.
func (a Access) NeedsGrant() bool { return !a.RenewsWithoutGrant.Value && !a.HoldsConsume() }

// LetConsume reports whether one of some grants lets a user consume.
func LetConsume(grants []juju.Grant, user string) bool {
	return state.Offer{Users: grants}.ListedAccess(user) >= juju.OfferConsume
}

// renewsWithoutGrant follows a change of Juju 3.2, which shut out the offering
// model's admins and let in those of the controller's own model.
func (m *Model) renewsWithoutGrant(a Access) state.Fact[bool] {
	c := m.Controller
	admin := a.ModelAdmin
	switch {
	case a.Superuser.Value:
		return state.Know(true)
	case c.JAAS:
		// Any other admin is in the offer's own list.
		return state.Know(admin.Value)
	case catalog.ModelAdminPassesRenewal(m.Release()):
	case catalog.ControllerModelAdminPassesRenewal(m.Release()):
		admin = c.ownModelAdmin(a.User)
	default:
		admin = state.Know(false)
	}
	switch {
	case admin.Value:
		return admin
	case !a.Superuser.Known(), !a.ModelAdmin.Known():
		return unknownFact[bool]("only a superuser can see whether they need none")
	case !admin.Known():
		return unknownFact[bool]("an admin of the controller model needs none")
	}
	return state.Know(false)
}

func (c *Controller) ownModelAdmin(user string) state.Fact[bool] {
	if c.isOperator(user) {
		own, _ := c.OwnSummary()
		return state.Know(own.Access == juju.ModelAdmin)
	}
	access := c.Users[user].Value.OwnModelAccess
	return state.Fact[bool]{Value: access.Value == juju.ModelAdmin, Read: access.Read}
}

// RelyingOn lists the connections that may last only while a user's grant lets them consume.
func (m *Model) RelyingOn(offer *state.Offer, grantee string) []state.Connection {
	return lists.Filter(offer.Connections.Value, func(c state.Connection) bool {
		return m.Relies(offer, c.User, grantee)
	})
}

// Relies reports whether a consuming user may depend on a grant: their own, or that to all external users.
func (m *Model) Relies(offer *state.Offer, user, grantee string) bool {
	if !juju.SameUser(grantee, juju.Everyone) || !juju.IsExternalUser(user) {
		return juju.SameUser(user, grantee)
	}
	a := m.AccessTo(offer, user)
	return !a.Superuser.Value && a.Grant.Value < juju.OfferConsume
}

// RevokingSuspendsAtOnce reports whether Juju suspends a user's relations as their grant goes, and not at
// their next renewal. Even a grant of read does that. It finds them by the user's
// name, and passes over those of the model's admins.
func (m *Model) RevokingSuspendsAtOnce(user string) bool {
	spared := m.Controller.JAAS || juju.SameUser(user, juju.Everyone) || m.Administers(user)
	return !spared && catalog.RevokeSuspends(m.Release())
}
