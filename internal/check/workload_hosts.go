package check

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

// Juju shows an application what the other end wrote and, on 4.0, some of what it wrote
// itself. So what one end publishes is gathered from both models.

// hostsOfOffered gives the hosts in use that the offered application has written to a relation.
func hostsOfOffered(offered, consumer side, link *topology.Link) state.Fact[[]state.Published] {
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

// hostsOfConsumer gives the hosts in use that the consumer has written to a relation.
func hostsOfConsumer(consumer, offered side, link *topology.Link) state.Fact[[]state.Published] {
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

// hostsOnEndpoint gives the hosts in use that an application has written to any relation of the endpoint.
func hostsOnEndpoint(s side) []state.Published {
	if s.hidden {
		return nil
	}
	hosts := lists.Filter(shownTo(s).Value, func(p state.Published) bool {
		return p.Own && p.Endpoint == s.endpoint.Name
	})
	for _, relation := range s.model.RelationsOf(s.name, s.endpoint.Name) {
		_, far, _ := relation.From(s.name)
		hosts = append(hosts, writtenTo(s.model.Received[far.Application].Value, false, relation.ID)...)
	}
	return inUse(s, hosts)
}

func shownTo(s side) state.Fact[[]state.Published] {
	if s.hidden {
		return state.Fact[[]state.Published]{}
	}
	return s.model.Received[s.name]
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
func sentBy(consumer side, hosts []state.Published) []state.Published {
	application, _ := consumer.application()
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
func inUse(writer side, hosts []state.Published) []state.Published {
	known := catalog.Lookup(writer.endpoint.Interface)
	var used []state.Published
	for _, key := range known.UsedKeys(writer.endpoint.Role) {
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
	shortNameHost   hostKind = "short name"
	machineNameHost hostKind = "machine's own name"
	loopbackHost    hostKind = "loopback address"
	linkLocalHost   hostKind = "link-local address"
)

func (k hostKind) worksInCluster() bool {
	return k == podIPHost || k == clusterIPHost || k == clusterNameHost
}

// limit says how far a host of a kind that does not work in the whole cluster is of use.
func (k hostKind) limit() string {
	switch k {
	case shortNameHost:
		return "A short name resolves only in the publisher's own namespace, and each model has another."
	case machineNameHost:
		return "A machine's bare or .lxd name resolves only on its own network."
	default:
		return "Such an address never leads beyond the caller's own machine or local link."
	}
}

// hostFault is a published host that its reader cannot use.
type hostFault struct {
	host, key string
	kind      hostKind
}

func (f hostFault) String() string { return fmt.Sprintf("%s in %s (%s)", f.host, f.key, f.kind) }

// unusableHosts lists the hosts of a server that the units of another model cannot use.
func unusableHosts(server side, client *topology.Model, hosts []state.Published) []hostFault {
	if len(hosts) == 0 {
		return nil
	}
	sameCluster := topology.SameCluster(server.model, client) == topology.Inside
	routed := topology.HostRoutes(client, server.model)
	var faults []hostFault
	for _, published := range hosts {
		kind := kindOfHost(server, published.Host)
		routable := kind == podIPHost || kind == clusterIPHost
		works := kind == "" || sameCluster && kind.worksInCluster() || routed && routable
		if !works {
			faults = append(faults, hostFault{host: published.Host, key: published.Key, kind: kind})
		}
	}
	return faults
}

// kindOfHost is empty for a host that may work from anywhere.
func kindOfHost(server side, host string) hostKind {
	if ip, err := netip.ParseAddr(host); err == nil {
		return kindOfIP(server, ip)
	}
	class := state.ClassOfHost(host)
	onMachines := !mayBeOnKubernetes(server.model)
	switch {
	case class == state.Loopback:
		return loopbackHost
	case class == state.ClusterName:
		return clusterNameHost
	case strings.HasSuffix(host, ".lxd"), class == state.Unqualified && onMachines:
		return machineNameHost
	case strings.HasSuffix(host, "-endpoints"), class == state.Unqualified:
		return shortNameHost
	case !onMachines && strings.HasPrefix(host, server.name) && strings.HasSuffix(host, "."+server.model.Ref.Name):
		// A Service's name followed by its namespace.
		return clusterNameHost
	}
	return ""
}

func kindOfIP(server side, ip netip.Addr) hostKind {
	application, _ := server.application()
	host := ip.String()
	switch {
	case state.ClassOfHost(host) == state.Loopback:
		return loopbackHost
	case ip.IsLinkLocalUnicast():
		return linkLocalHost
	case !server.model.Kubernetes:
		return ""
	case isUnitAddress(application, host):
		return podIPHost
	case host == application.Address && server.model.IsClusterIP(host):
		return clusterIPHost
	}
	return ""
}
