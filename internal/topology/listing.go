package topology

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// markPartialListings gives the model a sorted copy of its offers, in which a
// list of connections that Juju has cut short no longer passes for complete.
func (m *Model) markPartialListings() {
	m.Offers.Value = lists.Sorted(slices.Values(m.Offers.Value), func(a, b state.Offer) int {
		return cmp.Compare(a.URL.Name, b.URL.Name)
	})
	for i := range m.Offers.Value {
		offer := &m.Offers.Value[i]
		if unlisted := m.Unlisted(offer); unlisted > 0 && offer.Connections.Complete() {
			listed := offer.Connections.Value
			counted := prose.Count(len(listed)+unlisted, "connection")
			why := fmt.Sprintf("Juju counts %s to %s and lists %d", counted, offer.URL, len(listed))
			offer.Connections = state.KnowPart(listed, why)
		}
	}
}

// ListsConnections is false on the releases whose offers list no connection at all.
func (m *Model) ListsConnections() bool { return catalog.ListsConnections(m.Release()) }

// Unlisted counts the connections that the model's status knows of and the offer
// does not list. Before 4.0 one that has lost its relation ends the listing early,
// grants included, and with no error. offer may be nil.
func (m *Model) Unlisted(offer *state.Offer) int {
	if offer == nil || !offer.Connections.Known() {
		return 0
	}
	return max(0, m.Status.Value.Offers[offer.URL.Name]-len(offer.Connections.Value))
}

// Holder is a relation on one of a model's endpoints.
type Holder struct {
	// RelationID is this model's own number for it.
	RelationID int
	Suspended  bool
	// Offer and Connection are set for a consumer of an offer, and Far for any other relation.
	Offer      string
	Connection state.Connection
	Far        state.RelationEnd
}

// Holders lists an endpoint's connections through every offer, and then its
// relations within the model.
func (m *Model) Holders(application, endpoint string) state.Fact[[]Holder] {
	if !m.Status.Known() {
		return state.Missing[[]Holder](m.Status.Err())
	}
	var holders []Holder
	var gap string
	switch {
	case m.Offers.Err() != nil:
		gap = m.Offers.Why()
	case !m.Administers(m.Controller.User):
		gap = "only an admin of " + m.Ref.String() + " is shown who is connected to its offers"
	case !m.Offers.Known() && len(m.Status.Value.Offers) > 0:
		gap = "the offers of " + m.Ref.String() + " were not read"
	}
	connected := map[int]bool{}
	for _, offer := range m.OffersOf(application) {
		if !offer.Connections.Complete() {
			gap = cmp.Or(gap, offer.Connections.Why())
		}
		for _, c := range offer.Connections.Value {
			if c.Endpoint != endpoint {
				continue
			}
			connected[c.RelationID] = true
			holder := Holder{RelationID: c.RelationID, Suspended: c.Status.IsSuspended()}
			holder.Offer, holder.Connection = offer.URL.Name, c
			holders = append(holders, holder)
		}
	}
	for _, relation := range m.RelationsOf(application, endpoint) {
		if !connected[relation.ID] {
			_, far, _ := relation.From(application)
			holder := Holder{RelationID: relation.ID, Suspended: relation.Status.IsSuspended(), Far: far}
			holders = append(holders, holder)
		}
	}
	if gap != "" {
		return state.KnowPart(holders, gap)
	}
	return state.Know(holders)
}

// TakesSlot reports whether a relation counts against its endpoint's limit.
func (m *Model) TakesSlot(holder Holder) bool {
	return !holder.Suspended || catalog.CountsSuspendedRelations(m.Release())
}
