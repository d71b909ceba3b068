package check

import (
	"fmt"
	"net/netip"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var ingressCheck = Check{
	ID:          "ingress",
	Question:    "Will firewalls and allow-lists let the consumer's traffic through?",
	About:       OnRelations,
	Judges:      Additions,
	Endpoints:   OneEndpoint,
	Reads:       state.KindIngress | state.KindModelConfig | state.KindCharms,
	MayUseFacts: true,
	Run:         checkIngress,
	InTerraform: TerraformUse{
		Advice: "Set via in the juju_integration to the range that the traffic comes from, and admit that with " +
			"saas-ingress-allow in the offering juju_model's config.",
	},
}

func checkIngress(in *Input) []Finding {
	if len(in.Wanted) == 0 {
		return nil
	}
	var findings []Finding
	// Subnets are announced only by a consuming side that requires.
	announcing := lists.Filter(in.Wanted, func(r *plan.Relation) bool { return r.Endpoint.Role == state.Requirer })
	for model, relations := range lists.GroupBy(announcing, plan.OfferingModel) {
		findings = append(findings, judgeAllowList(model, relations)...)
		findings = append(findings, privateSources(model, lists.Filter(relations, mayLackVia))...)
	}
	for server, relations := range lists.GroupBy(in.Wanted, plan.ProvidingSide) {
		findings = append(findings, closedPorts(server, relations)...)
	}
	// With a manifest it is drift, and reported as that.
	if !in.Plan.Request.FromManifest {
		findings = append(findings, lists.FlatMap(in.Offers, otherVia)...)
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
	if len(r.Via) > 0 {
		return announcement{r.Via, true}
	}
	return announcement{r.Model.DefaultSubnets(r.Consumer.Name), len(r.Model.Config.Value.EgressSubnets) > 0}
}

const notAllowed = "Juju accepts a relation from a subnet that is not admitted, then puts it in error."

func judgeAllowList(model *topology.Model, relations []*plan.Relation) []Finding {
	allow := model.IngressAllow
	switch {
	case allow.Known():
		return append(judgeNewSubnets(model, lists.Filter(relations, plan.IsNew)),
			judgeStandingSubnets(model, lists.Filter(relations, plan.Exists))...)
	case state.KindOf(allow.Err()) == state.NotSupported:
		// Kubernetes models had no firewall rules.
		return nil
	}
	unknown := unread.Model(model, "which subnets the model admits", allow.Err(), juju.ModelRead, notAllowed)
	return []Finding{unknown.Affects(finding.Affecting(relations...))}
}

func judgeNewSubnets(model *topology.Model, relations []*plan.Relation) []Finding {
	restricted := len(diagnose.NotAdmitted(model, []netip.Prefix{netip.PrefixFrom(netip.IPv4Unspecified(), 0)})) > 0
	var findings []Finding
	var subnets []netip.Prefix
	var refused []*plan.Relation
	for _, r := range relations {
		announced := announcementOf(r).subnets
		switch outside := diagnose.NotAdmitted(model, announced); {
		case len(r.Via) == 0 && !r.Model.Config.Known() && restricted:
			unknown := unread.Model(r.Model, "the model's egress-subnets", r.Model.Config.Err(), juju.ModelRead,
				notAllowed)
			findings = append(findings, unknown.Affects(finding.Affecting(r)))
		case len(announced) == 0 && restricted:
			findings = append(findings, Finding{
				Status:  Unknown,
				Subject: plan.ConsumingSide(r).ApplicationName(),
				Detail:  fmt.Sprintf("%s, and %s has no address yet", admitsOnly(model), r.Consumer.Name),
				Why:     notAllowed,
				Fixes: []Fix{command.Advise("Wait until its units have addresses, " +
					"or give an admitted range as --via (via: in a manifest).")},
				Affected: finding.Affecting(r),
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
	via := command.Advise("If the traffic really comes from an admitted range, give that as --via (via: in a manifest).")
	f.Fixes = append([]Fix{via}, f.Fixes...)
	// A Kubernetes model may announce nothing at all, so there it can only warn.
	onMachines := lists.Filter(refused, func(r *plan.Relation) bool { return !r.Model.Kubernetes })
	if len(onMachines) > 0 {
		f.Status, f.Affected = Fail, finding.AffectingRelate(onMachines...)
	}
	return append(findings, f)
}

// judgeStandingSubnets finds relations under which the allow-list was narrowed. One that
// is in error already is left to relation-health, since a wider list would not mend it.
func judgeStandingSubnets(model *topology.Model, relations []*plan.Relation) []Finding {
	var subnets []netip.Prefix
	var outside []*plan.Relation
	for _, r := range relations {
		announced := lists.FlatMap(r.Link().Connections(), func(c state.Connection) []netip.Prefix { return c.Ingress })
		if refused := diagnose.NotAdmitted(model, announced); len(refused) > 0 && r.Existing.Status != state.RelationError {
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
	consumers := prose.ListOf(lists.Map(relations, plan.ConsumingSide), topology.Side.ApplicationName)
	return Finding{
		Status:  Warn,
		Subject: model.Ref.String(),
		Detail: fmt.Sprintf("%s, and traffic from %s is announced as %s", admitsOnly(model), consumers,
			prose.List(lists.Strings(subnets))),
		Fixes:    []Fix{command.AdmitFix(model, subnets)},
		Affected: finding.AffectingRelate(relations...),
	}
}

func admitsOnly(model *topology.Model) string {
	return fmt.Sprintf("%s admits only %s", model.Ref, prose.List(lists.Strings(model.IngressAllow.Value)))
}

func firewalled(model *topology.Model) bool {
	return !model.Kubernetes && catalog.ManagesFirewall(model.Provider) && model.Config.Value.FirewallMode != "none"
}

// mayLackVia leaves out an existing relation unless it is seen to have none, since no call reads it.
func mayLackVia(r *plan.Relation) bool {
	if plan.IsNew(r) {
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
	for consuming, group := range lists.GroupBy(lists.Filter(relations, comesThroughNAT), plan.ConsumingModel) {
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: consuming.Ref.String(),
			Detail: fmt.Sprintf("%s has only private addresses to announce to %s, which is on another cloud (%s)",
				prose.ListOf(group, func(r *plan.Relation) string { return r.Consumer.Name }), model.Ref, model.Cloud),
			Why: "Juju opens the offering side's firewall to the announced addresses alone. " +
				"Traffic that leaves through NAT comes from another, and times out with no error from Juju.",
			Fixes: []Fix{command.Advise("Give the public CIDR that the traffic leaves from as --via (via: in a manifest), " +
				"or set it as the model's egress-subnets.")},
			Affected: finding.Affecting(group...),
		})
	}
	return findings
}

// comesThroughNAT reports whether a consumer will dial the offer from another address than it announces.
func comesThroughNAT(r *plan.Relation) bool {
	offered, _ := plan.OfferingSide(r).Application()
	announced := announcementOf(r)
	sameRegion := r.Model.Cloud == r.Offer.Model.Cloud && r.Model.Region == r.Offer.Model.Region
	if announced.chosen || offered.Exposed || sameRegion || !listedAsDialled(plan.OfferingSide(r)) {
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

func closedPorts(server topology.Side, relations []*plan.Relation) []Finding {
	const why = "Juju lets another model in only on ports that the charm has opened. " +
		"Unless it opens one once related, or needs none, connections time out with no error from Juju."
	application, read := server.Application()
	hasOpenPort := func(u state.Unit) bool { return len(u.Ports) > 0 }
	switch {
	case !firewalled(server.Model) || !listedAsDialled(server):
		return nil
	case !read:
		return []Finding{unread.Application(server, "whether the offered application has opened a port", why).
			Affects(finding.Affecting(relations...))}
	case len(application.Units) == 0 || slices.ContainsFunc(application.Units, hasOpenPort):
		return nil
	}
	open := command.InModel(server.Model.Ref, "exec", "--application", server.Name, "--", "open-port", "PORT/tcp")
	return []Finding{{
		Status:  Warn,
		Subject: server.ApplicationName(),
		Detail: fmt.Sprintf("no unit of %s has opened a port, and Juju manages the firewall on %s", server.Name,
			server.Model.Cloud),
		Why: why,
		Fixes: []Fix{command.Advise("Refresh the charm, or open the workload's port by hand. Fill in PORT:").
			Run(open).AsConditional()},
		Affected: finding.Affecting(relations...),
	}}
}

// listedAsDialled takes a provider to be dialled unless the catalogue says otherwise.
// One that publishes no address may still be dialled at the one that Juju gives.
func listedAsDialled(s topology.Side) bool {
	return catalog.Lookup(s.Endpoint.Interface).Dialled(s.Endpoint.Role)
}
