package topology

// The relations that may use an offer although it lists no connection for them.

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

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
	for _, model := range g.modelsWithSAASLike(url) {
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

// modelsWithSAASLike lists those in which SAASesNamedLike finds one.
func (g *Graph) modelsWithSAASLike(url juju.OfferURL) []*Model {
	g.indexingConsumers.Do(func() {
		g.consumers = map[offerPath][]*Model{}
		for _, model := range g.Models {
			for path := range model.index().saas {
				g.consumers[path] = append(g.consumers[path], model)
			}
		}
	})
	return g.consumers[pathOf(url)]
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
