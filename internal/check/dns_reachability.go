package check

import (
	"fmt"
	"net"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// DNSReachability is the check on the addresses that a controller advertises.
const DNSReachability finding.ID = "dns-reachability"

var dnsReachabilityCheck = Check{
	ID:          DNSReachability,
	Question:    "Will the consuming controller be given an address that it can use?",
	About:       OnRoutes,
	Judges:      Additions,
	Endpoints:   NoEndpoint,
	Reads:       state.KindAddresses | state.KindClouds | state.KindControllerProxy | state.KindSharedSecrets,
	MayUseFacts: true,
	Rejudged:    true,
	InDoctor:    DoctorUse{Forecasts: true, Reports: ClosedControllers},
	Run:         checkDNSReachability,
}

func checkDNSReachability(in *Input) []Finding {
	routes := in.Routes()
	// Whoever asked for a probe is not told "pass" on lesser evidence.
	judged := lists.Filter(routes, func(r network.UsedRoute) bool {
		return len(probeGaps(r)) == 0 || judgeAddresses(r, r.Consumer.Name).Status != Pass
	})
	return append(network.JudgeRoutes(judged, judgeAddresses), lists.FlatMap(routes, probeGaps)...)
}

func judgeAddresses(r network.UsedRoute, consumers string) Finding {
	if len(r.Addresses) == 0 {
		return addressesHidden(r)
	}
	best, note := network.AddressList(r.Best()), estimateNote(r.Route)
	switch r.Outlook {
	case topology.AnswersConsumer:
		return r.Finding(Pass, finding.ByConsumer, "%s can connect to %s%s", consumers, best, note)
	case topology.AnswersClient:
		return r.Finding(Pass, finding.ByClient, "%s answers this client with the certificate of %s%s",
			best, r.Offerer.Name, note)
	case topology.SamePlace:
		return r.Finding(Pass, finding.ByClass, "%s can use %s from the same cluster or host%s", consumers, best, note)
	case topology.HostRouted:
		if r.ClusterOnly() && network.JudgeOneHost(r, consumers).Status == Warn {
			// A mere doubt is left to controller-service-type, so that it is one warning.
			r.Relations = nil
		}
		return network.JudgeOneHost(r, consumers)
	case topology.Untried:
		f := r.Finding(Unknown, finding.ByClass, "%s was not dialled%s", network.DescribeAddresses(r.Best()), note)
		f.Why = "The address looks usable, but it has not been tested."
		f.Fixes = append(network.ProbeFixes(r.Route), command.RetryFix(nil))
		return f
	case topology.FailsClient:
		return addressesFailClient(r)
	case topology.ClusterUnsure:
		f := r.Finding(Warn, finding.ByClass, "%s can use an address of %s only from within its cluster: %s%s",
			consumers, r.Offerer.Name, network.DescribeAddresses(r.Addresses), note)
		f.Why = "You lack the access to see whether the two controllers share a cluster. " +
			"If they do not, the relation will never form."
		f.Fixes = append(network.ProbeFixes(r.Route), network.AdvertiseFix(r.Offerer))
		return f
	default:
		return addressesUnusable(r, consumers)
	}
}

func estimateNote(r *topology.Route) string {
	if r.Advertised.Estimate {
		return "; this is an estimate, which apply checks again before it consumes"
	}
	return ""
}

func addressesHidden(r network.UsedRoute) Finding {
	f := r.Finding(Unknown, "",
		"%s shows the offering controller's addresses only in the consume details of an offer that exists", r.Offerer.Name)
	f.Why = "Until then there is no telling whether the consuming controller can use them. " +
		"apply judges the addresses once it has the details, before it consumes."
	f.Fixes = []Fix{command.Remark("Nothing to do.")}
	return f
}

func addressesFailClient(r network.UsedRoute) Finding {
	f := r.Finding(Warn, finding.ByClient, "no address that %s advertises answers this client: %s%s",
		r.Offerer.Name, network.DescribeAddresses(r.Addresses), estimateNote(r.Route))
	f.Why = "That was tested only from this machine. " +
		"If the consuming controller cannot connect either, the relation will never form."
	f.Fixes = append(network.ProbeFixes(r.Route), network.AdvertiseFix(r.Offerer))
	dialledDirectly := func(a topology.RouteAddress) bool { return a.Dial.Cause != state.DialProxy }
	switch {
	case slices.ContainsFunc(r.Best(), topology.RouteAddress.CertificateOutOfDate):
		f.Why = "Other controllers verify the same certificate, and refuse it unless this machine's clock is wrong."
		f.Fixes = []Fix{command.Advise("Check this machine's clock. If it is right, renew the certificate of %s.",
			r.Offerer.Name)}
	case !slices.ContainsFunc(r.Best(), dialledDirectly):
		f.Why = "This machine's HTTP proxy stopped the dial, which says nothing of the path between the controllers."
		f.Fixes = append(network.ProbeFixes(r.Route),
			command.Advise("To dial them directly from here, add the addresses to no_proxy."))
	}
	return f
}

func addressesUnusable(r network.UsedRoute, consumers string) Finding {
	status, evidence, note := Fail, network.FailureEvidence(r.Route), estimateNote(r.Route)
	why, fixes := network.ExplainUnusable(r.Route)
	if len(r.Relations) == 0 || slices.ContainsFunc(r.Relations, plan.IsNew) {
		why += " Juju would accept every step, and the relation would never form."
	}
	if r.Connected {
		status, evidence = Warn, finding.ByConsumer
		note += "; a connection made earlier is still up"
		why = "An open connection keeps working after its address has become unusable. " +
			"But secrets and firewall changes each need a new connection, and so does a restart."
	}
	if !r.Offerer.Config.Known() && !r.Offerer.JAAS {
		note += "; " + unread.Clause("its public-dns-address, which would count too", r.Offerer.Config.Err())
	}
	f := r.Finding(status, evidence, "%s cannot use any address that %s advertises: %s%s",
		consumers, r.Offerer.Name, network.DescribeAddresses(r.Addresses), note)
	f.Why, f.Fixes = why, fixes
	return f
}

// probeGaps reports a probe that was asked for and could not settle the matter.
func probeGaps(r network.UsedRoute) []Finding {
	missed := lists.Filter(r.Addresses, func(a topology.RouteAddress) bool { return a.Probe.Err() != nil })
	if r.Outlook == topology.AnswersConsumer || len(missed) == 0 {
		return nil
	}
	return []Finding{{
		Status:  Unknown,
		Subject: r.Offerer.Name,
		Detail: fmt.Sprintf("cannot probe %s from %s: %s", network.AddressList(missed), r.Consumer.Name,
			missed[0].Probe.Err()),
		Why:      "Only a test from the consuming controller shows that it can connect.",
		Fixes:    []Fix{probeByHandFix(r.Consumer, missed)},
		Evidence: finding.ByConsumer,
		Affected: r.Affected(),
	}}
}

func probeByHandFix(c *topology.Controller, addresses []topology.RouteAddress) Fix {
	target := []string{"--all"}
	switch {
	case c.JAAS:
		return command.Advise("Ask the operators of %s whether its controllers can connect to these addresses.", c.Name)
	case c.OnKubernetes(nil) && !catalog.HasControllerUnit(c.Version):
		return command.Advise("Try these addresses from the pod of %s, with kubectl exec.", c.Name)
	case c.OnKubernetes(nil):
		target = []string{"--unit", "controller/0"}
	}
	own := c.OwnOrStandIn().Ref
	commands := lists.Map(addresses, func(a topology.RouteAddress) command.Line {
		host, port, _ := net.SplitHostPort(a.Text)
		// juju exec hands its one argument to a shell, so the address is quoted twice.
		script := shell.Command("bash", "-c", `exec 3<>"/dev/tcp/$1/$2" && echo open`, "_", host, port)
		return command.InModel(own, "exec", slices.Concat(target, []string{"--", script})...)
	})
	return command.Advise("An admin of %s can try it by hand:", own).Run(commands...)
}
