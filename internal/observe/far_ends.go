package observe

import (
	"cmp"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// followConnections reads the models that consume the offers which the query wants of a model.
func (q *queryReader) followConnections(offering *modelReader) {
	wanted := q.wantedOfModel(offering)
	if len(wanted.offers) == 0 && !wanted.inScope() {
		return
	}
	offers := offering.readOffers()
	named := setOf(slices.Concat(wanted.scopedOffers, existingOffers(offering, wanted)))
	var consumers []juju.UUID
	for _, offer := range offers {
		ofNamedApplication := named[offer.Application] && offering.offer(offer.Application) == nil
		if wanted.whole || named[offer.URL.Name] || ofNamedApplication {
			consumers = append(consumers, lists.Map(offer.Connections.Value, topology.ConnectionModel)...)
		}
	}
	lists.InParallel(lists.Set(consumers), func(uuid juju.UUID) { q.findConsumer(offering, uuid) })
}

// findConsumer looks first where the store's cache puts the model.
func (q *queryReader) findConsumer(offering *modelReader, uuid juju.UUID) {
	likely := offering.controller
	if cached := q.cachedOn[uuid]; cached != nil && likely.foundModel(uuid) == nil {
		likely = cached
		likely.prefetch(uuid, q.kindsOfFarEnds())
	}
	q.search(likely, func(c *controllerReader) bool {
		consuming := c.foundModel(uuid)
		if consuming == nil {
			return false
		}
		consuming.needWholeStatus()
		q.prefetchDepartures(c, offering.controller)
		q.awaitModel(consuming)
		if q.hasScopes() {
			q.addRoute(routeToRead{from: c, to: offering.controller, offering: offering})
		}
		return true
	})
}

// followSAASes reads the models whose offers a model in scope consumes.
func (q *queryReader) followSAASes(consuming *modelReader) {
	wanted := q.wantedOfModel(consuming)
	mayBeApplication := func(name string) bool {
		consuming.readOffers()
		return consuming.offer(name) == nil
	}
	if !wanted.whole && !slices.ContainsFunc(wanted.scopedOffers, mayBeApplication) {
		return
	}
	consuming.needWholeStatus()
	q.awaitModel(consuming)
	status := consuming.currentStatus().Value
	related := setOf(lists.FlatMap(status.Relations, func(r state.Relation) []string { return applicationsOf(r.Ends) }))
	lists.InParallel(slices.Collect(maps.Values(status.SAAS)), func(saas state.SAAS) {
		q.findOffer(consuming, saas.URL, related[saas.Name])
	})
}

// findOffer looks first under a SAAS's nickname for the controller. That may be
// another client's, so an offer with no connection from a related model settles nothing.
func (q *queryReader) findOffer(consuming *modelReader, url juju.OfferURL, related bool) {
	likely := q.controller(cmp.Or(url.Model.Controller, consuming.controller.name))
	if likely != nil {
		for _, guess := range likely.cached.named(url.Model) {
			likely.prefetch(guess.UUID, q.kindsOfFarEnds())
		}
	}
	q.search(likely, func(c *controllerReader) bool {
		offering, has := lists.Find(c.foundNamed(url.Model.Name), func(m *modelReader) bool { return m.mayBeNamedBy(url) })
		if !has {
			return false
		}
		offer := offering.offer(url.Name)
		found := !related || offer != nil && offering.mayConnect(offer, consuming)
		if found || c == likely || offer != nil && likely.redirectsModel(offering) {
			q.addRoute(routeToRead{from: consuming.controller, to: c, offering: offering})
		}
		q.awaitModel(offering)
		if !found && offer != nil && q.controller(url.Model.Controller) == nil {
			// Whether the controller has ever consumed from the model tells a dead relation from a namesake's.
			consuming.controller.readRecords(offering.hosted())
		}
		return found
	})
}

// redirectsModel reports whether a model has migrated from the controller. That is nil if the store lacks it.
func (c *controllerReader) redirectsModel(m *modelReader) bool {
	return c != nil && m.uuid != "" && len(c.foundNamed(m.summary.Ref.Name)) == 0 && c.redirects.at(m.uuid).get().Known()
}

func (m *modelReader) mayConnect(offer *state.Offer, consuming *modelReader) bool {
	return !offer.Connections.Known() || m.countConnections(offer, consuming) > 0
}

// search tries the likely controller, which may be nil, and then all the others at once.
func (q *queryReader) search(likely *controllerReader, found func(*controllerReader) bool) {
	if likely != nil {
		q.open[likely]()
		if !likely.answers() || found(likely) {
			return
		}
	}
	lists.InParallel(slices.Collect(maps.Keys(q.open)), func(c *controllerReader) {
		if c != likely {
			q.open[c]()
			found(c)
		}
	})
}
