package check

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func workloadAddress(j *judge) {
	applies := false
	for server, relations := range lists.GroupBy(j.relations, provider) {
		if dataOnly(server.endpoint.Interface) {
			continue
		}
		if !server.model.Listed && !server.model.Controller.OnKubernetes(nil) {
			j.report(unreadModel(server.model, "whether the model is on Kubernetes", nil, juju.ModelRead, internalAddress), on(relations...)...)
		} else if server.model.Kubernetes || !server.model.Listed {
			applies = true
			j.publishing(server, relations, true)
		}
	}
	// Some requirers publish an address too, as those of an ingress do.
	for client, relations := range lists.GroupBy(j.relations, requirer) {
		if client.model.Kubernetes && !dataOnly(client.endpoint.Interface) {
			applies = true
			j.publishing(client, relations, isIngress(client.endpoint.Interface))
		}
	}
	j.otherwisePass(applies, "nothing shows that a workload publishes an address that the other side cannot use")
}

const internalAddress = "A charm on Kubernetes usually publishes a pod IP, a cluster IP or a cluster name. Juju reports no error, and the other workload times out or cannot resolve it."

// publishing judges what one Kubernetes endpoint gives its relations: by the
// data where there is some, and otherwise, if it is known to publish an address, by where it runs.
func (j *judge) publishing(from side, relations []*plan.Relation, publishes bool) {
	other := func(r *plan.Relation) side {
		if offeringSide(r) == from {
			return consumingSide(r)
		}
		return offeringSide(r)
	}
	var sample, bad []state.Published
	for _, local := range j.index.relationsOf(from.model, from.name, from.endpoint.Name) {
		_, far, _ := local.From(from.name)
		j.unsure = j.unsure || from.model.Received[far.Application].Err() != nil
		sample = append(sample, lists.Filter(from.model.Received[far.Application].Value, func(p state.Published) bool { return p.RelationID == local.ID })...)
	}
	var proven, unseen []*plan.Relation
	for _, r := range relations {
		var hosts []state.Published
		if exists(r) {
			hosts = received(other(r), r.Link(), other(r).model == r.Model)
			j.unsure = j.unsure || other(r).model.Received[other(r).name].Err() != nil
		}
		if len(hosts) == 0 {
			unseen = append(unseen, r)
		} else if internal := unusableHosts(from, other(r).model, hosts); len(internal) > 0 {
			proven, bad = append(proven, r), append(bad, internal...)
		}
		sample = append(sample, hosts...)
	}
	// A short name fails in every other model. For the rest, a charm may well
	// give another model something other than what it gives its own.
	if short := lists.Filter(sample, func(p state.Published) bool { return charmWritten(p) && shortName(from, p.Host) }); len(short) > 0 {
		proven, bad, unseen = append(proven, unseen...), append(bad, short...), nil
	}
	name := func(r *plan.Relation) string { return other(r).whole() }
	if len(proven) > 0 {
		j.report(publishedFinding(from, listOf(proven, name), bad), on(proven...)...)
		return
	}
	far := lists.Filter(unseen, func(r *plan.Relation) bool { return sameCluster(from.model, other(r).model) != inside })
	if len(far) == 0 || !publishes || j.reachableFromOutside(from) {
		return
	}
	f := Finding{Status: Warn, Subject: from.whole(), Why: internalAddress, Fix: publishOutside(from)}
	where := "outside"
	if !slices.ContainsFunc(far, func(r *plan.Relation) bool { return sameCluster(from.model, other(r).model) == outside }) {
		where = "perhaps outside"
	}
	f.Detail = fmt.Sprintf("%s runs on Kubernetes with no ingress or outside address, and is to serve %s, %s its cluster", from.name, listOf(far, name), where)
	if _, read := from.application(); !read {
		f = from.unread(fmt.Sprintf("whether %s has an address outside its cluster", from.name), internalAddress)
	}
	j.report(f, on(far...)...)
}

func (j *judge) reachableFromOutside(s side) bool {
	application, read := s.application()
	if !read {
		return false
	}
	ip, err := netip.ParseAddr(application.Address)
	public := err == nil && !isPrivate(ip) || err != nil && state.ClassOfHost(application.Address) == state.Ordinary
	proxy := slices.ContainsFunc(s.model.Charms[s.name].Value.Endpoints, func(e state.Endpoint) bool { return e.Role == state.Provider && isIngress(e.Interface) })
	// An ingress is given the workload's own address, so it cannot be its own remedy.
	behindProxy := !isIngress(s.endpoint.Interface) &&
		slices.ContainsFunc(j.index.relationsOf(s.model, s.name, ""), func(r state.Relation) bool { return isIngress(r.Interface) })
	return application.Exposed || public || proxy || behindProxy
}

