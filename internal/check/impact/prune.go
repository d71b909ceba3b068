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

// refusePrune makes a failure that stops the run whatever is pending, and that --ignore does not lift.
func refusePrune(f finding.Finding) finding.Finding {
	f.Status, f.Cause, f.Unconditional = finding.Fail, "", true
	f.Why += " --ignore does not lift this."
	return f
}

// OfPrune guards a prune. leaving are its offers that lose something.
func OfPrune(graph *topology.Graph, p *plan.Plan, leaving []*plan.Offer) []finding.Finding {
	names := graph.ModelNames()
	relations := lists.FlatMap(leaving, func(offer *plan.Offer) []*plan.Relation { return offer.Relations })
	findings := slices.Concat(tooManyRemovals(relations, p.MaxRemove), replacementsLeftOut(graph, p.Request, relations))
	for _, offer := range leaving {
		if partial, found := partialListing(offer); found {
			findings = append(findings, refusePrune(partial))
			continue
		}
		findings = slices.Concat(findings, noConsumerMatched(offer), cutOffRelations(offer))
		if !offer.Request.Exclusive.Consumers {
			continue
		}
		found := slices.Concat(connectionsThatStay(offer, names), unconnectedSAASes(graph, p, offer))
		findings = append(findings, finding.EachAffects(found, finding.AffectingOffer(offer))...)
	}
	return findings
}

func tooManyRemovals(leaving []*plan.Relation, allowed int) []finding.Finding {
	if len(leaving) <= allowed {
		return nil
	}
	return []finding.Finding{refusePrune(finding.Finding{
		Subject: prose.ListOf(leaving, func(r *plan.Relation) string { return r.Offer.URL.String() }),
		Detail: fmt.Sprintf("the prune would remove %s, and --max-remove allows %d",
			prose.Count(len(leaving), "relation"), allowed),
		Why:   "The manifest may have lost lines by accident.",
		Fixes: []command.Fix{command.Advise("If every removal in the plan is meant, add --max-remove %d.", len(leaving))},
	})}
}

// partialListing refuses to take what was not listed for absent.
// A prune of grants needs the connections too, which may rely on them.
func partialListing(offer *plan.Offer) (finding.Finding, bool) {
	model := offer.Model
	f := finding.Finding{
		Subject: offer.URL.String(),
		Why:     "To prune safely, juju-xrel must see all of an offer's connections and grants.",
		Fixes:   []command.Fix{command.Advise("Leave out --prune, and take relations down by name with juju-xrel remove.")},
	}
	var why string
	switch grants := model.Grants(offer.Existing); {
	case !offer.Existing.Connections.Complete():
		why = offer.Existing.Connections.Why()
	case !grants.Complete():
		why = grants.Why()
	case !model.Status.Known():
		why = unread.Clause("the status that counts its connections", model.Status.Err())
	case offer.Request.Exclusive.Grants && offer.Surplus.AdminsUnread:
		why = unread.Clause("the model's admins, whose grants are spared", model.Members.Err())
	default:
		return finding.Finding{}, false
	}
	f.Detail = fmt.Sprintf("the listing of offer %s is partial: %s", offer.URL.Name, why)
	if !model.Administers(model.Controller.User) {
		f.Fixes = []command.Fix{command.GrantSelfFix(model.Controller, model.Ref, juju.ModelAdmin)}
	}
	return f, true
}

func noConsumerMatched(offer *plan.Offer) []finding.Finding {
	request := offer.Request
	spelledOut := request.NoConsumers && len(request.Patterns) == 0
	if len(request.Consumers) > 0 || spelledOut || len(offer.Relations) == 0 {
		return nil
	}
	return []finding.Finding{refusePrune(finding.Finding{
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("no listed consumer of offer %s matched, and the prune would remove %s",
			offer.URL.Name, prose.Count(len(offer.Relations), "relation")),
		Why:   "A pattern may be mistyped.",
		Fixes: []command.Fix{command.Advise(`Correct the pattern. To remove every consumer, write "consumers: []".`)},
	})}
}

