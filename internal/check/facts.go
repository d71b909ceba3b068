package check

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// liveOnly are the checks on what is to be sent, who may send it and whether it has worked. No file has a say in those.
var liveOnly = []ID{
	targetID, "endpoint-match", "offer-conflict", "saas-conflict", "access",
	"relation-health", "manifest-drift", "removal-impact",
}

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
	in.facts.UnusedRoutes = lists.Map(in.UnusedRoutes, func(pair ControllerPair) ControllerPair { return pair.in(graph) })
	return in
}

// in gives the pair as another graph has it.
func (p ControllerPair) in(graph *topology.Graph) ControllerPair {
	if p.Consumer == nil || p.Offerer == nil {
		return p
	}
	return ControllerPair{Consumer: graph.Controllers[p.Consumer.Name], Offerer: graph.Controllers[p.Offerer.Name]}
}

// findingsWithFacts judges live first. A failure that the controllers themselves show stays, whatever the file says.
func (in *Input) findingsWithFacts(c Check) []Finding {
	live := in.findings(c)
	if in.facts == nil || slices.Contains(liveOnly, c.ID) {
		return live
	}
	saidLive := func(f Finding) bool {
		return slices.ContainsFunc(live, func(other Finding) bool { return wordsOf(other) == wordsOf(f) })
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
		f.Affected = lists.Map(f.Affected, func(a Affected) Affected {
			a.Offer, a.Relation, a.Route = in.facts.offers[a.Offer], in.facts.relations[a.Relation], a.Route.in(in.Graph)
			return a
		})
		findings = append(findings, f)
	}
	return findings
}

// DiagnoseWithFacts is DiagnoseLink with what the graph's facts add to it. The health itself is always read live.
func DiagnoseWithFacts(graph *topology.Graph, link *topology.Link, assessment topology.Assessment) Finding {
	live := DiagnoseLink(link, assessment)
	if graph.WithFacts == nil {
		return live
	}
	consumer := state.RelationEnd{Application: link.Consumer.Name, Endpoint: link.Consumer.Endpoint}
	filled := graph.WithFacts.Link(link.Consuming, consumer, link.SAAS, link.URL, link.Offering)
	f := DiagnoseLink(filled, assessment)
	if f.Explanation() == live.Explanation() {
		return live
	}
	f.AsOf = graph.FactsTime
	return f
}
