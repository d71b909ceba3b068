package topology

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Advertised is the list of addresses that a consuming controller is given.
type Advertised struct {
	// Addresses is host:port, with the controller's public-dns-address first if it has one.
	Addresses []string
	CACert    string // not filled in for an estimate
	// Estimate says that the list was worked out from the login, for want of the controller's own account.
	Estimate bool
}

// Advertised gives the addresses that consumers of the named offer will get.
// Any offer's details stand for the whole model's.
func (m *Model) Advertised(offer string) Advertised {
	if details := m.Details[offer]; details.Known() {
		return m.Controller.Advertise(details.Value)
	}
	if other, found := lists.Find(m.Offers.Value, func(o state.Offer) bool { return m.Details[o.URL.Name].Known() }); found {
		return m.Advertised(other.URL.Name)
	}
	return m.Controller.Advertised()
}

// Advertised gives the addresses that other controllers will get, whatever the offer.
func (c *Controller) Advertised() Advertised {
	if c.APIInfo.Known() {
		return c.Advertise(c.APIInfo.Value)
	}
	return c.Estimate()
}

// Advertise gives what is passed on of real consume details. Most releases
// leave public-dns-address out of them, though they switch to it once connected.
func (c *Controller) Advertise(given state.ExternalController) Advertised {
	return Advertised{Addresses: c.publicFirst(given.Addresses), CACert: given.CACert}
}

// Estimate works out what consume details would hold. On JAAS it is empty.
func (c *Controller) Estimate() Advertised {
	routable := lists.Strings(lists.Filter(c.Addresses, state.Address.Routable))
	// Juju drops machine-local addresses, unless there is no other kind.
	if len(routable) == 0 {
		routable = lists.Strings(c.Addresses)
	}
	if name := c.serviceName(); name != "" && len(c.Addresses) > 0 {
		routable = append(routable, net.JoinHostPort(name, strconv.Itoa(c.Addresses[0].Port)))
	}
	return Advertised{Addresses: c.publicFirst(routable), Estimate: true}
}

func (c *Controller) serviceName() string {
	switch {
	case !catalog.AdvertisesClusterDNSName(c.Version):
		return ""
	case c.Tunnel.Configured():
		return "controller-service." + c.Tunnel.Namespace + ".svc.cluster.local"
	case c.OnKubernetes(nil) && c.Config.Value.Name != "":
		return "controller-service.controller-" + c.Config.Value.Name + ".svc.cluster.local"
	}
	return ""
}

func (c *Controller) publicFirst(addresses []string) []string {
	// A JAAS's own name does not lead to the controller behind it.
	if public := c.Config.Value.PublicDNSAddress; public != "" && !c.JAAS {
		addresses = append([]string{public}, addresses...)
	}
	return lists.Distinct(addresses)
}

// OnKubernetes reports whether the controller itself runs on Kubernetes. What it
// advertises, if known, settles that for users who can see nothing else.
func (c *Controller) OnKubernetes(advertised []string) bool {
	if own, found := c.OwnSummary(); found {
		return own.Kubernetes
	}
	return c.Tunnel.Configured() || c.Provider == "kubernetes" || slices.ContainsFunc(advertised, isClusterName)
}

func isClusterName(address string) bool {
	return state.ClassOfHost(state.HostOf(address)) == state.ClusterName
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

// Class classes one of the addresses that the controller advertises.
func (c *Controller) Class(address string, advertised []string) state.AddressClass {
	host := state.HostOf(address)
	class := state.ClassOfHost(host)
	if class == state.Ordinary && isIP(host) && !c.JAAS && c.OnKubernetes(advertised) && !c.isPublic(host) {
		return state.ClusterIP
	}
	return class
}

// isPublic reports whether a host is meant for use from outside. Juju gives a
// balancer's address the scope public, even in a private range.
func (c *Controller) isPublic(host string) bool {
	return state.HostOf(c.Config.Value.PublicDNSAddress) == host ||
		slices.ContainsFunc(c.Addresses, func(a state.Address) bool { return a.Host == host && a.Scope == "public" })
}

// APIPort gives the port that other controllers dial.
func (c *Controller) APIPort() int {
	const usual = 17070
	port := c.Config.Value.APIPort
	if len(c.Addresses) > 0 {
		port = cmp.Or(port, c.Addresses[0].Port)
	}
	return cmp.Or(port, usual)
}
