package check

import (
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Suspensions judges a plan that suspends or resumes relations.
func Suspensions(graph *topology.Graph, p *plan.Plan) []Finding {
	checks := []Check{
		runningAs(targetCheck(), checkSuspensionTargets),
		runningAs(accessCheck(), checkSuspensionAccess),
		runningAs(modelReadyCheck(), checkSuspensionModels),
	}
	if p.Goal == plan.Suspend {
		checks = append(checks, runningAs(removalImpactCheck(), checkSuspensionImpact))
	}
	return runChecks(newInput(graph, p), checks...)
}

func checkSuspensionTargets(in *Input) []Finding {
	findings := in.failObstacles(in.Plan.Obstacles, explainSuspensionTarget)
	return in.orPass(findings, "each name means one relation, and the offer lists its connection")
}

func explainSuspensionTarget(in *Input, o plan.Obstacle) Finding {
	switch reason := o.Reason.(type) {
	case plan.NoRelation:
		return noRelation(o, reason.Related)
	case plan.NoConnection:
		return noConnection(reason.Link)
	case plan.AlikeConnections:
		return alikeConnections(reason.Link, reason.Unnamed)
	case plan.SeveralRelations:
		f := severalRelations(o, reason.Relations)
		f.Why = "Picking one would be a guess."
		f.Fixes = []Fix{advise("Name the consumer's endpoint, and the offer's if those differ.")}
		return f
	case plan.NoOffer:
		f := noOffer(in, o.Offer, reason.Visible)
		f.Why = "Either it does not exist, or you are not an admin of its model."
		f.Fixes = []Fix{advise("This lists the offers:").run(xrelCommand("status", o.Offer.Model.String()))}
		return f
	}
	return explainTarget(in, o)
}

func consumerOfLink(link *topology.Link) string { return link.Consumer.String() }

func noRelation(o plan.Obstacle, related []*topology.Link) Finding {
	f := Finding{
		Subject: o.Consumer.String(),
		Detail:  fmt.Sprintf("%s has no such relation with %s", o.Consumer.Local(), o.Offer),
		Why:     "Only a relation that exists can be suspended or resumed.",
		Fixes:   []Fix{advise("This lists the offer's relations:").run(xrelCommand("status", o.Offer.String()))},
	}
	if len(related) > 0 {
		f.Detail += "; its model has " + listOf(related, func(link *topology.Link) string {
			return link.Consumer.Local() + " on " + link.SAAS.Endpoint
		})
	}
	return f
}

func noConnection(link *topology.Link) Finding {
	const why = "Juju suspends and resumes by the number of the connection in the offering model."
	offering := link.Offering
	f := Finding{
		Subject: link.Consumer.String(),
		Detail:  fmt.Sprintf("%s lists no connection that certainly belongs to %s", link.URL, link.Consumer),
		Why:     why,
		Fixes:   []Fix{advise("This says why:").run(xrelCommand("status", link.Consuming.Ref.String()))},
	}
	switch {
	case !offering.ListsConnections():
		f.Subject = offering.Ref.String()
		f.Detail = fmt.Sprintf("Juju %s does not list an offer's connections", offering.Release())
		f.Fixes = []Fix{advise("Later patch releases list them. Upgrade %s.", offering.Controller.Name)}
	case !offering.Administers(offering.Controller.User):
		f.Subject = offering.Ref.String()
		f.Detail = fmt.Sprintf("%s is not an admin of %s, and so is not shown its offers' connections",
			offering.Controller.User, offering.Ref)
		f.Fixes = []Fix{grantSelfFix(offering.Controller, offering.Ref, juju.ModelAdmin)}
	case !link.Offer.Connections.Complete():
		f.Detail += ": " + link.Offer.Connections.Why()
	}
	return f
}

func alikeConnections(link *topology.Link, unnamed []*topology.Link) Finding {
	ids := lists.Map(link.Connections(), func(c state.Connection) string { return relationName(c.RelationID) })
	others := "a relation on a SAAS that may stand for the same offer"
	var fixes []Fix
	if len(unnamed) > 0 {
		others = listOf(unnamed, consumerOfLink)
		fixes = []Fix{advise("To act on them all, also name %s.", others)}
	}
	byHand := advise("If you know which number it has, use juju suspend-relation or resume-relation. This lists them:")
	return Finding{
		Subject: link.Consumer.String(),
		Detail: fmt.Sprintf("cannot tell the connection of %s from that of %s: %s has %s from that model",
			link.Consumer.Local(), others, link.URL, prose.List(ids)),
		Why:   "A connection names its model, and not its application. A guess could act on the wrong relation.",
		Fixes: append(fixes, byHand.run(modelCommand(link.Offering.Ref, "offers", link.URL.Name))),
	}
}

func checkSuspensionAccess(in *Input) []Finding {
	findings := flatMap(stepUses(in.Plan), mayWriteTo)
	for _, offer := range in.Plan.Offers {
		var users []string
		for _, s := range in.Plan.Steps {
			if resume, ok := s.(*step.Resume); ok && resume.Pending() && resume.URL == offer.URL {
				users = append(users, resume.Connection.User)
			}
		}
		for _, user := range lists.Set(users) {
			// That a relation is suspended does not show here that its user has lost access.
			if f, found := renewal(offer, user, false, false); found {
				findings = append(findings, f.affects(affectingOffer(offer, true)))
			}
		}
	}
	return in.orPass(findings, "no step needs access that the user lacks")
}

func checkSuspensionModels(in *Input) []Finding {
	return in.orPass(flatMap(stepUses(in.Plan), readyForSteps), "no model is blocked, migrating or dying")
}

func checkSuspensionImpact(in *Input) []Finding {
	if in.Plan.Pending() == 0 {
		return nil
	}
	var findings []Finding
	for _, offer := range in.Plan.Offers {
		running := lists.Filter(offer.Relations, func(r *plan.Relation) bool {
			connections := r.Link().Connections()
			return len(lists.Filter(connections, isSuspended)) < len(connections)
		})
		consumers := listOf(running, func(r *plan.Relation) string { return r.Consumer.String() })
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: offer.URL.String(),
			Detail:  "the charms on both sides will see the relation with " + consumers + " as broken",
			Why: "A suspension runs the same hooks as a removal. " +
				"A charm may drop the consumer's user or data, and resuming does not bring that back.",
			Fixes:    []Fix{advise("Check what the charms do in their relation-broken hook, and keep a backup.")},
			Affected: affecting(running...),
		})
	}
	return findings
}
