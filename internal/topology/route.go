package topology

import (
	"net"
	"slices"
	"strconv"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Route is the way from a consuming controller to an offering one, whether or
// not a relation uses it. Only the consuming controller ever dials.
type Route struct {
	Consumer, Offerer *Controller
	Advertised        Advertised
	// Addresses has those that are advertised. It is sorted, since Juju's order varies on some releases.
	Addresses []RouteAddress
	// Outlook is that of the best address, since Juju tries them all at once.
	Outlook Outlook
	// Placement says whether the consuming controller runs in the offering one's cluster.
	Placement Placement
	// Connected says that the consuming controller holds a connection now, by whatever address.
	Connected bool
}

// RouteAddress is one host:port of the offering controller, with all that is known of it.
type RouteAddress struct {
	Text    string
	Class   state.AddressClass
	Outlook Outlook
	// Dial is how it answered this client, and Probe how it answered the consuming controller.
	Dial  state.Dial
	Probe state.Fact[state.Dial]
	// Proxied says that the consuming controller would dial it through an HTTP proxy.
	Proxied bool
	// Unverifiable says that it is an IP given with no CA certificate, which can never pass TLS.
	Unverifiable bool
	// LeadsBack says that from the consuming controller it leads to that controller, so an answer proves nothing.
	LeadsBack bool
}

// Outlook is how likely an address is to work from the consuming controller.
type Outlook int

// The outlooks, worst first.
const (
	// Unusable addresses cannot work, by their class or by a probe.
	Unusable Outlook = iota
	// ClusterUnsure is a cluster address, where it cannot be told whether the consumer is in that cluster.
	ClusterUnsure
	// FailsClient is an ordinary address to which this client could not connect.
	FailsClient
	// Untried is an ordinary address that nobody dialled.
	Untried
	// HostRouted is a cluster IP that answers this client, where the consumer is on LXD.
	// Both are then probably on this host, which routes between them.
	HostRouted
	// SamePlace is an address that works because both controllers are in one cluster or on one machine.
	SamePlace
	// AnswersClient is an ordinary address that answers this client with the right certificate.
	AnswersClient
	// AnswersConsumer is an address to which a probe from the consuming controller connected.
	AnswersConsumer
)

// Route gives the route between two controllers. They need share no relation.
func (g *Graph) Route(consumer, offerer *Controller) *Route {
	consuming, offering := g.modelsOn(consumer), g.modelsOn(offerer)
	route := NewRoute(consumer, offerer, advertisedBy(offerer, offering))
	route.Connected = g.connected(consumer, consuming, offerer, offering)
	return route
}

// RouteBetween gives the route that relations between two models take, or nil within one controller.
func (g *Graph) RouteBetween(consuming, offering *Model) *Route {
	if SameController(consuming, offering) {
		return nil
	}
	advertised := offering.Advertised("")
	if !offering.Controller.JAAS && advertised.Estimate {
		advertised = advertisedBy(offering.Controller, g.modelsOn(offering.Controller))
	}
	route := NewRoute(consuming.Controller, offering.Controller, advertised)
	route.Connected = g.connectedBetween(consuming, offering)
	return route
}

// connectedBetween keeps its answers, since each takes a pass over the estate and every consume asks.
func (g *Graph) connectedBetween(consuming, offering *Model) bool {
	find := func() bool {
		return g.connected(consuming.Controller, g.modelsBeside(consuming),
			offering.Controller, g.modelsBeside(offering))
	}
	if !g.holds(consuming) || !g.holds(offering) {
		return find() // a stand-in, or another graph's reading, adds evidence of its own
	}
	return g.connections.get(RouteKeyOf(consuming, offering), find)
}

// RouteKey is equal for pairs of models whose relations take the same route.
type RouteKey struct {
	consumer, offerer *Controller
	// Behind one JAAS, each model may have another controller.
	consuming, offering juju.UUID
}

// RouteKeyOf gives the key of the route between two models.
func RouteKeyOf(consuming, offering *Model) RouteKey {
	key := RouteKey{consumer: consuming.Controller, offerer: offering.Controller}
	if consuming.Controller.JAAS {
		key.consuming = consuming.UUID
	}
	if offering.Controller.JAAS {
		key.offering = offering.UUID
	}
	return key
}

// NewRoute judges a list of addresses from a consuming controller. It leaves Connected false.
func NewRoute(consumer, offerer *Controller, advertised Advertised) *Route {
	r := &Route{Consumer: consumer, Offerer: offerer, Advertised: advertised}
	r.Placement = placeController(consumer, offerer)
	r.Addresses = r.judge(advertised)
	r.Outlook = bestOutlook(r.Addresses)
	return r
}

// With gives the route as it is with other advertised addresses.
func (r *Route) With(advertised Advertised) *Route {
	other := NewRoute(r.Consumer, r.Offerer, advertised)
	other.Connected = r.Connected
	return other
}

// Best lists the addresses that have the route's outlook.
func (r *Route) Best() []RouteAddress {
	return lists.Filter(r.Addresses, func(a RouteAddress) bool { return a.Outlook == r.Outlook })
}

// ClusterOnly reports whether the offering controller runs on Kubernetes and advertises no way in from outside.
func (r *Route) ClusterOnly() bool {
	return r.OffererOnKubernetes() && len(r.Addresses) > 0 && len(r.Exposed()) == 0
}

// OffererOnKubernetes reports whether the offering controller is known to run on Kubernetes.
func (r *Route) OffererOnKubernetes() bool {
	return !r.Offerer.JAAS && r.Offerer.OnKubernetes(r.Advertised.Addresses)
}

// Exposed lists the addresses that are meant for use beyond the offering controller's cluster and machine.
func (r *Route) Exposed() []RouteAddress {
	return lists.Filter(r.Addresses, func(a RouteAddress) bool { return !a.InCluster() && a.Class != state.Loopback })
}

// JujuOmitsPublicAddress reports whether juju consume would store a record without the offering
// controller's public-dns-address, which most releases leave out of consume details.
func (r *Route) JujuOmitsPublicAddress() bool {
	c := r.Offerer
	return c.Config.Value.PublicDNSAddress != "" && !c.JAAS && !catalog.GivesPublicDNSAddress(c.Version)
}

// InCluster reports whether the address is meant only for use inside a cluster.
func (a RouteAddress) InCluster() bool {
	return a.Class == state.ClusterName || a.Class == state.ClusterIP
}

// SharedIP reports whether both controllers have this IP, as with a container bridge's default address.
func (a RouteAddress) SharedIP() bool {
	return a.LeadsBack && a.Class == state.Ordinary && isIP(state.HostOf(a.Text))
}

// FailsProbe reports whether a probe showed that the address does not work. A
// probe dials directly, so its failure says nothing of a path through a proxy.
func (a RouteAddress) FailsProbe() bool {
	return a.Probe.Known() && a.Probe.Value.Stage != state.DialOK && !a.Proxied
}

// CertificateOutOfDate reports whether the controller answered this client with a
// certificate that nobody would accept. A probe does not look at certificates.
func (a RouteAddress) CertificateOutOfDate() bool {
	return a.Dial.Cause == state.DialExpired || a.Dial.Cause == state.DialNotYetValid
}

func (r *Route) judge(list Advertised) []RouteAddress {
	return lists.Map(lists.Set(list.Addresses), func(text string) RouteAddress {
		a := RouteAddress{
			Text:         text,
			Class:        r.Offerer.Class(text, list.Addresses),
			Dial:         r.Offerer.Dials[text],
			Probe:        r.Consumer.Probes[text],
			Proxied:      r.Consumer.Proxy().Carries(text),
			Unverifiable: isIP(state.HostOf(text)) && !list.Estimate && list.CACert == "",
		}
		a.LeadsBack = r.leadsBack(a)
		a.Outlook = r.outlookOf(a)
		return a
	})
}

func (r *Route) leadsBack(a RouteAddress) bool {
	_, port, _ := net.SplitHostPort(a.Text)
	return slices.ContainsFunc(r.Consumer.Addresses, func(own state.Address) bool {
		return own.String() == a.Text || a.Class == state.Loopback && strconv.Itoa(own.Port) == port
	})
}

func (r *Route) outlookOf(a RouteAddress) Outlook {
	switch {
	case a.Unverifiable, a.SharedIP(), a.FailsProbe():
		return Unusable
	case a.Probe.Value.Stage == state.DialOK && !a.LeadsBack && !a.CertificateOutOfDate():
		return AnswersConsumer
	case a.InCluster():
		return r.clusterOutlook(a)
	case a.Class == state.Loopback && r.Consumer.onlyLoopback():
		return SamePlace
	case a.Class != state.Ordinary:
		return Unusable
	case a.Dial.Stage == state.DialOK:
		return AnswersClient
	case a.Dial.Stage == 0:
		return Untried
	}
	return FailsClient
}

func (r *Route) clusterOutlook(a RouteAddress) Outlook {
	switch {
	case r.Placement == Inside:
		return SamePlace
	case a.Class == state.ClusterIP && a.Dial.Stage == state.DialOK && r.Consumer.OnLXD():
		return HostRouted
	case r.Placement == PerhapsInside:
		return ClusterUnsure
	}
	return Unusable
}

func bestOutlook(addresses []RouteAddress) Outlook {
	best := Unusable
	for _, a := range addresses {
		best = max(best, a.Outlook)
	}
	return best
}

func (c *Controller) onlyLoopback() bool {
	routable := func(a state.Address) bool { return state.ClassOfHost(a.Host) != state.Loopback }
	return len(c.Addresses) > 0 && !slices.ContainsFunc(c.Addresses, routable)
}

func (g *Graph) modelsOn(c *Controller) []*Model {
	return lists.Filter(g.Views, func(m *Model) bool { return m.Controller == c })
}

// modelsBeside lists the models that are sure to share a model's controller, itself included.
func (g *Graph) modelsBeside(m *Model) []*Model {
	if m.Controller.JAAS {
		return []*Model{m}
	}
	return lists.Distinct(append(g.modelsOn(m.Controller), m))
}

// advertisedBy prefers the consume details of any of the models' offers to an estimate.
func advertisedBy(c *Controller, models []*Model) Advertised {
	for _, model := range models {
		if advertised := model.Advertised(""); !advertised.Estimate && !c.JAAS {
			return advertised
		}
	}
	return c.Advertised()
}

// connected looks for a connection between two controllers that no SAAS contradicts.
func (g *Graph) connected(consumer *Controller, consuming []*Model, offerer *Controller, offering []*Model) bool {
	found := false
	hosted := map[juju.UUID]bool{}
	for _, model := range consuming {
		hosted[model.UUID] = true
		for _, saas := range model.Status.Value.SAAS {
			if !g.pointsAt(saas, offerer, offering) {
				continue
			}
			if saas.Fault == state.SAASNoPath {
				return false
			}
			found = found || saas.Fault == state.SAASSound
		}
	}
	if !consumer.JAAS {
		for _, model := range consumer.Models.Value {
			hosted[model.UUID] = true
		}
	}
	joined := func(c state.Connection) bool { return c.Status == state.Joined && hosted[c.Model] }
	for _, model := range offering {
		for _, offer := range model.Offers.Value {
			found = found || slices.ContainsFunc(offer.Connections.Value, joined)
		}
	}
	return found
}

// pointsAt reports whether a SAAS stands for an offer on the controller. A nickname
// that the store lacks counts if the rest of the URL is that of one of the models.
func (g *Graph) pointsAt(saas state.SAAS, offerer *Controller, offering []*Model) bool {
	uuid, named := g.Store[saas.URL.Model.Controller]
	if named && uuid != offerer.UUID {
		return false
	}
	return named && !offerer.JAAS || slices.ContainsFunc(offering, func(m *Model) bool {
		return saas.URL.Model.SamePath(m.Ref)
	})
}
