package check

import (
	"cmp"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Doctor judges what exists, as plan.Existing describes it. The plan may be empty.
// A failure is broken now, or sure to break. The worst and widest cause comes first.
func Doctor(graph *topology.Graph, existing *plan.Plan, unused []ControllerPair) []Finding {
	build := func(graph *topology.Graph, existing *plan.Plan) *Input { return doctorInput(graph, existing, unused) }
	return worstFirst(runChecks(build(graph, existing).usingFacts(build), lists.Map(All(), forDoctor)...))
}

func doctorInput(graph *topology.Graph, existing *plan.Plan, unused []ControllerPair) *Input {
	in := newInput(graph, existing)
	in.Doctor, in.UnusedRoutes = true, unused
	in.offers = lists.Filter(in.offers, func(offer *plan.Offer) bool { return offer.Existing != nil })
	in.wanted = lists.Filter(in.wanted, hasOfferingSide)
	return in
}

// hasOfferingSide reports whether a relation has a far end that the checks can look at.
func hasOfferingSide(r *plan.Relation) bool {
	return r.Offer.Model.UUID != "" && (r.SAAS.Existing == nil || r.SAAS.Existing.Fault != state.SAASTerminated)
}

// forDoctor widens a check to what no request names, such as a SAAS without a relation.
func forDoctor(c Check) Check {
	switch c.ID {
	case "saas-conflict":
		c.Run = alsoFinding(c.Run, deadSAASes)
	case "dns-reachability":
		c.Run = alsoFinding(c.Run, closedControllers)
	case "relation-health":
		c.Run = alsoFinding(onEveryRelation(c.Run), looseEnds)
	case "workload-status":
		c.Run = onEveryRelation(c.Run)
	}
	return c
}

// onEveryRelation is for a check that can judge a relation by its consuming side alone.
func onEveryRelation(run func(*Input) []Finding) func(*Input) []Finding {
	return func(in *Input) []Finding {
		wider := *in
		wider.wanted = in.Plan.Relations()
		return run(&wider)
	}
}

// alsoFinding drops a pass that speaks for everything once the second function finds something.
func alsoFinding(run, more func(*Input) []Finding) func(*Input) []Finding {
	return func(in *Input) []Finding {
		findings, added := run(in), more(in)
		if len(added) > 0 {
			findings = lists.Filter(findings, func(f Finding) bool { return f.Status != Pass || len(f.Affected) > 0 })
		}
		return append(findings, added...)
	}
}

// worstFirst sorts by status, and then by how many relations, offers and routes are affected.
func worstFirst(findings []Finding) []Finding {
	type ranked struct {
		Finding
		width int
	}
	all := lists.Map(findings, func(f Finding) ranked {
		if f.Status == Pass {
			return ranked{Finding: f}
		}
		return ranked{f, len(lists.Distinct(f.Affected))}
	})
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.Status.Severity(), a.Status.Severity()), cmp.Compare(b.width, a.width))
	})
	return lists.Map(all, func(r ranked) Finding { return r.Finding })
}

// Relations lists those that the finding bears on.
func (f Finding) Relations() []*plan.Relation {
	relations := lists.Distinct(lists.Map(f.Affected, func(a Affected) *plan.Relation { return a.Relation }))
	return lists.Filter(relations, func(r *plan.Relation) bool { return r != nil })
}
