package plan

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Surplus is what an offer has and its manifest lacks.
type Surplus struct {
	// Relations have been seen on both sides.
	Relations []*topology.Link
	// Unseen are the connections whose relations cannot be seen, or cannot be told from another offer's.
	Unseen []state.Connection
	// Leftovers are the consumptions with a connection that has outlived its relation.
	Leftovers []*topology.Consumption
	// Unconnected are the relations for which the offer lists no connection.
	Unconnected []*topology.Link
	Grants      []SurplusGrant
	// AdminsUnread says that some grants were not judged, because they may be those of the model's admins.
	AdminsUnread bool
	// Spared are the relations and grants that the run leaves alone, although it does not list them.
	Spared []Spared
}

// SurplusGrant is a grant above the level that its user is to have.
type SurplusGrant struct {
	juju.Grant
	Allowed juju.OfferAccess
}

// hasConsumers reports whether the offer has a connection that its manifest lacks.
func (s Surplus) hasConsumers() bool {
	return len(s.Relations)+len(s.Unseen)+len(s.Leftovers)+len(s.Unconnected) > 0
}

// HasSurplus reports whether an offer has more than one of its exclusive lists allows.
func (p *Plan) HasSurplus() bool {
	inDoubt := func(s Spared) bool { return s.InDoubt }
	return slices.ContainsFunc(p.Spared(), inDoubt) || slices.ContainsFunc(p.Offers, func(o *Offer) bool {
		exclusive := o.Request.Exclusive
		return exclusive.Consumers && o.Surplus.hasConsumers() || exclusive.Grants && len(o.Surplus.Grants) > 0
	})
}

// offerIdentity is the same for an offer that a manifest names both through a JAAS and on the controller behind it.
type offerIdentity struct {
	model state.ModelKey
	name  string
}

// findSurplus compares each existing offer with all that a manifest says of it.
func (p *planner) findSurplus() {
	request := p.Request
	if !request.FromManifest {
		return
	}
	existing := lists.Filter(p.Offers, func(o *Offer) bool { return o.Existing != nil })
	written := maps.Collect(lists.GroupBy(request.Written(), func(o manifest.OfferRequest) string { return o.URL.Name }))
	identity := func(o *Offer) offerIdentity { return offerIdentity{o.Model.Key(), o.URL.Name} }
	for _, entries := range lists.GroupBy(existing, identity) {
		// A consumer that was left out, or could not be resolved, may account for any connection or grant.
		if slices.ContainsFunc(entries, (*Offer).lacksConsumers) {
			continue
		}
		offer := entries[max(0, slices.IndexFunc(entries, func(o *Offer) bool { return o.Request.Exclusive.Any() }))]
		relations := lists.FlatMap(entries, func(o *Offer) []*Relation { return o.Relations })
		c := &surplusFinder{
			graph: p.graph, request: request, offer: offer, entries: entries, leaving: map[int]bool{},
			lines:  linesFor(p.graph, written[offer.URL.Name], offer),
			listed: maps.Collect(lists.GroupBy(relations, func(r *Relation) juju.UUID { return r.Model.UUID })),
		}
		c.compareConnections()
		if offer.Request.Exclusive.Consumers && offer.Existing.Connections.Complete() {
			c.compareUnconnectedModels()
		}
		if request.SelectsOffer(p.graph.Store, offer.URL) {
			c.compareGrants()
		}
	}
}

func (o *Offer) lacksConsumers() bool {
	return o.Request.Incomplete || len(o.Relations) != len(o.Request.Consumers)
}

// surplusFinder fills in one offer's Surplus.
type surplusFinder struct {
	graph   *topology.Graph
	lines   offerLines
	request manifest.Request
	offer   *Offer
	// entries are the plan's entries for the offer, itself included.
	entries []*Offer
	listed  map[juju.UUID][]*Relation // by consuming model
	// leaving holds the numbers of the connections that are sure to go with the surplus relations.
	leaving map[int]bool
}

