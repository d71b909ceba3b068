package check

// The parts of access and removal-impact that judge a revocation.

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

func pendingRevokes(offer *plan.Offer) []*step.Revoke {
	return lists.Filter(offer.Revokes, (*step.Revoke).Pending)
}

// mayRevoke judges the operator's own right to send an offer's revocations.
func mayRevoke(offer *plan.Offer) []Finding {
	c := offer.Model.Controller
	if len(pendingRevokes(offer)) == 0 || c.Superuser || offer.Existing.AccessOf(c.User) == juju.OfferAdmin {
		return nil
	}
	grant := grantOfferCommand(offer.URL, c.User, juju.OfferAdmin)
	return []Finding{{
		Status:   Fail,
		Subject:  offer.URL.String(),
		Detail:   fmt.Sprintf("%s is not an admin of offer %s", c.User, offer.URL.Name),
		Why:      "Only an offer's admin may revoke access to it, or see who has it.",
		Fixes:    []Fix{advise("Ask an admin of the offer to do this, or to run:").run(grant).risking(GivesAccess)},
		Affected: []Affected{affectingOffer(offer, true)},
	}}
}

// revokedUsersExist keeps a mistyped name from passing for a user who has no access.
func revokedUsersExist(offer *plan.Offer) []Finding {
	c := offer.Model.Controller
	var findings []Finding
	for _, s := range offer.Revokes {
		record, external := c.Users[s.User], juju.IsExternalUser(s.User)
		status, detail := Warn, fmt.Sprintf("%s holds no grant on offer %s", s.User, offer.URL.Name)
		switch {
		case s.Had != juju.OfferNone, juju.SameUser(s.User, juju.Everyone):
			continue
		case !external && state.KindOf(record.Err()) == state.NotFound:
			status, detail = Fail, fmt.Sprintf("controller %s has no user %s", c.Name, s.User)
		case s.Pending(), !external && record.Known():
			continue
		}
		findings = append(findings, Finding{
			Status:   status,
			Subject:  s.User + " on " + c.Name,
			Detail:   detail,
			Why:      "If the name is mistyped, the user who was meant keeps their access.",
			Fixes:    []Fix{checkNameFix(offer, s.User)},
			Affected: []Affected{affectingOffer(offer, true)},
		})
	}
	return findings
}

func checkNameFix(offer *plan.Offer, user string) Fix {
	others := lists.Filter(knownUsers(offer), func(other string) bool { return !juju.SameUser(other, user) })
	if nearest, found := prose.Nearest(user, others); found {
		return advise("Did you mean %s?", nearest)
	}
	grants := lists.Map(offer.Existing.Users, func(g juju.Grant) string { return g.User + "=" + g.Access.String() })
	return advise("Check the name. The offer lists these grants: %s.", prose.List(grants))
}

// revocationImpact says what the revoke command cuts, and what it leaves.
func revocationImpact(in *Input, offer *plan.Offer, names modelNames) []Finding {
	var findings []Finding
	for _, s := range offer.Revokes {
		findings = slices.Concat(findings, cutRelations(in.Graph, offer, s, names), rightsLeft(offer, s))
	}
	if slices.ContainsFunc(offer.Revokes, (*step.Revoke).TakesConsume) {
		const why = "The revocation may cut relations that are not named here."
		if unseen, found := unseenConnections(offer, why); found {
			findings = append(findings, unseen)
		}
	}
	return lists.Map(findings, func(f Finding) Finding { return f.affects(affectingOffer(offer, true)) })
}

// otherRights leaves out the grant to all external users if the plan takes that too.
func otherRights(offer *plan.Offer, user string) []topology.Right {
	return lists.Filter(offer.Model.OtherRights(offer.Existing, user), func(right topology.Right) bool {
		return right != topology.RightEveryone || !revokes(offer, juju.Everyone)
	})
}

func revokes(offer *plan.Offer, user string) bool {
	return slices.ContainsFunc(offer.Revokes, func(s *step.Revoke) bool { return juju.SameUser(s.User, user) })
}