func connectionsThatStay(offer *plan.Offer, names topology.ModelNames) []finding.Finding {
	findings := slices.Concat(leftOnLikelyTies(offer.Unproven, plan.RemoveCommands), unconnectedRelations(offer))
	for _, consumption := range offer.Surplus.Leftovers {
		findings = append(findings, LeftoverConnections(consumption, names)...)
	}
	unseen := offer.Surplus.Unseen
	if len(unseen) == 0 {
		return findings
	}
	return append(findings, finding.Finding{
		Status:  finding.Warn,
		Subject: offer.URL.String(),
		Detail: fmt.Sprintf("offer %s keeps connections whose consuming side cannot be seen: %s",
			offer.URL.Name, prose.List(lists.Map(unseen, names.Describe))),
		Why: "A relation is removed in its consuming model. That model is not shared with you, its controller " +
			"is down or not in your store, or its SAAS names another controller. So apply exits 5.",
		Fixes: []command.Fix{command.Advise("Run this where that model can be read, or have its owner remove the relation.")},
	})
}

func unconnectedRelations(offer *plan.Offer) []finding.Finding {
	links := offer.Surplus.Unconnected
	if len(links) == 0 {
		return nil
	}
	consumers := prose.ListOf(links, func(link *topology.Link) string { return link.Consumer.String() })
	return []finding.Finding{{
		Status:  finding.Warn,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("the unlisted relation from %s stays, with no connection to offer %s", consumers, offer.URL.Name),
		Why:     "A prune removes only a relation that it sees on both sides. So apply exits 5.",
		Fixes: []command.Fix{command.Advise("If it is not wanted, remove it by name:").
			Run(plan.RemoveCommands(links)...).Risking(command.LosesData)},
	}}
}

// unconnectedSAASes finds, in the models that were read, the unlisted SAASes that the offer has no trace of.
func unconnectedSAASes(graph *topology.Graph, p *plan.Plan, offer *plan.Offer) []finding.Finding {
	accountedFor := map[string]bool{}
	for _, saas := range p.SAAS() {
		accountedFor[finding.SAASSubject(saas.Model, saas.Name)] = true
	}
	for _, link := range offer.Surplus.Unconnected {
		accountedFor[finding.SAASSubject(link.Consuming, link.SAAS.Application)] = true
	}
	var found []string
	var removals []command.Line
	for _, model := range graph.Models {
		if !isUnconnected(graph, p, offer, model) {
			continue
		}
		consumption := graph.Consumption(model, offer.Model, offer.URL)
		for _, saas := range consumption.Proven() {
			if len(model.RelationsOf(saas.Name, "")) == 0 && consumption.ExposesAnyToSecondSAAS() {
				continue // an earlier run kept it on purpose
			}
			name := finding.SAASSubject(model, saas.Name)
			if !accountedFor[name] && !saas.Dying && !spared(graph, offer, model, saas) {
				found = append(found, name)
				removals = append(removals, command.InModel(model.Ref, "remove-saas", saas.Name))
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	return []finding.Finding{{
		Status:  finding.Warn,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("SAAS %s stays, with no connection to offer %s", prose.List(found), offer.URL.Name),
		Why: "A prune removes a SAAS only along with its last connection. " +
			"This may be someone else's, or be left from a prune that was stopped.",
		Fixes: []command.Fix{command.Advise("If it is not wanted, this removes it with any relation that it has:").
			Run(removals...).Risking(command.LosesData)},
	}}
}

func isUnconnected(graph *topology.Graph, p *plan.Plan, offer *plan.Offer, model *topology.Model) bool {
	return offer.Existing.CountFrom(model.UUID) == 0 &&
		p.Request.Selects(graph.Store, offer.URL, model.Ref) &&
		p.Request.MayPruneIn(graph.Store, []juju.ModelRef{model.Ref})
}

// spared reports whether a pattern skips or excepts the SAAS's model, or an application that is related to it.
func spared(graph *topology.Graph, offer *plan.Offer, model *topology.Model, saas state.SAAS) bool {
	isSpared := func(end state.RelationEnd) bool {
		return offer.Request.Spares(graph.Store, juju.ApplicationRef{Model: model.Ref, Name: end.Application})
	}
	return isSpared(state.RelationEnd{Application: "*"}) || slices.ContainsFunc(model.FarEnds(saas.Name, ""), isSpared)
}