func (c *surplusFinder) compareConnections() {
	surplus := &c.offer.Surplus
	for uuid, connections := range lists.GroupBy(c.offer.Existing.Connections.Value, topology.ConnectionModel) {
		model, names := c.graph.Model(uuid), c.graph.NamesOfUUID(uuid)
		switch flag := c.excludingFlag(names); {
		case len(c.listed[uuid]) > 0:
			c.compareModel(c.listed[uuid][0].Link().Consumption)
		case flag != "":
			c.spareModel(uuid, names, "it is outside "+flag)
		case c.isExcepted(names, "*"):
			c.spare(Spared{Consumer: names[0].String(), Reason: exceptedReason})
		case model == nil || !model.Status.Known():
			surplus.Unseen = append(surplus.Unseen, connections...)
		default:
			c.compareModel(c.graph.Consumption(model, c.offer.Model, c.offer.URL))
		}
	}
}

// compareUnconnectedModels looks at the models that were read and have no connection. They may have a relation.
func (c *surplusFinder) compareUnconnectedModels() {
	for _, model := range c.graph.Models {
		if len(model.SAASesNamedLike(c.offer.URL)) == 0 || c.offer.Existing.CountFrom(model.UUID) > 0 {
			continue
		}
		names := c.graph.NamesOf(model)
		if flag := c.excludingFlag(names); flag != "" {
			c.spareModel(model.UUID, names, "it is outside "+flag)
		} else {
			c.compareModel(c.graph.Consumption(model, c.offer.Model, c.offer.URL))
		}
	}
}

// stays reports whether a relation is listed or spared.
func (c *surplusFinder) stays(link *topology.Link, listed []*Relation) bool {
	if slices.ContainsFunc(listed, isRelation(link)) {
		return true
	}
	names := c.graph.NamesOf(link.Consuming)
	spared := Spared{Consumer: link.Consumer.String()}
	switch line := surestFor(link, c.lines.inModel(names), listed); {
	case c.isExcepted(names, link.Consumer.Name):
		spared.Reason = exceptedReason
	case line.certainty == certain:
		spared.Reason = fmt.Sprintf("the line %s fits it", line.Application)
	case line.certainty == possible && c.request.Prunes:
		spared.Reason, spared.InDoubt = fmt.Sprintf("the line %s may mean it", line.Application), true
	default:
		return false
	}
	c.spare(spared)
	return true
}

func (c *surplusFinder) compareModel(consumption *topology.Consumption) {
	surplus, listed := &c.offer.Surplus, c.listed[consumption.Consuming.UUID]
	claimed, staying := map[int]bool{}, map[int]bool{}
	for _, link := range consumption.Links {
		connections := link.Connections()
		stays := c.stays(link, listed)
		claimFirst(claimed, connections)
		for _, connection := range connections {
			staying[connection.RelationID] = staying[connection.RelationID] || stays || !link.Proven()
		}
		switch saas := link.Consumed(); {
		case stays:
		case len(connections) > 0:
			surplus.Relations = append(surplus.Relations, link)
		case link.Proven() && saas.Fault != state.SAASTerminated && !saas.Dying:
			// Only a nickname says that the relation is with this offer, so it is named and not removed.
			surplus.Unconnected = append(surplus.Unconnected, link)
		}
	}

	isClaimed := func(connection state.Connection) bool { return claimed[connection.RelationID] }
	unclaimed := slices.DeleteFunc(consumption.Connections(), isClaimed)
	switch {
	case len(unclaimed) == 0:
		for id, stays := range staying {
			c.leaving[id] = !stays && c.offer.Request.Exclusive.Consumers
		}
	case len(unclaimed) == consumption.CountLeftovers(""):
		surplus.Leftovers = append(surplus.Leftovers, consumption)
	default:
		surplus.Unseen = append(surplus.Unseen, unclaimed...)
	}
}

// isRelation goes by the relation's ends, since two entries of the store may show its model.
func isRelation(link *topology.Link) func(*Relation) bool {
	return func(r *Relation) bool {
		consumer, saas := r.Ends()
		return consumer == link.ConsumerEnd() && saas == link.SAAS
	}
}

// claimFirst marks the first of the connections that is not marked yet, and gives it; nil if there is none.
func claimFirst(claimed map[int]bool, connections []state.Connection) *state.Connection {
	for _, connection := range connections {
		if !claimed[connection.RelationID] {
			claimed[connection.RelationID] = true
			return &connection
		}
	}
	return nil
}
