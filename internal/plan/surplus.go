package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Surplus is what an offer has and its manifest lacks. It leaves out what is spared, and what lies outside --only.
type Surplus struct {
	// Relations have been seen on both sides.
	Relations []*topology.Link
	// Unseen are the connections whose relations cannot be seen, or cannot be told from another offer's.
	Unseen []state.Connection
	// Leftovers are the consumptions with a connection that has outlived its relation.
	Leftovers []*topology.Consumption
	Grants    []SurplusGrant
	// AdminsUnread says that some grants were not judged, because they may be those of the model's admins.
	AdminsUnread bool
}

// SurplusGrant is a grant above the level that its user is to have.
type SurplusGrant struct {
	juju.Grant
	Allowed juju.OfferAccess
}

// HasConsumers reports whether the offer has a connection that its manifest lacks.
func (s Surplus) HasConsumers() bool { return len(s.Relations)+len(s.Unseen)+len(s.Leftovers) > 0 }

// HasSurplus reports whether an offer has more than one of its exclusive lists allows.
func (p *Plan) HasSurplus() bool {
	return slices.ContainsFunc(p.Offers, func(o *Offer) bool {
		exclusive := o.Request.Exclusive
		return exclusive.Consumers && o.Surplus.HasConsumers() || exclusive.Grants && len(o.Surplus.Grants) > 0
	})
}

// offerIdentity is the same for an offer that a manifest names both through a JAAS and on the controller behind it.
type offerIdentity struct {
	model juju.UUID
	name  string
}

// findSurplus compares each existing offer with all that a manifest says of it.
func (p *planner) findSurplus(request manifest.Request) {
	if !request.FromManifest {
		return
	}
	existing := lists.Filter(p.Offers, func(o *Offer) bool { return o.Existing != nil })
	aliases := p.graph.Aliases()
	identity := func(o *Offer) offerIdentity { return offerIdentity{o.Model.UUID, o.URL.Name} }
	for _, entries := range lists.GroupBy(existing, identity) {
		// A consumer that was left out, or could not be resolved, may account for any connection or grant.
		if slices.ContainsFunc(entries, (*Offer).lacksConsumers) {
			continue
		}
		offer := entries[max(0, slices.IndexFunc(entries, func(o *Offer) bool { return o.Request.Exclusive.Any() }))]
		c := newComparison(p.graph, request, offer, entries)
		c.aliases = aliases
		c.compareConnections()
		if request.SelectsOffer(p.graph.Store, offer.URL) {
			c.compareGrants()
		}
	}
}

func (o *Offer) lacksConsumers() bool {
	return o.Request.Incomplete || len(o.Relations) != len(o.Request.Consumers)
}

// comparison fills in one offer's Surplus.
type comparison struct {
	graph   *topology.Graph
	aliases topology.Aliases
	request manifest.Request
	offer   *Offer
	// entries are the plan's entries for the offer, itself included.
	entries []*Offer
	listed  map[juju.UUID][]*Relation // by consuming model
	// leaving holds the numbers of the connections that are sure to go with the surplus relations.
	leaving map[int]bool
}

func newComparison(graph *topology.Graph, request manifest.Request, offer *Offer, entries []*Offer) *comparison {
	c := &comparison{
		graph: graph, request: request, offer: offer, entries: entries,
		listed: map[juju.UUID][]*Relation{}, leaving: map[int]bool{},
	}
	for _, entry := range entries {
		for _, r := range entry.Relations {
			c.listed[r.Model.UUID] = append(c.listed[r.Model.UUID], r)
		}
	}
	return c
}

func (c *comparison) compareConnections() {
	surplus := &c.offer.Surplus
	byModel := func(connection state.Connection) juju.UUID { return connection.Model }
	for uuid, connections := range lists.GroupBy(c.offer.Existing.Connections.Value, byModel) {
		switch model := c.graph.Model(uuid); {
		case len(c.listed[uuid]) > 0:
			c.compareModel(c.listed[uuid][0].Link().Consumption)
		case model == nil && !c.request.SelectsOffer(c.graph.Store, c.offer.URL):
			// The models within --only have been read, so this one is outside.
		case model != nil && c.spares(model, "*"):
		case model == nil || !model.Status.Known():
			surplus.Unseen = append(surplus.Unseen, connections...)
		default:
			c.compareModel(c.graph.Consumption(model, c.offer.Model, c.offer.URL))
		}
	}
}

// spares reports whether the run says nothing of an application. The name * asks that of a whole model.
func (c *comparison) spares(model *topology.Model, application string) bool {
	store := c.graph.Store
	excepted := func(name juju.ApplicationRef) bool {
		return slices.ContainsFunc(c.entries, func(o *Offer) bool { return o.Request.Spares(store, name) })
	}
	return !c.request.Selects(store, c.offer.URL, model.Ref) ||
		slices.ContainsFunc(c.aliases.Of(model, application), excepted)
}

