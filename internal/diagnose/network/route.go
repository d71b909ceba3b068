// Package network words what is wrong with the way from one controller to another, and how to mend it.
package network

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/diagnose/secrets"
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

// JudgeOneHost judges a route that works only if this host routes the cluster IP to LXD. Tutorials
// and CI run so. Reading a secret takes a dial of its own, which has been reported to fail there.
func JudgeOneHost(r UsedRoute) RouteFinding {
	// A healthy relation has read whatever secret it needs.
	unproven := lists.Filter(r.Relations, plan.IsUnproven)
	always := lists.Filter(unproven, secrets.OfferedAre(catalog.Always))
	sometimes := lists.Filter(unproven, secrets.OfferedAre(catalog.Sometimes))
	switch doomed := lists.Filter(always, plan.IsNew); {
	case len(doomed) > 0:
		return oneHostDoubt(r, finding.Fail, doomed, "passes")
	case len(always) > 0:
		return oneHostDoubt(r, finding.Warn, always, "passes")
	case len(sometimes) > 0 && !r.Connected:
		return oneHostDoubt(r, finding.Warn, sometimes, "may pass")
	}
	return NewRouteFinding(r, finding.Pass, finding.ByClient, ConsumersThen(
		"runs on LXD and the cluster IP %s answers this client, so one host probably routes between them",
		AddressList(r.Best())))
}

func oneHostDoubt(r UsedRoute, status finding.Status, relations []*plan.Relation, verb string) RouteFinding {
	f := NewRouteFinding(UsedRoute{r.Route, relations}, status, finding.ByClient, func(consumers string) string {
		return fmt.Sprintf("controller %s runs on Kubernetes with %s, "+
			"which %s can use only if this host routes %s to LXD",
			r.Offerer.Name, DescribeService(r.Offerer), consumers, AddressList(r.Best()))
	})
	f.Why = fmt.Sprintf("It probably does, since that address answers here. But %s %s a secret, "+
		"and reading one has been "+
		"reported to fail in this layout after the relation had formed. The addresses given are %s.",
		secrets.InterfacesOf(relations), verb, DescribeAddresses(r.Addresses))
	f.Fixes = append(ProbeFixes(r.Route), ExposeControllerFixes(r.Offerer)...)
	return f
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
