package sandbox

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// announced is where the consuming side says that its traffic comes from.
func (r *relation) announced() []string {
	if len(r.via) > 0 {
		return r.via
	}
	if subnets := r.model.list(keyEgress); len(subnets) > 0 {
		return subnets
	}
	var subnets []string
	for _, u := range r.local().app.units() {
		subnets = append(subnets, hostSubnet(u.address))
	}
	return subnets
}

func hostSubnet(ip string) string {
	if strings.Contains(ip, ":") {
		return ip + "/128"
	}
	return ip + "/32"
}

// within reports whether a subnet lies inside one of the ranges.
func within(subnet string, ranges []string) bool {
	inner, err := netip.ParsePrefix(subnet)
	return err == nil && slices.ContainsFunc(ranges, func(allowed string) bool {
		outer, err := netip.ParsePrefix(allowed)
		return err == nil && outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
	})
}

// publish is the consuming model's firewaller asking for ingress. Kubernetes
// models have none, and a provider needs none.
func (r *relation) publish() {
	if r.gone || r.model.cloud.kubernetes() || r.local().endpoint.role != requirer {
		return
	}
	if err := r.saas.redial(); err != nil {
		r.unpublished = fmt.Errorf("cannot open facade to remote model to publish network change: %w", err)
		r.model.await(&r.waiting.publish, r.publish)
		return
	}
	// A refusal is not tried again, and nothing clears its status, so a wider allow-list mends nothing.
	r.lastAnnounced = r.announced()
	r.unpublished = r.twin.admitSubnets(r.lastAnnounced)
	if r.unpublished != nil && !r.suspended {
		r.setStatus(statusError, r.unpublished.Error())
	}
}

// admitSubnets is the offering model's test of what a consumer announces. 4.0 keeps the earlier subnets too.
func (r *relation) admitSubnets(subnets []string) error {
	allowed := r.model.list(keyIngressAllow)
	for _, subnet := range subnets {
		if len(allowed) > 0 && !within(subnet, allowed) {
			return fmt.Errorf("subnet %s not in firewall whitelist", subnet)
		}
	}
	if r.model.dqlite() && r.subnets != nil {
		subnets = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.subnets, subnets))))
	}
	r.subnets = subnets
	return nil
}

// announceChanges publishes again for each relation whose subnets are no longer those that it announced.
func (m *model) announceChanges() {
	for _, r := range m.relations {
		if r.saas != nil && r.twin != nil && !slices.Equal(r.lastAnnounced, r.announced()) {
			r.publish()
		}
	}
}

// published is the host that an end puts in relation data, if any.
func (e end) published() string {
	a, how := e.app, e.endpoint.Publishes
	if a.spec.Publishes != "" && (how != "" || e.endpoint.role == provider) {
		how = a.spec.Publishes
	}
	units := a.units()
	if how == "" || len(units) == 0 {
		return ""
	}
	if a.hasIngress() {
		return fmt.Sprintf("%s-%s.ingress.example.test", a.model.name, a.name)
	}
	switch how {
	case "unit-address":
		return units[0].address
	case "cluster-ip":
		return a.serviceIP
	case "short-name":
		return fmt.Sprintf("%s-0.%s-endpoints", a.name, a.name)
	case "cluster-name":
		return fmt.Sprintf("%s.%s.svc.cluster.local", a.name, a.model.name)
	}
	return how
}

func (a *application) hasIngress() bool {
	if !slices.ContainsFunc(a.endpoints, endpoint.wantsIngress) {
		return false
	}
	return slices.ContainsFunc(a.relations, func(r *relation) bool { return r.own(&a.party).endpoint.wantsIngress() })
}

func (e endpoint) wantsIngress() bool {
	return e.role == requirer && strings.HasPrefix(e.Interface, "ingress")
}

// clusterIPRange is where MicroK8s, and the sandbox, put a Service that has no load balancer.
const clusterIPRange = "10.152.183.0/24"

// insideCluster reports whether host is the application's pod address or cluster IP.
func (a *application) insideCluster(host string) bool {
	balanced := a.spec.ServiceAddress != "" && !within(hostSubnet(a.serviceIP), []string{clusterIPRange})
	return a.model.cloud.kubernetes() && (host == a.serviceIP && !balanced || host == a.units()[0].address)
}

// routesClusterIPs reports whether another model's units can reach the addresses inside this
// model's cluster: they are in it, or their controller is near the cluster IP of this one's.
func (m *model) routesClusterIPs(from *model) bool {
	near := m.cloud == m.host.cloud && slices.Contains(m.host.spec.ClusterIP.Near, from.host.name)
	return near || m.cloud.shares(from.cloud)
}

// unusable says why units of another model cannot use what an end publishes.
func (e end) unusable(from *model) string {
	host, home := e.published(), e.model.cloud
	switch {
	case host == "":
	case loopback(host):
		return fmt.Sprintf("dial tcp %s: connect: connection refused", host)
	case !isIP(host) && !strings.Contains(host, "."), strings.HasSuffix(host, "-endpoints"), clusterName(host) && !home.shares(from.cloud):
		return fmt.Sprintf("lookup %s: no such host", host)
	case e.app.insideCluster(host) && !e.model.routesClusterIPs(from):
		return fmt.Sprintf("dial tcp %s: i/o timeout", host)
	}
	return ""
}

// traffic says why the workloads of a registered relation cannot talk.
func (r *relation) traffic() string {
	consumer, offered := r.local(), r.twin.local()
	for _, fault := range []string{offered.unusable(r.model), consumer.unusable(r.twin.model)} {
		if fault != "" {
			return fault
		}
	}
	if consumer.endpoint.role != requirer {
		return ""
	}
	firewalled := offered.model.cloud.firewalled()
	switch nat := r.model.spec.NAT; {
	case nat != "" && !within(hostSubnet(nat), r.announced()):
		return fmt.Sprintf("traffic comes from %s, and only %s was announced", nat, strings.Join(r.announced(), ","))
	case firewalled && r.unpublished != nil:
		return "the offering model's firewall was never opened"
	case firewalled && len(offered.app.ports) == 0 && offered.published() != "":
		return offered.name + " has no open port"
	}
	return ""
}