func (c *comparison) compareModel(consumption *topology.Consumption) {
	surplus, listed := &c.offer.Surplus, c.listed[consumption.Consuming.UUID]
	claimed, staying := map[int]bool{}, map[int]bool{}
	for _, link := range consumption.Links {
		connections := link.Connections()
		stays := slices.ContainsFunc(listed, isRelation(link)) || c.spares(link.Consuming, link.Consumer.Name)
		if !stays && c.namesOtherController(link, listed) {
			continue
		}
		claimFirst(claimed, connections)
		for _, connection := range connections {
			staying[connection.RelationID] = staying[connection.RelationID] || stays
		}
		// Without a connection, only a nickname says that the relation is with this offer.
		if !stays && len(connections) > 0 {
			surplus.Relations = append(surplus.Relations, link)
		}
	}

	isClaimed := func(connection state.Connection) bool { return claimed[connection.RelationID] }
	unclaimed := slices.DeleteFunc(consumption.Connections(), isClaimed)
	switch {
	case len(unclaimed) == 0:
		for id, stays := range staying {
			c.leaving[id] = !stays && c.offer.Request.Exclusive.Consumers
		}
	case len(unclaimed) == consumption.Surplus(""):
		surplus.Leftovers = append(surplus.Leftovers, consumption)
	default:
		surplus.Unseen = append(surplus.Unseen, unclaimed...)
	}
}

// isRelation goes by the relation's ends, since two entries of the store may show its model.
func isRelation(link *topology.Link) func(*Relation) bool {
	return func(r *Relation) bool {
		_, saas := r.Ends()
		return saas == link.SAAS && r.Consumer.Local() == link.Consumer.Local()
	}
}

// claimFirst marks the first of the connections that is not marked yet.
func claimFirst(claimed map[int]bool, connections []state.Connection) {
	if i := slices.IndexFunc(connections, func(c state.Connection) bool { return !claimed[c.RelationID] }); i >= 0 {
		claimed[connections[i].RelationID] = true
	}
}

// namesOtherController reports whether a SAAS that the manifest does not use may stand for a namesake
// elsewhere. A connection left over from an earlier relation would make it look like this offer's.
func (c *comparison) namesOtherController(link *topology.Link, listed []*Relation) bool {
	if slices.ContainsFunc(listed, func(r *Relation) bool { return r.SAAS.Name == link.SAAS.Application }) {
		return false
	}
	named, stored := c.graph.Store[link.Consumed().URL.Model.Controller]
	return stored && named != c.graph.Store[c.offer.URL.Model.Controller]
}

func (c *comparison) compareGrants() {
	model, surplus := c.offer.Model, &c.offer.Surplus
	allowed, consumers := c.listedGrants(), c.stayingUsers()
	for _, grant := range c.offer.Existing.Users {
		level := allowed[juju.UserKey(grant.User)]
		if grant.Access <= level || juju.SameUser(grant.User, model.Controller.User) || model.Administers(grant.User) {
			continue
		}
		relies := func(user string) bool { return model.Relies(c.offer.Existing, user, grant.User) }
		mayBeReliedOn := !c.offer.Existing.Connections.Complete() || slices.ContainsFunc(consumers, relies)
		if grant.Access >= juju.OfferConsume && mayBeReliedOn {
			level = max(level, juju.OfferConsume)
		}
		switch {
		case grant.Access <= level:
		case !model.Members.Known():
			surplus.AdminsUnread = true
		default:
			surplus.Grants = append(surplus.Grants, SurplusGrant{Grant: grant, Allowed: level})
		}
	}
}

// listedGrants gives, by user key, the levels that the manifest asks for or implies, and Juju's own default.
func (c *comparison) listedGrants() map[string]juju.OfferAccess {
	levels := map[string]juju.OfferAccess{juju.Everyone: juju.OfferRead}
	for _, entry := range c.entries {
		for _, grant := range entry.Grants {
			key := juju.UserKey(grant.User)
			levels[key] = max(levels[key], grant.Access)
		}
	}
	return levels
}

// stayingUsers lists those behind the connections that stay, and behind the relations that are to be made.
func (c *comparison) stayingUsers() []string {
	var users []string
	for _, connection := range c.offer.Existing.Connections.Value {
		if !c.leaving[connection.RelationID] {
			users = append(users, connection.User)
		}
	}
	for _, entry := range c.entries {
		for _, saas := range entry.SAAS {
			if saas.Step.Pending() || saas.ConsumeAs != "" {
				users = append(users, saas.ActingUser())
			}
			// A SAAS keeps its user, even if all the relations that show who that is are to go.
			if slices.ContainsFunc(saas.Relations, (*Relation).Pending) {
				users = append(users, saas.Relations[0].Link().Users()...)
			}
		}
	}
	return lists.Set(users)
}
