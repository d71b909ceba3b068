package check

import (
	"fmt"
	"net"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func dnsReachabilityCheck() Check {
	return Check{
		ID:               "dns-reachability",
		Question:         "Will the consuming controller be given an address that it can use?",
		About:            OnRoutes,
		Judges:           Additions,
		WithoutEndpoints: true,
		Reads:            state.KindAddresses | state.KindClouds | state.KindControllerProxy,
		Run:              checkDNSReachability,
	}
}

func checkDNSReachability(in *Input) []Finding {
	var judged []routeFinding
	var unprobed []Finding
	for _, r := range in.routes() {
		f, gaps := judgeAddresses(r), probeGaps(r)
		unprobed = append(unprobed, gaps...)
		// Whoever asked for a probe is not told "pass" on lesser evidence.
		if len(gaps) == 0 || f.Status != Pass {
			judged = append(judged, f)
		}
	}
	return append(mergeRoutes(judged), unprobed...)
}

func judgeAddresses(r usedRoute) routeFinding {
	if len(r.Addresses) == 0 {
		return addressesHidden(r)
	}
	best, note := addressList(r.Best()), estimateNote(r.Route)
	switch r.Outlook {
	case topology.AnswersConsumer:
		return newRouteFinding(r, Pass, ByConsumer, consumersThen("can connect to %s%s", best, note))
	case topology.AnswersClient:
		return newRouteFinding(r, Pass, ByClient,
			saying("%s answers this client with the certificate of %s%s", best, r.Offerer.Name, note))
	case topology.SamePlace:
		return newRouteFinding(r, Pass, ByClass,
			consumersThen("can use %s from the same cluster or host%s", best, note))
	case topology.HostRouted:
		return addressesOnOneHost(r)
	case topology.Untried:
		f := newRouteFinding(r, Unknown, ByClass, saying("%s was not dialled%s", describeAddresses(r.Best()), note))
		f.Why = "The address looks usable, but it has not been tested."
		f.Fixes = append(probeFixes(r.Route), retryFix())
		return f
	case topology.FailsClient:
		return addressesFailClient(r)
	case topology.ClusterUnsure:
		f := newRouteFinding(r, Warn, ByClass,
			consumersThen("can use an address of %s only from within its cluster: %s%s",
				r.Offerer.Name, describeAddresses(r.Addresses), note))
		f.Why = "You lack the access to see whether the two controllers share a cluster. " +
			"If they do not, the relation will never form."
		f.Fixes = append(probeFixes(r.Route), advertiseFix(r.Offerer))
		return f
	default:
		return addressesUnusable(r)
	}
}

func estimateNote(r *topology.Route) string {
	if r.Advertised.Estimate {
		return "; this is an estimate, which apply checks again before it consumes"
	}
	return ""
}

func addressesHidden(r usedRoute) routeFinding {
	f := newRouteFinding(r, Unknown, "", saying(
		"%s shows the offering controller's addresses only in the consume details of an offer that exists",
		r.Offerer.Name))
	f.Why = "Until then there is no telling whether the consuming controller can use them."
	f.Fixes = []Fix{advise("Nothing to do: apply judges the addresses once it has the details, before it consumes.")}
	return f
}

// addressesOnOneHost leaves a mere doubt to controller-service-type, so that it is one warning.
func addressesOnOneHost(r usedRoute) routeFinding {
	f := judgeOneHost(r)
	if f.Status == Warn && r.ClusterOnly() {
		return judgeOneHost(usedRoute{Route: r.Route})
	}
	return f
}

func addressesFailClient(r usedRoute) routeFinding {
	f := newRouteFinding(r, Warn, ByClient, saying("no address that %s advertises answers this client: %s%s",
		r.Offerer.Name, describeAddresses(r.Addresses), estimateNote(r.Route)))
	f.Why = "That was tested only from this machine. " +
		"If the consuming controller cannot connect either, the relation will never form."
	f.Fixes = append(probeFixes(r.Route), advertiseFix(r.Offerer))
	dialledDirectly := func(a topology.RouteAddress) bool { return a.Dial.Cause != state.DialProxy }
	switch {
	case slices.ContainsFunc(r.Best(), topology.RouteAddress.CertificateOutOfDate):
		f.Why = "Other controllers verify the same certificate, and refuse it unless this machine's clock is wrong."
		f.Fixes = []Fix{advise("Check this machine's clock. If it is right, renew the certificate of %s.",
			r.Offerer.Name)}
	case !slices.ContainsFunc(r.Best(), dialledDirectly):
		f.Why = "This machine's HTTP proxy stopped the dial, which says nothing of the path between the controllers."
		f.Fixes = append(probeFixes(r.Route), advise("To dial them directly from here, add the addresses to no_proxy."))
	}
	return f
}

func addressesUnusable(r usedRoute) routeFinding {
	status, evidence, note := Fail, failureEvidence(r.Route), estimateNote(r.Route)
	why, fixes := explainUnusable(r.Route)
	why += " Juju would accept every step, and the relation would never form."
	if r.Connected {
		status, evidence = Warn, ByConsumer
		note += "; a connection made earlier is still up"
		why = "An open connection keeps working after its address has become unusable. " +
			"But secrets and firewall changes each need a new connection, and so does a restart."
	}
	if !r.Offerer.Config.Known() && !r.Offerer.JAAS {
		note += "; " + cannotRead("its public-dns-address, which would count too", r.Offerer.Config.Err())
	}
	f := newRouteFinding(r, status, evidence, consumersThen("cannot use any address that %s advertises: %s%s",
		r.Offerer.Name, describeAddresses(r.Addresses), note))
	f.Why, f.Fixes = why, fixes
	return f
}

func explainUnusable(r *topology.Route) (why string, fixes []Fix) {
	some := func(test func(topology.RouteAddress) bool) bool { return slices.ContainsFunc(r.Addresses, test) }
	advertise := advertiseFix(r.Offerer)
	fixes = append([]Fix{advertise}, ownRouteFixes(r)...)
	switch {
	case some(func(a topology.RouteAddress) bool { return a.Unverifiable }):
		return "Without a CA certificate only a DNS name with a publicly trusted certificate can be verified.",
			[]Fix{advertise}
	case some(func(a topology.RouteAddress) bool { return a.FailsProbe() && a.Class == state.Ordinary }):
		return "These were tried from the consuming controller itself.", []Fix{openAPIPortFix(r), advertise}
	case some(func(a topology.RouteAddress) bool { return a.Class == state.Unqualified }):
		return "A name without a domain resolves only on its own network. " +
			"That it resolves on this machine proves nothing.", fixes
	case some(topology.RouteAddress.InCluster):
		return "Cluster names and cluster IPs work only inside that cluster, even if they answer on this machine.",
			fixes
	}
	return "Such an address leads the consuming controller back to itself.", fixes
}

// probeGaps reports a probe that was asked for and could not settle the matter.
func probeGaps(r usedRoute) []Finding {
	missed := lists.Filter(r.Addresses, func(a topology.RouteAddress) bool { return a.Probe.Err() != nil })
	if r.Outlook == topology.AnswersConsumer || len(missed) == 0 {
		return nil
	}
	return []Finding{{
		Status:  Unknown,
		Subject: r.Offerer.Name,
		Detail: fmt.Sprintf("cannot probe %s from %s: %s", addressList(missed), r.Consumer.Name,
			missed[0].Probe.Err()),
		Why:      "Only a test from the consuming controller shows that it can connect.",
		Fixes:    []Fix{probeByHandFix(r.Consumer, missed)},
		Evidence: ByConsumer,
		Affected: r.affected(),
	}}
}

func probeByHandFix(c *topology.Controller, addresses []topology.RouteAddress) Fix {
	target := []string{"--all"}
	switch {
	case c.JAAS:
		return advise("Ask the operators of %s whether its controllers can connect to these addresses.", c.Name)
	case c.OnKubernetes(nil) && !catalog.HasControllerUnit(c.Version):
		return advise("Try these addresses from the pod of %s, with kubectl exec.", c.Name)
	case c.OnKubernetes(nil):
		target = []string{"--unit", "controller/0"}
	}
	own := controllerModelRef(c)
	commands := lists.Map(addresses, func(a topology.RouteAddress) Command {
		host, port, _ := net.SplitHostPort(a.Text)
		// juju exec hands its one argument to a shell, so the address is quoted twice.
		script := shell.Command("bash", "-c", `exec 3<>"/dev/tcp/$1/$2" && echo open`, "_", host, port)
		return modelCommand(own, "exec", slices.Concat(target, []string{"--", script})...)
	})
	return advise("An admin of %s can try it by hand:", own).run(commands...)
}

// controllerModelRef names a controller's own model, by its usual name if the user cannot see it.
func controllerModelRef(c *topology.Controller) juju.ModelRef {
	if own, found := c.OwnSummary(); found {
		return own.Ref
	}
	return juju.ModelRef{Controller: c.Name, Owner: "admin", Name: "controller"}
}
