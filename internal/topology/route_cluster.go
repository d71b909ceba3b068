package topology

import (
	"net/netip"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Placement is where something runs, relative to a Kubernetes cluster.
type Placement int

// The placements.
const (
	Outside Placement = iota
	PerhapsInside
	Inside
)

const lxdProvider = "lxd"

// OnLXD reports whether the controller itself is known to run in an LXD instance.
func (c *Controller) OnLXD() bool {
	if own, found := c.OwnSummary(); found {
		return own.Provider == lxdProvider
	}
	return c.Provider == lxdProvider && !c.JAAS
}

// placeController says whether the consuming controller runs in the offering one's cluster.
func placeController(consumer, offerer *Controller) Placement {
	ours, theirs := consumer.Cluster(), offerer.Cluster()
	switch {
	case ours != "" && ours == theirs:
		return Inside
	case ours != "" && theirs != "":
		return Outside
	case consumer.mayBeOnKubernetes():
		return PerhapsInside
	}
	return Outside
}

func (c *Controller) mayBeOnKubernetes() bool {
	if c.JAAS || c.OnKubernetes(nil) {
		return true
	}
	// A user who cannot see the controller's own model has only its other models to go by.
	_, seen := c.OwnSummary()
	machines := slices.ContainsFunc(c.Models.Value, func(m state.ModelSummary) bool { return !m.Kubernetes })
	return !seen && c.Provider == "" && !machines
}

// SameCluster says whether two models are in one Kubernetes cluster.
func SameCluster(a, b *Model) Placement {
	x, y := a.cluster(), b.cluster()
	switch {
	case a.Listed && !a.Kubernetes, b.Listed && !b.Kubernetes:
		return Outside
	case a.Controller.UUID == b.Controller.UUID && a.Cloud != "" && a.Cloud == b.Cloud, x != "" && x == y:
		return Inside
	case x != "" && y != "":
		return Outside
	}
	return PerhapsInside
}

func (m *Model) cluster() state.ClusterID {
	c := m.Controller
	// The tunnel's CA is preferred, as it is for controllers, so that like is compared with like.
	if own, found := c.OwnSummary(); found && own.Cloud == m.Cloud && c.Cluster() != "" {
		return c.Cluster()
	}
	return c.Clouds[m.Cloud].Value.Cluster
}

// onControllerCloud says whether a Kubernetes model is on the cloud that its controller runs in.
func (m *Model) onControllerCloud() Placement {
	c := m.Controller
	own, seen := c.OwnSummary()
	cluster := c.Clouds[m.Cloud].Value.Cluster
	switch {
	case !m.Kubernetes, seen && own.Cloud != m.Cloud, !c.OnKubernetes(c.Advertised().Addresses):
		return Outside
	case seen, cluster != "" && cluster == c.Cluster():
		return Inside
	case cluster != "" && c.Cluster() != "":
		return Outside
	}
	return PerhapsInside
}

// HostRoutes reports whether one host probably routes a model's traffic to the pod
// and cluster IPs of a Kubernetes model. Cluster names still do not resolve.
func HostRoutes(from, into *Model) bool {
	if from.Provider != lxdProvider || into.onControllerCloud() != Inside {
		return false
	}
	c := into.Controller
	return slices.ContainsFunc(c.clusterIPs(), func(address string) bool {
		return c.Dials[address].Stage == state.DialOK
	})
}

func (c *Controller) clusterIPs() []string {
	advertised := c.Advertised().Addresses
	return lists.Filter(advertised, func(a string) bool { return c.Class(a, advertised) == state.ClusterIP })
}

// IsClusterIP reports whether an application's address in status is its cluster IP. Status
// gives a balancer's address in its place, which may be private too, and does not say which it is.
func (m *Model) IsClusterIP(address string) bool {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return false
	}
	if catalog.InDefaultServiceRange(ip) {
		return true
	}
	if own := m.Controller.clusterIPs(); len(own) > 0 && m.onControllerCloud() == Inside {
		return sameServiceRange(ip, state.HostOf(own[0]))
	}
	return ip.IsPrivate() && m.mostServicesBeside(ip)
}

// mostServicesBeside finds a service range that no distribution has by default. Few
// applications have a balancer, so the range that most of several share is the cluster's.
func (m *Model) mostServicesBeside(ip netip.Addr) bool {
	const several = 3
	beside, all := 0, 0
	for _, application := range m.Status.Value.Applications {
		other, err := netip.ParseAddr(application.Address)
		if err != nil {
			continue
		}
		if catalog.InDefaultServiceRange(other) {
			return false
		}
		all++
		if sameServiceRange(ip, application.Address) {
			beside++
		}
	}
	return beside >= several && 2*beside > all
}

// sameServiceRange compares the first 16 bits, the usual size of a service range.
func sameServiceRange(ip netip.Addr, host string) bool {
	other, err := netip.ParseAddr(host)
	return err == nil && netip.PrefixFrom(ip, 16).Contains(other)
}
