package check

import (
	"fmt"
	"net/netip"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func ingressCheck() Check {
	return Check{
		ID:       "ingress",
		Question: "Will firewalls and allow-lists let the consumer's traffic through?",
		About:    OnRelations,
		Judges:   Additions,
		Reads:    state.KindIngress | state.KindModelConfig | state.KindCharms,
		Run:      checkIngress,
	}
}

func checkIngress(in *Input) []Finding {
	if len(in.wanted) == 0 {
		return nil
	}
	var findings []Finding
	// Subnets are announced only by a consuming side that requires.
	announcing := lists.Filter(in.wanted, func(r *plan.Relation) bool { return r.Endpoint.Role == state.Requirer })
	for model, relations := range lists.GroupBy(announcing, offeringModel) {
		findings = append(findings, judgeAllowList(model, relations)...)
		findings = append(findings, privateSources(model, lists.Filter(relations, mayLackVia))...)
	}
	for server, relations := range lists.GroupBy(in.wanted, provider) {
		findings = append(findings, closedPorts(server, relations)...)
	}
	// With a manifest it is drift, and reported as that.
	if !in.Plan.Request.FromManifest {
		findings = append(findings, flatMap(in.offers, otherVia)...)
	}
	return in.orPass(findings, "nothing shows a firewall in the way")
}

// announcement is the subnets that a new relation will give as the source of its traffic.
type announcement struct {
	subnets []netip.Prefix
	// chosen says that an operator set them, in via or in egress-subnets.
	chosen bool
}

func announcementOf(r *plan.Relation) announcement {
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

// notAdmitted lists the subnets that fit inside no range of the model's allow-list. An empty list allows all.
func notAdmitted(model *topology.Model, subnets []netip.Prefix) []netip.Prefix {
	allowed := model.IngressAllow.Value
	return lists.Filter(subnets, func(subnet netip.Prefix) bool {
		covers := func(a netip.Prefix) bool { return a.Bits() <= subnet.Bits() && a.Contains(subnet.Addr()) }
		return len(allowed) > 0 && !slices.ContainsFunc(allowed, covers)
	})
}

const notAllowed = "Juju accepts a relation from a subnet that is not admitted, then puts it in error."

func judgeAllowList(model *topology.Model, relations []*plan.Relation) []Finding {
	allow := model.IngressAllow
	switch {
	case allow.Known():
		return append(judgeNewSubnets(model, lists.Filter(relations, isNew)),
			judgeStandingSubnets(model, lists.Filter(relations, exists))...)
	case state.KindOf(allow.Err()) == state.NotSupported:
		// Kubernetes models had no firewall rules.
		return nil
	}
	unread := unreadModel(model, "which subnets the model admits", allow.Err(), juju.ModelRead, notAllowed)
	return []Finding{unread.affects(affecting(relations...)...)}
}

func judgeNewSubnets(model *topology.Model, relations []*plan.Relation) []Finding {
	restricted := len(notAdmitted(model, []netip.Prefix{netip.PrefixFrom(netip.IPv4Unspecified(), 0)})) > 0
	var findings []Finding
	var subnets []netip.Prefix
	var refused []*plan.Relation
	for _, r := range relations {
		announced := announcementOf(r).subnets
		switch outside := notAdmitted(model, announced); {
		case len(r.Via) == 0 && !r.Model.Config.Known() && restricted:
			unread := unreadModel(r.Model, "the model's egress-subnets", r.Model.Config.Err(), juju.ModelRead,
				notAllowed)
			findings = append(findings, unread.affects(affecting(r)...))
		case len(announced) == 0 && restricted:
			findings = append(findings, Finding{
				Status:  Unknown,
				Subject: consumingSide(r).whole(),
				Detail:  fmt.Sprintf("%s, and %s has no address yet", admitsOnly(model), r.Consumer.Name),
				Why:     notAllowed,
				Fixes: []Fix{advise("Wait until its units have addresses, " +
					"or give an admitted range as --via (via: in a manifest).")},
				Affected: affecting(r),
			})
		case len(outside) > 0:
			subnets = append(subnets, outside...)
			refused = append(refused, r)
		}
	}
	if len(refused) == 0 {
		return findings
	}
	f := subnetsNotAdmitted(model, refused, subnets)
	f.Why = notAllowed
	via := advise("If the traffic really comes from an admitted range, give that as --via (via: in a manifest).")
	f.Fixes = append([]Fix{via}, f.Fixes...)
	// A Kubernetes model may announce nothing at all, so there it can only warn.
	onMachines := lists.Filter(refused, func(r *plan.Relation) bool { return !r.Model.Kubernetes })
	if len(onMachines) > 0 {
		f.Status, f.Affected = Fail, affectingRelate(onMachines...)
	}
	return append(findings, f)
}

// judgeStandingSubnets finds relations under which the allow-list was narrowed. One that
// is in error already is left to relation-health, since a wider list would not mend it.
func judgeStandingSubnets(model *topology.Model, relations []*plan.Relation) []Finding {
	var subnets []netip.Prefix
	var outside []*plan.Relation
	for _, r := range relations {
		announced := flatMap(r.Link().Connections(), func(c state.Connection) []netip.Prefix { return c.Ingress })
		if refused := notAdmitted(model, announced); len(refused) > 0 && r.Existing.Status != state.RelationError {
			subnets = append(subnets, refused...)
			outside = append(outside, r)
		}
	}
	if len(outside) == 0 {
		return nil
	}
	f := subnetsNotAdmitted(model, outside, subnets)
	f.Why = "Juju tests the list whenever a consumer announces its subnets, as it does after a restart. " +
		"The relation then goes into error."
	return []Finding{f}
}

func subnetsNotAdmitted(model *topology.Model, relations []*plan.Relation, subnets []netip.Prefix) Finding {
	subnets = lists.CIDRSet(subnets)
	consumers := listOf(lists.Map(relations, consumingSide), side.whole)
	return Finding{
		Status:  Warn,
		Subject: model.Ref.String(),
		Detail: fmt.Sprintf("%s, and traffic from %s is announced as %s", admitsOnly(model), consumers,
			prose.List(lists.Strings(subnets))),
		Fixes:    []Fix{admitFix(model, subnets)},
		Affected: affectingRelate(relations...),
	}
}

func admitsOnly(model *topology.Model) string {
	return fmt.Sprintf("%s admits only %s", model.Ref, prose.List(lists.Strings(model.IngressAllow.Value)))
}

// admitFix adds subnets to a model's allow-list, which must be known, and keeps the rest.
func admitFix(model *topology.Model, subnets []netip.Prefix) Fix {
	list := commas(lists.Strings(lists.Distinct(slices.Concat(model.IngressAllow.Value, subnets))))
	command := modelCommand(model.Ref, "model-config", "saas-ingress-allow="+list)
	if !catalog.HasSAASIngressAllow(model.Release()) {
		command = modelCommand(model.Ref, "set-firewall-rule", "juju-application-offer", "--whitelist", list)
	}
	return advise("To admit %s:", prose.List(lists.Strings(subnets))).run(command).risking(GivesAccess)
}

func firewalled(model *topology.Model) bool {
	return !model.Kubernetes && catalog.ManagesFirewall(model.Provider) && model.Config.Value.FirewallMode != "none"
}

// mayLackVia leaves out an existing relation unless it is seen to have none, since no call reads it.
func mayLackVia(r *plan.Relation) bool {
	if isNew(r) {
		return true
	}
	via := r.Link().Via()
	return via.Known() && len(via.Value) == 0
}

// privateSources warns where a firewall will be opened to addresses that the traffic will not come from.
func privateSources(model *topology.Model, relations []*plan.Relation) []Finding {
	if !firewalled(model) {
		return nil
	}
	var findings []Finding
	for consuming, group := range lists.GroupBy(lists.Filter(relations, comesThroughNAT), consumingModel) {
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: consuming.Ref.String(),
			Detail: fmt.Sprintf("%s has only private addresses to announce to %s, which is on another cloud (%s)",
				listOf(group, func(r *plan.Relation) string { return r.Consumer.Name }), model.Ref, model.Cloud),
			Why: "Juju opens the offering side's firewall to the announced addresses alone. " +
				"Traffic that leaves through NAT comes from another, and times out with no error from Juju.",
			Fixes: []Fix{advise("Give the public CIDR that the traffic leaves from as --via (via: in a manifest), " +
				"or set it as the model's egress-subnets.")},
			Affected: affecting(group...),
		})
	}
	return findings
}

