package check

import (
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func removalImpactCheck() Check {
	return Check{
		ID:       "removal-impact",
		Question: "Does anyone else depend on what is to be removed?",
		Judges:   Removals,
		// A model's egress-subnets help to tell which connection is which relation's.
		Reads: state.KindModelConfig,
		Run:   checkRemovalImpact,
	}
}

func checkRemovalImpact(in *Input) []Finding {
	if in.Plan.Moving != nil {
		return moveImpact(in)
	}
	if len(in.leavingOffers) == 0 {
		return nil
	}
	names := nameModels(in.Graph)
	if in.Plan.Goal == plan.Prune {
		return in.orPass(pruneImpact(in, names), "the listings are whole, and the prune is within its limit")
	}
	var findings []Finding
	for _, offer := range in.leavingOffers {
		findings = append(findings, revocationImpact(in, offer, names)...)
		findings = append(findings, cutOffRelations(offer)...)
		affected := append(affecting(offer.Relations...), affectingOffer(offer, offer.Step.Pending()))
		for _, f := range impactOnOffer(in.Graph, offer, names) {
			findings = append(findings, f.affects(affected...))
		}
	}
	return in.orPass(findings, "nothing is removed that anyone else uses")
}

func impactOnOffer(graph *topology.Graph, offer *plan.Offer, names modelNames) []Finding {
	switch {
	case !offer.Model.Offers.Known() || offer.Model.Controller.Err() != nil:
		return []Finding{offeringSideLost(offer)}
	case offer.Existing == nil:
		return nil
	}
	var findings []Finding
	for model := range lists.GroupBy(offer.SAAS, func(s *plan.SAAS) *topology.Model { return s.Model }) {
		findings = append(findings, leftoverConnections(graph.Consumption(model, offer.Model, offer.URL), names)...)
	}
	switch {
	case offer.Step.Pending():
		findings = append(findings, offerGoes(graph, offer))
		findings = append(findings, sharedName(offer)...)
	case len(offer.Others) > 0:
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: offer.URL.String(),
			Detail: fmt.Sprintf("offer %s stays, because of %s",
				offer.URL.Name, prose.List(lists.Map(offer.Others, names.describe))),
			Why: "Removing it would cut those consumers off. " + neverForce,
			Fixes: []Fix{advise("Have their owners remove those relations first. This shows them:").
				run(modelCommand(offer.Model.Ref, "offers", offer.URL.Name))},
		})
	}
	return findings
}

const neverForce = "juju remove-offer --force would end every consumer's relation, " +
	"and has broken relations of the application's other offers too."

// cutOffRelations warns of relations that cannot finish leaving.
func cutOffRelations(offer *plan.Offer) []Finding {
	var findings []Finding
	for _, saas := range offer.SAAS {
		leaving := lists.Filter(saas.Relations, func(r *plan.Relation) bool {
			return exists(r) && !r.Existing.Status.IsSuspended()
		})
		if len(leaving) == 0 || saas.Existing == nil || !saas.Model.CutOff(*saas.Existing) {
			continue
		}
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: saas.Model.Ref.String() + "." + saas.Name,
			Detail: fmt.Sprintf("%s cannot reach %s, so the relations of SAAS %s may never finish leaving",
				saas.Model.Controller.Name, offer.URL.Model.Controller, saas.Name),
			Why: "Juju removes such a relation only when the offering side confirms it, or by force.",
			Fixes: []Fix{advise("Restore the connection between the controllers first. " +
				"If the offering controller is gone for good, this ends all the SAAS's relations:").
				run(modelCommand(saas.Model.Ref, "remove-saas", saas.Name, "--force")).risking(LosesData)},
			Affected: affecting(leaving...),
		})
	}
	return findings
}

