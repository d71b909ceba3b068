package check

import (
	"fmt"

	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func controllerServiceTypeCheck() Check {
	return Check{
		ID:               "controller-service-type",
		Question:         "Does the offering controller's Kubernetes service let the consuming controller in?",
		About:            OnRoutes,
		Judges:           Additions,
		WithoutEndpoints: true,
		Reads:            state.KindAddresses | state.KindClouds | state.KindControllerProxy,
		Run:              checkControllerServiceType,
	}
}

func checkControllerServiceType(in *Input) []Finding {
	var findings []routeFinding
	for _, r := range in.routes() {
		if r.OffererOnKubernetes() && len(r.Addresses) > 0 {
			findings = append(findings, judgeService(r))
		}
	}
	return mergeRoutes(findings)
}

func judgeService(r usedRoute) routeFinding {
	which := func(ending string) func(string) string {
		return func(consumers string) string {
			return fmt.Sprintf("controller %s runs on Kubernetes with %s, which %s %s",
				r.Offerer.Name, describeService(r.Offerer), consumers, ending)
		}
	}
	var f routeFinding
	switch {
	case !r.ClusterOnly():
		exposed := saying("controller %s is exposed beyond its cluster at %s", r.Offerer.Name, addressList(r.Exposed()))
		return newRouteFinding(r, Pass, ByClass, exposed)
	case r.Outlook == topology.AnswersConsumer:
		return newRouteFinding(r, Pass, ByConsumer, which("can reach all the same"))
	case r.Placement == topology.Inside:
		return newRouteFinding(r, Pass, ByClass, which("can use from within that cluster"))
	case r.Outlook == topology.HostRouted:
		return judgeOneHost(r)
	case r.Outlook == topology.ClusterUnsure:
		f = newRouteFinding(r, Warn, ByClass,
			which("can use only from within that cluster; it is not known whether they share one"))
	case r.Connected:
		f = newRouteFinding(r, Warn, ByConsumer,
			which("cannot use from outside that cluster; a connection made earlier is still up"))
	default:
		f = newRouteFinding(r, Fail, failureEvidence(r.Route), which("cannot use from outside that cluster"))
	}
	f.Why = fmt.Sprintf("The consuming controller must dial the offering one itself, and is given only %s. "+
		"Your juju client gets in through a port-forward, or from the cluster's own host. "+
		"Another controller can do neither.", describeAddresses(r.Addresses))
	f.Fixes = append(exposeControllerFixes(r.Offerer), ownRouteFixes(r.Route)...)
	return f
}

// ownRouteFixes is for an operator who knows of a route that the class of an address does not show.
func ownRouteFixes(r *topology.Route) []Fix {
	if r.Consumer.Probes != nil {
		return nil
	}
	return []Fix{advise("If you have routed these addresses yourself, " +
		"--probe tests them from the consuming controller.")}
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
