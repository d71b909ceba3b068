package impact

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

const (
	suspendedAtRenewal = "Juju suspends those relations at their next renewal, within three minutes. "
	saasKeepsItsUser   = "A SAAS keeps the user that it was made with, whichever user the provider has now."
)

func lostGrant(lost plan.LostGrant, names topology.ModelNames) []finding.Finding {
	cause, model := lost.Cause, lost.Offering
	// A relation that is made again keeps its SAAS, and so its user.
	staying := lists.Filter(lost.Consumers, func(c plan.Consumer) bool { return c.Fate != plan.Removed && c.Connection != nil })
	everyoneGoes := slices.ContainsFunc(cause.Users, func(g juju.Grant) bool { return juju.SameUser(g.User, juju.Everyone) })
	base := finding.Finding{Status: finding.Warn, Subject: lost.URL().String(), Addresses: []string{cause.Address}}
	var findings []finding.Finding
	for _, grant := range cause.Users {
		cut := lists.Filter(staying, func(c plan.Consumer) bool {
			return losesRelation(model, lost.Offer, c.Connection.User, grant.User, everyoneGoes)
		})
		if len(cut) > 0 {
			findings = append(findings, grantCuts(base, lost, grant.User, nameConsumers(cut, names)))
		}
	}
	needsGroup := func(c plan.Consumer) bool {
		user := c.Connection.User
		return !cause.LeavesGrantTo(user) && !model.AccessTo(lost.Offer, user).RenewsWithoutGrant.Value
	}
	if cause.Groups > 0 && slices.ContainsFunc(staying, needsGroup) {
		base.Detail = fmt.Sprintf("the plan takes offer %s from a group or a role, and these may rest on that: %s",
			lost.Offer.URL.Name, nameConsumers(lists.Filter(staying, needsGroup), names))
		base.Why = "JAAS does not show through which group a user has a right. Without it, their relations are suspended."
		base.Fixes = []command.Fix{command.Advise("Name their users in a juju_jaas_access_offer before you take it.")}
		findings = append(findings, base)
	}
	return findings
}

func grantCuts(f finding.Finding, lost plan.LostGrant, user, consumers string) finding.Finding {
	atOnce := lost.Offering.RevokingSuspendsAtOnce(user)
	f.Detail = fmt.Sprintf("the plan takes offer %s from %s, who is behind: %s", lost.Offer.URL.Name, user, consumers)
	f.Why = suspendedAtRenewal
	if atOnce {
		f.Why = "Juju suspends those relations at once, and a new grant does not resume them. "
	}
	f.Why += saasKeepsItsUser
	f.Fixes = []command.Fix{command.Advise("Keep %s's grant beside any new one, for as long as those relations exist.", user)}
	regranted := slices.Contains(lost.Cause.Regranted, user)
	switch {
	case regranted && lost.Cause.Rewrite != terraform.RewriteNever:
		f.Why = "To update a juju_access_offer, a provider before 0.21.1 revokes every grant in it, and gives them again. " + f.Why
		f.Fixes = []command.Fix{command.Advise("Make this change with provider 0.21.1 or later.")}
	case regranted && lost.Cause.CreateFirst:
		f.Why = "With create_before_destroy, the old resource goes last, and revokes what the new one gave. " + f.Why
		f.Fixes = []command.Fix{command.Advise("Change the resource in place, and do not replace it.")}
	case regranted:
		f.Fixes = []command.Fix{command.Advise("The plan revokes the grant, and gives it again. " +
			"Keep the user in this resource, and change that in place, with a moved block if it was renamed.")}
	}
	switch {
	case regranted && lost.Cause.Rewrite == terraform.RewritePerhaps:
		f.Detail = "if the provider is older than 0.21.1, " + f.Detail
	case lost.Cause.Traced:
		f.Detail = "probably: " + f.Detail
	case lost.Cause.GroupsRemain:
		f.Why += " A group or a role may still give them the right."
	case atOnce || !regranted || lost.Cause.CreateFirst:
		f.Status = finding.Fail
	}
	return f
}

func lostRight(lost plan.LostRight, names topology.ModelNames) []finding.Finding {
	if len(lost.Consumers) == 0 {
		return nil
	}
	cause, consumers := lost.Cause, nameConsumers(lost.Consumers, names)
	f := finding.Finding{Status: finding.Warn, Subject: cause.Model.Ref.Controller, Addresses: []string{cause.Address}}
	if cause.Kind != terraform.Account {
		f.Detail = "the plan takes away a group, a role or an admin's right, and these may rest on that: " + consumers
		f.Why = "A relation is suspended within three minutes once its user may no longer consume the offer."
		f.Fixes = []command.Fix{command.Advise("Give their users the offers by name, " +
			"in a juju_access_offer or a juju_jaas_access_offer.")}
		return []finding.Finding{f}
	}
	f.Status = finding.Fail
	f.Detail = fmt.Sprintf("the plan removes user %s, who is behind: %s", cause.Users[0], consumers)
	f.Why = suspendedAtRenewal + saasKeepsItsUser
	f.Fixes = []command.Fix{command.Advise("Keep the juju_user for as long as those relations exist.")}
	if cause.Successor != "" && cause.Successor != cause.Address {
		f.Fixes = []command.Fix{adviseMove(cause.Address, cause.Successor)}
	}
	return []finding.Finding{f}
}
