package rights

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// GranteesExist judges the users whom a plan is to give access.
func GranteesExist(offer *plan.Offer) []finding.Finding {
	var findings []finding.Finding
	for _, grant := range plan.PendingGrants(offer) {
		if f, found := granteeExists(offer, grant); found {
			findings = append(findings, f.Affects(finding.AffectingOfferStep(offer)))
		}
	}
	return findings
}

func granteeExists(offer *plan.Offer, grant juju.Grant) (finding.Finding, bool) {
	c, name := offer.Model.Controller, grant.User
	user, known := c.Users[name], knownUsers(offer)
	f := finding.Finding{Subject: name + " on " + c.Name}
	switch {
	case c.JAAS && !juju.IsExternalUser(name):
		return withoutDomain(offer, grant), true
	case juju.IsExternalUser(name):
		// An identity provider knows them. A controller accepts any such name.
		return finding.Finding{}, false
	case c.AccountOf(name) == topology.AccountMissing:
		return noSuchUser(offer, name), true
	case c.AccountOf(name) == topology.AccountDisabled:
		f = renewal.DisabledUser(c, name)
		f.Status = finding.Warn
		consumes := slices.ContainsFunc(offer.SAAS, func(s *plan.SAAS) bool { return juju.SameUser(s.ConsumeAs, name) })
		// For a user who consumes, the rule on renewal fails.
		return f, !consumes
	case user.Known() || slices.ContainsFunc(known, func(other string) bool { return juju.SameUser(other, name) }):
		return finding.Finding{}, false
	case c.Superuser:
		f.Detail = unread.Clause(fmt.Sprintf("whether %s has a user %s", c.Name, name), user.Err())
		f.Fixes = []command.Fix{command.RetryFix(user.Err())}
	default:
		f.Detail = fmt.Sprintf("cannot tell whether %s has a user %s: only a superuser may look up other users",
			c.Name, name)
		f.Fixes = []command.Fix{command.Advise("A superuser can check with:").
			Run(command.OnController(c.Name, "show-user", name))}
	}
	f.Why = "If the name is mistyped, the grant will be refused."
	return f, true
}

// withoutDomain is for a grantee on JAAS, which has no local users.
func withoutDomain(offer *plan.Offer, grant juju.Grant) finding.Finding {
	c, name := offer.Model.Controller, strings.TrimPrefix(strings.TrimPrefix(grant.User, "group-"), "role-")
	permit := func(kind, members string) command.Fix {
		fix := command.Advise("For a %s, leave the grant out, and run with the jaas plugin once the offer exists:", kind)
		who := kind + "-" + name + "#" + members
		return fix.OnJAAS(c.Name, "add-permission", who, grant.Access.JAASRelation(), offer.URL.JAASTag())
	}
	return finding.Finding{
		Status:  finding.Fail,
		Subject: grant.User + " on " + c.Name,
		Detail:  fmt.Sprintf("%s has no domain, and JAAS takes no such user", grant.User),
		Why:     "JAAS would refuse the grant, after the offer had been made.",
		Fixes: []command.Fix{
			command.Advise("For a user, write %s@DOMAIN. For a service account, write %[1]s@serviceaccount.", grant.User),
			permit("group", "member").Risking(command.GivesAccess),
			permit("role", "assignee").Risking(command.GivesAccess),
		},
	}
}

func noSuchUser(offer *plan.Offer, name string) finding.Finding {
	c := offer.Model.Controller
	var add command.Fix
	if nearest, found := prose.Nearest(name, knownUsers(offer)); found {
		add = command.Advise("Did you mean %s? If not:", nearest).AsConditional()
	}
	return finding.Finding{
		Status:  finding.Fail,
		Subject: name + " on " + c.Name,
		Detail:  fmt.Sprintf("controller %s has no user %s", c.Name, name),
		Why:     "Juju would refuse the grant, after the offer had been made.",
		Fixes:   []command.Fix{add.Run(command.OnController(c.Name, "add-user", name)).Risking(command.GivesAccess)},
	}
}

// knownUsers lists those whom the offer or its model shows to exist.
func knownUsers(offer *plan.Offer) []string {
	users := slices.Collect(maps.Keys(offer.Model.Members.Value))
	users = append(users, offer.Model.Controller.User)
	if offer.Existing != nil {
		users = append(users, lists.Map(offer.Existing.Users, juju.Grantee)...)
	}
	return lists.Set(users)
}

// RevokedUsersExist keeps a mistyped name from passing for a user who has no access.
func RevokedUsersExist(offer *plan.Offer) []finding.Finding {
	c := offer.Model.Controller
	var findings []finding.Finding
	for _, s := range offer.Revokes {
		record, external := c.Users[s.User], juju.IsExternalUser(s.User)
		status, detail := finding.Warn, fmt.Sprintf("%s holds no grant on offer %s", s.User, offer.URL.Name)
		switch {
		case s.Had != juju.OfferNone, juju.SameUser(s.User, juju.Everyone):
			continue
		case c.AccountOf(s.User) == topology.AccountMissing, c.JAAS && !external:
			status, detail = finding.Fail, fmt.Sprintf("controller %s has no user %s", c.Name, s.User)
		case s.Pending(), !external && record.Known():
			continue
		}
		findings = append(findings, finding.Finding{
			Status:   status,
			Subject:  s.User + " on " + c.Name,
			Detail:   detail,
			Why:      "If the name is mistyped, the user who was meant keeps their access.",
			Fixes:    []command.Fix{checkNameFix(offer, s.User)},
			Affected: finding.AffectingOfferStep(offer),
		})
	}
	return findings
}

func checkNameFix(offer *plan.Offer, user string) command.Fix {
	others := lists.Filter(knownUsers(offer), func(other string) bool { return !juju.SameUser(other, user) })
	if nearest, found := prose.Nearest(user, others); found {
		return command.Advise("Did you mean %s?", nearest)
	}
	grants := lists.Map(offer.Existing.Users, juju.Grant.Text)
	return command.Advise("Check the name. The offer lists these grants: %s.", prose.List(grants))
}
