package check

// The part of removal-impact that guards a prune.

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// refusePrune makes a failure that stops the run whatever is pending, and that --ignore does not lift.
func refusePrune(f Finding) Finding {
	f.Status, f.Cause, f.Affected = Fail, "", []Affected{{Pending: true}}
	f.Why += " --ignore does not lift this."
	return f
}

func pruneImpact(in *Input, names modelNames) []Finding {
	findings := tooManyRemovals(in)
	for _, offer := range in.leavingOffers {
		if partial, found := partialListing(offer); found {
			findings = append(findings, refusePrune(partial))
			continue
		}
		findings = slices.Concat(findings, noConsumerMatched(offer), cutOffRelations(offer))
		if !offer.Request.Exclusive.Consumers {
			continue
		}
		for _, f := range slices.Concat(connectionsThatStay(offer, names), unconnectedSAASes(in, offer)) {
			findings = append(findings, f.affects(affectingOffer(offer, false)))
		}
	}
	return findings
}

func tooManyRemovals(in *Input) []Finding {
	if len(in.leaving) <= in.Plan.MaxRemove {
		return nil
	}
	return []Finding{refusePrune(Finding{
		Subject: listOf(in.leaving, func(r *plan.Relation) string { return r.Offer.URL.String() }),
		Detail: fmt.Sprintf("the prune would remove %s, and --max-remove allows %d",
			prose.Count(len(in.leaving), "relation"), in.Plan.MaxRemove),
		Why:   "The manifest may have lost lines by accident.",
		Fixes: []Fix{advise("If every removal in the plan is meant, add --max-remove %d.", len(in.leaving))},
	})}
}

// partialListing refuses to take what was not listed for absent.
// A prune of grants needs the connections too, which may rely on them.
func partialListing(offer *plan.Offer) (Finding, bool) {
	model := offer.Model
	f := Finding{
		Subject: offer.URL.String(),
		Why:     "To prune safely, juju-xrel must see all of an offer's connections and grants.",
		Fixes:   []Fix{advise("Leave out --prune, and take relations down by name with juju-xrel remove.")},
	}
	var why string
	switch grants := model.Grants(offer.Existing); {
	case !offer.Existing.Connections.Complete():
		why = offer.Existing.Connections.Why()
	case !grants.Complete():
		why = grants.Why()
	case !model.Status.Known():
		why = cannotRead("the status that counts its connections", model.Status.Err())
	case offer.Request.Exclusive.Grants && offer.Surplus.AdminsUnread:
		why = cannotRead("the model's admins, whose grants are spared", model.Members.Err())
	default:
		return Finding{}, false
	}
	f.Detail = fmt.Sprintf("the listing of offer %s is partial: %s", offer.URL.Name, why)
	if !model.Administers(model.Controller.User) {
		f.Fixes = []Fix{grantSelfFix(model.Controller, model.Ref, juju.ModelAdmin)}
	}
	return f, true
}

func noConsumerMatched(offer *plan.Offer) []Finding {
	request := offer.Request
	spelledOut := request.NoConsumers && len(request.Patterns) == 0
	if len(request.Consumers) > 0 || spelledOut || len(offer.Relations) == 0 {
		return nil
	}
	return []Finding{refusePrune(Finding{
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("no listed consumer of offer %s matched, and the prune would remove %s",
			offer.URL.Name, prose.Count(len(offer.Relations), "relation")),
		Why:   "A pattern may be mistyped.",
		Fixes: []Fix{advise(`Correct the pattern. To remove every consumer, write "consumers: []".`)},
	})}
}

func connectionsThatStay(offer *plan.Offer, names modelNames) []Finding {
	var findings []Finding
	for _, consumption := range offer.Surplus.Leftovers {
		findings = append(findings, leftoverConnections(consumption, names)...)
	}
	unseen := offer.Surplus.Unseen
	if len(unseen) == 0 {
		return findings
	}
	return append(findings, Finding{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("offer %s keeps connections whose consuming side cannot be seen: %s",
			offer.URL.Name, prose.List(lists.Map(unseen, names.describe))),
		Why: "A relation is removed in its consuming model. That model is not shared with you, its controller " +
			"is down or not in your store, or its SAAS names another controller. So apply exits 5.",
		Fixes: []Fix{advise("Run this where that model can be read, or have its owner remove the relation.")},
	})
}

// unconnectedSAASes finds, in the models that were read, the unlisted SAASes that the offer has no trace of.
func unconnectedSAASes(in *Input, offer *plan.Offer) []Finding {
	planned := map[string]bool{}
	for _, saas := range in.Plan.SAAS() {
		planned[saasSubject(saas.Model, saas.Name)] = true
	}
	var found []string
	var removals []Command
	for _, model := range in.Graph.Models {
		if !isUnconnected(in, offer, model) {
			continue
		}
		for _, saas := range in.Graph.MatchSAAS(model, offer.URL, nil).Ours {
			if name := saasSubject(model, saas.Name); !planned[name] && !saas.Dying && !spared(in, offer, model, saas) {
				found = append(found, name)
				removals = append(removals, modelCommand(model.Ref, "remove-saas", saas.Name))
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	return []Finding{{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("SAAS %s stays, with no connection to offer %s", prose.List(found), offer.URL.Name),
		Why: "A prune removes a SAAS only along with its last connection. " +
			"This may be someone else's, or be left from a prune that was stopped.",
		Fixes: []Fix{advise("If it is not wanted, this removes it with any relation that it has:").
			run(removals...).risking(LosesData)},
	}}
}

func isUnconnected(in *Input, offer *plan.Offer, model *topology.Model) bool {
	return in.Graph.Model(model.UUID) == model && offer.Existing.CountFrom(model.UUID, "") == 0 &&
		in.Plan.Request.Selects(in.Graph.Store, offer.URL, model.Ref)
}

// spared reports whether a pattern skips or excepts the SAAS's model, or an application that is related to it.
func spared(in *Input, offer *plan.Offer, model *topology.Model, saas state.SAAS) bool {
	applications := []string{"*"}
	for _, relation := range model.RelationsOf(saas.Name, "") {
		_, far, _ := relation.From(saas.Name)
		applications = append(applications, far.Application)
	}
	return slices.ContainsFunc(applications, func(name string) bool {
		return offer.Request.Spares(in.Graph.Store, juju.ApplicationRef{Model: model.Ref, Name: name})
	})
}
