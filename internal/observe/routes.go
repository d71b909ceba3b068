package observe

import (
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// routeToRead is one controller's need to reach another.
type routeToRead struct {
	from, to *controllerReader
	// offering is the model that it consumes from, and nil for a route that no relation uses.
	offering *modelReader
}

func consumerOf(route routeToRead) *controllerReader { return route.from }

func offererOf(route routeToRead) *controllerReader { return route.to }

func offeringOf(route routeToRead) *modelReader { return route.offering }

// addRoute leaves out a relation within one controller. One JAAS fronts many, so there it stays.
func (q *queryReader) addRoute(route routeToRead) {
	if !route.from.answers() || !route.to.answers() || route.from == route.to && !route.from.login.get().Value.JAAS {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.routes[route] = true
}

// routesBy groups the routes that are known so far by one of their ends.
func (q *queryReader) routesBy(end func(routeToRead) *controllerReader) [][]routeToRead {
	q.mu.Lock()
	defer q.mu.Unlock()
	return lists.Groups(slices.Collect(maps.Keys(q.routes)), end)
}

// modelNamed waits until the query's names on that controller are resolved. It gives nil unless one model fits.
func (q *queryReader) modelNamed(ref juju.ModelRef) *modelReader {
	c := q.controller(ref.Controller)
	if c == nil {
		return nil
	}
	q.open[c]()
	return c.target(ref)
}

// addNamedRoutes adds those of the request's relations and of the query's routes.
func (q *queryReader) addNamedRoutes() {
	for _, offer := range q.query.Request.Offers {
		offering := q.modelNamed(offer.URL.Model)
		for _, consumer := range offer.Consumers {
			if consuming := q.modelNamed(consumer.Application.Model); consuming != nil && offering != nil {
				q.addRoute(routeToRead{from: consuming.controller, to: offering.controller, offering: offering})
			}
		}
	}
	for _, route := range q.query.Routes {
		q.addRoute(routeToRead{from: q.controller(route.Consumer), to: q.controller(route.Offerer)})
	}
}

// addSearchedRoutes adds one for each search that has found a consumer in the model.
func (q *queryReader) addSearchedRoutes(consuming *modelReader, wanted wantedOfModel, status state.Status) {
	for _, search := range wanted.searches {
		if len(matches(search, status)) == 0 {
			continue
		}
		q.tasks.Go(func() {
			if offering := q.modelNamed(search.Offer.Model); offering != nil {
				q.addRoute(routeToRead{from: consuming.controller, to: offering.controller, offering: offering})
			}
		})
	}
}

// readRoutes reads what each end of the routes says of the way between them.
func (q *queryReader) readRoutes() {
	var reads sync.WaitGroup
	defer reads.Wait()
	for _, group := range q.routesBy(consumerOf) {
		from := group[0].from
		if q.reads(state.KindRecords) {
			reads.Go(func() { from.readRecords(append(hostedOn(group), modelsLikelySharingRecords(group)...)) })
		}
		if q.reads(state.KindControllerProxy) {
			reads.Go(from.ownConfig.need)
		}
	}
	if q.reads(state.KindAddresses) {
		for _, group := range q.routesBy(offererOf) {
			reads.Go(func() { q.readAddresses(group) })
		}
	}
}

// readAddresses reads what one offering controller advertises, and starts to dial it.
func (q *queryReader) readAddresses(routes []routeToRead) {
	to := routes[0].to
	var reads sync.WaitGroup
	defer reads.Wait()
	reads.Go(to.readService)
	to.apiInfo.prefetch()
	estimated := to.withConfig()
	to.beginDials(estimated, estimated.Estimate(), mayShareHost(routes))
	if to.apiInfo.get().Known() {
		return
	}
	// The details of any offer give the real addresses too.
	lists.InParallel(offeringModels(routes), func(m *modelReader) {
		offers := m.readOffers()
		if requested := existingOffers(m, q.wantedOfModel(m)); len(requested) > 0 {
			m.details.need(requested[0])
		} else if len(offers) > 0 {
			m.details.need(offers[0].URL.Name)
		}
	})
}

// testRoutes tries the addresses, once it is known which they are.
func (q *queryReader) testRoutes() {
	if q.reads(state.KindAddresses) {
		lists.InParallel(q.routesBy(offererOf), func(group []routeToRead) {
			group[0].to.finishDials(advertisedFor(group), mayShareHost(group))
		})
	}
	lists.InParallel(q.routesBy(consumerOf), func(group []routeToRead) {
		from := group[0].from
		if q.reads(state.KindRecords) {
			from.readRecords(q.modelsSharingRecords(group))
		}
		if q.reads(state.KindProbes) {
			from.probe(addressesToProbe(group))
		}
	})
}

// modelsSharingRecords is for an offering model of which a consumer has no record yet. All the models of a controller
// share one, so it lists the others. That record matters only if consuming could make it worse, so it is left out
// where an address is seen to work.
func (q *queryReader) modelsSharingRecords(routes []routeToRead) []hostedModel {
	var models []hostedModel
	for to, group := range lists.GroupBy(routes, offererOf) {
		from := group[0].from
		unrecorded := slices.ContainsFunc(offeringModels(group), func(m *modelReader) bool {
			return state.KindOf(from.record(m.uuid).Err()) == state.NotFound
		})
		inDoubt := q.reads(state.KindProbes) || !to.answersAtOrdinaryAddress()
		if unrecorded && inDoubt {
			models = append(models, modelsToGuessAt(group[0].from, to)...)
		}
	}
	return models
}

// modelsLikelySharingRecords foresees modelsSharingRecords, to save it a round trip. A controller behind
// a tunnel seldom has an address that answers, and a model whose offers are unused seldom has a record.
// A route that is judged for its own sake rests on whichever model has one.
func modelsLikelySharingRecords(routes []routeToRead) []hostedModel {
	mayBeUsed := func(offer state.Offer) bool {
		return !offer.Connections.Complete() || len(offer.Connections.Value) > 0
	}
	unused := func(m *modelReader) bool { return !slices.ContainsFunc(m.readOffers(), mayBeUsed) }
	var models []hostedModel
	for to, group := range lists.GroupBy(routes, offererOf) {
		judgedByItself := slices.ContainsFunc(group, func(route routeToRead) bool { return route.offering == nil })
		if judgedByItself || to.stored.Tunnel.Configured() && slices.ContainsFunc(offeringModels(group), unused) {
			models = append(models, modelsToGuessAt(group[0].from, to)...)
		}
	}
	return models
}

// addressesToProbe lists all that one consumer would be given, and all that it has stored.
func addressesToProbe(routes []routeToRead) []string {
	var addresses []string
	for to, group := range lists.GroupBy(routes, offererOf) {
		for _, advertised := range advertisedFor(group) {
			addresses = append(addresses, advertised.Addresses...)
		}
		for _, model := range append(hostedOn(group), to.hosted(to.listed()...)...) {
			addresses = append(addresses, group[0].from.record(model.uuid).Value.Addresses...)
		}
	}
	return lists.Set(addresses)
}

// advertisedFor gives the lists of addresses that the routes to one controller are given.
func advertisedFor(routes []routeToRead) []topology.Advertised {
	to := routes[0].to.withAddresses()
	var advertised []topology.Advertised
	for offering := range lists.GroupBy(routes, offeringOf) {
		before := len(advertised)
		if offering != nil {
			for _, details := range offering.details.results() {
				if details.Known() {
					advertised = append(advertised, to.Advertise(details.Value))
				}
			}
		}
		if len(advertised) == before {
			advertised = append(advertised, to.Advertised())
		}
	}
	return advertised
}

// mayShareHost reports whether a consuming controller may be on LXD, whose host may route a cluster's addresses.
func mayShareHost(routes []routeToRead) bool {
	onLXD := func(model state.ModelSummary) bool { return model.Provider == "lxd" }
	return slices.ContainsFunc(lists.Distinct(lists.Map(routes, consumerOf)), func(from *controllerReader) bool {
		return from.stored.Provider == "lxd" || slices.ContainsFunc(from.listed(), onLXD)
	})
}

func offeringModels(routes []routeToRead) []*modelReader {
	models := lists.Distinct(lists.Map(routes, offeringOf))
	return lists.Filter(models, func(m *modelReader) bool { return m != nil })
}

func hostedOn(routes []routeToRead) []hostedModel {
	return lists.FlatMap(offeringModels(routes), (*modelReader).hosted)
}
