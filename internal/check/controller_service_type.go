package check

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func controllerServiceType(j *judge) {
	var verdicts []verdict
	for _, r := range j.routes {
		if !r.to.JAAS && r.to.OnKubernetes(r.advertised.Addresses) && len(r.addresses) > 0 {
			verdicts = append(verdicts, serviceVerdict(r))
		}
	}
	j.reportRoutes(verdicts)
}

func serviceVerdict(r *route) verdict {
	v := verdict{Finding: Finding{Status: Pass, Subject: r.to.Name, Evidence: ByClass}, route: r}
	say := func(ending string) func(string) string {
		return func(from string) string {
			return fmt.Sprintf("controller %s runs on Kubernetes with %s, which %s %s", r.to.Name, serviceOf(r.to), from, ending)
		}
	}
	exposed := lists.Filter(r.addresses, func(a address) bool { return !a.inCluster() && a.class != state.Loopback })
	best, _ := r.best()
	switch {
	case len(exposed) > 0:
		v.words = func(string) string {
			return fmt.Sprintf("controller %s is exposed beyond its cluster at %s", r.to.Name, listOf(exposed, addressText))
		}
		return v
	case best == probed:
		v.Evidence, v.words = ByConsumer, say("can reach all the same")
		return v
	case r.place == inside:
		v.words = say("can use from within that cluster")
		return v
	case best == doubtful:
		v.Status, v.words = Warn, say("can use only from within that cluster; whether they share one cannot be told")
	case r.live:
		v.Status, v.Evidence, v.words = Warn, ByConsumer, say("cannot use from outside that cluster; a connection made earlier is still up")
	default:
		v.Status, v.Evidence, v.words = Fail, r.evidence(), say("cannot use from outside that cluster")
	}
	v.Why = "The consuming controller must dial the offering one itself. Your juju client gets in through a port-forward or from the cluster's own host, which another controller cannot use."
	v.Fix = exposeController(r.to)
	return v
}

func addressText(a address) string { return a.text }

func serviceOf(c *topology.Controller) string {
	if !c.Tunnel.Configured() || !c.Tunnel.Service.Known() {
		return "a cluster-only service"
	}
	switch service := c.Tunnel.Service.Value; {
	case len(service.External) > 0:
		return fmt.Sprintf("a %s service whose outside address it does not advertise", service.Type)
	case service.Type != "ClusterIP":
		return fmt.Sprintf("a %s service that has no outside address", service.Type)
	}
	return "a cluster-only service (ClusterIP)"
}

// exposeController gives the ways to let other controllers reach one on Kubernetes.
func exposeController(c *topology.Controller) []string {
	if outsideAddress(c) != "" {
		return publishAddress(c)
	}
	cloud := "CLOUD"
	own, found := c.OwnSummary()
	if found {
		cloud = own.Cloud
	}
	namespace := "controller-" + cmp.Or(c.Config.Value.Name, c.Name)
	if c.Tunnel.Configured() {
		namespace = c.Tunnel.Namespace
	}
	bootstrap := shell.Command("juju", "bootstrap", cloud, c.Name+"-lb", "--config", "controller-service-type=loadbalancer")
	if !found {
		bootstrap = "# " + bootstrap
	}
	return []string{
		advice("The service type is fixed at bootstrap. Offer from a controller that has a load balancer:"),
		bootstrap,
		advice("Or put a balancer in front of this one, and set its address as public-dns-address:"),
		"# " + shell.Command("kubectl", "-n", namespace, "expose", "service", "controller-service", "--name", "controller-external", "--type", "LoadBalancer"),
	}
}

// outsideAddress gives an address that the controller's Service has and Juju does not know of.
func outsideAddress(c *topology.Controller) string {
	if !c.Tunnel.Configured() {
		return ""
	}
	external := slices.Sorted(slices.Values(c.Tunnel.Service.Value.External))
	if len(external) == 0 {
		return ""
	}
	return net.JoinHostPort(external[0], apiPort(c))
}

func apiPort(c *topology.Controller) string {
	const usual = 17070
	port := c.Config.Value.APIPort
	if len(c.Addresses) > 0 {
		port = cmp.Or(port, c.Addresses[0].Port)
	}
	return strconv.Itoa(cmp.Or(port, usual))
}

// publishAddress gives the one lasting way to change what a controller
// advertises. An address that a client substitutes is overwritten later.
func publishAddress(c *topology.Controller) []string {
	if c.JAAS {
		return []string{advice("Ask the operators of %s to register a public DNS name for the controller behind it, or to upgrade JIMM.", c.Name)}
	}
	if known := outsideAddress(c); known != "" && known != c.Config.Value.PublicDNSAddress {
		return []string{advice("Have %s advertise its service's outside address:", c.Name), onController(c.Name, "controller-config", "public-dns-address="+known)}
	}
	return []string{
		advice("Have %s advertise a full name or an IP address that other controllers can reach. Fill in HOST:", c.Name),
		"# " + onController(c.Name, "controller-config", "public-dns-address=HOST:"+apiPort(c)),
	}
}
