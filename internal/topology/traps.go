package topology

// Some removals that are right in themselves make Juju harm something else. These say what is exposed.

import (
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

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

// RelationsBeside lists the relations to other offers whose URLs have the same owner and model as this one.
func (m *Model) RelationsBeside(url juju.OfferURL) []CrossModelRelation {
	var beside []CrossModelRelation
	for _, name := range slices.Sorted(maps.Keys(m.Status.Value.SAAS)) {
		saas := m.Status.Value.SAAS[name]
		sameModel := saas.URL.SamePath(juju.OfferURL{Model: url.Model, Name: saas.URL.Name})
		if sameModel && saas.URL.Name != url.Name && saas.Fault != state.SAASTerminated {
			beside = append(beside, m.RelationsThrough(saas)...)
		}
	}
	return beside
}

// SecondSAASHarms reports whether Juju may end other relations if the model's SAAS for the offer is made anew.
// An offer that is made anew counts its SAASes afresh.
func (c *Consumption) SecondSAASHarms() bool {
	return catalog.SecondSAASEndsRelations(c.Offering.Release()) && !c.Offering.OfferIsAbsent(c.URL.Name)
}

// ExposedToSecondSAAS lists the relations that Juju would end if their applications were related to the offer through
// a new SAAS. The offering model has one proxy for each consuming application, which such a SAAS replaces by force.
func (c *Consumption) ExposedToSecondSAAS() []CrossModelRelation {
	if !c.SecondSAASHarms() {
		return nil
	}
	return lists.Filter(c.Consuming.RelationsBeside(c.URL), func(r CrossModelRelation) bool {
		other := juju.OfferURL{Model: c.URL.Model, Name: r.SAAS.URL.Name}
		return c.graph.ties(c.Consuming, c.Offering, other).Tie(r.SAAS.Name) != TieOther
	})
}

// SignOfEarlierSAAS says in a sentence why a new relation's SAAS may not be the model's first for the offer, if anything
// does. A SAAS that was removed cleanly leaves no sign: Juju counts them, and shows that only in a dump of the whole model.
func (c *Consumption) SignOfEarlierSAAS() string {
	live := lists.Filter(c.Proven(), func(saas state.SAAS) bool { return saas.Fault != state.SAASTerminated })
	switch {
	case len(live) > 1:
		return "This model has several, and Juju does not show which came first."
	case len(c.Ours)+len(c.Undecided) == 0 && c.Surplus("") > 0:
		return "This model has had one, since the offer still lists a connection from it."
	}
	return ""
}

// PossibleUser is a relation that may be with an offer, whether or not the offer lists a connection for it.
type PossibleUser struct {
	Model *Model
	CrossModelRelation
}

func (u PossibleUser) String() string { return u.Model.Ref.String() + "." + u.Consumer.String() }

// PossibleUsers lists the relations, in all the models that were read, that nothing rules out as an offer's.
// A migration to 3.6 loses an offer's connections, and Juju then removes it without complaint.
func (g *Graph) PossibleUsers(offering *Model, url juju.OfferURL) []PossibleUser {
	var users []PossibleUser
	g.indexingConsumers.Do(g.indexConsumers)
	for _, model := range g.consumers[pathOf(url)] {
		ties := g.ties(model, offering, url)
		for _, saas := range slices.Concat(ties.Ours, ties.inDoubt()) {
			if saas.Fault == state.SAASTerminated {
				continue
			}
			for _, relation := range model.RelationsThrough(saas) {
				users = append(users, PossibleUser{model, relation})
			}
		}
	}
	return users
}

func (g *Graph) indexConsumers() {
	g.consumers = map[offerPath][]*Model{}
	for _, model := range g.Models {
		for path := range model.index().saas {
			g.consumers[path] = append(g.consumers[path], model)
		}
	}
}

// UnconnectedRelations counts the relations that other models have on an offer's endpoints, and for which no offer lists
// a connection. The status leaves them out too. Only the application's relation data shows them, and not whose they are.
func (m *Model) UnconnectedRelations(offer *state.Offer) int {
	count := 0
	for _, endpoint := range offer.Endpoints {
		holders := m.Holders(offer.Application, endpoint.Name)
		unconnected := map[int]bool{}
		for _, bag := range m.Bags[offer.Application].Value {
			if bag.Endpoint == endpoint.Name && holders.Complete() {
				unconnected[bag.RelationID] = true
			}
		}
		for _, holder := range holders.Value {
			delete(unconnected, holder.RelationID)
		}
		count += len(unconnected)
	}
	return count
}

// UnseenUsers counts those of the UnconnectedRelations for which no model that was read accounts.
func (g *Graph) UnseenUsers(offering *Model, offer *state.Offer) int {
	count := offering.UnconnectedRelations(offer)
	if count == 0 {
		return 0
	}
	for _, sibling := range offering.OffersOf(offer.Application) {
		users := g.PossibleUsers(offering, sibling.URL)
		for _, endpoint := range offer.Endpoints {
			on := lists.Filter(users, func(user PossibleUser) bool { return user.Offered.Endpoint == endpoint.Name })
			for model, seen := range lists.GroupBy(on, func(user PossibleUser) juju.UUID { return user.Model.UUID }) {
				isOnEndpoint := func(c state.Connection) bool { return c.Endpoint == endpoint.Name }
				count -= max(0, len(seen)-lists.Count(offering.connectionsFrom(sibling.URL.Name, model), isOnEndpoint))
			}
		}
	}
	return max(0, count)
}

// HasUnreadModels reports whether a read of a controller's models, or of one's status, has failed.
func (g *Graph) HasUnreadModels() bool {
	for name := range g.Controllers {
		if g.ListingError(name) != nil {
			return true
		}
	}
	return slices.ContainsFunc(g.Models, func(model *Model) bool { return model.Status.Err() != nil })
}
