package network

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"

	"juju-xrel/internal/command"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OwnRouteFixes is for an operator who knows of a route that the class of an address does not show.
func OwnRouteFixes(r *topology.Route) []command.Fix {
	if r.Consumer.Probes != nil {
		return nil
	}
	return []command.Fix{command.Advise("If you have routed these addresses yourself, test them with --probe.")}
}

func ExplainUnusable(r *topology.Route) (why string, fixes []command.Fix) {
	some := func(test func(topology.RouteAddress) bool) bool { return slices.ContainsFunc(r.Addresses, test) }
	advertise := AdvertiseFix(r.Offerer)
	fixes = append([]command.Fix{advertise}, OwnRouteFixes(r)...)
	switch {
	case some(func(a topology.RouteAddress) bool { return a.Unverifiable }):
		return "Without a CA certificate only a DNS name with a publicly trusted certificate can be verified.",
			[]command.Fix{advertise}
	case some(func(a topology.RouteAddress) bool { return a.FailsProbe() && a.Class == state.Ordinary }):
		return "These were tried from the consuming controller itself.", []command.Fix{openAPIPortFix(r), advertise}
	case some(func(a topology.RouteAddress) bool { return a.Class == state.Unqualified }):
		return "A name without a domain resolves only on its own network. " +
			"That it resolves on this machine proves nothing.", fixes
	case some(topology.RouteAddress.InCluster):
		return "Cluster names and cluster IPs work only inside that cluster, even if they answer on this machine.",
			fixes
	}
	return "Such an address leads the consuming controller back to itself.", fixes
}

// ExemptFix adds the routes' addresses to the controller's no-proxy list, and keeps the rest.
func ExemptFix(c *topology.Controller, routes ...*topology.Route) command.Fix {
	hosts := lists.Map(lists.FlatMap(routes, (*topology.Route).ViaProxy), topology.RouteAddress.ExemptEntry)
	proxy := c.Proxy()
	return command.Widen(command.ListSetting{Model: c.Own.Ref, Key: proxy.ExemptKey}, hosts, func(hosts []string) command.Fix {
		setting := proxy.ExemptKey + "=" + prose.Commas(lists.Distinct(slices.Concat(proxy.Exempt, hosts)))
		return command.Advise("Let the proxy pass port %d, or exempt the addresses:", routes[0].Offerer.APIPort()).
			Run(command.InModel(c.Own.Ref, "model-config", setting))
	})
}

// ProbeFixes suggests --probe, unless it was given.
func ProbeFixes(r *topology.Route) []command.Fix {
	if r.Consumer.Probes != nil {
		return nil
	}
	return []command.Fix{command.Advise("Add --probe to test the path from the consuming controller itself.")}
}

func openAPIPortFix(r *topology.Route) command.Fix {
	return command.Advise("Open port %d of %s to the consuming controller, and check its DNS.", r.Offerer.APIPort(),
		r.Offerer.Name)
}

// ExposeControllerFixes gives the ways to let other controllers reach one on Kubernetes.
func ExposeControllerFixes(c *topology.Controller) []command.Fix {
	if serviceAddress(c) != "" {
		return []command.Fix{AdvertiseFix(c)}
	}
	own, seen := c.OwnSummary()
	bootstrap := command.Advise("Only bootstrap sets the service type, so offer from a new controller:").
		Run(command.Line{"juju", "bootstrap", cmp.Or(own.Cloud, "CLOUD"), c.Name + "-lb", "--config",
			"controller-service-type=loadbalancer"})
	if !seen {
		bootstrap = bootstrap.AsConditional()
	}
	namespace := cmp.Or(c.Tunnel.Namespace, "controller-"+cmp.Or(c.Config.Value.Name, c.Name))
	expose := command.Line{
		"kubectl", "-n", namespace, "expose", "service", "controller-service",
		"--name", "controller-external", "--type", "LoadBalancer",
	}
	balancer := command.Advise("Or put a load balancer in front of this one. HOST is its address:").
		Run(expose, PublicAddressCommand(c, blankAddress(c))).AsConditional()
	return []command.Fix{bootstrap, balancer}
}

// AdvertiseFix gives the one lasting way to change what a controller advertises.
// An address that a client substitutes is overwritten later.
func AdvertiseFix(c *topology.Controller) command.Fix {
	if c.JAAS {
		return command.Advise("Ask the operators of %s to register a public DNS name for the controller behind it, "+
			"or to upgrade JIMM.", c.Name)
	}
	if known := serviceAddress(c); known != "" && known != c.Config.Value.PublicDNSAddress {
		return command.Advise("Have %s advertise its service's outside address:", c.Name).Run(PublicAddressCommand(c, known))
	}
	return command.Advise("Have %s advertise a full name or an IP address that other controllers can reach. Fill in HOST:",
		c.Name).
		Run(PublicAddressCommand(c, blankAddress(c))).AsConditional()
}

func PublicAddressCommand(c *topology.Controller, address string) command.Line {
	return command.OnController(c.Name, "controller-config", "public-dns-address="+address)
}

func blankAddress(c *topology.Controller) string { return fmt.Sprintf("HOST:%d", c.APIPort()) }

// serviceAddress gives an outside address of the controller's Kubernetes Service; empty if it has none.
func serviceAddress(c *topology.Controller) string {
	external := c.Tunnel.Service.Value.External
	if len(external) == 0 {
		return ""
	}
	return net.JoinHostPort(slices.Min(external), strconv.Itoa(c.APIPort()))
}
