package check

import (
	"fmt"

	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var controllerServiceTypeCheck = Check{
	ID:          "controller-service-type",
	Question:    "Does the offering controller's Kubernetes service let the consuming controller in?",
	About:       OnRoutes,
	Judges:      Additions,
	Endpoints:   NoEndpoint,
	Reads:       state.KindAddresses | state.KindClouds | state.KindControllerProxy | state.KindSharedSecrets,
	MayUseFacts: true,
	Rejudged:    true,
	InDoctor:    DoctorUse{Forecasts: true},
	Run:         checkControllerServiceType,
}

func checkControllerServiceType(in *Input) []Finding {
	var findings []network.RouteFinding
	for _, r := range in.Routes() {
		if r.OffererOnKubernetes() && len(r.Addresses) > 0 {
			findings = append(findings, judgeService(r))
		}
	}
	return network.MergeRoutes(findings)
}

func judgeService(r network.UsedRoute) network.RouteFinding {
	which := func(ending string) func(string) string {
		return func(consumers string) string {
			return fmt.Sprintf("controller %s runs on Kubernetes with %s, which %s %s",
				r.Offerer.Name, network.DescribeService(r.Offerer), consumers, ending)
		}
	}
	var f network.RouteFinding
	switch {
	case !r.ClusterOnly():
		exposed := network.Saying("controller %s is exposed beyond its cluster at %s", r.Offerer.Name,
			network.AddressList(r.Exposed()))
		return network.NewRouteFinding(r, Pass, finding.ByClass, exposed)
	case r.Outlook == topology.AnswersConsumer:
		return network.NewRouteFinding(r, Pass, finding.ByConsumer, which("can reach all the same"))
	case r.Placement == topology.Inside:
		return network.NewRouteFinding(r, Pass, finding.ByClass, which("can use from within that cluster"))
	case r.Outlook == topology.HostRouted:
		return network.JudgeOneHost(r)
	case r.Outlook == topology.ClusterUnsure:
		f = network.NewRouteFinding(r, Warn, finding.ByClass,
			which("can use only from within that cluster; it is not known whether they share one"))
	case r.Connected:
		f = network.NewRouteFinding(r, Warn, finding.ByConsumer,
			which("cannot use from outside that cluster; a connection made earlier is still up"))
	default:
		f = network.NewRouteFinding(r, Fail, network.FailureEvidence(r.Route), which("cannot use from outside that cluster"))
	}
	f.Why = fmt.Sprintf("The consuming controller must dial it, and is given only %s. "+
		"Your own client has other ways in.", network.DescribeAddresses(r.Addresses))
	f.Fixes = append(network.ExposeControllerFixes(r.Offerer), network.OwnRouteFixes(r.Route)...)
	return f
}
