package check

import (
	"fmt"
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func ingress(j *judge) {
	// Subnets are announced only by a consuming side that requires.
	announcing := lists.Filter(j.relations, func(r *plan.Relation) bool { return r.Endpoint.Role == state.Requirer })
	for model, relations := range lists.GroupBy(announcing, offeringModel) {
		j.allowList(model, relations)
		j.privateSources(model, lists.Filter(relations, isNew))
	}
	for server, relations := range lists.GroupBy(j.relations, provider) {
		j.openPort(server, relations)
	}
	if !j.plan.Request.FromManifest {
		// Otherwise it is drift, and reported as that.
		for _, offer := range j.plan.Offers {
			j.found = append(j.found, otherVia(offer)...)
		}
	}
	j.otherwisePass(len(j.relations) > 0, "nothing shows a firewall in the way")
}

// announcement is the subnets that a new relation will give as the source of its traffic.
type announcement struct {
	subnets []netip.Prefix
	// chosen says that an operator set them, in via or in egress-subnets.
	chosen bool
}

func announced(r *plan.Relation) announcement {
	for _, subnets := range [][]netip.Prefix{r.Via, r.Model.Config.Value.EgressSubnets} {
		if len(subnets) > 0 {
			return announcement{subnets, true}
		}
	}
	var a announcement
	application, _ := consumingSide(r).application()
	for _, unit := range application.Units {
		if ip, err := netip.ParseAddr(unit.Address); err == nil {
			a.subnets = append(a.subnets, netip.PrefixFrom(ip, ip.BitLen()))
		}
	}
	return a
}

// outsideOf lists the subnets that fit inside no allowed range. An empty list allows all.
func outsideOf(allowed, subnets []netip.Prefix) []netip.Prefix {
	return lists.Filter(subnets, func(subnet netip.Prefix) bool {
		return len(allowed) > 0 && !slices.ContainsFunc(allowed, func(a netip.Prefix) bool { return a.Bits() <= subnet.Bits() && a.Contains(subnet.Addr()) })
	})
}

const notAllowed = "Juju accepts a relation from a subnet that is not admitted, then puts it in error with \"subnet not in firewall whitelist\"."

func (j *judge) allowList(model *topology.Model, relations []*plan.Relation) {
	allow := model.IngressAllow
	if !allow.Known() {
		// Kubernetes models had no firewall rules.
		if state.KindOf(allow.Err()) != state.NotSupported {
			j.unread(unreadModel(model, "which subnets the model admits", allow.Err(), juju.ModelRead, notAllowed), on(lists.Filter(relations, isNew)...)...)
		}
		return
	}
	var subnets []netip.Prefix
	var refused []*plan.Relation
	var stakes []stake
	for offer, group := range lists.GroupBy(relations, offerOf) {
		connections := connectionsByOrigin(offer.Existing)
		for from, siblings := range lists.GroupBy(group, originOf) {
			var standing []netip.Prefix
			for _, c := range connections[from] {
				standing = append(standing, outsideOf(allow.Value, c.Ingress)...)
			}
			if existing := lists.Filter(siblings, exists); len(standing) > 0 && len(existing) > 0 {
				subnets, refused, stakes = append(subnets, standing...), append(refused, existing...), append(stakes, onRelate(existing...)...)
			}
		}
	}
	for _, r := range lists.Filter(relations, isNew) {
		a := announced(r)
		outside := outsideOf(allow.Value, a.subnets)
		restricted := len(outsideOf(allow.Value, []netip.Prefix{netip.PrefixFrom(netip.IPv4Unspecified(), 0)})) > 0
		switch {
		case len(r.Via) == 0 && !r.Model.Config.Known() && restricted:
			j.report(unreadModel(r.Model, "the model's egress-subnets", r.Model.Config.Err(), juju.ModelRead, notAllowed), on(r)...)
		case len(a.subnets) == 0 && restricted:
			j.report(Finding{
				Subject: consumingSide(r).whole(),
				Detail:  fmt.Sprintf("%s admits only %s, and %s has no address yet", model.Ref, prose.List(lists.Strings(allow.Value)), r.Consumer.Name),
				Why:     notAllowed,
				Fix:     []string{advice("Wait until its units have addresses, or give an admitted range as --via (via: in a manifest).")},
			}, on(r)...)
		case len(outside) > 0:
			// A Kubernetes model may announce nothing at all, so there it can only warn.
			subnets, refused, stakes = append(subnets, outside...), append(refused, r), append(stakes, stake{Relation: r, Offer: r.Offer, Pending: !r.Model.Kubernetes})
		}
	}
	if len(refused) == 0 {
		return
	}
	subnets = lists.CIDRSet(subnets)
	j.report(Finding{
		Status:  Fail,
		Subject: model.Ref.String(),
		Detail: fmt.Sprintf("%s admits only %s, and traffic from %s is announced as %s", model.Ref, prose.List(lists.Strings(allow.Value)),
			listOf(refused, func(r *plan.Relation) string { return consumingSide(r).whole() }), prose.List(lists.Strings(subnets))),
		Why: notAllowed,
		Fix: []string{
			advice("If the traffic really comes from an admitted range, give that as --via (via: in a manifest). Otherwise admit it:"),
			admit(model, subnets),
		},
	}, stakes...)
}

// admit gives the command that adds subnets to a model's allow-list and keeps the rest.
func admit(model *topology.Model, subnets []netip.Prefix) string {
	list := commas(lists.Strings(lists.Distinct(slices.Concat(model.IngressAllow.Value, subnets))))
	if !model.Release().AtLeast(3, 2) {
		return inModel(model.Ref, "set-firewall-rule", "juju-application-offer", "--whitelist", list)
	}
	return inModel(model.Ref, "model-config", "saas-ingress-allow="+list)
}

func firewalled(model *topology.Model) bool {
	return !model.Kubernetes && managesFirewall(model.Provider) && model.Config.Value.FirewallMode != "none"
}

// privateSources warns where a firewall will be opened to addresses that the traffic will not come from.
func (j *judge) privateSources(model *topology.Model, relations []*plan.Relation) {
	if !firewalled(model) {
		return
	}
	hidden := lists.Filter(relations, func(r *plan.Relation) bool {
		offered, _ := offeringSide(r).application()
		a := announced(r)
		if a.chosen || offered.Exposed || dataOnly(r.Offered.Interface) || r.Model.Cloud == model.Cloud && r.Model.Region == model.Region {
			return false
		}
		return r.Model.Kubernetes || slices.ContainsFunc(a.subnets, func(p netip.Prefix) bool { return isPrivate(p.Addr()) })
	})
	for consuming, group := range lists.GroupBy(hidden, consumingModel) {
		j.report(Finding{
			Status:  Warn,
			Subject: consuming.Ref.String(),
			Detail: fmt.Sprintf("%s has only private addresses to announce to %s, which is on another cloud (%s)",
				listOf(group, func(r *plan.Relation) string { return r.Consumer.Name }), model.Ref, model.Cloud),
			Why: "Juju opens the offering side's firewall to the announced addresses alone. Traffic that leaves through NAT comes from another, and times out with no error from Juju.",
			Fix: []string{advice("Give the public CIDR that the traffic leaves from as --via (via: in a manifest), or set it as the model's egress-subnets.")},
		}, on(group...)...)
	}
}

// isPrivate adds carrier-grade NAT and the Fan's overlay to the private ranges.
func isPrivate(ip netip.Addr) bool {
	return ip.IsPrivate() || netip.MustParsePrefix("100.64.0.0/10").Contains(ip) || netip.MustParsePrefix("240.0.0.0/4").Contains(ip)
}

func (j *judge) openPort(server side, relations []*plan.Relation) {
	const why = "Juju lets another model in only on ports that the charm has opened. Unless it opens one once related, or needs none, connections time out with no error from Juju."
	application, read := server.application()
	switch {
	case !firewalled(server.model) || dataOnly(server.endpoint.Interface):
		return
	case !read:
		j.unread(server.unread("whether the offered application has opened a port", why), on(relations...)...)
		return
	case len(application.Units) == 0 || slices.ContainsFunc(application.Units, func(u state.Unit) bool { return len(u.Ports) > 0 }):
		return
	}
	j.report(Finding{
		Status:  Warn,
		Subject: server.whole(),
		Detail:  fmt.Sprintf("no unit of %s has opened a port, and Juju manages the firewall on %s", server.name, server.model.Cloud),
		Why:     why,
		Fix: []string{
			advice("Refresh the charm, or open the workload's port by hand. Fill in PORT:"),
			"# " + inModel(server.model.Ref, "exec", "--application", server.name, "--", "open-port", "PORT/tcp"),
		},
	}, on(relations...)...)
}
