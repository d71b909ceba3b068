// Package rights has the large parts of the access check: may the operator send each step, and do the users exist?
package rights

import (
	"cmp"
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// SuperuserNeedsGrant is said of every call on a model but those on its offers.
const SuperuserNeedsGrant = "For this, even a superuser needs a grant on the model."

// ModelAccessCause is shared by the findings that one grant on a model would end.
func ModelAccessCause(model juju.ModelRef, level juju.ModelAccess) finding.Cause {
	return finding.CauseOf("model-access", model.String(), level.String())
}

// MayChangeOffer judges the step that makes, changes or removes an offer.
func MayChangeOffer(offer *plan.Offer) []finding.Finding {
	model := offer.Model
	if !offer.Step.Pending() || model.Administers(model.Controller.User) {
		return nil
	}
	const why = "Only an admin of a model may make, change or remove its offers."
	f := lacksModelAccess(model, model.Access, juju.ModelAdmin, why)
	return []finding.Finding{f.Affects(finding.AffectingOfferStep(offer))}
}

// MayChangeRelations judges the steps on a model's SAASes and relations.
func MayChangeRelations(model *topology.Model, relations []*plan.Relation) []finding.Finding {
	const why = "Changing a model's SAASes and relations needs write access to it."
	c := model.Controller
	var f finding.Finding
	switch held := model.OperatorAccess(); {
	case held.Value >= juju.ModelWrite:
		return nil
	case !c.Superuser:
		f = lacksModelAccess(model, held.Value, juju.ModelWrite, why)
	case held.Known():
		f = lacksModelAccess(model, held.Value, juju.ModelWrite, why+" "+SuperuserNeedsGrant)
	default:
		f = finding.Finding{
			Status:  finding.Unknown,
			Subject: model.Ref.String(),
			Detail:  fmt.Sprintf("cannot tell whether %s has been granted write access to %s", c.User, model.Ref),
			Why:     why + " " + SuperuserNeedsGrant,
			Fixes:   []command.Fix{command.GrantSelfFix(c, model.Ref, juju.ModelWrite).AsConditional()},
		}
	}
	return []finding.Finding{f.Affects(finding.Affecting(relations...))}
}

func lacksModelAccess(model *topology.Model, held, needed juju.ModelAccess, why string) finding.Finding {
	c := model.Controller
	f := finding.Finding{
		Status:  finding.Fail,
		Subject: model.Ref.String(),
		Detail:  fmt.Sprintf("%s has %s access to %s, and needs %s", c.User, held, model.Ref, needed),
		Why:     why,
		Fixes:   []command.Fix{command.GrantSelfFix(c, model.Ref, needed)},
		Cause:   ModelAccessCause(model.Ref, needed),
	}
	switch {
	case !model.Listed && !c.Models.Known():
		what := fmt.Sprintf("whether %s has %s access to %s", c.User, needed, model.Ref)
		f.Status, f.Detail = finding.Unknown, unread.Clause(what, c.Models.Err())
	case held == juju.ModelNone:
		f.Detail = fmt.Sprintf("%s has no access to %s, and needs %s", c.User, model.Ref, needed)
	}
	return f
}

// MayGrant judges an offer's pending grants.
func MayGrant(offer *plan.Offer) []finding.Finding {
	c, grants := offer.Model.Controller, plan.PendingGrants(offer)
	allowed := offer.Model.MayGrant(offer.Existing)
	if len(grants) == 0 || allowed.Value {
		return nil
	}
	grantees := prose.ListOf(grants, juju.Grantee)
	commands := lists.Map(grants, func(g juju.Grant) command.Line {
		if juju.SameUser(g.User, c.User) && !allowed.Known() {
			// No lower level can be seen, so the next run would be refused in the same way.
			g.Access = juju.OfferAdmin
		}
		return command.GrantOffer(offer.URL, g.User, g.Access)
	})
	f := finding.Finding{
		Status:  finding.Fail,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("%s is not an admin of offer %s, and the plan grants access to %s",
			c.User, offer.URL.Name, grantees),
		Why:      "Only an offer's admin may grant access to it, or see who has it already.",
		Affected: finding.AffectingOfferStep(offer),
	}
	fix := command.Advise("Leave the grants out, or ask an admin of the offer to run:")
	if !allowed.Known() {
		f.Status = finding.Warn
		f.Detail = fmt.Sprintf("%s is an admin of the model but perhaps not of offer %s, "+
			"and the plan grants access to %s",
			c.User, offer.URL.Name, grantees)
		f.Why = `This release lets only an admin of the offer itself grant, and answers "permission denied" to others.`
		fix = command.Advise("If it is refused, ask an admin of the offer to run:")
	}
	f.Fixes = []command.Fix{fix.Run(commands...).Risking(command.GivesAccess)}
	return []finding.Finding{f}
}

// MayRevoke judges the operator's own right to send an offer's revocations.
func MayRevoke(offer *plan.Offer) []finding.Finding {
	c := offer.Model.Controller
	if len(plan.PendingRevokes(offer)) == 0 || offer.Model.MayRevoke(offer.Existing) {
		return nil
	}
	grant := command.GrantOffer(offer.URL, c.User, juju.OfferAdmin)
	return []finding.Finding{{
		Status:  finding.Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s is not an admin of offer %s", c.User, offer.URL.Name),
		Why:     "Only an offer's admin may revoke access to it, or see who has it.",
		Fixes: []command.Fix{command.Advise("Ask an admin of the offer to do this, or to run:").
			Run(grant).Risking(command.GivesAccess)},
		Affected: finding.AffectingOfferStep(offer),
	}}
}

// MayConsume judges a consume that is to be sent.
func MayConsume(offer *plan.Offer, consumeAs string) []finding.Finding {
	c := offer.Model.Controller
	user := cmp.Or(consumeAs, c.User)
	if !juju.SameUser(user, c.User) {
		return mayConsumeAs(c, user)
	}
	// Whoever makes an offer is its admin. An admin of the model is granted consume along with the consume.
	if offer.Existing == nil || offer.Model.Administers(user) {
		return nil
	}
	// Being handed the consume details is proof, even of a right held through a JAAS group.
	details, access := offer.Model.Details[offer.URL.Name], offer.Model.AccessTo(offer.Existing, user)
	granted := access.HoldsConsume() || topology.LetConsume(plan.PendingGrants(offer), user)
	if access.HandedDetails || granted && !details.Denied() {
		return nil
	}
	const why = "The offering controller hands over an offer only to a user with consume access."
	withheld := details.Denied() || state.KindOf(details.Err()) == state.NotFound
	// JAAS lists no member of an identity provider's group.
	if (access.MayHoldUnlisted != "" || access.OnJAAS) && !withheld {
		what := fmt.Sprintf("whether %s may consume offer %s", user, offer.URL.Name)
		return []finding.Finding{unread.Failed(offer.URL.String(), what, details.Err(), why)}
	}
	return []finding.Finding{{
		Status:  finding.Fail,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("%s can see offer %s but may not consume it", user, offer.URL.Name),
		Why:     why,
		Fixes:   []command.Fix{command.GrantOfferFix(offer.URL, user, juju.OfferConsume)},
	}}
}

// mayConsumeAs need not look for a grant: the plan gives one to a user that it consumes as.
func mayConsumeAs(c *topology.Controller, user string) []finding.Finding {
	switch {
	case !c.Superuser:
		return []finding.Finding{{
			Status:  finding.Fail,
			Subject: c.Name,
			Detail: fmt.Sprintf("%s is not a superuser of %s, and the request consumes as another user",
				c.User, c.Name),
			Why: "Only a superuser may consume an offer in someone else's name.",
			Fixes: []command.Fix{
				command.Advise("Leave consume-as out to consume as %s.", c.User),
				command.GrantSuperuserFix(c),
			},
		}}
	case c.AccountOf(user) == topology.AccountDisabled:
		return []finding.Finding{renewal.DisabledUser(c, user)}
	}
	return nil
}
