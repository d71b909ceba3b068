package check

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// usedRoute is a route with the relations that take it. It has none if it is judged for its own sake.
type usedRoute struct {
	*topology.Route
	relations []*plan.Relation
}

// routes lists those that the wanted relations take, and then the unused ones.
func (in *Input) routes() []usedRoute {
	var routes []usedRoute
	keyOf := func(r *plan.Relation) topology.RouteKey { return topology.RouteKeyOf(r.Model, r.Offer.Model) }
	for _, relations := range lists.GroupBy(in.wanted, keyOf) {
		route := in.Graph.RouteBetween(relations[0].Model, relations[0].Offer.Model)
		if route == nil {
			continue
		}
		if in.consumeDetails != nil {
			route = route.With(*in.consumeDetails)
		}
		routes = append(routes, usedRoute{route, relations})
	}
	for _, pair := range in.UnusedRoutes {
		routes = append(routes, usedRoute{Route: in.Graph.Route(pair.Consumer, pair.Offerer)})
	}
	return routes
}

// affected gives the route's relations, or the route itself if it has none.
func (r usedRoute) affected() []Affected {
	if len(r.relations) == 0 {
		return []Affected{{Route: ControllerPair{Consumer: r.Consumer, Offerer: r.Offerer}}}
	}
	return affecting(r.relations...)
}

// routeFinding is a finding on one route, whose detail is worded once all the
// consuming controllers that share it are known.
type routeFinding struct {
	Finding
	consumer string
	detail   func(consumers string) string
}

func newRouteFinding(r usedRoute, status Status, evidence Evidence, detail func(consumers string) string) routeFinding {
	f := Finding{Status: status, Subject: r.Offerer.Name, Evidence: evidence, Affected: r.affected()}
	return routeFinding{Finding: f, consumer: r.Consumer.Name, detail: detail}
}

// saying is a detail that names no consuming controller.
func saying(format string, args ...any) func(string) string {
	return func(string) string { return fmt.Sprintf(format, args...) }
}

// consumersThen is a detail that begins with the consuming controllers.
func consumersThen(format string, args ...any) func(string) string {
	return func(consumers string) string { return consumers + " " + fmt.Sprintf(format, args...) }
}

// mergeRoutes gives one finding for all the consuming controllers that meet the same fault.
func mergeRoutes(findings []routeFinding) []Finding {
	type words struct {
		status          Status
		subject, detail string
	}
	var merged []Finding
	wordsOf := func(f routeFinding) words { return words{f.Status, f.Subject, f.detail("")} }
	for _, equal := range lists.GroupBy(findings, wordsOf) {
		consumers := listOf(equal, func(f routeFinding) string { return f.consumer })
		f := equal[0].Finding
		f.Detail = equal[0].detail(consumers)
		f.Affected = flatMap(equal, func(f routeFinding) []Affected { return f.Affected })
		if f.Status == Warn || f.Status == Fail {
			f.Cause = noPathCause(consumers, f.Subject)
		}
		merged = append(merged, f)
	}
	return merged
}

func noPathCause(consumer, offerer string) Cause { return causeOf("no-path", consumer, offerer) }

// failureEvidence says what it rests on that a route has no usable address.
func failureEvidence(r *topology.Route) Evidence {
	if slices.ContainsFunc(r.Addresses, topology.RouteAddress.FailsProbe) {
		return ByConsumer
	}
	return ByClass
}

func addressList(addresses []topology.RouteAddress) string {
	return listOf(addresses, func(a topology.RouteAddress) string { return a.Text })
}

// describeAddresses says what each address is, and what came of trying it.
func describeAddresses(addresses []topology.RouteAddress) string {
	return prose.List(lists.Map(addresses, func(a topology.RouteAddress) string {
		if note := addressNote(a); note != "" {
			return fmt.Sprintf("%s (%s)", a.Text, note)
		}
		return a.Text
	}))
}

func addressNote(a topology.RouteAddress) string {
	switch {
	case a.Unverifiable:
		return "an IP address, with no CA certificate"
	case a.SharedIP():
		return "the consuming controller's own address too"
	case a.FailsProbe():
		return dialFailure(a.Probe.Value)
	case a.Class != state.Ordinary:
		return a.Class.String()
	case a.Dial.Stage != state.DialOK:
		return dialFailure(a.Dial)
	}
	return ""
}

// dialFailure gives the reason in the dialler's own words, or else by how far it got.
func dialFailure(d state.Dial) string {
	byStage := map[state.DialStage]string{
		state.DialNoName:    "the name does not resolve",
		state.DialRefused:   "connection refused",
		state.DialSilent:    "no answer",
		state.DialWrongPeer: "the TLS handshake fails",
	}
	return cmp.Or(d.Detail, byStage[d.Stage])
}
