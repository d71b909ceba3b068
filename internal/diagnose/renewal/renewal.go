// Package renewal says why Juju refuses to renew a user's relations, and how to bring them back.
package renewal

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OwnGrantHidden reports whether the offer's listing says nothing of the operator's own grant. Juju shows an admin
// of the model as an admin of each offer, whatever they hold. Only the lack of any other admin shows that they made it.
func OwnGrantHidden(offer *plan.Offer) bool {
	c := offer.Model.Controller
	if offer.Existing == nil || c.JAAS || !offer.Model.Administers(c.User) {
		return false
	}
	return slices.ContainsFunc(offer.Existing.Users, func(g juju.Grant) bool {
		return g.Access == juju.OfferAdmin && !juju.SameUser(g.User, c.User)
	})
}

const LostAccess = "A SAAS works only while the user who consumed it may still do so. " +
	"Juju suspends or refuses its relations otherwise, new ones too."

const Rule = "Juju checks the consuming user every three minutes. " +
	"The user must be enabled, and be a superuser or have consume access to the offer. " +
	"If not, Juju suspends their relations."

const restoreAccess = "As an admin of the offer, restore the consuming user's access:"

func Cause(offer *plan.Offer) finding.Cause { return finding.CauseOf("renewal", offer.URL.String()) }

// JudgeAll judges the user of each connection. refused says that their SAAS has been turned away already.
func JudgeAll(offer *plan.Offer, connections []state.Connection, refused bool) []finding.Finding {
	var findings []finding.Finding
	for user, own := range lists.GroupBy(connections, topology.ConnectionUser) {
		suspended := slices.ContainsFunc(own, func(c state.Connection) bool { return c.Status.IsSuspended() })
		if f, found := Judge(offer, user, refused, suspended); found {
			findings = append(findings, f)
		}
	}
	return findings
}

// Judge says why Juju will, or may, refuse to renew a user's relations to an offer.
func Judge(offer *plan.Offer, user string, refused, suspended bool) (finding.Finding, bool) {
	model, c := offer.Model, offer.Model.Controller
	own := juju.SameUser(user, c.User)
	record := c.Users[user]
	// Only a local user can be disabled or removed, and one who has logged in is neither.
	mayBeDisabled := !own && !c.JAAS && !juju.IsExternalUser(user)
	switch {
	case mayBeDisabled && state.KindOf(record.Err()) == state.NotFound:
		return removedUser(offer, user), true
	case mayBeDisabled && record.Value.Disabled:
		f := DisabledUser(c, user)
		f.Cause = Cause(offer)
		return f, true
	case NeedsNoGrant(model, user), grantedByPlan(offer, user):
		return finding.Finding{}, false
	case own && OwnGrantHidden(offer) && !refused:
		return doubtfulGrant(offer, user, "Juju shows an admin of the model as an admin of each offer"), true
	case HoldsConsume(offer, user):
		// 4.0 lists no disabled user.
		if mayBeDisabled && !record.Known() && !model.HidesEveryone() {
			return unread.Controller(c, "whether the consuming users are enabled", record.Err(), Rule), true
		}
		return finding.Finding{}, false
	case own && !model.Administers(user) && model.Details[offer.URL.Name].Known():
		return finding.Finding{}, false
	case refused:
		return lostGrant(offer, user), true
	case GrantsUnlisted(model, user):
		return doubtfulGrant(offer, user, "a right held through a group or everyone@external is not listed"), true
	case suspended:
		return lostGrant(offer, user), true
	case !model.Grants(offer.Existing).Complete():
		return doubtfulGrant(offer, user, model.Grants(offer.Existing).Why()), true
	case !own && (!record.Known() || !model.Members.Known()):
		return doubtfulGrant(offer, user, "none is listed, and only a superuser can see whether they need none"), true
	case !own && catalog.ControllerModelAdminPassesRenewal(model.Release()) && !record.Value.OwnModelAccess.Known():
		return doubtfulGrant(offer, user, "none is listed, and an admin of the controller model needs none"), true
	}
	return lostGrant(offer, user), true
}

