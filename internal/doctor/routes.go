package doctor

import (
	"cmp"
	"slices"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// RouteVerdict is what the checks say of the way from one controller to another.
type RouteVerdict struct {
	topology.ControllerPair
	// Status is the checks' own verdict, although the findings on an unused route only warn.
	Status finding.Status
	// Evidence is empty if nothing could be judged.
	Evidence  finding.Evidence
	Relations int
}

// routesOf lists each pair of controllers that a SAAS joins, and the further pairs, sorted by name. None is judged yet.
func routesOf(existing *plan.Plan, further []topology.ControllerPair) []RouteVerdict {
	relations := map[topology.ControllerPair]int{}
	pairs := slices.Clone(further)
	for _, saas := range existing.SAAS() {
		if pair, crosses := finding.PairOf(saas); crosses && !isOrphan(saas) {
			relations[pair] += len(saas.Relations)
			pairs = append(pairs, pair)
		}
	}
	routes := lists.Map(lists.Distinct(pairs), func(pair topology.ControllerPair) RouteVerdict {
		return RouteVerdict{ControllerPair: pair, Relations: relations[pair]}
	})
	lists.Sort(routes, func(a, b RouteVerdict) int {
		return cmp.Or(cmp.Compare(a.Consumer.Name, b.Consumer.Name), cmp.Compare(a.Offerer.Name, b.Offerer.Name))
	})
	return routes
}

// unusedRoutes lists the routes that no relation takes, and of which both ends could be read.
func unusedRoutes(routes []RouteVerdict) []topology.ControllerPair {
	unused := lists.Filter(routes, func(r RouteVerdict) bool {
		return r.Relations == 0 && r.Consumer.Err() == nil && r.Offerer.Err() == nil
	})
	return lists.Map(unused, func(r RouteVerdict) topology.ControllerPair { return r.ControllerPair })
}

// judgeRoutes gives each route the worst verdict that bears on it. One that nothing judged is unknown.
func judgeRoutes(routes []RouteVerdict, existing *plan.Plan, findings []finding.Finding) []RouteVerdict {
	worst := map[topology.ControllerPair]RouteVerdict{}
	note := func(pair topology.ControllerPair, status finding.Status, evidence finding.Evidence) {
		have, found := worst[pair]
		next := RouteVerdict{Status: status, Evidence: evidence}
		if !found || compareVerdicts(next, have) > 0 {
			worst[pair] = next
		}
	}
	for _, f := range lists.Filter(findings, func(f finding.Finding) bool { return f.OnRoute }) {
		for _, pair := range finding.Routes(f) {
			note(pair, f.Found, f.Evidence)
		}
	}
	for _, saas := range existing.SAAS() {
		if pair, crosses := finding.PairOf(saas); crosses && saas.Existing.Fault == state.SAASNoPath {
			note(pair, finding.Fail, finding.ByConsumer)
		}
	}
	return lists.Map(routes, func(r RouteVerdict) RouteVerdict {
		verdict := worst[r.ControllerPair]
		r.Status, r.Evidence = verdict.Status, verdict.Evidence
		// A stored record and a proxy setting are judged by what they say, and not by a dial.
		if r.Evidence == "" && r.Status != finding.Unknown {
			r.Evidence = finding.ByClass
		}
		return r
	})
}

// compareVerdicts orders by severity, and then by the strength of the evidence.
func compareVerdicts(a, b RouteVerdict) int {
	strength := func(r RouteVerdict) int {
		return slices.Index([]finding.Evidence{finding.ByClass, finding.ByClient, finding.ByConsumer}, r.Evidence)
	}
	return cmp.Or(cmp.Compare(a.Status.Severity(), b.Status.Severity()), cmp.Compare(strength(a), strength(b)))
}
