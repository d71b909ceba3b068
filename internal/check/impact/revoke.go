package impact

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// revocationImpact says what the revoke command cuts, and what it leaves.
func revocationImpact(graph *topology.Graph, offer *plan.Offer, names topology.ModelNames) []finding.Finding {
	var findings []finding.Finding
	for _, s := range offer.Revokes {
		findings = slices.Concat(findings, cutRelations(graph, offer, s, names), rightsLeft(offer, s))
	}
	if slices.ContainsFunc(offer.Revokes, (*step.Revoke).MayCut) {
		const why = "The revocation may cut relations that are not named here."
		if unseen, found := unread.Connections(offer, why); found {
			findings = append(findings, unseen)
		}
		findings = append(findings, unconnectedMayBeCut(offer)...)
	}
	return finding.EachAffects(findings, finding.AffectingOfferStep(offer))
}

func unconnectedMayBeCut(offer *plan.Offer) []finding.Finding {
	count := offer.Model.UnconnectedRelations(offer.Existing)
	if count == 0 {
		return nil
	}
	return []finding.Finding{{
		Status:  finding.Warn,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("the revocation may cut %s of %s that no offer lists",
			prose.Count(count, "relation"), offer.Existing.Application),
		Why:   "Only a connection names the user behind a relation. One that loses its grant stops at its next renewal.",
		Fixes: []command.Fix{command.Advise("This finds those in the models that you can see:").Run(command.Xrel("status"))},
	}}
}

// otherRights leaves out the grant to all external users if the plan takes that too.
func otherRights(offer *plan.Offer, user string) []topology.Right {
	return lists.Filter(offer.Model.AccessTo(offer.Existing, user).OtherRights(), func(right topology.Right) bool {
		return right != topology.RightEveryone || !revokes(offer, juju.Everyone)
	})
}

func revokes(offer *plan.Offer, user string) bool {
	return slices.ContainsFunc(offer.Revokes, func(s *step.Revoke) bool { return juju.SameUser(s.User, user) })
}

// losesRelation reports whether a consuming user's relations end when a grantee loses access.
// everyoneGoes says that the grant to all external users is revoked too.
func losesRelation(model *topology.Model, offer *state.Offer, user, grantee string, everyoneGoes bool) bool {
	access := model.AccessTo(offer, user)
	viaEveryone := !everyoneGoes && slices.Contains(access.OtherRights(), topology.RightEveryone)
	renewed := access.RenewsWithoutGrant.Value || viaEveryone
	return model.Relies(offer, user, grantee) && (model.RevokingSuspendsAtOnce(grantee) || !renewed)
}

func cutRelations(graph *topology.Graph, offer *plan.Offer, s *step.Revoke, names topology.ModelNames) []finding.Finding {
	if !s.MayCut() {
		return nil
	}
	model := offer.Model
	atOnce := model.RevokingSuspendsAtOnce(s.User)
	cut := lists.Filter(offer.Existing.Connections.Value, func(c state.Connection) bool {
		return losesRelation(model, offer.Existing, c.User, s.User, revokes(offer, juju.Everyone))
	})
	if len(cut) == 0 {
		return nil
	}
	described := lists.Map(cut, func(c state.Connection) string { return describeConsumer(graph, offer, c, names) })
	f := finding.Finding{
		Status:  finding.Warn,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("revoking %s cuts %s: %s",
			s.User, prose.Count(len(cut), "relation"), prose.List(described)),
		Why:   "The cut waits for each relation's next renewal, which is at most three minutes away. ",
		Fixes: []command.Fix{command.Advise("To end them cleanly, take them down first with juju-xrel remove.")},
	}
	if atOnce {
		f.Why = "Juju suspends them at once, and a new grant does not resume them. "
	}
	f.Why += "A charm sees a suspended relation as broken, and may delete its data."
	return []finding.Finding{f}
}

// describeConsumer names the application behind a connection, where only one can be.
func describeConsumer(graph *topology.Graph, offer *plan.Offer, c state.Connection, names topology.ModelNames) string {
	if links := diagnose.LinksBehind(graph, offer.Model, offer.URL, c); len(links) == 1 {
		return links[0].Consumer.String()
	}
	return names.Describe(c)
}

// rightsLeft tells of the ways in which a user can, or may, consume the offer afterwards.
func rightsLeft(offer *plan.Offer, s *step.Revoke) []finding.Finding {
	model, c := offer.Model, offer.Model.Controller
	access := model.AccessTo(offer.Existing, s.User)
	f := finding.Finding{Status: finding.Warn, Subject: s.User + " on " + c.Name}
	switch rights := otherRights(offer, s.User); {
	case len(rights) > 0:
		f.Detail = fmt.Sprintf("%s can still consume offer %s afterwards, %s",
			s.User, offer.URL.Name, prose.List(lists.Map(rights, topology.Right.Means)))
		f.Why = "Revoking takes only the user's own grant on the offer."
		f.Fixes = lists.Map(rights, func(right topology.Right) command.Fix { return endRightFix(offer, s.User, right) })
	case juju.SameUser(s.User, juju.Everyone), access.Account == topology.AccountDisabled, !offer.Existing.Admin:
		return nil
	case !access.ViaEveryone.Known() && model.HidesEveryone() && !revokes(offer, juju.Everyone):
		f.Status = finding.Unknown
		f.Detail = fmt.Sprintf("cannot tell whether %s can still consume offer %s afterwards", s.User, offer.URL.Name)
		f.Why = "Juju 4 does not list what " + juju.Everyone + " may do."
		f.Fixes = []command.Fix{endRightFix(offer, s.User, topology.RightEveryone)}
	case !access.ModelAdmin.Known():
		what := fmt.Sprintf("whether %s is an admin of the model", s.User)
		const why = "An admin may consume its offers without a grant."
		f = unread.Model(model, what, model.Members.Err(), juju.ModelAdmin, why)
	case !c.JAAS && !access.Superuser.Known():
		what := fmt.Sprintf("whether %s is a superuser", s.User)
		f = unread.Controller(c, what, access.Superuser.Err(), "A superuser may consume any offer without a grant.")
	default:
		return nil
	}
	return []finding.Finding{f}
}

func endRightFix(offer *plan.Offer, user string, right topology.Right) command.Fix {
	ref := offer.Model.Ref
	var fix command.Fix
	switch right {
	case topology.RightSuperuser:
		if offer.Model.Controller.JAAS {
			return command.Advise("If %s should not be an admin of the JAAS, run with the jaas plugin:", user).
				OnJAAS(ref.Controller, "remove-permission", "user-"+user, "administrator", command.JAASItself)
		}
		fix = command.Advise("If %s should not be a superuser:", user).
			Run(command.OnController(ref.Controller, "revoke", user, "superuser"))
	case topology.RightModelAdmin:
		fix = command.Advise("If %s should not be an admin of the model:", user).
			Run(command.OnController(ref.Controller, "revoke", user, "admin", ref.Local()))
	default:
		fix = command.Advise("To shut out every external user who has no grant of their own:").
			Run(command.Xrel("revoke", offer.URL.String(), juju.Everyone))
	}
	return fix.AsConditional()
}