func cutRelations(graph *topology.Graph, offer *plan.Offer, s *step.Revoke, names modelNames) []Finding {
	if !s.TakesConsume() {
		return nil
	}
	model := offer.Model
	// Juju finds the relations to suspend by their user's name, and passes over those of the model's admins.
	atOnce := catalog.RevokeSuspends(model.Release()) && !model.Controller.JAAS &&
		!juju.SameUser(s.User, juju.Everyone) && !model.Administers(s.User)
	cut := lists.Filter(model.RelyingOn(offer.Existing, s.User), func(c state.Connection) bool {
		renewed := needsNoGrant(model, c.User) || slices.Contains(otherRights(offer, c.User), topology.RightEveryone)
		return atOnce || !renewed
	})
	if len(cut) == 0 {
		return nil
	}
	described := lists.Map(cut, func(c state.Connection) string { return describeConsumer(graph, offer, c, names) })
	f := Finding{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("revoking %s cuts %s: %s",
			s.User, prose.Count(len(cut), "relation"), prose.List(described)),
		Why:   "The cut waits for each relation's next renewal, which is at most three minutes away. ",
		Fixes: []Fix{advise("To end them cleanly, take them down first with juju-xrel remove.")},
	}
	if atOnce {
		f.Why = "Juju suspends them at once, and a new grant does not resume them. "
	}
	f.Why += "A charm sees a suspended relation as broken, and may delete its data."
	return []Finding{f}
}

// describeConsumer names the application behind a connection, where only one can be.
func describeConsumer(graph *topology.Graph, offer *plan.Offer, c state.Connection, names modelNames) string {
	consuming := graph.Model(c.Model)
	if consuming == nil {
		return names.describe(c)
	}
	same := func(other state.Connection) bool { return other.RelationID == c.RelationID }
	owners := lists.Filter(graph.Consumption(consuming, offer.Model, offer.URL).Links, func(link *topology.Link) bool {
		return slices.ContainsFunc(link.Connections(), same)
	})
	if len(owners) != 1 {
		return names.describe(c)
	}
	return owners[0].Consumer.String()
}

// rightsLeft tells of the ways in which a user can, or may, consume the offer afterwards.
func rightsLeft(offer *plan.Offer, s *step.Revoke) []Finding {
	model, c := offer.Model, offer.Model.Controller
	record := c.Users[s.User]
	f := Finding{Status: Warn, Subject: s.User + " on " + c.Name}
	switch rights := otherRights(offer, s.User); {
	case len(rights) > 0:
		f.Detail = fmt.Sprintf("%s can still consume offer %s afterwards, %s",
			s.User, offer.URL.Name, prose.List(lists.Map(rights, topology.Right.Means)))
		f.Why = "Revoking takes only the user's own grant on the offer."
		f.Fixes = lists.Map(rights, func(right topology.Right) Fix { return endRightFix(offer, s.User, right) })
	case juju.SameUser(s.User, juju.Everyone), record.Value.Disabled, !offer.Existing.Admin:
		return nil
	case juju.IsExternalUser(s.User) && model.HidesEveryone() && !revokes(offer, juju.Everyone):
		f.Status = Unknown
		f.Detail = fmt.Sprintf("cannot tell whether %s can still consume offer %s afterwards", s.User, offer.URL.Name)
		f.Why = "Juju 4 does not list what " + juju.Everyone + " may do."
		f.Fixes = []Fix{endRightFix(offer, s.User, topology.RightEveryone)}
	case !model.Members.Known():
		what := fmt.Sprintf("whether %s is an admin of the model", s.User)
		const why = "An admin may consume its offers without a grant."
		f = unreadModel(model, what, model.Members.Err(), juju.ModelAdmin, why)
	case !c.JAAS && !record.Known() && state.KindOf(record.Err()) != state.NotFound:
		what := fmt.Sprintf("whether %s is a superuser", s.User)
		f = unreadController(c, what, record.Err(), "A superuser may consume any offer without a grant.")
	default:
		return nil
	}
	return []Finding{f}
}

func endRightFix(offer *plan.Offer, user string, right topology.Right) Fix {
	ref := offer.Model.Ref
	var fix Fix
	switch right {
	case topology.RightSuperuser:
		fix = advise("If %s should not be a superuser:", user).
			run(controllerCommand(ref.Controller, "revoke", user, "superuser"))
	case topology.RightModelAdmin:
		fix = advise("If %s should not be an admin of the model:", user).
			run(controllerCommand(ref.Controller, "revoke", user, "admin", ref.Local()))
	default:
		fix = advise("To shut out every external user who has no grant of their own:").
			run(xrelCommand("revoke", offer.URL.String(), juju.Everyone))
	}
	return fix.conditional()
}
