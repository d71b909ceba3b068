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

// Finding starts one on the route's offering controller.
func (r UsedRoute) Finding(status finding.Status, by finding.Evidence, format string, args ...any) finding.Finding {
	detail := fmt.Sprintf(format, args...)
	return finding.Finding{Status: status, Subject: r.Offerer.Name, Detail: detail, Evidence: by, Affected: r.Affected()}
}

// JudgeRoutes gives one finding for all the consuming controllers that meet the same fault. It judges each route
// without a name for its consumer, and then the first of each kind with the names of them all.
func JudgeRoutes(routes []UsedRoute, judge func(r UsedRoute, consumers string) finding.Finding) []finding.Finding {
	var findings []finding.Finding
	for _, alike := range lists.GroupBy(routes, func(r UsedRoute) finding.Words { return judge(r, "").Words() }) {
		consumers := prose.ListOf(alike, func(r UsedRoute) string { return r.Consumer.Name })
		f := judge(alike[0], consumers)
		for _, r := range alike[1:] {
			f = f.Affects(judge(r, consumers).Affected)
		}
		if f.Status == finding.Warn || f.Status == finding.Fail {
			f.Cause = finding.NoPathCause(consumers, f.Subject)
		}
		findings = append(findings, f)
	}
	return findings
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

// RunsOnKubernetes is a clause that says what kind of Service a controller has.
func RunsOnKubernetes(c *topology.Controller) string {
	return fmt.Sprintf("controller %s runs on Kubernetes with %s", c.Name, describeService(c))
}

func describeService(c *topology.Controller) string {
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