// NeedsNoGrant reports whether a user is known to pass renewal by a right that is not on the offer.
func NeedsNoGrant(model *topology.Model, user string) bool {
	c, release := model.Controller, model.Release()
	own := juju.SameUser(user, c.User)
	switch {
	case own && c.Superuser, c.Users[user].Value.Superuser:
		return true
	case c.JAAS || catalog.ModelAdminPassesRenewal(release):
		return model.Administers(user)
	}
	access := c.Users[user].Value.OwnModelAccess.Value
	if own {
		controllerModel, _ := c.OwnSummary()
		access = controllerModel.Access
	}
	return catalog.ControllerModelAdminPassesRenewal(release) && access == juju.ModelAdmin
}

// HoldsConsume reports whether the offer lists a grant that lets the user consume, or will once the plan is done.
func HoldsConsume(offer *plan.Offer, user string) bool {
	return grantedByPlan(offer, user) || offer.Existing != nil && offer.Existing.AccessOf(user) >= juju.OfferConsume
}

// grantedByPlan reports whether a grant that is to be sent lets the user consume.
func grantedByPlan(offer *plan.Offer, user string) bool {
	return state.Offer{Users: plan.PendingGrants(offer)}.AccessOf(user) >= juju.OfferConsume
}

// GrantsUnlisted reports whether a user may hold access that no offer lists:
// through a JAAS group or, from 4.0, the grant to all external users.
func GrantsUnlisted(model *topology.Model, user string) bool {
	return model.Controller.JAAS || juju.IsExternalUser(user) && model.HidesEveryone()
}

func DisabledUser(c *topology.Controller, user string) finding.Finding {
	enable := command.Advise("If %s is meant to have access:", user).Run(command.OnController(c.Name, "enable-user", user))
	return finding.Finding{
		Status:  finding.Fail,
		Subject: user + " on " + c.Name,
		Detail:  fmt.Sprintf("user %s is disabled on %s", user, c.Name),
		Why:     "A disabled user cannot log in, whatever they are granted. " + Rule,
		Fixes:   []command.Fix{enable.Risking(command.GivesAccess)},
	}
}

func removedUser(offer *plan.Offer, user string) finding.Finding {
	c := offer.Model.Controller
	return finding.Finding{
		Status:  finding.Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s consumed offer %s and has been removed from %s", user, offer.URL.Name, c.Name),
		Why:     Rule,
		Fixes: []command.Fix{command.Advise("A SAAS keeps the user that it was made with. Remove each with juju remove-saas, " +
			"and apply again as another user. The charms may delete the data of its relations.").Risking(command.LosesData)},
		Cause: Cause(offer),
	}
}

func lostGrant(offer *plan.Offer, user string) finding.Finding {
	f := finding.Finding{
		Status:  finding.Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s consumed offer %s and no longer has consume access to it", user, offer.URL.Name),
		Why:     LostAccess,
		Fixes:   []command.Fix{grantBackFix(offer, user)},
		Cause:   Cause(offer),
	}
	if offer.Model.Administers(user) {
		f.Detail = fmt.Sprintf("%s consumed offer %s as an admin of its model, and holds no grant on it",
			user, offer.URL.Name)
		f.Why = Rule + " From Juju 3.2, being an admin of the model is not enough."
	}
	return f
}

func doubtfulGrant(offer *plan.Offer, user, reason string) finding.Finding {
	grant := command.Advise("To be sure, an admin of the offer can run this. " +
		"Juju refuses it if the user has the grant already:")
	grant = grant.Run(command.GrantOffer(offer.URL, user, juju.OfferConsume))
	return finding.Finding{
		Status:  finding.Unknown,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("cannot tell whether %s, who consumed offer %s, holds a grant on it: %s",
			user, offer.URL.Name, reason),
		Why:   Rule,
		Fixes: []command.Fix{grant.Risking(command.GivesAccess).AsConditional()},
	}
}