// comesThroughNAT reports whether a consumer will dial the offer from another address than it announces.
func comesThroughNAT(r *plan.Relation) bool {
	offered, _ := offeringSide(r).application()
	announced := announcementOf(r)
	sameRegion := r.Model.Cloud == r.Offer.Model.Cloud && r.Model.Region == r.Offer.Model.Region
	if announced.chosen || offered.Exposed || sameRegion || !isDialled(offeringSide(r)) {
		return false
	}
	return r.Model.Kubernetes || slices.ContainsFunc(announced.subnets, func(p netip.Prefix) bool {
		return isPrivate(p.Addr())
	})
}

// isPrivate adds carrier-grade NAT and the Fan's overlay to the private ranges.
func isPrivate(ip netip.Addr) bool {
	carrierNAT, fan := netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("240.0.0.0/4")
	return ip.IsPrivate() || carrierNAT.Contains(ip) || fan.Contains(ip)
}

func closedPorts(server side, relations []*plan.Relation) []Finding {
	const why = "Juju lets another model in only on ports that the charm has opened. " +
		"Unless it opens one once related, or needs none, connections time out with no error from Juju."
	application, read := server.application()
	hasOpenPort := func(u state.Unit) bool { return len(u.Ports) > 0 }
	switch {
	case !firewalled(server.model) || !isDialled(server):
		return nil
	case !read:
		return []Finding{server.unread("whether the offered application has opened a port", why).
			affects(affecting(relations...)...)}
	case len(application.Units) == 0 || slices.ContainsFunc(application.Units, hasOpenPort):
		return nil
	}
	open := modelCommand(server.model.Ref, "exec", "--application", server.name, "--", "open-port", "PORT/tcp")
	return []Finding{{
		Status:  Warn,
		Subject: server.whole(),
		Detail: fmt.Sprintf("no unit of %s has opened a port, and Juju manages the firewall on %s", server.name,
			server.model.Cloud),
		Why: why,
		Fixes: []Fix{advise("Refresh the charm, or open the workload's port by hand. Fill in PORT:").
			run(open).conditional()},
		Affected: affecting(relations...),
	}}
}
