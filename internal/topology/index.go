package topology

import (
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// modelIndex answers questions about one model without a scan for each.
type modelIndex struct {
	relations map[string][]state.Relation // by application or SAAS
	saas      map[offerPath][]state.SAAS  // sorted by name
	// connections is keyed by offer name, then by consuming model.
	connections map[string]map[juju.UUID][]state.Connection
	offersOf    map[string][]*state.Offer // by application
	// data is built apart, since few questions need it.
	data func() *dataIndex
}

// offerPath is the part of an offer's URL that every client spells alike.
type offerPath struct{ model, offer string }

func pathOf(url juju.OfferURL) offerPath { return offerPath{url.Model.Name, url.Name} }

func (m *Model) index() *modelIndex {
	if m.indexed == nil {
		return m.buildIndex()
	}
	return m.indexed()
}

func (m *Model) buildIndex() *modelIndex {
	index := &modelIndex{
		relations:   map[string][]state.Relation{},
		saas:        map[offerPath][]state.SAAS{},
		connections: map[string]map[juju.UUID][]state.Connection{},
		offersOf:    map[string][]*state.Offer{},
		data:        sync.OnceValue(m.buildDataIndex),
	}
	status := m.Status.Value
	for _, relation := range status.Relations {
		if len(relation.Ends) != 2 {
			continue // a peer relation
		}
		for _, end := range relation.Ends {
			index.relations[end.Application] = append(index.relations[end.Application], relation)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(status.SAAS)) {
		path := pathOf(status.SAAS[name].URL)
		index.saas[path] = append(index.saas[path], status.SAAS[name])
	}
	for i := range m.Offers.Value {
		offer := &m.Offers.Value[i]
		index.connections[offer.URL.Name] = maps.Collect(lists.GroupBy(offer.Connections.Value, ConnectionModel))
		index.offersOf[offer.Application] = append(index.offersOf[offer.Application], offer)
	}
	return index
}

// RelationsOf lists the relations of an application or SAAS: on one endpoint,
// or on all if that is empty.
func (m *Model) RelationsOf(application, endpoint string) []state.Relation {
	return lists.Filter(m.index().relations[application], func(r state.Relation) bool { return r.Uses(application, endpoint) })
}

// FarEnds gives the other end of each relation that RelationsOf lists.
func (m *Model) FarEnds(application, endpoint string) []state.RelationEnd {
	return lists.Map(m.RelationsOf(application, endpoint), func(r state.Relation) state.RelationEnd {
		_, far, _ := r.From(application)
		return far
	})
}

// Between finds the relation that joins two ends.
func (m *Model) Between(a, b state.RelationEnd) (state.Relation, bool) {
	// One end may have thousands of relations, so those of the end with fewer are searched.
	if relations := m.index().relations; len(relations[b.Application]) < len(relations[a.Application]) {
		a, b = b, a
	}
	return lists.Find(m.index().relations[a.Application], func(r state.Relation) bool {
		return r.Ends[0] == a && r.Ends[1] == b || r.Ends[0] == b && r.Ends[1] == a
	})
}

// SAASesNamedLike lists those whose URLs have the same model and offer name, whatever the owner and controller.
func (m *Model) SAASesNamedLike(url juju.OfferURL) []state.SAAS { return m.index().saas[pathOf(url)] }

// OffersOf lists the offers that are known to be of an application.
func (m *Model) OffersOf(application string) []*state.Offer {
	return slices.Clone(m.index().offersOf[application])
}

// connectionsFrom lists one offer's connections from a consuming model, oldest first.
func (m *Model) connectionsFrom(offer string, consuming juju.UUID) []state.Connection {
	return m.index().connections[offer][consuming]
}
