package world

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
)

// announced is where the consuming side says that its traffic comes from.
func (r *Relation) announced() []string {
	if len(r.via) > 0 {
		return r.via
	}
	if subnets := r.model.ListSetting(KeyEgress); len(subnets) > 0 {
		return subnets
	}
	var subnets []string
	for _, u := range r.Local().App.Units() {
		subnets = append(subnets, netaddr.HostSubnet(u.Address))
	}
	return subnets
}

// publish is the consuming model's firewaller asking for ingress. Kubernetes
// models have none, and a provider needs none.
func (r *Relation) publish() {
	if r.gone || r.model.Cloud.IsKubernetes() || r.Local().Endpoint.Role != Requirer {
		return
	}
	if err := r.SAAS.redial(); err != nil {
		r.unpublished = fmt.Errorf("cannot open facade to remote model to publish network change: %w", err)
		r.model.retryAfterChange(&r.waiting.publish, r.publish)
		return
	}
	// A refusal is not tried again, and nothing clears its status, so a wider allow-list mends nothing.
	r.lastAnnounced = r.announced()
	r.unpublished = r.Counterpart.admitSubnets(r.lastAnnounced)
	if r.unpublished != nil && !r.Suspended {
		r.setStatus(params.StatusError, r.unpublished.Error())
	}
}

// admitSubnets is the offering model's test of what a consumer announces. 4.0 keeps the earlier subnets too.
func (r *Relation) admitSubnets(subnets []string) error {
	allowed := r.model.ListSetting(KeyIngressAllow)
	for _, subnet := range subnets {
		if len(allowed) > 0 && !netaddr.Within(subnet, allowed) {
			return fmt.Errorf("subnet %s not in firewall whitelist", subnet)
		}
	}
	if r.model.IsJuju4() && r.Subnets != nil {
		subnets = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Subnets, subnets))))
	}
	r.Subnets = subnets
	return nil
}

// AnnounceChanges publishes again for each relation whose subnets are no longer those that it announced.
func (m *Model) AnnounceChanges() {
	for _, r := range m.Relations {
		if r.SAAS != nil && r.Counterpart != nil && !slices.Equal(r.lastAnnounced, r.announced()) {
			r.publish()
		}
	}
}

// published is the host that an end puts in relation data, if any.
func (e End) published() string {
	a, how := e.App, e.Endpoint.Publishes
	if a.Spec.Publishes != "" && (how != "" || e.Endpoint.Role == Provider) {
		how = a.Spec.Publishes
	}
	units := a.Units()
	if how == "" || len(units) == 0 {
		return ""
	}
	if a.hasIngress() {
		return fmt.Sprintf("%s-%s.ingress.example.test", a.Model.Name, a.Name)
	}
	switch how {
	case "unit-address":
		return units[0].Address
	case "cluster-ip":
		return a.ServiceIP
	case "short-name":
		return fmt.Sprintf("%s-0.%s-endpoints", a.Name, a.Name)
	case "cluster-name":
		return fmt.Sprintf("%s.%s.svc.cluster.local", a.Name, a.Model.Name)
	}
	return how
}

func (a *Application) hasIngress() bool {
	if !slices.ContainsFunc(a.Endpoints, Endpoint.wantsIngress) {
		return false
	}
	return slices.ContainsFunc(
		a.Relations,
		func(r *Relation) bool { return r.Own(&a.Participant).Endpoint.wantsIngress() },
	)
}

func (e Endpoint) wantsIngress() bool {
	return e.Role == Requirer && strings.HasPrefix(e.Interface, "ingress")
}

// clusterIPRange is where MicroK8s, and the sandbox, put a Service that has no load balancer.
const clusterIPRange = "10.152.183.0/24"

// insideCluster reports whether host is the application's pod address or cluster IP.
func (a *Application) insideCluster(host string) bool {
	balanced := a.Spec.ServiceAddress != "" &&
		!netaddr.Within(netaddr.HostSubnet(a.ServiceIP), []string{clusterIPRange})
	return a.Model.Cloud.IsKubernetes() && (host == a.ServiceIP && !balanced || host == a.Units()[0].Address)
}

// routesClusterIPs reports whether another model's units can reach the addresses inside this
// model's cluster: they are in it, or their controller is near the cluster IP of this one's.
func (m *Model) routesClusterIPs(from *Model) bool {
	near := m.Cloud == m.Controller.Cloud && slices.Contains(m.Controller.spec.ClusterIP.Near, from.Controller.Name)
	return near || m.Cloud.sameCluster(from.Cloud)
}

// unusable says why units of another model cannot use what an end publishes.
func (e End) unusable(from *Model) string {
	host, home := e.published(), e.Model.Cloud
	switch {
	case host == "":
	case netaddr.IsLoopback(host):
		return fmt.Sprintf("dial tcp %s: connect: connection refused", host)
	case !netaddr.IsIP(host) && !strings.Contains(host, "."),
		strings.HasSuffix(host, "-endpoints"),
		netaddr.IsClusterName(host) && !home.sameCluster(from.Cloud):
		return fmt.Sprintf("lookup %s: no such host", host)
	case e.App.insideCluster(host) && !e.Model.routesClusterIPs(from):
		return fmt.Sprintf("dial tcp %s: i/o timeout", host)
	}
	return ""
}

// traffic says why the workloads of a registered relation cannot talk.
func (r *Relation) traffic() string {
	consumer, offered := r.Local(), r.Counterpart.Local()
	for _, fault := range []string{offered.unusable(r.model), consumer.unusable(r.Counterpart.model)} {
		if fault != "" {
			return fault
		}
	}
	if consumer.Endpoint.Role != Requirer {
		return ""
	}
	firewalled := offered.Model.Cloud.firewalled()
	switch nat := r.model.Spec.NAT; {
	case nat != "" && !netaddr.Within(netaddr.HostSubnet(nat), r.announced()):
		return fmt.Sprintf("traffic comes from %s, and only %s was announced", nat, strings.Join(r.announced(), ","))
	case firewalled && r.unpublished != nil:
		return "the offering model's firewall was never opened"
	case firewalled && len(offered.App.Ports) == 0 && offered.published() != "":
		return offered.Name + " has no open port"
	}
	return ""
}
