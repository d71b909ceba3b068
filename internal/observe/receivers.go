package observe

import (
	"context"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// relationData holds, by application, the hosts in the relation data that its first unit is shown.
type relationData = map[string]state.Fact[[]state.Published]

// readReceived gives a copy of earlier with the applications' relation data read afresh. One without a unit has none.
func readReceived(
	ctx context.Context, client ModelBackend, status state.Status, earlier relationData, applications []string,
) relationData {
	applications = lists.Filter(lists.Set(applications), func(name string) bool { return hasUnits(status, name) })
	if len(applications) == 0 {
		return earlier
	}
	asked := lists.Map(applications, func(name string) state.Application { return status.Applications[name] })
	received := relationData{}
	maps.Copy(received, earlier)
	maps.Copy(received, client.Received(ctx, asked))
	return received
}

// samplesPerEndpoint bounds the local applications that are asked what one endpoint
// gives them. One would do, but it may not have joined its relation yet.
const samplesPerEndpoint = 3

// receivers lists the applications whose relation data shows the hosts that cross, or
// would cross, between models. Juju mostly shows a unit the other end's data, so what
// a named end publishes is read from its local partners. existing are the applications
// of which only the relations that already cross are wanted.
func receivers(status state.Status, offers []state.Offer, named []state.RelationEnd, existing []string) []string {
	isNamed, isExisting := setOf(named), setOf(existing)
	var names []string
	samples := map[state.RelationEnd]int{}
	for _, relation := range status.Relations {
		if len(relation.Ends) != 2 || !isDialled(relation.Interface) {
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
		dialled := slices.ContainsFunc(offer.Endpoints, func(e state.Endpoint) bool { return isDialled(e.Interface) })
		if connected && dialled && isNamed[state.RelationEnd{Application: offer.Application}] {
			names = append(names, offer.Application)
		}
	}
	return names
}

// isDialled reports whether either workload connects to the other. If not, no address matters.
func isDialled(name string) bool {
	known := catalog.Lookup(name)
	return known.Dialled(state.Provider) || known.Dialled(state.Requirer)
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
