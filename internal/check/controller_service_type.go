package check

import (
	"fmt"

	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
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
	hasService := func(r network.UsedRoute) bool { return r.OffererOnKubernetes() && len(r.Addresses) > 0 }
	return network.JudgeRoutes(lists.Filter(in.Routes(), hasService), judgeService)
}

func judgeService(r network.UsedRoute, consumers string) Finding {
	which := func(status finding.Status, by finding.Evidence, ending string) Finding {
		return r.Finding(status, by, "%s, which %s %s", network.RunsOnKubernetes(r.Offerer), consumers, ending)
	}
	var f Finding
	switch {
	case !r.ClusterOnly():
		return r.Finding(Pass, finding.ByClass, "controller %s is exposed beyond its cluster at %s",
			r.Offerer.Name, network.AddressList(r.Exposed()))
	case r.Outlook == topology.AnswersConsumer:
		return which(Pass, finding.ByConsumer, "can reach all the same")
	case r.Placement == topology.Inside:
		return which(Pass, finding.ByClass, "can use from within that cluster")
	case r.Outlook == topology.HostRouted:
		return network.JudgeOneHost(r, consumers)
	case r.Outlook == topology.ClusterUnsure:
		f = which(Warn, finding.ByClass, "can use only from within that cluster; it is not known whether they share one")
	case r.Connected:
		f = which(Warn, finding.ByConsumer, "cannot use from outside that cluster; a connection made earlier is still up")
	default:
		f = which(Fail, network.FailureEvidence(r.Route), "cannot use from outside that cluster")
	}
	f.Why = fmt.Sprintf("The consuming controller must dial it, and is given only %s. "+
		"Your own client has other ways in.", network.DescribeAddresses(r.Addresses))
	f.Fixes = append(network.ExposeControllerFixes(r.Offerer), network.OwnRouteFixes(r.Route)...)
	return f
}
