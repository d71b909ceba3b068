package topology

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// MayBeOnKubernetes is true of a model that this user is not shown, too.
func (m *Model) MayBeOnKubernetes() bool { return m.Kubernetes || !m.Listed }

// UnusableAddress is what one end of a relation has published there, and the other end cannot use.
type UnusableAddress struct {
	Server, Client Side
	Hosts          []HostFault
}

func (a UnusableAddress) String() string {
	return prose.Printable(a.Server.Local() + " publishes " + prose.ListOf(a.Hosts, HostFault.String))
}

// UnusableAddresses judges the relation's own data. It leaves the health alone, since Juju has done its part.
func (l *Link) UnusableAddresses() []UnusableAddress {
	ofConsumer, ofOffered := l.Conduct()
	if len(ofConsumer.Hosts)+len(ofOffered.Hosts) == 0 {
		return nil
	}
	consumer, offered := SidesOf(l)
	var all []UnusableAddress
	judge := func(server, client Side, written Conduct) {
		if faults := server.UnusableHosts(client.Model, server.HostsInUse(written)); len(faults) > 0 {
			all = append(all, UnusableAddress{Server: server, Client: client, Hosts: faults})
		}
	}
	judge(offered, consumer, ofOffered)
	judge(consumer, offered, ofConsumer)
	return all
}

func isUnitAddress(application state.Application, host string) bool {
	return slices.ContainsFunc(application.Units, func(u state.Unit) bool { return u.Address == host })
}

// HostsInUse picks, of those that the side has written, the hosts that the other workload connects to.
// On an interface that is not listed, whoever publishes an address is taken to be dialled there.
func (s Side) HostsInUse(written Conduct) []state.Published {
	known, hosts := catalog.Lookup(s.Endpoint.Interface), written.Hosts
	if known.Listed && !known.Dialled(s.Endpoint.Role) {
		return nil
	}
	var used []state.Published
	for _, key := range known.UsedKeys(s.Endpoint.Role) {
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

// HostKind is a kind of host that does not work everywhere.
type HostKind string

const (
	podIPHost       HostKind = "pod IP"
	clusterIPHost   HostKind = "cluster IP"
	clusterNameHost HostKind = "cluster DNS name"
	ShortNameHost   HostKind = "short name"
	machineNameHost HostKind = "machine's own name"
	loopbackHost    HostKind = "loopback address"
	linkLocalHost   HostKind = "link-local address"
)

func (k HostKind) WorksInCluster() bool {
	return k == podIPHost || k == clusterIPHost || k == clusterNameHost
}

// Limit says how far a host of a kind that does not work in the whole cluster is of use.
func (k HostKind) Limit() string {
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
	Host, Key string
	Kind      HostKind
}

func (f HostFault) String() string { return fmt.Sprintf("%s in %s (%s)", f.Host, f.Key, f.Kind) }

// UnusableHosts lists the hosts of a server that the units of another model cannot use.
func (s Side) UnusableHosts(client *Model, hosts []state.Published) []HostFault {
	if len(hosts) == 0 {
		return nil
	}
	placement := SameCluster(s.Model, client)
	// A user is not shown the cloud of a model that only offers to them. One controller mostly has one cluster.
	unseenNeighbour := (!s.Model.Listed || !client.Listed) && SameController(s.Model, client)
	sameCluster := placement == Inside || placement == PerhapsInside && unseenNeighbour
	routed := HostRoutes(client, s.Model)
	var faults []HostFault
	for _, published := range hosts {
		kind := kindOfHost(s, published.Host)
		routable := kind == podIPHost || kind == clusterIPHost
		works := kind == "" || sameCluster && kind.WorksInCluster() || routed && routable
		if !works {
			faults = append(faults, HostFault{Host: published.Host, Key: published.Key, Kind: kind})
		}
	}
	return faults
}

// unnamedHosts has a host of each kind that names nobody.
var unnamedHosts = map[HostKind]string{
	"": "unnamed.invalid", clusterNameHost: "unnamed.svc", ShortNameHost: "unnamed",
	machineNameHost: "unnamed.lxd", loopbackHost: "localhost", linkLocalHost: "169.254.0.0",
}

// Unnamed gives what is judged as one of the side's published hosts is, and does not tell whom that was for.
// Only the side's own addresses are left as they are, and the keys that every user of the interface has.
func (s Side) Unnamed(p state.Published) (host, key, field string) {
	host, key, field = p.Host, "unnamed", "unnamed"
	if application, _ := s.Application(); host != application.Address && !isUnitAddress(application, host) {
		host = unnamedHosts[kindOfHost(s, host)]
	}
	if catalog.WrittenByJuju(p.Key) {
		key = p.Key
	}
	for _, known := range catalog.Lookup(s.Endpoint.Interface).Addresses {
		if known.Key == p.Key {
			key = p.Key
			if slices.Contains(known.Fields, p.Field) {
				field = p.Field
			}
		}
	}
	if p.Field == p.Key {
		field = key
	}
	return host, key, field
}

// kindOfHost is empty for a host that may work from anywhere.
func kindOfHost(server Side, host string) HostKind {
	if ip, err := netip.ParseAddr(host); err == nil {
		return kindOfIP(server, ip)
	}
	class := state.ClassOfHost(host)
	onMachines := !server.Model.MayBeOnKubernetes()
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

func kindOfIP(server Side, ip netip.Addr) HostKind {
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
