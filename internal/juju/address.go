package juju

import (
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Address is one address that a controller gives at login.
type Address struct {
	Host string
	Port int
	// Scope is public, local-cloud, local-fan, local-machine, link-local or empty.
	Scope string
}

func (a Address) String() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

// Routable is false for an address that leads no further than its own machine or link.
func (a Address) Routable() bool { return a.Scope != "local-machine" && a.Scope != "link-local" }

// AddressClass says from where an address can possibly work.
type AddressClass int

// The classes. Only ordinary addresses are dialled: an answer from any other
// kind would only mislead.
const (
	Ordinary AddressClass = iota
	ClusterName
	ClusterIP
	Unqualified
	Loopback
)

func (c AddressClass) String() string {
	return [...]string{"ordinary address", "cluster DNS name", "cluster IP", "unqualified name", "loopback address"}[c]
}

// HostOf gives the host of host:port, or the text itself if it has no port.
func HostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return strings.Trim(address, "[]")
}

// ClassOfHost classes a host by its spelling alone, which cannot show a cluster IP.
func ClassOfHost(host string) AddressClass {
	if ip, err := netip.ParseAddr(host); err == nil {
		if ip = ip.Unmap(); ip.IsLoopback() || ip.IsUnspecified() {
			return Loopback
		}
		return Ordinary
	}
	name := strings.ToLower(strings.TrimSuffix(host, "."))
	switch {
	case name == "localhost" || strings.HasSuffix(name, ".localhost"):
		return Loopback
	case strings.HasSuffix(name, ".svc") || strings.HasSuffix(name, ".cluster.local") || strings.Contains(name, ".svc.cluster."):
		return ClusterName
	case !strings.Contains(name, "."):
		return Unqualified
	}
	return Ordinary
}

// Advertised is the list of addresses that a consuming controller is given.
type Advertised struct {
	// Addresses is host:port, with the controller's public-dns-address first if it has one.
	Addresses []string
	CACert    string // not filled in for an estimate
	// Estimate says that the list was worked out from the login, for want of consume details.
	Estimate bool
}

// Advertised gives the addresses that consumers of the named offer will get.
// Any offer's details stand for the whole model's.
func (m *Model) Advertised(offer string) Advertised {
	if details := m.Details[offer]; details.Known {
		return m.Controller.Advertise(details.Value.Controller)
	}
	for _, other := range m.Offers.Value {
		if details := m.Details[other.URL.Name]; details.Known {
			return m.Controller.Advertise(details.Value.Controller)
		}
	}
	return m.Controller.Estimate()
}

// Advertise gives what is passed on of real consume details. Most releases
// leave public-dns-address out of them, though they switch to it once connected.
func (c *Controller) Advertise(given ExternalController) Advertised {
	return Advertised{Addresses: c.publicFirst(given.Addresses), CACert: given.CACert}
}

// Estimate works out what consume details would hold. On JAAS it is empty.
func (c *Controller) Estimate() Advertised {
	var all, routable []string
	for _, address := range c.Addresses {
		all = append(all, address.String())
		if address.Routable() {
			routable = append(routable, address.String())
		}
	}
	// Juju drops machine-local addresses, unless there is no other kind.
	if len(routable) == 0 {
		routable = all
	}
	if name := c.serviceName(); name != "" && len(c.Addresses) > 0 {
		routable = append(routable, net.JoinHostPort(name, strconv.Itoa(c.Addresses[0].Port)))
	}
	return Advertised{Addresses: c.publicFirst(routable), Estimate: true}
}

func (c *Controller) serviceName() string {
	switch {
	case c.Tunnel != nil:
		return "controller-service." + c.Tunnel.Namespace + ".svc.cluster.local"
	case c.OnKubernetes(nil) && c.Config.Value.Name != "":
		return "controller-service.controller-" + c.Config.Value.Name + ".svc.cluster.local"
	}
	return ""
}

func (c *Controller) publicFirst(addresses []string) []string {
	var list []string
	// A JAAS's own name does not lead to the controller behind it.
	if public := c.Config.Value.PublicDNSAddress; public != "" && !c.JAAS {
		list = append(list, public)
	}
	for _, address := range addresses {
		if !slices.Contains(list, address) {
			list = append(list, address)
		}
	}
	return list
}

// OnKubernetes reports whether the controller itself runs on Kubernetes. What it
// advertises, if known, settles that for users who can see nothing else.
func (c *Controller) OnKubernetes(advertised []string) bool {
	if own, found := c.OwnSummary(); found {
		return own.Kubernetes
	}
	return c.Tunnel != nil || c.Provider == "kubernetes" ||
		slices.ContainsFunc(advertised, func(a string) bool { return ClassOfHost(HostOf(a)) == ClusterName })
}

// Class classes one of the addresses that the controller advertises.
func (c *Controller) Class(address string, advertised []string) AddressClass {
	host := HostOf(address)
	if _, err := netip.ParseAddr(host); err == nil && ClassOfHost(host) == Ordinary && c.OnKubernetes(advertised) && !c.JAAS {
		public := HostOf(c.Config.Value.PublicDNSAddress) == host ||
			slices.ContainsFunc(c.Addresses, func(a Address) bool { return a.Host == host && a.Scope == "public" })
		if !public {
			return ClusterIP
		}
	}
	return ClassOfHost(host)
}

// DialStage is how far a connection to one address got.
type DialStage int

// The stages, each named for the step that failed, and success.
const (
	DialNoName DialStage = iota + 1
	DialRefused
	DialSilent
	// DialWrongPeer: something answered, but not with the controller's certificate.
	DialWrongPeer
	DialOK
)

// Dial is the outcome of trying one address. The zero value was not tried.
type Dial struct {
	Stage DialStage
	// Detail is stable between runs: it holds no times and no local ports.
	Detail string
}
