package check

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"

	"juju-xrel/internal/topology"
)

// probeFixes suggests --probe, unless it was given.
func probeFixes(r *topology.Route) []Fix {
	if r.Consumer.Probes != nil {
		return nil
	}
	return []Fix{advise("Add --probe to test the path from the consuming controller itself.")}
}

func openAPIPortFix(r *topology.Route) Fix {
	return advise("Open port %d of %s to the consuming controller, and check its DNS.", r.Offerer.APIPort(),
		r.Offerer.Name)
}

// exposeControllerFixes gives the ways to let other controllers reach one on Kubernetes.
func exposeControllerFixes(c *topology.Controller) []Fix {
	if serviceAddress(c) != "" {
		return []Fix{advertiseFix(c)}
	}
	own, seen := c.OwnSummary()
	bootstrap := advise("The service type is fixed at bootstrap. Offer from a controller that has a load balancer:").
		run(Command{"juju", "bootstrap", cmp.Or(own.Cloud, "CLOUD"), c.Name + "-lb", "--config",
			"controller-service-type=loadbalancer"})
	if !seen {
		bootstrap = bootstrap.conditional()
	}
	namespace := cmp.Or(c.Tunnel.Namespace, "controller-"+cmp.Or(c.Config.Value.Name, c.Name))
	expose := Command{
		"kubectl", "-n", namespace, "expose", "service", "controller-service",
		"--name", "controller-external", "--type", "LoadBalancer",
	}
	balancer := advise("Or put a balancer in front of this one, and fill in its address for HOST:").
		run(expose, publicAddressCommand(c, blankAddress(c))).conditional()
	return []Fix{bootstrap, balancer}
}

// advertiseFix gives the one lasting way to change what a controller advertises.
// An address that a client substitutes is overwritten later.
func advertiseFix(c *topology.Controller) Fix {
	if c.JAAS {
		return advise("Ask the operators of %s to register a public DNS name for the controller behind it, "+
			"or to upgrade JIMM.", c.Name)
	}
	if known := serviceAddress(c); known != "" && known != c.Config.Value.PublicDNSAddress {
		return advise("Have %s advertise its service's outside address:", c.Name).run(publicAddressCommand(c, known))
	}
	return advise("Have %s advertise a full name or an IP address that other controllers can reach. Fill in HOST:",
		c.Name).
		run(publicAddressCommand(c, blankAddress(c))).conditional()
}

func publicAddressCommand(c *topology.Controller, address string) Command {
	return controllerCommand(c.Name, "controller-config", "public-dns-address="+address)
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
