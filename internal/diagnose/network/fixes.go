package network

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// OwnRouteFixes is for an operator who knows of a route that the class of an address does not show.
func OwnRouteFixes(r *topology.Route) []command.Fix {
	if r.Consumer.Probes != nil {
		return nil
	}
	return []command.Fix{command.Advise("If you have routed these addresses yourself, " +
		"--probe tests them from the consuming controller.")}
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

// ExemptFix adds the routes' addresses to the controller's no-proxy list. Juju
// replaces a value whole, so the command repeats what is there.
func ExemptFix(c *topology.Controller, routes ...*topology.Route) command.Fix {
	hosts := lists.Map(lists.FlatMap(routes, (*topology.Route).ViaProxy), topology.RouteAddress.ExemptEntry)
	proxy := c.Proxy()
	setting := proxy.ExemptKey + "=" + prose.Commas(lists.Distinct(slices.Concat(proxy.Exempt, hosts)))
	return command.Advise("Let the proxy pass port %d, or exempt the addresses:", routes[0].Offerer.APIPort()).
		Run(command.InModel(c.Own.Ref, "model-config", setting))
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
	bootstrap := command.Advise("The service type is fixed at bootstrap. Offer from a controller that has a load balancer:").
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
	balancer := command.Advise("Or put a balancer in front of this one, and fill in its address for HOST:").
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

// RecordFault says what is wrong with a stored record; empty if nothing is.
func RecordFault(r *topology.Route, record topology.Record) string {
	from, to := r.Consumer.Name, r.Offerer.Name
	switch {
	case record.FailsProbe():
		return fmt.Sprintf("%s cannot connect to any address that it has stored for %s: %s", from, to,
			DescribeAddresses(record.Addresses))
	case record.OtherCA:
		return fmt.Sprintf("the CA certificate that %s has stored for %s is not that controller's", from, to)
	case record.Outdated:
		return fmt.Sprintf("%s has stored %s for %s, which today gives %s", from, AddressList(record.Addresses), to,
			AddressList(r.Addresses))
	case record.Outlook == topology.Unusable && r.Outlook > topology.FailsClient:
		return fmt.Sprintf("%s has stored only %s for %s, without %s", from, DescribeAddresses(record.Addresses), to,
			AddressList(r.Best()))
	}
	return ""
}

// ConsumedOffer is an existing SAAS with the offer that it stands for.
type ConsumedOffer struct {
	step.Place
	SAAS state.SAAS
}

// Refreshable reports whether the SAAS can be consumed again. Juju would destroy a terminated one by force.
func (c ConsumedOffer) Refreshable() bool {
	return c.SAAS.Fault != state.SAASTerminated && !c.SAAS.Dying && c.Offering.Offer(c.URL.Name) != nil
}

// RefreshableSAAS prefers a SAAS in a model that the user may change. It is nil if there is none.
func RefreshableSAAS(relations []*plan.Relation) *ConsumedOffer {
	var found *ConsumedOffer
	for _, r := range relations {
		if r.SAAS.Existing == nil {
			continue
		}
		c := ConsumedOffer{step.Place{Model: r.Model, Offering: r.Offer.Model, URL: r.Offer.URL}, *r.SAAS.Existing}
		if c.Refreshable() && (found == nil || !found.Model.MayWrite() && c.Model.MayWrite()) {
			found = &c
		}
	}
	return found
}

// ConsumeAgainFix rewrites the record, which only a consume can do. c may be nil.
func ConsumeAgainFix(r *topology.Route, c *ConsumedOffer) command.Fix {
	if c == nil {
		return command.Advise("Consume any offer of %s in any model of %s, with juju-xrel apply. That rewrites the record.",
			r.Offerer.Name, r.Consumer.Name)
	}
	record := r.Record(c.Offering.UUID)
	refresh := step.NewRefresh(c.Place, c.SAAS, record.Stored.Value.Addresses, r.Advertised.Addresses)
	if fixed, twice := catalog.RecordsMovedModelTwice(c.Model.Release()); twice && mayHaveMigrated(r, c, record) {
		return command.Advise("If the offering model has migrated, let %[1]s reach its old controller, whose redirect "+
			"mends the record. If that is gone, upgrade %[1]s to Juju %[2]s first, or it would tie the model to both. "+
			"After that, or if the model never moved, consume again:", r.Consumer.Name, fixed).Doing(refresh).AsConditional()
	}
	fix := command.Advise("Consume again under the same name, which rewrites the record and leaves the SAAS as it is:")
	fix = fix.Doing(refresh)
	fix.Repair, fix.Scope, fix.RepairOnly = command.RepairRecord, juju.Scope{Model: c.Model.Ref}, r.JujuOmitsPublicAddress()
	fix.Probed = slices.ContainsFunc(record.Addresses, topology.RouteAddress.FailsProbe)
	if losesStoredAddress(r, record) {
		fix.Allow, fix.OmitYes = []command.Repair{command.RepairRecord}, len(c.Model.Status.Value.SAAS) > 1
	}
	return fix
}

// mayHaveMigrated reports whether both the SAAS and the record may be those of the offering model's old controller.
func mayHaveMigrated(r *topology.Route, c *ConsumedOffer, record topology.Record) bool {
	nickname := c.SAAS.URL.Model.Controller
	return record.OtherCA && record.Outdated && nickname != r.Offerer.Name
}

// losesStoredAddress is false for an address that fails a probe, as long as a new one passes it.
func losesStoredAddress(r *topology.Route, record topology.Record) bool {
	if !record.Stored.Known() {
		return state.KindOf(record.Stored.Err()) != state.NotFound
	}
	droppedAfterProbe := slices.ContainsFunc(record.Addresses, func(a topology.RouteAddress) bool {
		return a.FailsProbe() && !slices.Contains(r.Advertised.Addresses, a.Text)
	})
	return len(record.Unadvertised) > 0 || droppedAfterProbe && r.Outlook != topology.AnswersConsumer
}
