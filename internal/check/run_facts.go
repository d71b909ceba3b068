package check

import (
	"slices"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// factsInput is an Input as it would be if the user could read what the file of --facts holds.
type factsInput struct {
	*Input
	offers    map[*plan.Offer]*plan.Offer
	relations map[*plan.Relation]*plan.Relation
}

// usingFacts lets the checks draw on the graph's facts, if it has any. build makes an input like this one.
func (in *Input) usingFacts(build func(*topology.Graph, *plan.Plan) *Input) *Input {
	graph := in.Graph.WithFacts
	if graph == nil {
		return in
	}
	over := in.Plan.Over(graph)
	in.facts = &factsInput{Input: build(graph, over)}
	in.facts.offers, in.facts.relations = in.Plan.Originals(over)
	return in
}

// findingsWithFacts judges live first. A failure that the controllers themselves show stays, whatever the file says.
func (in *Input) findingsWithFacts(c Check) []Finding {
	live := in.findings(c)
	if in.facts == nil || !c.MayUseFacts {
		return live
	}
	saidLive := func(f Finding) bool {
		return slices.ContainsFunc(live, func(other Finding) bool { return other.Words() == f.Words() })
	}
	failures := lists.Filter(live, func(f Finding) bool { return f.Found == Fail })
	findings := slices.Clone(failures)
	for _, f := range in.facts.findings(c) {
		repeats := slices.ContainsFunc(failures, func(other Finding) bool { return other.Subject == f.Subject })
		if repeats || len(failures) > 0 && f.Status == Pass {
			continue
		}
		if !saidLive(f) {
			f.AsOf = in.Graph.FactsTime
		}
		f.Affected = lists.Map(f.Affected, func(a finding.Affected) finding.Affected {
			a.Offer, a.Relation, a.Route = in.facts.offers[a.Offer], in.facts.relations[a.Relation], a.Route.In(in.Graph)
			return a
		})
		findings = append(findings, f)
	}
	return findings
}
