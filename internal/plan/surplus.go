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
	Grants    []SurplusGrant
	// AdminsUnread says that some grants were not judged, because they may be those of the model's admins.
	AdminsUnread bool
	// Spared are the relations and grants that the run leaves alone, although it does not list them.
	Spared []Spared
}

// Spared is something unlisted that a prune leaves in place.
type Spared struct {
	Offer juju.OfferURL
	// Consumer is a relation's end, or a model if no more is known. It is empty for the grant to User.
	Consumer, User string
	Reason         string
	// InDoubt says that it may well be meant to go, so that the prune has not met its goal.
	InDoubt bool
}

func (s Spared) String() string {
	if s.User != "" {
		return "the grant to " + s.User + " on " + s.Offer.String()
	}
	return s.Consumer + " -> " + s.Offer.String()
}

// HasDoubts reports whether a prune has spared something only because a line might mean it.
func (p *Plan) HasDoubts() bool {
	return slices.ContainsFunc(p.Spared(), func(s Spared) bool { return s.InDoubt })
}

// Spared lists what a prune leaves of its exclusive offers. It is empty for any other plan.
func (p *Plan) Spared() []Spared {
	var all []Spared
	for _, offer := range p.Offers {
		if offer.Leaving {
			all = append(all, offer.Surplus.Spared...)
		}
	}
	return all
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
	return p.HasDoubts() || slices.ContainsFunc(p.Offers, func(o *Offer) bool {
		exclusive := o.Request.Exclusive
		return exclusive.Consumers && o.Surplus.HasConsumers() || exclusive.Grants && len(o.Surplus.Grants) > 0
	})
}

// offerIdentity is the same for an offer that a manifest names both through a JAAS and on the controller behind it.
type offerIdentity struct {
	model state.ModelKey
	name  string
}

// findSurplus compares each existing offer with all that a manifest says of it.
func (p *planner) findSurplus(request manifest.Request) {
	if !request.FromManifest {
		return
	}
	existing := lists.Filter(p.Offers, func(o *Offer) bool { return o.Existing != nil })
	aliases := p.graph.Aliases()
	written := maps.Collect(lists.GroupBy(request.Written(), func(o manifest.OfferRequest) string { return o.URL.Name }))
	identity := func(o *Offer) offerIdentity { return offerIdentity{o.Model.Key(), o.URL.Name} }
	for _, entries := range lists.GroupBy(existing, identity) {
		// A consumer that was left out, or could not be resolved, may account for any connection or grant.
		if slices.ContainsFunc(entries, (*Offer).lacksConsumers) {
			continue
		}
		offer := entries[max(0, slices.IndexFunc(entries, func(o *Offer) bool { return o.Request.Exclusive.Any() }))]
		c := newComparison(p.graph, request, offer, entries)
		c.lines = linesFor(p.graph, aliases, written[offer.URL.Name], offer)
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
	lines   offerLines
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
		model, names := c.graph.Model(uuid), c.lines.aliases[uuid]
		if model != nil {
			names = c.lines.aliases.Names(model)
		}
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

const exceptedReason = "a pattern skips or excepts it"

// excludingFlag names the flag that keeps the run out of a model, if one does. A model that no controller
// lists has no names. Those within --only have been listed, and so have those of --map if nothing is hidden there.
func (c *comparison) excludingFlag(names []juju.ModelRef) string {
	store := c.graph.Store
	selected := func(name juju.ModelRef) bool { return c.request.Selects(store, c.offer.URL, name) }
	mapped := func(name juju.ModelRef) bool { return c.request.MayPruneOn(store, name.Controller) }
	mayHide := func(name string) bool {
		controller := c.graph.Controllers[name]
		return controller == nil || !controller.ListsEveryModel()
	}
	confined := c.request.Prunes && len(c.request.MappedTo) > 0
	switch {
	case !c.request.SelectsOffer(store, c.offer.URL) && !slices.ContainsFunc(names, selected):
		return "--only"
	case !confined, slices.ContainsFunc(names, mapped):
		return ""
	case len(names) == 0 && slices.ContainsFunc(c.request.MappedTo, mayHide):
		return ""
	}
	return "the controllers of --map"
}

// isExcepted reports whether a pattern skips or excepts an application. The name * asks that of a whole model.
func (c *comparison) isExcepted(names []juju.ModelRef, application string) bool {
	return slices.ContainsFunc(names, func(name juju.ModelRef) bool {
		ref := juju.ApplicationRef{Model: name, Name: application}
		return slices.ContainsFunc(c.entries, func(o *Offer) bool { return o.Request.Spares(c.graph.Store, ref) })
	})
}

func (c *comparison) spare(spared Spared) {
	exclusive := c.offer.Request.Exclusive
	if spared.User == "" && exclusive.Consumers || spared.User != "" && exclusive.Grants {
		spared.Offer = c.offer.URL
		c.offer.Surplus.Spared = append(c.offer.Surplus.Spared, spared)
	}
}

// spareModel names what is surely unlisted in a model that the run keeps out of.
func (c *comparison) spareModel(uuid juju.UUID, names []juju.ModelRef, reason string) {
	switch model := c.graph.Model(uuid); {
	case !c.request.Prunes:
	case len(names) == 0:
		if !c.lines.anyOnUnlistedController() {
			c.spare(Spared{Consumer: "model " + string(uuid), Reason: reason})
		}
	case model != nil && model.Status.Known():
		lines := c.lines.inModel(names)
		for _, link := range c.graph.Consumption(model, c.offer.Model, c.offer.URL).Links {
			if surestFor(link, lines, nil).certainty == ruledOut {
				c.spare(Spared{Consumer: link.Consumer.String(), Reason: reason})
			}
		}
	case len(c.lines.inModel(names)) == 0:
		c.spare(Spared{Consumer: names[0].String(), Reason: reason})
	}
}

// stays reports whether a relation is listed or spared.
func (c *comparison) stays(link *topology.Link, listed []*Relation) bool {
	if slices.ContainsFunc(listed, isRelation(link)) {
		return true
	}
	names := c.lines.aliases.Names(link.Consuming)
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

func (c *comparison) compareModel(consumption *topology.Consumption) {
	surplus, listed := &c.offer.Surplus, c.listed[consumption.Consuming.UUID]
	claimed, staying := map[int]bool{}, map[int]bool{}
	for _, link := range consumption.Links {
		connections := link.Connections()
		stays := c.stays(link, listed)
		claimFirst(claimed, connections)
		for _, connection := range connections {
			staying[connection.RelationID] = staying[connection.RelationID] || stays || !link.Proven()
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
