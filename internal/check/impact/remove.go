// Package impact is the removal-impact check, with one file for each command that takes something away.
package impact

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OfRemoval says who else is hit when the offers' relations, grants or the offers themselves go.
func OfRemoval(graph *topology.Graph, leaving []*plan.Offer) []finding.Finding {
	names := graph.ModelNames()
	var findings []finding.Finding
	for _, offer := range leaving {
		findings = append(findings, revocationImpact(graph, offer, names)...)
		findings = append(findings, cutOffRelations(offer)...)
		onOffer := impactOnOffer(graph, offer, names)
		findings = append(findings, finding.EachAffects(onOffer, finding.AffectingWholeOffer(offer))...)
	}
	return findings
}

func impactOnOffer(graph *topology.Graph, offer *plan.Offer, names topology.ModelNames) []finding.Finding {
	switch {
	case !offer.Model.Offers.Known() || offer.Model.Controller.Err() != nil:
		return []finding.Finding{offeringSideLost(offer)}
	case offer.Existing == nil:
		return nil
	}
	var findings []finding.Finding
	models := lists.Map(offer.SAAS, func(s *plan.SAAS) *topology.Model { return s.Model })
	var unseen []state.Connection
	for _, c := range offer.Others {
		if model := graph.Model(c.Model); model != nil && model.Status.Known() {
			models = append(models, model)
		} else {
			unseen = append(unseen, c)
		}
	}
	for _, model := range lists.Distinct(models) {
		findings = append(findings, LeftoverConnections(graph.Consumption(model, offer.Model, offer.URL), names)...)
	}
	switch {
	case offer.Step.Pending():
		findings = append(findings, offerGoes(graph, offer))
		findings = append(findings, sharedName(offer)...)
	case len(offer.Others) > 0:
		fixes := []command.Fix{command.Advise("Have their owners remove those relations first. This shows them:").
			Run(command.InModel(offer.Model.Ref, "offers", offer.URL.Name))}
		if len(unseen) > 0 {
			const gone = "If a model that you cannot see is gone for good"
			fixes = append(fixes, command.ForceConnectionsFix(gone, offer.Model, offer.URL.Name, unseen))
		}
		findings = append(findings, finding.Finding{
			Status:  finding.Warn,
			Subject: offer.URL.String(),
			Detail: fmt.Sprintf("offer %s stays, because of %s",
				offer.URL.Name, prose.List(lists.Map(offer.Others, names.Describe))),
			Why:   "Removing it would cut those consumers off. " + command.ForcedOfferRemovalHarms,
			Fixes: fixes,
		})
	}
	return findings
}

// cutOffRelations warns of relations that cannot finish leaving.
func cutOffRelations(offer *plan.Offer) []finding.Finding {
	var findings []finding.Finding
	for _, saas := range offer.SAAS {
		leaving := lists.Filter(saas.Relations, func(r *plan.Relation) bool {
			return plan.Exists(r) && !r.Existing.Status.IsSuspended()
		})
		if len(leaving) == 0 || saas.Existing == nil || !saas.Model.CannotFinishRemoval(*saas.Existing) {
			continue
		}
		findings = append(findings, finding.Finding{
			Status:  finding.Warn,
			Subject: finding.SAASSubject(saas.Model, saas.Name),
			Detail: fmt.Sprintf("%s cannot reach %s, so the relations of SAAS %s may never finish leaving",
				saas.Model.Controller.Name, offer.URL.Model.Controller, saas.Name),
			Why: "Juju removes such a relation only when the offering side confirms it, or by force.",
			Fixes: []command.Fix{
				command.Advise("Restore the connection between the controllers first."),
				command.ForceSAASFix(saas.Model.Ref, saas.Name),
			},
			Affected: finding.Affecting(leaving...),
		})
	}
	return findings
}

func offeringSideLost(offer *plan.Offer) finding.Finding {
	f := finding.Finding{
		Status:  finding.Warn,
		Subject: offer.Model.Ref.String(),
		Detail:  unread.Clause("the offering side", offer.Model.Offers.Err()),
		Why: "The removal is sent to the consuming side all the same, " +
			"but the offer may go on counting the connection.",
		Fixes: []command.Fix{command.Advise("Once the model can be read, look for what is left:").
			Run(command.InModel(offer.Model.Ref, "offers"))},
	}
	if state.KindOf(offer.Model.Offers.Err()) == state.Migrated {
		f.Fixes = []command.Fix{command.Advise("Name the offer at its new place, so that both sides are checked.")}
	}
	if c := offer.Model.Controller; c.Err() != nil {
		f.Subject = c.Name
		f.Detail = fmt.Sprintf("the offering controller %s does not answer", c.Name)
		f.Why += " If the controller is gone for good, Juju may be unable to remove the SAAS."
		f.Fixes = []command.Fix{command.Advise("Run this again once %s is back.", c.Name)}
		for _, saas := range lists.Filter(offer.SAAS, func(s *plan.SAAS) bool { return s.Step.Pending() }) {
			f.Fixes = append(f.Fixes, command.ForceSAASFix(saas.Model.Ref, saas.Name))
		}
		f.Fixes = append(f.Fixes, command.Advise("If a SAAS will not go even so, consume its successor under another name."))
	}
	return f
}

