package check

import (
	"cmp"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// RouteVerdict is what the checks say of the way from one controller to another.
type RouteVerdict struct {
	ControllerPair
	// Status is the checks' own verdict, although the findings on an unused route only warn.
	Status Status
	// Evidence is empty if nothing could be judged.
	Evidence  Evidence
	Relations int
}

// routeChecks judge nothing but routes.
var routeChecks = []ID{"controller-service-type", "dns-reachability", "controller-record", "http-proxy"}

// Routes lists each pair of controllers that a SAAS joins, and the further pairs, sorted by name. None is judged yet.
func Routes(existing *plan.Plan, further []ControllerPair) []RouteVerdict {
	relations := map[ControllerPair]int{}
	pairs := slices.Clone(further)
	for _, saas := range existing.SAAS() {
		if pair, crosses := pairOf(saas); crosses && !isOrphan(saas) {
			relations[pair] += len(saas.Relations)
			pairs = append(pairs, pair)
		}
	}
	routes := lists.Map(lists.Distinct(pairs), func(pair ControllerPair) RouteVerdict {
		return RouteVerdict{ControllerPair: pair, Relations: relations[pair]}
	})
	slices.SortFunc(routes, func(a, b RouteVerdict) int {
		return cmp.Or(cmp.Compare(a.Consumer.Name, b.Consumer.Name), cmp.Compare(a.Offerer.Name, b.Offerer.Name))
	})
	return routes
}

// Unused lists the routes that no relation takes, and of which both ends could be read.
func Unused(routes []RouteVerdict) []ControllerPair {
	unused := lists.Filter(routes, func(r RouteVerdict) bool {
		return r.Relations == 0 && r.Consumer.Err() == nil && r.Offerer.Err() == nil
	})
	return lists.Map(unused, func(r RouteVerdict) ControllerPair { return r.ControllerPair })
}

// JudgeRoutes gives each route the gravest verdict that bears on it. One that nothing judged is unknown.
func JudgeRoutes(routes []RouteVerdict, existing *plan.Plan, findings []Finding) []RouteVerdict {
	gravest := map[ControllerPair]RouteVerdict{}
	note := func(pair ControllerPair, status Status, evidence Evidence) {
		have, found := gravest[pair]
		next := RouteVerdict{Status: status, Evidence: evidence}
		if !found || compareVerdicts(next, have) > 0 {
			gravest[pair] = next
		}
	}
	for _, f := range lists.Filter(findings, func(f Finding) bool { return slices.Contains(routeChecks, f.ID) }) {
		for _, pair := range routesOf(f) {
			note(pair, f.Found, f.Evidence)
		}
	}
	for _, saas := range existing.SAAS() {
		if pair, crosses := pairOf(saas); crosses && saas.Existing.Fault == state.SAASNoPath {
			note(pair, Fail, ByConsumer)
		}
	}
	return lists.Map(routes, func(r RouteVerdict) RouteVerdict {
		verdict := gravest[r.ControllerPair]
		r.Status, r.Evidence = verdict.Status, verdict.Evidence
		// A stored record and a proxy setting are judged by what they say, and not by a dial.
		if r.Evidence == "" && r.Status != Unknown {
			r.Evidence = ByClass
		}
		return r
	})
}

// routesOf lists the routes of which a route check's finding speaks.
func routesOf(f Finding) []ControllerPair {
	var pairs []ControllerPair
	for _, affected := range f.Affected {
		pair := affected.Route
		if affected.Relation != nil {
			pair, _ = pairOf(affected.Relation.SAAS)
		}
		// What a user may not read is summed up in one finding, which affects more than its own routes.
		if pair.Consumer != nil && (f.Cause != lackOfAccess || !pair.Consumer.Superuser) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// compareVerdicts orders by gravity, and then by the strength of the evidence.
func compareVerdicts(a, b RouteVerdict) int {
	strength := func(r RouteVerdict) int { return slices.Index([]Evidence{ByClass, ByClient, ByConsumer}, r.Evidence) }
	return cmp.Or(cmp.Compare(a.Status.Severity(), b.Status.Severity()), cmp.Compare(strength(a), strength(b)))
}

// pairOf gives the controllers of a SAAS and of its offer, and reports whether a route lies between them.
func pairOf(saas *plan.SAAS) (ControllerPair, bool) {
	offering := saas.Offer.Model
	pair := ControllerPair{Consumer: saas.Model.Controller, Offerer: offering.Controller}
	return pair, offering.Controller.UUID != "" && !topology.SameController(saas.Model, offering)
}
