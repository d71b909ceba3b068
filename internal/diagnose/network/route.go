// Package network words what is wrong with the way from one controller to another, and how to mend it.
package network

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// UsedRoute is a route with the relations that take it. It has none if it is judged for its own sake.
type UsedRoute struct {
	*topology.Route
	Relations []*plan.Relation
}

// Affected gives the route's relations, or the route itself if it has none.
func (r UsedRoute) Affected() []finding.Affected {
	if len(r.Relations) == 0 {
		return []finding.Affected{{Route: topology.ControllerPair{Consumer: r.Consumer, Offerer: r.Offerer}}}
	}
	return finding.Affecting(r.Relations...)
}

// RouteFinding is a finding on one route, whose detail is worded once all the
// consuming controllers that share it are known.
type RouteFinding struct {
	finding.Finding
	consumer string
	detail   func(consumers string) string
}

func NewRouteFinding(
	r UsedRoute, status finding.Status, evidence finding.Evidence, detail func(consumers string) string,
) RouteFinding {
	f := finding.Finding{Status: status, Subject: r.Offerer.Name, Evidence: evidence, Affected: r.Affected()}
	return RouteFinding{Finding: f, consumer: r.Consumer.Name, detail: detail}
}

// Saying is a detail that names no consuming controller.
func Saying(format string, args ...any) func(string) string {
	return func(string) string { return fmt.Sprintf(format, args...) }
}

// ConsumersThen is a detail that begins with the consuming controllers.
func ConsumersThen(format string, args ...any) func(string) string {
	return func(consumers string) string { return consumers + " " + fmt.Sprintf(format, args...) }
}

// MergeRoutes gives one finding for all the consuming controllers that meet the same fault.
func MergeRoutes(findings []RouteFinding) []finding.Finding {
	type words struct {
		status          finding.Status
		subject, detail string
	}
	var merged []finding.Finding
	wordsOf := func(f RouteFinding) words { return words{f.Status, f.Subject, f.detail("")} }
	for _, equal := range lists.GroupBy(findings, wordsOf) {
		consumers := prose.ListOf(equal, func(f RouteFinding) string { return f.consumer })
		f := equal[0].Finding
		f.Detail = equal[0].detail(consumers)
		f.Affected = lists.FlatMap(equal, func(f RouteFinding) []finding.Affected { return f.Affected })
		if f.Status == finding.Warn || f.Status == finding.Fail {
			f.Cause = finding.NoPathCause(consumers, f.Subject)
		}
		merged = append(merged, f)
	}
	return merged
}

// FailureEvidence says what it rests on that a route has no usable address.
func FailureEvidence(r *topology.Route) finding.Evidence {
	if slices.ContainsFunc(r.Addresses, topology.RouteAddress.FailsProbe) {
		return finding.ByConsumer
	}
	return finding.ByClass
}

func AddressList(addresses []topology.RouteAddress) string {
	return prose.ListOf(addresses, func(a topology.RouteAddress) string { return a.Text })
}

// DescribeAddresses says what each address is, and what came of trying it.
func DescribeAddresses(addresses []topology.RouteAddress) string {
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

func DescribeService(c *topology.Controller) string {
	service := c.Tunnel.Service.Value
	switch {
	case !c.Tunnel.Service.Known():
		return "a cluster-only service"
	case len(service.External) > 0:
		return fmt.Sprintf("a %s service whose outside address it does not advertise", service.Type)
	case service.Type != "ClusterIP":
		return fmt.Sprintf("a %s service that has no outside address", service.Type)
	}
	return "a cluster-only service (ClusterIP)"
}
