// Package published finds the hosts that a workload has written to its relations, and who cannot use them.
package published

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func MayBeOnKubernetes(model *topology.Model) bool { return model.Kubernetes || !model.Listed }

// Juju shows an application what the other end wrote and, on 4.0, some of what it wrote
// itself. So what one end publishes is gathered from both models.

// HostsOfOffered gives the hosts in use that the offered application has written to a relation.
func HostsOfOffered(offered, consumer topology.Side, link *topology.Link) state.Fact[[]state.Published] {
	relation, found := link.Relation()
	if !found {
		return state.Fact[[]state.Published]{}
	}
	hosts := shownTo(consumer)
	hosts.Value = inUse(offered, slices.Concat(
		writtenTo(hosts.Value, false, relation.ID),
		writtenTo(shownTo(offered).Value, true, connectionIDs(link)...),
	))
	return hosts
}

// HostsOfConsumer gives the hosts in use that the consumer has written to a relation.
func HostsOfConsumer(consumer, offered topology.Side, link *topology.Link) state.Fact[[]state.Published] {
	relation, found := link.Relation()
	if !found {
		return state.Fact[[]state.Published]{}
	}
	hosts := shownTo(offered)
	hosts.Value = inUse(consumer, slices.Concat(
		sentBy(consumer, writtenTo(hosts.Value, false, connectionIDs(link)...)),
		writtenTo(shownTo(consumer).Value, true, relation.ID),
	))
	return hosts
}

// HostsOnEndpoint gives the hosts in use that an application has written to any relation of the endpoint.
func HostsOnEndpoint(s topology.Side) []state.Published {
	if s.Hidden {
		return nil
	}
	hosts := lists.Filter(shownTo(s).Value, func(p state.Published) bool {
		return p.Own && p.Endpoint == s.Endpoint.Name
	})
	for _, relation := range s.Model.RelationsOf(s.Name, s.Endpoint.Name) {
		_, far, _ := relation.From(s.Name)
		hosts = append(hosts, writtenTo(s.Model.Received[far.Application].Value, false, relation.ID)...)
	}
	return inUse(s, hosts)
}

func shownTo(s topology.Side) state.Fact[[]state.Published] {
	if s.Hidden {
		return state.Fact[[]state.Published]{}
	}
	return s.Model.Received[s.Name]
}

func writtenTo(hosts []state.Published, own bool, relationIDs ...int) []state.Published {
	return lists.Filter(hosts, func(p state.Published) bool {
		return p.Own == own && slices.Contains(relationIDs, p.RelationID)
	})
}

func connectionIDs(link *topology.Link) []int {
	return lists.Map(link.Connections(), func(c state.Connection) int { return c.RelationID })
}

// sentBy narrows the data of a model's connections to those that show the consumer's own
// address. Juju does not say whose a connection is, so all are kept if none does.
func sentBy(consumer topology.Side, hosts []state.Published) []state.Published {
	application, _ := consumer.Application()
	showsOwn := func(p state.Published) bool {
		return p.Host == application.Address || isUnitAddress(application, p.Host)
	}
	own := lists.Filter(hosts, showsOwn)
	if len(own) == 0 {
		return hosts
	}
	return writtenTo(hosts, false, lists.Map(own, func(p state.Published) int { return p.RelationID })...)
}

func isUnitAddress(application state.Application, host string) bool {
	return slices.ContainsFunc(application.Units, func(u state.Unit) bool { return u.Address == host })
}

// inUse keeps the hosts that the other workload connects to.
func inUse(writer topology.Side, hosts []state.Published) []state.Published {
	known := catalog.Lookup(writer.Endpoint.Interface)
	var used []state.Published
	for _, key := range known.UsedKeys(writer.Endpoint.Role) {
		used = append(used, lists.Filter(hosts, key.Holds)...)
		if known.FirstKey && len(used) > 0 {
			break
		}
	}
	if len(used) > 0 {
		return used
	}
	// The interface is not listed, or the charm speaks another version of it.
	return lists.Filter(hosts, func(p state.Published) bool {
		unused := slices.ContainsFunc(known.Addresses, func(k catalog.AddressKey) bool { return k.Key == p.Key })
		return !unused && !catalog.WrittenByJuju(p.Key)
	})
}

// hostKind is a kind of host that does not work everywhere.
type hostKind string

const (
	podIPHost       hostKind = "pod IP"
	clusterIPHost   hostKind = "cluster IP"
	clusterNameHost hostKind = "cluster DNS name"
	ShortNameHost   hostKind = "short name"
	machineNameHost hostKind = "machine's own name"
	loopbackHost    hostKind = "loopback address"
	linkLocalHost   hostKind = "link-local address"
)

func (k hostKind) WorksInCluster() bool {
	return k == podIPHost || k == clusterIPHost || k == clusterNameHost
}

// Limit says how far a host of a kind that does not work in the whole cluster is of use.
func (k hostKind) Limit() string {
	switch k {
	case ShortNameHost:
		return "A short name resolves only in the publisher's own namespace, and each model has another."
	case machineNameHost:
		return "A machine's bare or .lxd name resolves only on its own network."
	default:
		return "Such an address never leads beyond the caller's own machine or local link."
	}
}

// HostFault is a published host that its reader cannot use.
type HostFault struct {
	host, key string
	Kind      hostKind
}

func (f HostFault) String() string { return fmt.Sprintf("%s in %s (%s)", f.host, f.key, f.Kind) }

// UnusableHosts lists the hosts of a server that the units of another model cannot use.
func UnusableHosts(server topology.Side, client *topology.Model, hosts []state.Published) []HostFault {
	if len(hosts) == 0 {
		return nil
	}
	sameCluster := topology.SameCluster(server.Model, client) == topology.Inside
	routed := topology.HostRoutes(client, server.Model)
	var faults []HostFault
	for _, published := range hosts {
		kind := kindOfHost(server, published.Host)
		routable := kind == podIPHost || kind == clusterIPHost
		works := kind == "" || sameCluster && kind.WorksInCluster() || routed && routable
		if !works {
			faults = append(faults, HostFault{host: published.Host, key: published.Key, Kind: kind})
		}
	}
	return faults
}

// kindOfHost is empty for a host that may work from anywhere.
func kindOfHost(server topology.Side, host string) hostKind {
	if ip, err := netip.ParseAddr(host); err == nil {
		return kindOfIP(server, ip)
	}
	class := state.ClassOfHost(host)
	onMachines := !MayBeOnKubernetes(server.Model)
	switch {
	case class == state.Loopback:
		return loopbackHost
	case class == state.ClusterName:
		return clusterNameHost
	case strings.HasSuffix(host, ".lxd"), class == state.Unqualified && onMachines:
		return machineNameHost
	case strings.HasSuffix(host, "-endpoints"), class == state.Unqualified:
		return ShortNameHost
	case !onMachines && strings.HasPrefix(host, server.Name) && strings.HasSuffix(host, "."+server.Model.Ref.Name):
		// A Service's name followed by its namespace.
		return clusterNameHost
	}
	return ""
}

func kindOfIP(server topology.Side, ip netip.Addr) hostKind {
	application, _ := server.Application()
	host := ip.String()
	switch {
	case state.ClassOfHost(host) == state.Loopback:
		return loopbackHost
	case ip.IsLinkLocalUnicast():
		return linkLocalHost
	case !server.Model.Kubernetes:
		return ""
	case isUnitAddress(application, host):
		return podIPHost
	case host == application.Address && server.Model.IsClusterIP(host):
		return clusterIPHost
	}
	return ""
}