// received lists the hosts that one end of a relation is given. Juju does not
// say which of a model's connections is which, so the offering end takes them all.
func received(at side, link *topology.Link, consuming bool) []state.Published {
	hosts := lists.Filter(at.model.Received[at.name].Value, charmWritten)
	if len(hosts) == 0 {
		return nil
	}
	ids := map[int]bool{}
	if !consuming {
		for _, c := range link.Connections() {
			ids[c.RelationID] = true
		}
	} else if relation, found := link.Relation(); found {
		ids[relation.ID] = true
	}
	return lists.Filter(hosts, func(p state.Published) bool { return ids[p.RelationID] })
}

// charmWritten leaves out the keys that Juju fills in for every unit, used or not.
func charmWritten(p state.Published) bool {
	return !slices.Contains([]string{"egress-subnets", "ingress-address", "private-address"}, p.Key)
}

// shortName reports whether a host resolves only in the publisher's namespace.
// A bare word counts only if it is named after the application, as its services are.
func shortName(from side, host string) bool {
	return strings.HasSuffix(host, "-endpoints") || state.ClassOfHost(host) == state.Unqualified && strings.HasPrefix(host, from.name)
}

// hostFault says what keeps a host from working in another model; empty if nothing does.
func hostFault(from side, host string) string {
	application, _ := from.application()
	ip, _ := netip.ParseAddr(host)
	switch {
	case shortName(from, host):
		return "short name"
	case state.ClassOfHost(host) == state.ClusterName || strings.HasPrefix(host, from.name) && strings.HasSuffix(host, "."+from.model.Ref.Name):
		return state.ClusterName.String()
	case !from.model.Kubernetes || !ip.IsValid():
		return ""
	case slices.ContainsFunc(application.Units, func(u state.Unit) bool { return u.Address == host }):
		return "pod IP"
	// Status gives a balancer's address in place of the cluster IP.
	case host == application.Address && isPrivate(ip) && !application.Exposed && !isIngress(from.endpoint.Interface):
		return state.ClusterIP.String()
	}
	return ""
}

func unusableHosts(from side, to *topology.Model, hosts []state.Published) []state.Published {
	together := sameCluster(from.model, to) == inside
	return lists.Filter(hosts, func(p state.Published) bool {
		return hostFault(from, p.Host) != "" && (!together || shortName(from, p.Host))
	})
}

func publishedFinding(from side, receivers string, hosts []state.Published) Finding {
	f := Finding{
		ID:      manifest.CheckWorkloadAddress,
		Status:  Warn,
		Subject: from.whole(),
		Detail: fmt.Sprintf("%s publishes %s, which %s cannot use", from.local(), listOf(hosts, func(p state.Published) string {
			return fmt.Sprintf("%s in %s (%s)", p.Host, p.Key, hostFault(from, p.Host))
		}), receivers),
		Why: "Such an address works only inside the publisher's cluster. Juju reports no error, and the other workload times out or cannot resolve it.",
		Fix: publishOutside(from),
	}
	if !slices.ContainsFunc(hosts, func(p state.Published) bool { return !shortName(from, p.Host) }) {
		f.Why = "A short name resolves only in the publisher's own namespace, and each model has another. Juju reports no error."
		f.Fix = withheld("The charm must publish a full name. Report it to the charm's authors, or try a newer revision:", inModel(from.model.Ref, "refresh", from.name))
	}
	return f
}

func publishOutside(from side) []string {
	switch {
	case from.endpoint.Interface == "prometheus_scrape":
		return []string{advice("Scrape %s with an agent in its own model, and have the agent push the metrics across.", from.name)}
	case isIngress(from.endpoint.Interface):
		return []string{advice("Use an ingress that runs in the same cluster as %s.", from.name)}
	}
	return []string{advice("Relate %s to an ingress, or turn on its charm's option for outside access. This lists the options:", from.name), inModel(from.model.Ref, "config", from.name)}
}

// Published finds the hosts in an existing relation's data that the side which
// receives them cannot use.
func Published(link *topology.Link) []Finding {
	consuming, offering := link.Consuming, link.Offering
	near, far := linkSides(link)
	var findings []Finding
	if hosts := unusableHosts(far, consuming, received(near, link, true)); len(hosts) > 0 {
		findings = append(findings, publishedFinding(far, near.whole(), hosts).printable())
	}
	if hosts := unusableHosts(near, offering, received(far, link, false)); len(hosts) > 0 {
		findings = append(findings, publishedFinding(near, far.whole(), hosts).printable())
	}
	return findings
}

// linkSides gives the consuming and the offering end of an existing relation.
func linkSides(link *topology.Link) (near, far side) {
	consuming, offering := link.Consuming, link.Offering
	offered, _ := state.FindEndpoint(link.Consumed().Endpoints, link.SAAS.Endpoint)
	offered.Name = link.SAAS.Endpoint
	near = side{consuming, link.Consumer.Name, state.Endpoint{Name: link.Consumer.Endpoint, Interface: offered.Interface}, false}
	far = side{offering, link.URL.Name, offered, true}
	if offer := link.Offer; offer != nil && offer.Application != "" {
		far.name, far.hidden = offer.Application, false
	}
	return near, far
}
