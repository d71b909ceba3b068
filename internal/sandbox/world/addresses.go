package world

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
)

// Address is a scenario's Address with its defaults filled in.
type Address struct {
	scenario.Address
	server *Server
	Host   string
	Port   int
	// Internal means that it exists only inside the controller's cluster.
	Internal bool
}

func (a *Address) String() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

func (a *Address) Type() string {
	switch ip, err := netip.ParseAddr(a.Host); {
	case err != nil:
		return "hostname"
	case ip.Is4():
		return "ipv4"
	}
	return "ipv6"
}

// addAddress makes an address lead to the server.
func (s *Server) addAddress(spec scenario.Address, defaultPort int) (*Address, error) {
	host, port, err := netaddr.SplitHostPort(spec.Value, defaultPort)
	if err != nil {
		return nil, err
	}
	a := &Address{Address: spec, server: s, Host: host, Port: port, Internal: netaddr.IsClusterName(host)}
	if ip, err := netip.ParseAddr(host); netaddr.IsLoopback(host) {
		a.Scope = cmp.Or(a.Scope, params.ScopeMachine)
	} else if ip.IsPrivate() {
		a.Scope = cmp.Or(a.Scope, params.ScopeCloud)
	} else if err == nil {
		a.Scope = cmp.Or(a.Scope, params.ScopePublic)
	}
	s.Addresses = append(s.Addresses, a)
	s.Hosts[a.String()] = append(s.Hosts[a.String()], a)
	return a, nil
}

// Advertised lists, node by node, the addresses that an audience is told of.
func (c *Controller) Advertised(to scenario.Advertise) [][]*Address {
	var nodes [][]*Address
	for _, a := range c.Addresses {
		if a.Advertise == "" || a.Advertise == to {
			for len(nodes) <= a.Node {
				nodes = append(nodes, nil)
			}
			nodes[a.Node] = append(nodes[a.Node], a)
		}
	}
	return slices.DeleteFunc(nodes, func(node []*Address) bool { return node == nil })
}

// ranked flattens the addresses for an audience: on each node by scope, with
// IPv4 first. Scopes that are not named are left out.
func (c *Controller) ranked(to scenario.Advertise, scopes ...string) []string {
	rank := func(a *Address) int {
		n := 2 * slices.Index(scopes, a.Scope)
		if a.Type() != "ipv4" {
			n++
		}
		return n
	}
	var list []string
	for _, node := range c.Advertised(to) {
		slices.SortStableFunc(node, func(a, b *Address) int { return rank(a) - rank(b) })
		for _, a := range node {
			if slices.Contains(scopes, a.Scope) {
				list = append(list, a.String())
			}
		}
	}
	return list
}

func (c *Controller) AgentAddresses() []string {
	return c.ranked(scenario.ToAgents, params.ScopeCloud, params.ScopePublic, "")
}

func (c *Controller) ClientAddresses() []string {
	return c.ranked(scenario.ToClients, params.ScopePublic, params.ScopeCloud, "")
}

// ConsumeAddresses are those in the consume details.
func (c *Controller) ConsumeAddresses() []string {
	if c.HasQuirk(scenario.AdvertisesPublicDNS) || c.Release.Compare(release.New(4, 0, 16)) >= 0 {
		return generic.PutFirst(c.PublicDNS(), c.AgentAddresses())
	}
	return c.AgentAddresses()
}

// updaterAddresses are what a consuming controller is told once it has connected.
func (c *Controller) updaterAddresses() []string {
	first := c.PublicDNS()
	if first == "" && c.PublicName != nil {
		first = c.PublicName.String()
	}
	if c.Release.AtLeast(release.New(2, 9, 60), release.New(3, 4, 0)) {
		return generic.PutFirst(first, c.ClientAddresses())
	}
	return generic.PutFirst(first, c.AgentAddresses())
}

// FromLaptop is what the operator's machine finds at the address.
func (a *Address) FromLaptop() scenario.Reach {
	switch {
	case a.Laptop != "":
		return a.Laptop
	case a.Internal && netaddr.IsIP(a.Host):
		return scenario.Silent
	case a.Internal:
		return scenario.Unresolved
	}
	return scenario.Answers
}

// fromPeer is what another controller finds at the address.
func (a *Address) fromPeer(from *Controller) scenario.Reach {
	to := a.server.Controller
	switch {
	case from.unreachable[to]:
		return scenario.Silent
	case slices.Contains(a.Near, from.Name):
		return scenario.Answers
	case a.Peers != "":
		return a.Peers
	case to == from, a.Internal && to != nil && from.Cloud.sameCluster(to.Cloud):
		return scenario.Answers
	case a.Internal && netaddr.IsIP(a.Host):
		return scenario.Silent
	case netaddr.IsLoopback(a.Host):
		if slices.ContainsFunc(from.Addresses, func(own *Address) bool { return !netaddr.IsLoopback(own.Host) }) {
			return scenario.Refused
		}
	case a.Internal, !netaddr.IsIP(a.Host) && !strings.Contains(a.Host, "."):
		return scenario.Unresolved
	}
	return scenario.Answers
}
