package doctor

import (
	"fmt"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// closedControllers warns where no relation and no route would show that nobody can consume from a controller.
func closedControllers(in *check.Input) []finding.Finding {
	findings := UnusableOffers(in.Graph)
	accounted := map[*topology.Controller]bool{}
	for _, pair := range in.Doctor.UnusedRoutes {
		accounted[pair.Offerer] = true
	}
	// One that relates its own models, or only consumes, is most likely meant to be as it is.
	for _, r := range in.Plan.Relations() {
		accounted[r.Model.Controller], accounted[r.Offer.Model.Controller] = true, true
	}
	for _, offer := range grantedUnusedOffers(in.Graph) {
		accounted[in.Controller(offer.URL.Model.Controller)] = true
	}
	for _, c := range in.Graph.DistinctControllers() {
		if accounted[c] || !in.Graph.WhollyInScope(c) {
			continue
		}
		if f, closed := closedController(in.Graph, c); closed {
			f.Subject, f.Detail = c.Name, "no other controller could consume from it: "+f.Detail
			findings = append(findings, f)
		}
	}
	return findings
}

// UnusableOffers warns of each offer that is granted, has no consumer yet, and could have none on another controller.
func UnusableOffers(graph *topology.Graph) []finding.Finding {
	var findings []finding.Finding
	hostOf := func(offer *state.Offer) *topology.Controller { return graph.Controllers[offer.URL.Model.Controller] }
	for c, offers := range lists.GroupBy(grantedUnusedOffers(graph), hostOf) {
		f, closed := closedController(graph, c)
		if !closed {
			continue
		}
		f.Subject = prose.ListOf(offers, func(offer *state.Offer) string { return offer.URL.String() })
		f.Detail = fmt.Sprintf("%s may consume, but no other controller could use the offer: %s",
			prose.ListOf(lists.FlatMap(offers, consumeGrants), juju.Grantee), f.Detail)
		findings = append(findings, f.From(check.DNSReachability))
	}
	return findings
}

// grantedUnusedOffers lists those that have a grant and no consumer.
func grantedUnusedOffers(graph *topology.Graph) []*state.Offer {
	granted := func(offer *state.Offer) bool { return len(consumeGrants(offer)) > 0 }
	return lists.Filter(graph.Inventory().Unused, granted)
}

// consumeGrants leaves out the offer's admins, since whoever makes an offer is one.
func consumeGrants(offer *state.Offer) []juju.Grant {
	return lists.Filter(offer.Users, func(g juju.Grant) bool { return g.Access == juju.OfferConsume })
}

// closedController judges by the kind of address alone, unless a controller that was read shows a way in.
func closedController(graph *topology.Graph, c *topology.Controller) (finding.Finding, bool) {
	route := graph.Route(topology.Elsewhere(), c)
	getsIn := func(other *topology.Controller) bool {
		from := graph.Route(other, c)
		return other != c && other.Err() == nil && (from.Connected || from.Outlook >= topology.HostRouted)
	}
	if len(route.Addresses) == 0 || route.Outlook > topology.Unusable ||
		slices.ContainsFunc(graph.DistinctControllers(), getsIn) {
		return finding.Finding{}, false
	}
	why, fixes := network.ExplainUnusable(route)
	fixes = fixes[:1]
	if route.ClusterOnly() {
		fixes = network.ExposeControllerFixes(c)
	}
	detail := fmt.Sprintf("%s advertises only %s", c.Name, network.DescribeAddresses(route.Addresses))
	if !c.Config.Known() {
		detail += "; " + unread.Clause("its public-dns-address, which would count too", c.Config.Err())
	}
	return finding.Finding{
		Status:   finding.Warn,
		Detail:   detail,
		Why:      why + " Its own models can still consume from each other.",
		Fixes:    fixes,
		Evidence: finding.ByClass,
	}, true
}
