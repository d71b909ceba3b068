package topology

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Consumption is one model's use of one offer: its SAASes for that offer, their
// relations, and the offer's connections from that model. A connection does not
// name its application, so this is the smallest unit in which the two sides can be joined.
type Consumption struct {
	Consuming *Model
	// Offering is a stand-in if the model was not found.
	Offering *Model
	URL      juju.OfferURL
	// Offer is nil if it is gone or cannot be seen.
	Offer *state.Offer
	Ties
	// Links has the relations of the SAASes in Ours.
	Links []*Link

	graph      *Graph
	byRelation map[int]*Link
	byEndpoint map[string]*pairing
}

type consumptionKey struct {
	consuming, offering *Model
	url                 juju.OfferURL
	// assumed is the stored URL of a SAAS that only the request ties to the offer.
	assumed juju.OfferURL
}

// Consumption joins a model to an offer. offering may be nil, and either model may be from an earlier graph.
func (g *Graph) Consumption(consuming, offering *Model, url juju.OfferURL) *Consumption {
	return g.consumption(consumptionKey{consuming: g.Current(consuming), offering: g.Current(offering), url: url})
}

func (g *Graph) consumption(key consumptionKey) *Consumption {
	return g.consumptions.get(key, func() *Consumption { return g.join(key) })
}

func (g *Graph) join(key consumptionKey) *Consumption {
	c := &Consumption{
		Consuming: key.consuming, Offering: key.offering, URL: key.url, graph: g,
		byRelation: map[int]*Link{}, byEndpoint: map[string]*pairing{},
	}
	if c.Offering == nil {
		c.Offering = standIn(Named(c.URL.Model.Controller), c.URL.Model, nil)
	}
	c.Offer = c.Offering.Offer(c.URL.Name)
	c.Ties = g.ties(c.Consuming, c.Offering, c.URL)
	if key.assumed != (juju.OfferURL{}) {
		c.Ties = c.assume(key.assumed)
	}

	earlier := g.earlierReading(c)
	for _, connection := range c.Connections() {
		c.pairingOn(connection.Endpoint).addConnection(connection, earlier.hadConnection(connection))
	}
	for _, saas := range c.Ours {
		for _, relation := range c.Consuming.RelationsThrough(saas) {
			link := c.newLink(relation.Consumer, relation.Offered)
			link.madeSince = earlier.lackedRelation(link)
			c.Links = append(c.Links, link)
			c.byRelation[relation.ID] = link
			// A terminated SAAS was tied to an earlier offer, so no connection is its.
			if saas.Fault != state.SAASTerminated {
				c.pairingOn(link.SAAS.Endpoint).addLink(link)
			}
		}
	}
	for _, p := range c.byEndpoint {
		p.pair(c.Consuming)
	}
	return c
}

func (c *Consumption) pairingOn(endpoint string) *pairing {
	if c.byEndpoint[endpoint] == nil {
		c.byEndpoint[endpoint] = &pairing{preexisting: map[int]bool{}}
	}
	return c.byEndpoint[endpoint]
}

// Graph gives the reading that the consumption is of.
func (c *Consumption) Graph() *Graph { return c.graph }

// Connections lists the offer's connections from the consuming model, oldest first.
func (c *Consumption) Connections() []state.Connection {
	return slices.Clone(c.Offering.connectionsFrom(c.URL.Name, c.Consuming.UUID))
}

// ConnectionsListed reports whether the offering side can show that a relation has reached it.
func (c *Consumption) ConnectionsListed() bool {
	return c.Offer != nil && c.Offer.Connections.Known() && c.Offering.ListsConnections()
}

// Users lists those behind the connections. Nothing else names the user behind a SAAS.
func (c *Consumption) Users() []string {
	return lists.Set(lists.Map(c.Connections(), ConnectionUser))
}

// Leftover is the connections on one endpoint that have outlived their relations.
type Leftover struct {
	Endpoint string
	Count    int
	// Among holds them, oldest first, with any that Juju gives no way to tell from them.
	Among []state.Connection
}

// Identified reports whether every connection in Among is left over.
func (l Leftover) Identified() bool { return l.Count == len(l.Among) }

// Leftovers lists the connections for which the consuming model has no relation.
// There are none if its status was not read.
func (c *Consumption) Leftovers() []Leftover {
	if !c.Consuming.Status.Known() {
		return nil
	}
	var leftovers []Leftover
	for _, endpoint := range slices.Sorted(maps.Keys(c.byEndpoint)) {
		p := c.byEndpoint[endpoint]
		// A relation made since the run began has no claim on a connection that was there before.
		claims := min(len(p.unpairedLinks), p.connectionsForNewRelations) + c.undecidedRelations(endpoint)
		if count := len(p.unpaired) - claims; count > 0 {
			leftovers = append(leftovers, Leftover{Endpoint: endpoint, Count: count, Among: p.unpaired})
		}
	}
	return leftovers
}

// undecidedRelations counts the relations that may or may not be with this offer.
func (c *Consumption) undecidedRelations(endpoint string) int {
	count := 0
	for _, saas := range c.inDoubt() {
		count += len(c.Consuming.RelationsOf(saas.Name, endpoint))
	}
	return count
}

// MayExplainConnections lists the SAASes that name a controller which could not be ruled out,
// if the offer has a connection from the model for which no other relation accounts.
func (c *Consumption) MayExplainConnections() []state.SAAS {
	if len(c.Connections()) <= len(c.Links) {
		return nil
	}
	return c.unverified
}

// CountLeftovers counts the leftover connections on one endpoint, or on all if that is empty.
func (c *Consumption) CountLeftovers(endpoint string) int {
	count := 0
	for _, leftover := range c.Leftovers() {
		if endpoint == "" || leftover.Endpoint == endpoint {
			count += leftover.Count
		}
	}
	return count
}

// Staying lists a connection for each registered relation that is not leaving.
func (c *Consumption) Staying(leaving func(*Link) bool) []state.Connection {
	var staying []state.Connection
	unnamed := map[string]int{}
	for _, link := range c.Links {
		switch {
		case link.pairing == nil || leaving(link):
		case link.paired:
			staying = append(staying, link.connection)
		default:
			unnamed[link.SAAS.Endpoint]++
		}
	}
	for endpoint, count := range unnamed {
		unpaired := c.byEndpoint[endpoint].unpaired
		staying = append(staying, unpaired[:min(count, len(unpaired))]...)
	}
	lists.Sort(staying, func(a, b state.Connection) int { return a.RelationID - b.RelationID })
	return staying
}

// earlierReading is what a run first saw of a consumption, before it changed anything.
type earlierReading struct {
	// consuming is nil in that first reading itself.
	consuming   *Model
	connections map[int]bool
}

func (g *Graph) earlierReading(c *Consumption) earlierReading {
	if g.first == nil {
		return earlierReading{}
	}
	earlier := earlierReading{consuming: g.first.Current(c.Consuming), connections: map[int]bool{}}
	offering := g.first.Current(c.Offering)
	// The numbers are the offering model's, so they hold for an offer that was made anew too.
	for _, connection := range offering.connectionsFrom(c.URL.Name, c.Consuming.UUID) {
		earlier.connections[connection.RelationID] = true
	}
	return earlier
}

func (e earlierReading) hadConnection(connection state.Connection) bool {
	return e.connections[connection.RelationID]
}

func (e earlierReading) lackedRelation(link *Link) bool {
	if e.consuming == nil || !e.consuming.Status.Known() {
		return false
	}
	before, found := e.consuming.Between(link.ConsumerEnd(), link.SAAS)
	return !found || before.ID != link.relation.ID
}
