package topology

import (
	"net/netip"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// pairing matches a model's relations on one endpoint of an offer with the
// offer's connections from that model. Those that nothing identifies can only be counted.
type pairing struct {
	unpairedLinks []*Link
	unpaired      []state.Connection // oldest first
	// preexisting holds the numbers of the connections that the run found when it began.
	preexisting map[int]bool

	// The rest sums up the unpaired ones.

	// connectionsForNewRelations counts the connections, less the old ones that no old relation accounts for.
	connectionsForNewRelations int
	// oldOnesRegistered says that each relation that the run found had a connection then.
	oldOnesRegistered bool
	// suspendedThere and inErrorThere say that the offering side has a relation so, and the consuming side has not.
	suspendedThere, inErrorThere bool
	agreement                    agreement
}

func (p *pairing) addConnection(connection state.Connection, preexisting bool) {
	p.unpaired = append(p.unpaired, connection)
	p.preexisting[connection.RelationID] = preexisting
}

func (p *pairing) addLink(link *Link) {
	link.pairing = p
	p.unpairedLinks = append(p.unpairedLinks, link)
}

// mayBelong is false for a connection that is older than the relation, and so cannot vouch for it.
func (p *pairing) mayBelong(connection state.Connection, link *Link) bool {
	return !link.madeSince || !p.preexisting[connection.RelationID]
}

func (p *pairing) pair(consuming *Model) {
	p.pairByAddress(consuming)

	oldLinks := lists.Count(p.unpairedLinks, func(link *Link) bool { return !link.madeSince })
	isOld := func(c state.Connection) bool { return p.preexisting[c.RelationID] }
	oldConnections := lists.Count(p.unpaired, isOld)
	p.connectionsForNewRelations = len(p.unpaired) - max(0, oldConnections-oldLinks)
	p.oldOnesRegistered = oldConnections >= oldLinks
	p.suspendedThere = p.onlyThere(state.RelationStatus.IsSuspended)
	p.inErrorThere = p.onlyThere(func(status state.RelationStatus) bool { return status == state.RelationError })
	if len(p.unpaired) >= len(p.unpairedLinks) {
		p.agreement = agreementOf(p.unpaired)
	}
}

// pairByAddress pairs the connections that give their application away by
// announcing just its units' addresses, as a relation with no via does.
func (p *pairing) pairByAddress(consuming *Model) {
	if !consuming.Config.Known() || len(consuming.Config.Value.EgressSubnets) > 0 {
		return
	}
	owners := soleOwners(consuming, p.unpairedLinks)
	var rest []state.Connection
	// Of two that announce the same units, the older is from an earlier relation of theirs.
	for _, connection := range slices.Backward(p.unpaired) {
		link := ownerOf(connection.Ingress, owners)
		if link == nil || link.paired || !p.mayBelong(connection, link) {
			rest = append(rest, connection)
			continue
		}
		link.paired, link.connection = true, connection
	}
	slices.Reverse(rest)
	p.unpaired = rest
	p.unpairedLinks = lists.Filter(p.unpairedLinks, func(link *Link) bool { return !link.paired })
}

// soleOwners maps each unit's address to its relation, or to nil where several could announce it.
func soleOwners(consuming *Model, links []*Link) map[netip.Prefix]*Link {
	owners := map[netip.Prefix]*Link{}
	for _, link := range links {
		for _, address := range consuming.DefaultSubnets(link.Consumer.Name) {
			if owner, claimed := owners[address]; claimed && owner != link {
				owners[address] = nil
			} else {
				owners[address] = link
			}
		}
	}
	return owners
}

// ownerOf finds the one relation that owns all the subnets; nil if there is none.
func ownerOf(subnets []netip.Prefix, owners map[netip.Prefix]*Link) *Link {
	if len(subnets) == 0 {
		return nil
	}
	owner := owners[subnets[0]]
	if slices.ContainsFunc(subnets, func(subnet netip.Prefix) bool { return owners[subnet] != owner }) {
		return nil
	}
	return owner
}

// registered reports whether the offer lists a connection that must be an unpaired relation's.
func (p *pairing) registered(link *Link) bool {
	if link.madeSince {
		return p.connectionsForNewRelations >= len(p.unpairedLinks)
	}
	return p.oldOnesRegistered || len(p.unpaired) >= len(p.unpairedLinks)
}

// onlyThere reports whether some relation must have a status on the offering side alone:
// there are too few connections without it for the relations without it.
func (p *pairing) onlyThere(has func(state.RelationStatus) bool) bool {
	here := lists.Count(p.unpairedLinks, func(link *Link) bool { return has(link.relation.Status) })
	there := lists.Count(p.unpaired, func(c state.Connection) bool { return has(c.Status) })
	return there > 0 && len(p.unpaired)-there < len(p.unpairedLinks)-here
}
