package sandbox

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/params"
)

const (
	apiPort = 17070

	scopePublic  = "public"
	scopeCloud   = "local-cloud"
	scopeMachine = "local-machine"
)

// address is a scenario's Address with its defaults filled in.
type address struct {
	Address
	site *site
	host string
	port int
	// internal means that it exists only inside the controller's cluster.
	internal bool
}

func (a *address) String() string { return net.JoinHostPort(a.host, strconv.Itoa(a.port)) }

func (a *address) kind() string {
	switch ip, err := netip.ParseAddr(a.host); {
	case err != nil:
		return "hostname"
	case ip.Is4():
		return "ipv4"
	}
	return "ipv6"
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

func clusterName(host string) bool {
	return strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".cluster.local")
}

// splitHostPort takes host or host:port.
func splitHostPort(value string, defaultPort int) (string, int, error) {
	host, port, err := net.SplitHostPort(value)
	if err != nil {
		host, port = strings.Trim(value, "[]"), strconv.Itoa(defaultPort)
	}
	n, err := strconv.ParseUint(port, 10, 16)
	if err != nil || host == "" {
		return "", 0, fmt.Errorf("address %q is not host or host:port", value)
	}
	return host, int(n), nil
}

// addAddress makes an address lead to the site.
func (s *site) addAddress(spec Address, defaultPort int) (*address, error) {
	host, port, err := splitHostPort(spec.Value, defaultPort)
	if err != nil {
		return nil, err
	}
	a := &address{Address: spec, site: s, host: host, port: port, internal: clusterName(host)}
	if ip, err := netip.ParseAddr(host); loopback(host) {
		a.Scope = cmp.Or(a.Scope, scopeMachine)
	} else if ip.IsPrivate() {
		a.Scope = cmp.Or(a.Scope, scopeCloud)
	} else if err == nil {
		a.Scope = cmp.Or(a.Scope, scopePublic)
	}
	s.addresses = append(s.addresses, a)
	s.hosts[a.String()] = append(s.hosts[a.String()], a)
	return a, nil
}

// advertised lists, node by node, the addresses that an audience is told of.
func (c *controller) advertised(to Advertise) [][]*address {
	var nodes [][]*address
	for _, a := range c.addresses {
		if a.Advertise == "" || a.Advertise == to {
			for len(nodes) <= a.Node {
				nodes = append(nodes, nil)
			}
			nodes[a.Node] = append(nodes[a.Node], a)
		}
	}
	return slices.DeleteFunc(nodes, func(node []*address) bool { return node == nil })
}

// ranked flattens the addresses for an audience: on each node by scope, with
// IPv4 first. Scopes that are not named are left out.
func (c *controller) ranked(to Advertise, scopes ...string) []string {
	rank := func(a *address) int {
		n := 2 * slices.Index(scopes, a.Scope)
		if a.kind() != "ipv4" {
			n++
		}
		return n
	}
	var list []string
	for _, node := range c.advertised(to) {
		slices.SortStableFunc(node, func(a, b *address) int { return rank(a) - rank(b) })
		for _, a := range node {
			if slices.Contains(scopes, a.Scope) {
				list = append(list, a.String())
			}
		}
	}
	return list
}

func putFirst(first string, list []string) []string {
	if first == "" {
		return list
	}
	return append([]string{first}, without(list, first)...)
}

func (c *controller) agentAddresses() []string {
	return c.ranked(ToAgents, scopeCloud, scopePublic, "")
}

func (c *controller) clientAddresses() []string {
	return c.ranked(ToClients, scopePublic, scopeCloud, "")
}

// consumeAddresses are those in the consume details.
func (c *controller) consumeAddresses() []string {
	if c.has(AdvertisesPublicDNS) || c.release.compare(release{4, 0, 16}) >= 0 {
		return putFirst(c.publicDNS(), c.agentAddresses())
	}
	return c.agentAddresses()
}

// updaterAddresses are what a consuming controller is told once it has connected.
func (c *controller) updaterAddresses() []string {
	first := c.publicDNS()
	if first == "" && c.publicName != nil {
		first = c.publicName.String()
	}
	if c.release.atLeast(release{2, 9, 60}, release{3, 4, 0}) {
		return putFirst(first, c.clientAddresses())
	}
	return putFirst(first, c.agentAddresses())
}

// servers is the list in a login reply, where each machine adds its loopback.
func (c *controller) servers() [][]params.HostPort {
	var servers [][]params.HostPort
	for _, node := range c.advertised(ToClients) {
		var list []params.HostPort
		for _, a := range node {
			list = append(list, params.HostPort{Value: a.host, Type: a.kind(), Scope: a.Scope, Port: a.port})
		}
		if !c.cloud.kubernetes() && !slices.ContainsFunc(node, func(a *address) bool { return loopback(a.host) }) {
			list = append(list,
				params.HostPort{Value: "127.0.0.1", Type: "ipv4", Scope: scopeMachine, Port: node[0].port},
				params.HostPort{Value: "::1", Type: "ipv6", Scope: scopeMachine, Port: node[0].port})
		}
		servers = append(servers, list)
	}
	return servers
}

// fromLaptop is what the operator's machine finds at the address.
func (a *address) fromLaptop() Reach {
	switch {
	case a.Laptop != "":
		return a.Laptop
	case a.internal && isIP(a.host):
		return Silent
	case a.internal:
		return Unresolved
	}
	return Answers
}

// fromPeer is what another controller finds at the address.
func (a *address) fromPeer(from *controller) Reach {
	to := a.site.controller
	switch {
	case from.cut[to]:
		return Silent
	case slices.Contains(a.Near, from.name):
		return Answers
	case a.Peers != "":
		return a.Peers
	case to == from, a.internal && to != nil && from.cloud.shares(to.cloud):
		return Answers
	case a.internal && isIP(a.host):
		return Silent
	case loopback(a.host):
		if slices.ContainsFunc(from.addresses, func(own *address) bool { return !loopback(own.host) }) {
			return Refused
		}
	case a.internal, !isIP(a.host) && !strings.Contains(a.host, "."):
		return Unresolved
	}
	return Answers
}