// offerGoes always warns, since the offer has no trace of a model that has consumed it and not related to it.
func offerGoes(graph *topology.Graph, offer *plan.Offer) finding.Finding {
	f := finding.Finding{
		Status:  finding.Warn,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("offer %s will be removed", offer.URL.Name),
		Why: "A SAAS that has no relation is terminated for good when its offer goes. " +
			"One in a model that you cannot see is not listed here.",
		Fixes: []command.Fix{command.Advise("Leave out --offers to keep the offer and its grants.")},
	}
	if bystanders := otherSAASes(graph, offer); len(bystanders) > 0 {
		f.Detail += ", which terminates SAAS " + prose.List(bystanders)
	}
	if lost := offer.Model.AddedGrants(offer.Existing); len(lost) > 0 {
		// In full: afterwards there is no other record of them.
		f.Detail += ", and with it these grants: " + prose.Commas(lists.Map(lost, juju.Grant.Text))
	}
	return f
}

// otherSAASes names the live SAASes of an offer that the plan does not remove.
func otherSAASes(graph *topology.Graph, offer *plan.Offer) []string {
	named := map[string]bool{}
	for _, saas := range offer.SAAS {
		named[finding.SAASSubject(saas.Model, saas.Name)] = true
	}
	var others []string
	for _, model := range graph.Models {
		for _, saas := range graph.Consumption(model, offer.Model, offer.URL).Ours {
			name := finding.SAASSubject(model, saas.Name)
			if !named[name] && saas.Fault != state.SAASTerminated {
				others = append(others, name)
			}
		}
	}
	return others
}

// sharedName warns of a fault by which removing an offer deletes the records of whatever else has its name.
func sharedName(offer *plan.Offer) []finding.Finding {
	name, allSAAS := offer.URL.Name, offer.Model.Status.Value.SAAS
	var consumed []string
	for _, far := range offer.Model.FarEnds(name, "") {
		if _, remote := allSAAS[far.Application]; remote {
			consumed = append(consumed, far.Application)
		}
	}
	var detail string
	_, isSAAS := allSAAS[name]
	switch {
	case isSAAS:
		detail = fmt.Sprintf("%s also has a SAAS called %s", offer.Model.Ref, name)
	case len(consumed) > 0:
		detail = fmt.Sprintf("the offer has the name of application %s, which itself consumes %s",
			name, prose.List(lists.Set(consumed)))
	default:
		return nil
	}
	return []finding.Finding{{
		Status:  finding.Warn,
		Subject: offer.URL.String(),
		Detail:  detail,
		Why: "After such an offer was removed, models have been reported to lose secrets that other models share " +
			"with them: https://github.com/juju/juju/pull/23034",
		Fixes: []command.Fix{command.Advise("Leave out --offers, or upgrade %s to its latest patch release first.",
			offer.URL.Model.Controller)},
	}}
}

// LeftoverConnections finds the connections from a model that no relation there accounts for.
func LeftoverConnections(c *topology.Consumption, names topology.ModelNames) []finding.Finding {
	return lists.Map(c.Leftovers(), func(leftover topology.Leftover) finding.Finding {
		fixes := command.ClearLeftoversFixes(c)
		if slices.ContainsFunc(leftover.Among, topology.IsSuspended) {
			fixes = append(fixes, command.Advise("Do that only before you relate again. "+
				"A new relation may take over a suspended connection, and start suspended."))
		}
		return finding.Finding{
			Status:  finding.Warn,
			Subject: c.URL.String(),
			Detail: fmt.Sprintf("offer %s has %s from %s with no relation behind it: %s", c.URL.Name,
				prose.Count(leftover.Count, "connection"), c.Consuming.Ref,
				prose.List(lists.Map(leftover.Among, names.Describe))),
			Why:   "A connection can outlive its consumer, and Juju will not remove an offer that has one.",
			Fixes: fixes,
		}
	})
}