func offeringSideLost(offer *plan.Offer) Finding {
	f := Finding{
		Status:  Warn,
		Subject: offer.Model.Ref.String(),
		Detail:  cannotRead("the offering side", offer.Model.Offers.Err()),
		Why: "The removal is sent to the consuming side all the same, " +
			"but the offer may go on counting the connection.",
		Fixes: []Fix{advise("Once the model can be read, look for what is left:").
			run(modelCommand(offer.Model.Ref, "offers"))},
	}
	if c := offer.Model.Controller; c.Err() != nil {
		f.Subject = c.Name
		f.Detail = fmt.Sprintf("the offering controller %s does not answer", c.Name)
		f.Why += " If the controller is gone for good, Juju may be unable to remove the SAAS."
		f.Fixes = []Fix{advise("Run this again once %s is back. "+
			"If a SAAS will not go, consume its successor under another name.", c.Name)}
	}
	return f
}

// offerGoes always warns, since the offer has no trace of a model that has consumed it and not related to it.
func offerGoes(graph *topology.Graph, offer *plan.Offer) Finding {
	f := Finding{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("offer %s will be removed", offer.URL.Name),
		Why: "A SAAS that has no relation is terminated for good when its offer goes. " +
			"One in a model that you cannot see is not listed here.",
		Fixes: []Fix{advise("Leave out --offers to keep the offer and its grants.")},
	}
	if bystanders := otherSAASes(graph, offer); len(bystanders) > 0 {
		f.Detail += ", which terminates SAAS " + prose.List(bystanders)
	}
	restored := state.NewOffer(offer.Model.Controller.User)
	lost := lists.Filter(offer.Existing.Users, func(g juju.Grant) bool { return g.Access > restored.GrantOf(g.User) })
	if len(lost) > 0 {
		// In full: afterwards there is no other record of them.
		grants := lists.Map(lost, func(g juju.Grant) string { return g.User + "=" + g.Access.String() })
		f.Detail += ", and with it these grants: " + commas(grants)
	}
	return f
}

// otherSAASes names the live SAASes of an offer that the plan does not remove.
func otherSAASes(graph *topology.Graph, offer *plan.Offer) []string {
	named := map[string]bool{}
	for _, saas := range offer.SAAS {
		named[saas.Model.Ref.String()+"."+saas.Name] = true
	}
	var others []string
	for _, model := range graph.Models {
		for _, saas := range graph.MatchSAAS(model, offer.URL, nil).Ours {
			name := model.Ref.String() + "." + saas.Name
			if !named[name] && saas.Fault != state.SAASTerminated {
				others = append(others, name)
			}
		}
	}
	return others
}

// sharedName warns of a fault by which removing an offer deletes the records of whatever else has its name.
func sharedName(offer *plan.Offer) []Finding {
	name, allSAAS := offer.URL.Name, offer.Model.Status.Value.SAAS
	var consumed []string
	for _, relation := range offer.Model.RelationsOf(name, "") {
		_, far, _ := relation.From(name)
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
	return []Finding{{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail:  detail,
		Why: "After such an offer was removed, models have been reported to lose secrets that other models share " +
			"with them: https://github.com/juju/juju/pull/23034",
		Fixes: []Fix{advise("Leave out --offers, or upgrade %s to its latest patch release first.",
			offer.URL.Model.Controller)},
	}}
}

// leftoverConnections finds the connections from a model that no relation there accounts for.
func leftoverConnections(c *topology.Consumption, names modelNames) []Finding {
	return lists.Map(c.Leftovers(), func(leftover topology.Leftover) Finding {
		f := Finding{
			Status:  Warn,
			Subject: c.URL.String(),
			Detail: fmt.Sprintf("offer %s counts %s more than %s has relations to it: %s", c.URL.Name,
				prose.Count(leftover.Count, "connection"), c.Consuming.Ref,
				prose.List(lists.Map(leftover.Among, names.describe))),
			Why: "A connection can outlive its consumer, and Juju will not remove an offer that has one. " +
				neverForce,
			Fixes: []Fix{{Commands: []Command{modelCommand(c.Offering.Ref, "offers", c.URL.Name)}}},
		}
		// Otherwise the command could name a healthy relation.
		if leftover.Identified() {
			removals := lists.Map(leftover.Among, func(connection state.Connection) Command {
				return removeRelationCommand(c.Offering.Ref, connection.RelationID)
			})
			fix := advise("If it lingers, remove it from the offering side:")
			f.Fixes = []Fix{fix.run(removals...).risking(LosesData)}
		}
		return f
	})
}
