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

// crossing is one controller's need to reach another.
type crossing struct {
	from, to *controllerReader
	// offering is the model that it consumes from, and nil for a route that no relation uses.
	offering *modelReader
}

func consumerOf(c crossing) *controllerReader { return c.from }

func offererOf(c crossing) *controllerReader { return c.to }

// addCrossing leaves out a relation within one controller. One JAAS fronts many, so there it stays.
func (q *queryReader) addCrossing(c crossing) {
	if !c.from.answers() || !c.to.answers() || c.from == c.to && !c.from.login.get().Value.JAAS {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.crossings[c] = true
}

// crossingsBy groups the crossings that are known so far by one of their ends.
func (q *queryReader) crossingsBy(end func(crossing) *controllerReader) [][]crossing {
	q.mu.Lock()
	defer q.mu.Unlock()
	var groups [][]crossing
	for _, group := range lists.GroupBy(slices.Collect(maps.Keys(q.crossings)), end) {
		groups = append(groups, group)
	}
	return groups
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

// addNamedCrossings adds those of the request's relations and of the query's routes.
func (q *queryReader) addNamedCrossings() {
	for _, offer := range q.query.Request.Offers {
		offering := q.modelNamed(offer.URL.Model)
		for _, consumer := range offer.Consumers {
			if consuming := q.modelNamed(consumer.Application.Model); consuming != nil && offering != nil {
				q.addCrossing(crossing{from: consuming.controller, to: offering.controller, offering: offering})
			}
		}
	}
	for _, route := range q.query.Routes {
		q.addCrossing(crossing{from: q.controller(route.Consumer), to: q.controller(route.Offerer)})
	}
}

// addSearchedCrossings adds one for each search that has found a consumer in the model.
func (q *queryReader) addSearchedCrossings(consuming *modelReader, wanted wantedOfModel, status state.Status) {
	for _, search := range wanted.searches {
		if len(matches(search, status)) == 0 {
			continue
		}
		q.tasks.Go(func() {
			if offering := q.modelNamed(search.Offer.Model); offering != nil {
				q.addCrossing(crossing{from: consuming.controller, to: offering.controller, offering: offering})
			}
		})
	}
}

// readRoutes reads what each end of the crossings says of the way between them.
func (q *queryReader) readRoutes() {
	var reads sync.WaitGroup
	defer reads.Wait()
	for _, group := range q.crossingsBy(consumerOf) {
		from := group[0].from
		if q.reads(state.KindRecords) {
			reads.Go(func() {
				from.readRecords(append(uuidsOf(offeringModels(group)), modelsLikelySharingRecords(group)...))
			})
		}
		if q.reads(state.KindControllerProxy) {
			reads.Go(from.ownConfig.need)
		}
	}
	if q.reads(state.KindAddresses) {
		for _, group := range q.crossingsBy(offererOf) {
			reads.Go(func() { q.readAddresses(group) })
		}
	}
}

// readAddresses reads what one offering controller advertises, and starts to dial it.
func (q *queryReader) readAddresses(crossings []crossing) {
	to := crossings[0].to
	var reads sync.WaitGroup
	defer reads.Wait()
	if to.stored.Tunnel.Configured() {
		reads.Go(to.service.need)
	}
	to.apiInfo.prefetch()
	estimated := to.withConfig()
	to.beginDials(estimated, estimated.Estimate(), mayShareHost(crossings))
	if to.apiInfo.get().Known() {
		return
	}
	// The details of any offer give the real addresses too.
	each(offeringModels(crossings), func(m *modelReader) {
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
		each(q.crossingsBy(offererOf), func(group []crossing) {
			group[0].to.finishDials(advertisedFor(group), mayShareHost(group))
		})
	}
	each(q.crossingsBy(consumerOf), func(group []crossing) {
		from := group[0].from
		if q.reads(state.KindRecords) {
			from.readRecords(q.modelsSharingRecords(group))
		}
		if q.reads(state.KindProbes) {
			from.probe(addressesToProbe(group))
		}
	})
}

// modelsSharingRecords lists the other models of each offering controller for which one
// consumer has no record yet, since all of them share one. That record matters only if
// consuming could make it worse, so it is left out where an address is seen to work.
func (q *queryReader) modelsSharingRecords(crossings []crossing) []juju.UUID {
	var models []juju.UUID
	for to, group := range lists.GroupBy(crossings, offererOf) {
		from := group[0].from
		unrecorded := slices.ContainsFunc(offeringModels(group), func(m *modelReader) bool {
			return state.KindOf(from.record(m.uuid).Err()) == state.NotFound
		})
		inDoubt := q.reads(state.KindProbes) || !to.answersAtOrdinaryAddress()
		if !unrecorded || !inDoubt {
			continue
		}
		for _, model := range to.summaries.get().Value {
			models = append(models, model.UUID)
		}
	}
	return models
}

// modelsLikelySharingRecords foresees modelsSharingRecords, to save it a round trip. A controller behind
// a tunnel seldom has an address that answers, and a model whose offers are unused seldom has a record.
// A route that is judged for its own sake rests on whichever model has one.
func modelsLikelySharingRecords(crossings []crossing) []juju.UUID {
	mayBeUsed := func(offer state.Offer) bool {
		return !offer.Connections.Complete() || len(offer.Connections.Value) > 0
	}
	unused := func(m *modelReader) bool { return !slices.ContainsFunc(m.readOffers(), mayBeUsed) }
	var models []juju.UUID
	for to, group := range lists.GroupBy(crossings, offererOf) {
		judgedByItself := slices.ContainsFunc(group, func(c crossing) bool { return c.offering == nil })
		if judgedByItself || to.stored.Tunnel.Configured() && slices.ContainsFunc(offeringModels(group), unused) {
			for _, model := range to.summaries.get().Value {
				models = append(models, model.UUID)
			}
		}
	}
	return models
}

// addressesToProbe lists all that one consumer would be given, and all that it has stored.
func addressesToProbe(crossings []crossing) []string {
	var addresses []string
	for to, group := range lists.GroupBy(crossings, offererOf) {
		for _, advertised := range advertisedFor(group) {
			addresses = append(addresses, advertised.Addresses...)
		}
		models := uuidsOf(offeringModels(group))
		for _, model := range to.summaries.get().Value {
			models = append(models, model.UUID)
		}
		for _, model := range models {
			addresses = append(addresses, group[0].from.record(model).Value.Addresses...)
		}
	}
	return lists.Set(addresses)
}

// advertisedFor gives the lists of addresses that the crossings to one controller are given.
func advertisedFor(crossings []crossing) []topology.Advertised {
	to := crossings[0].to.withAddresses()
	var advertised []topology.Advertised
	for offering := range lists.GroupBy(crossings, func(c crossing) *modelReader { return c.offering }) {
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
func mayShareHost(crossings []crossing) bool {
	for from := range lists.GroupBy(crossings, consumerOf) {
		onLXD := func(model state.ModelSummary) bool { return model.Provider == "lxd" }
		if from.stored.Provider == "lxd" || slices.ContainsFunc(from.summaries.get().Value, onLXD) {
			return true
		}
	}
	return false
}

func offeringModels(crossings []crossing) []*modelReader {
	models := lists.Distinct(lists.Map(crossings, func(c crossing) *modelReader { return c.offering }))
	return lists.Filter(models, func(m *modelReader) bool { return m != nil })
}

func uuidsOf(models []*modelReader) []juju.UUID {
	identified := lists.Filter(models, func(m *modelReader) bool { return m.uuid != "" })
	return lists.Map(identified, func(m *modelReader) juju.UUID { return m.uuid })
}
