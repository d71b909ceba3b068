package topology

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Inventory is everything with an end in a model or an offer that is in scope.
type Inventory struct {
	Links []*Link
	// Idle lists the SAASes that have no relation.
	Idle []IdleSAAS
	// Unused lists the offers that are known to have no connection and no relation.
	Unused []*state.Offer
	// Leftovers lists the connections for which the consuming model has no relation.
	Leftovers []LooseConnection
	// Unseen lists the connections whose consuming end cannot be seen.
	Unseen []LooseConnection
}

// IdleSAAS is a consumed offer that nothing is related to.
type IdleSAAS struct {
	*Consumption
	SAAS state.SAAS
}

// Orphaned reports whether the SAAS's offer is known to have been removed.
func (s IdleSAAS) Orphaned() bool {
	return s.SAAS.Fault == state.SAASTerminated || s.Offering.OfferIsAbsent(s.URL.Name)
}

// LooseConnection is a connection that is joined to no relation.
type LooseConnection struct {
	state.Connection
	Offering *Model
	Offer    *state.Offer
	// Consuming is nil if no controller that was read shows the model.
	Consuming *Model
	// Use is set for one of an inventory's Leftovers.
	Use *Consumption
}

// Connection finds a connection of an offer as this reading has it.
func (m *Model) Connection(offer string, was state.Connection) (LooseConnection, bool) {
	for _, connection := range m.connectionsFrom(offer, was.Model) {
		if connection.RelationID == was.RelationID {
			return LooseConnection{Connection: connection, Offering: m, Offer: m.Offer(offer)}, true
		}
	}
	return LooseConnection{}, false
}

// failedUnit finds a unit of the offered application that has failed this connection's hook.
// Any other hook counts if it leaves no unit that works.
func (c LooseConnection) failedUnit() (state.Unit, bool) {
	end := End{Application: c.Offering.Status.Value.Applications[c.Offer.Application]}
	for _, unit := range end.Units {
		id := unit.Hook.RelationID
		if unit.Hook.Failed && id.Known() && id.Value == c.RelationID {
			return unit, true
		}
	}
	if end.AllFailed() {
		return end.Units[0], true
	}
	return state.Unit{}, false
}

// AssessLeftover gives the health of one of an inventory's Leftovers.
func (c LooseConnection) AssessLeftover() Assessment {
	const format = "known to the offering side only: the offer lists a connection for which %s has no relation"
	return Unhealthy(HealthError, CauseOneSided, format, c.Consuming.Ref).atOffer()
}

// AssessUnseen gives the health of one of an inventory's Unseen. It is never ok, since the other end may be failing.
func (c LooseConnection) AssessUnseen() Assessment {
	unit, hookFailed := c.failedUnit()
	switch {
	case c.Status.IsSuspended():
		return Unhealthy(HealthSuspended, CauseSuspended, "%s", c.Message).atOffer()
	case hookFailed:
		return hookAssessment(HealthError, CauseHookFailed, "unit %s failed its %s hook", unit, End{Offering: true})
	case c.Status == state.RelationError:
		return Unhealthy(HealthError, CauseRelationError, "%s", c.Message).atOffer()
	}
	return unknown("%s", c.Message)
}

// Inventory lists what exists in scope.
func (g *Graph) Inventory() Inventory {
	var inventory Inventory
	for _, model := range g.Models {
		for _, name := range slices.Sorted(maps.Keys(model.Status.Value.SAAS)) {
			inventory.addSAAS(g, model, model.Status.Value.SAAS[name])
		}
		for i := range model.Offers.Value {
			if offer := &model.Offers.Value[i]; model.OfferInScope(offer.URL.Name) {
				inventory.addOffer(g, model, offer)
			}
		}
	}
	return inventory
}

// addSAAS lists those of a SAAS's relations that have an end in scope, or the SAAS itself if it has none at all.
func (inv *Inventory) addSAAS(g *Graph, consuming *Model, saas state.SAAS) {
	offering, url := g.Locate(consuming, saas)
	inScope := consuming.WhollyInScope() || offering != nil && offering.OfferInScope(url.Name)
	relations := consuming.RelationsThrough(saas)
	if inScope && len(relations) == 0 {
		inv.Idle = append(inv.Idle, IdleSAAS{Consumption: g.consumptionThrough(consuming, offering, url, saas.Name), SAAS: saas})
	}
	for _, r := range relations {
		if inScope || consuming.ApplicationInScope(r.Consumer.Application) {
			inv.Links = append(inv.Links, g.Link(consuming, r.Consumer, r.Offered, url, offering))
		}
	}
}

// addOffer lists what an offer shows beyond the relations found at the consuming ends.
func (inv *Inventory) addOffer(g *Graph, offering *Model, offer *state.Offer) {
	listsNobody := offer.Connections.Complete() && len(offer.Connections.Value) == 0
	if listsNobody && len(g.PossibleUsers(offering, offer.URL)) == 0 {
		inv.Unused = append(inv.Unused, offer)
	}
	seen := map[juju.UUID]bool{}
	for _, connection := range offer.Connections.Value {
		consuming := g.Model(connection.Model)
		loose := LooseConnection{Connection: connection, Offering: offering, Offer: offer, Consuming: consuming}
		if consuming == nil || !consuming.Status.Known() {
			inv.Unseen = append(inv.Unseen, loose)
			continue
		}
		if seen[consuming.UUID] {
			continue
		}
		seen[consuming.UUID] = true
		loose.Use = g.Consumption(consuming, offering, offering.Ref.Offer(offer.URL.Name))
		for _, loose.Connection = range loose.Use.unexplained() {
			if len(loose.Use.inDoubt()) > 0 {
				inv.Unseen = append(inv.Unseen, loose)
			} else {
				inv.Leftovers = append(inv.Leftovers, loose)
			}
		}
	}
}

// unexplained lists as many connections as the model's known relations leave
// over. Where Juju does not say which they are, the oldest are the likeliest.
func (c *Consumption) unexplained() []state.Connection {
	var connections []state.Connection
	for _, endpoint := range slices.Sorted(maps.Keys(c.byEndpoint)) {
		p := c.byEndpoint[endpoint]
		connections = append(connections, p.unpaired[:max(0, len(p.unpaired)-len(p.unpairedLinks))]...)
	}
	return connections
}
