package topology

import (
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Link is one cross-model relation, existing or not, with both its ends.
type Link struct {
	*Consumption
	Consumer juju.ApplicationRef // with its endpoint
	SAAS     state.RelationEnd   // the SAAS's name and the offer's endpoint

	relation state.Relation
	exists   bool
	// madeSince says that the relation was not there when the run began.
	madeSince bool
	// pairing is nil if no connection can be this relation's.
	pairing *pairing
	// paired says that connection is known to be this relation's.
	paired     bool
	connection state.Connection
	// askedAs is the offer that a request names, if the SAAS's tie to that is undecided.
	askedAs juju.OfferURL
}

// Link finds a relation by its two ends in the consuming model. The SAAS is taken
// to stand for the offer at url. offering may be nil, and either model may be from an earlier graph.
func (g *Graph) Link(consuming *Model, consumer, saas state.RelationEnd, url juju.OfferURL, offering *Model) *Link {
	c := g.consumptionThrough(consuming, offering, url, saas.Application)
	relation, exists := c.Consuming.Between(consumer, saas)
	if link := c.byRelation[relation.ID]; exists && link != nil && link.SAAS == saas {
		return link
	}
	return c.newLink(consumer, saas)
}

// consumptionThrough is Consumption for a SAAS that is taken to stand for the offer, even if its tie is undecided.
func (g *Graph) consumptionThrough(consuming, offering *Model, url juju.OfferURL, name string) *Consumption {
	key := consumptionKey{consuming: g.Current(consuming), offering: g.Current(offering), url: url}
	c := g.consumption(key)
	if c.Tie(name) != TieUndecided {
		return c
	}
	key.assumed = c.named(name).saas.URL
	return g.consumption(key)
}

func (c *Consumption) newLink(consumer, saas state.RelationEnd) *Link {
	link := &Link{Consumption: c, SAAS: saas}
	link.Consumer = juju.ApplicationRef{Model: c.Consuming.Ref, Name: consumer.Application, Endpoint: consumer.Endpoint}
	link.relation, link.exists = c.Consuming.Between(consumer, saas)
	return link
}

// RelationKey identifies a relation by its model's UUID, since a JAAS and a controller behind it may both show that.
type RelationKey struct {
	Model juju.UUID
	ID    int
}

// Key is for a relation that exists.
func (l *Link) Key() RelationKey { return RelationKey{l.Consuming.UUID, l.relation.ID} }

// ConsumerEnd is the end that SAAS is related to.
func (l *Link) ConsumerEnd() state.RelationEnd {
	return state.RelationEnd{Application: l.Consumer.Name, Endpoint: l.Consumer.Endpoint}
}

// In gives the relation as a later reading has it.
func (l *Link) In(g *Graph) *Link {
	return g.Link(l.Consuming, l.ConsumerEnd(), l.SAAS, l.URL, l.Offering)
}

func (l *Link) String() string { return l.Consumer.String() + " -> " + l.URL.String() }

// Relation gives the consuming end, if the relation exists.
func (l *Link) Relation() (state.Relation, bool) { return l.relation, l.exists }

// Consumed gives the SAAS, which has no name if the model lacks it.
func (l *Link) Consumed() state.SAAS { return l.Consuming.Status.Value.SAAS[l.SAAS.Application] }

// Proven reports whether the relation is sure to be with this offer.
func (l *Link) Proven() bool { return l.Tie(l.SAAS.Application) == TieProven }

// Connections lists the offer's connections that may be this relation's.
func (l *Link) Connections() []state.Connection {
	switch {
	case l.paired:
		return []state.Connection{l.connection}
	case l.pairing == nil:
		return nil
	}
	return lists.Filter(l.pairing.unpaired, func(c state.Connection) bool { return l.pairing.mayBelong(c, l) })
}

// Registered reports whether the offer lists a connection that must be this relation's.
func (l *Link) Registered() bool { return l.paired || l.pairing != nil && l.pairing.registered(l) }

// User gives the user behind the relation, where its connections agree on one.
func (l *Link) User() state.Fact[string] { return l.agreement().user }

// Announced gives the subnets that the relation announces, where its connections agree on some.
func (l *Link) Announced() state.Fact[[]netip.Prefix] { return l.agreement().announced }

// agreement is what all the connections that may be a relation's have in common.
type agreement struct {
	user      state.Fact[string]
	announced state.Fact[[]netip.Prefix]
}

func (l *Link) agreement() agreement {
	switch {
	case l.paired || l.madeSince && l.Registered():
		return agreementOf(l.Connections())
	case l.pairing == nil || l.madeSince:
		return agreement{}
	}
	return l.pairing.agreement
}

func agreementOf(connections []state.Connection) (agreed agreement) {
	if len(connections) == 0 {
		return agreed
	}
	user, subnets := connections[0].User, lists.CIDRSet(connections[0].Ingress)
	otherUser := func(c state.Connection) bool { return !juju.SameUser(c.User, user) }
	if user != "" && !slices.ContainsFunc(connections[1:], otherUser) {
		agreed.user = state.Know(user)
	}
	otherSubnets := func(c state.Connection) bool { return !slices.Equal(lists.CIDRSet(c.Ingress), subnets) }
	if len(subnets) > 0 && !slices.ContainsFunc(connections[1:], otherSubnets) {
		agreed.announced = state.Know(subnets)
	}
	return agreed
}

// Via works the relation's via out from the subnets that it announces, since no
// call reads it. It is empty if those are what the relation would announce
// without one: the model's egress-subnets, or else its units' own addresses.
func (l *Link) Via() state.Fact[[]netip.Prefix] {
	none, hidden := state.Know[[]netip.Prefix](nil), state.Fact[[]netip.Prefix]{}
	announced, config := l.Announced(), l.Consuming.Config
	if !announced.Known() || !config.Known() {
		return hidden
	}
	if egress := lists.CIDRSet(config.Value.EgressSubnets); len(egress) > 0 {
		if slices.Equal(announced.Value, egress) {
			return none
		}
		return announced
	}
	units := l.Consuming.Status.Value.Applications[l.Consumer.Name].Units
	own, private := 0, 0
	for _, subnet := range announced.Value {
		address := subnet.Addr().String()
		switch {
		case !subnet.IsSingleIP():
			return announced
		case slices.ContainsFunc(units, func(u state.Unit) bool { return u.Address == address }):
			own++
		case subnet.Addr().IsPrivate():
			private++
		}
	}
	switch len(announced.Value) {
	case own:
		return none
	case own + private:
		// A machine may have a private address that its status does not show.
		return hidden
	}
	return announced
}

// CrossModelRelation is a relation as its consuming model has it.
type CrossModelRelation struct {
	ID                int
	Consumer, Offered state.RelationEnd
	SAAS              state.SAAS
}

// PlannedRelation stands for one that is yet to be made, and has a number that no other has.
func PlannedRelation(consumer state.RelationEnd, saas string) CrossModelRelation {
	return CrossModelRelation{ID: -1, Consumer: consumer, SAAS: state.SAAS{Name: saas}}
}

func (r CrossModelRelation) String() string { return r.Consumer.String() + " with " + r.SAAS.Name }

// RelationsThrough lists the relations of a SAAS.
func (m *Model) RelationsThrough(saas state.SAAS) []CrossModelRelation {
	return lists.Map(m.RelationsOf(saas.Name, ""), func(r state.Relation) CrossModelRelation {
		offered, consumer, _ := r.From(saas.Name)
		return CrossModelRelation{ID: r.ID, Consumer: consumer, Offered: offered, SAAS: saas}
	})
}
