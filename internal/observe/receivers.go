package observe

import (
	"context"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// RelationData holds, by application, what is kept of the relation data that its first unit is shown.
type RelationData struct {
	Hosts map[string]state.Fact[[]state.Published]
	Bags  map[string]state.Fact[[]state.Bag]
}

// readReceived gives a copy of earlier with the applications' relation data read afresh. One without a unit has none.
func readReceived(
	ctx context.Context, client ModelBackend, status state.Status, earlier RelationData, applications []string,
) RelationData {
	applications = lists.Filter(lists.Set(applications), func(name string) bool { return hasUnits(status, name) })
	if len(applications) == 0 {
		return earlier
	}
	asked := lists.Map(applications, func(name string) state.Application { return status.Applications[name] })
	fresh := client.Received(ctx, asked)
	return RelationData{Hosts: updated(earlier.Hosts, fresh.Hosts), Bags: updated(earlier.Bags, fresh.Bags)}
}

// readReceived reads the relation data of those of the applications that no earlier query has asked.
func (m *modelReader) readReceived(applications []string) {
	unread := lists.Filter(applications, func(name string) bool { return m.received.Hosts[name].Read == state.Unread })
	m.received = readReceived(m.controller.ctx, m.client, m.currentStatus().Value, m.received, unread)
}

func updated[V any](earlier, fresh map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, earlier)
	maps.Copy(all, fresh)
	return all
}

// samplesPerEndpoint bounds the local applications that are asked what one endpoint
// gives them. One would do, but it may not have joined its relation yet.
const samplesPerEndpoint = 3

// receivers lists the applications whose relation data shows the hosts and secrets that cross, or would cross,
// between models. Juju mostly shows a unit the other end's data, so what a named end writes is read from its local
// partners. existing are the applications of which only the relations that already cross are wanted.
func receivers(
	kinds state.Kind, status state.Status, offers []state.Offer, named []state.RelationEnd, existing []string,
) []string {
	matters := func(name string) bool {
		known := catalog.Lookup(name)
		dialled := known.Dialled(state.Provider) || known.Dialled(state.Requirer)
		return dialled && kinds.Has(state.KindRelationData) || kinds.Has(state.KindSharedSecrets) && name != state.JujuInfo
	}
	isNamed, isExisting := setOf(named), setOf(existing)
	var names []string
	samples := map[state.RelationEnd]int{}
	for _, relation := range status.Relations {
		if len(relation.Ends) != 2 || !matters(relation.Interface) {
			continue
		}
		for i, near := range relation.Ends {
			far := relation.Ends[1-i]
			_, crosses := status.SAAS[far.Application]
			wanted := isNamed[near] || isNamed[state.RelationEnd{Application: near.Application}]
			if wanted || crosses && isExisting[near.Application] {
				names = append(names, near.Application)
			}
			if wanted && hasUnits(status, far.Application) && samples[near] < samplesPerEndpoint {
				samples[near]++
				names = append(names, far.Application)
			}
		}
	}
	// A status may leave out the relations that consumers of its offers have made.
	for _, offer := range offers {
		connected := len(offer.Connections.Value) > 0 || status.Offers[offer.URL.Name] > 0
		wanted := slices.ContainsFunc(offer.Endpoints, func(e state.Endpoint) bool { return matters(e.Interface) })
		wanted = wanted && connected || kinds.Has(state.KindOfferedRelations)
		if wanted && isNamed[state.RelationEnd{Application: offer.Application}] {
			names = append(names, offer.Application)
		}
	}
	return names
}

// saasEnds lists the SAASes that may stand for some offers. Their relations show what those offers write.
func saasEnds(status state.Status, offers []juju.OfferURL) []state.RelationEnd {
	path := func(url juju.OfferURL) [2]string { return [2]string{url.Model.Name, url.Name} }
	wanted := setOf(lists.Map(offers, path))
	var ends []state.RelationEnd
	for name, saas := range status.SAAS {
		if wanted[path(saas.URL)] {
			ends = append(ends, state.RelationEnd{Application: name})
		}
	}
	return ends
}

func hasUnits(status state.Status, application string) bool {
	return len(status.Applications[application].Units) > 0
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
