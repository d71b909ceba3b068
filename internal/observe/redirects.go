package observe

import (
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// A controller redirects each model that has migrated away from it. Juju 3 tells that of many models in one call, but
// only to a user who had a grant on them. Every release tells it at an anonymous login, which takes a connection.

// hostedModel is a model about which another controller than its host is asked.
type hostedModel struct {
	uuid        juju.UUID
	owner, name string
	// release is its host's, and zero if that is not known.
	release juju.Version
}

func (m hostedModel) id() juju.UUID { return m.uuid }

// hosted leaves out the models whose UUIDs are hidden.
func (c *controllerReader) hosted(models ...state.ModelSummary) []hostedModel {
	var release juju.Version
	if login := c.login.get().Value; !login.JAAS {
		release = login.Version
	}
	identified := lists.Filter(models, func(model state.ModelSummary) bool { return model.UUID != "" })
	return lists.Map(identified, func(model state.ModelSummary) hostedModel {
		return hostedModel{uuid: model.UUID, owner: model.Ref.Owner, name: model.Ref.Name, release: release}
	})
}

func (m *modelReader) hosted() []hostedModel { return m.controller.hosted(m.summary) }

func (c *controllerReader) notListed(models []hostedModel) []hostedModel {
	listed := setOf(lists.Map(c.listed(), uuidOf))
	return lists.Filter(models, func(model hostedModel) bool { return !listed[model.uuid] })
}

func uuidOf(model state.ModelSummary) juju.UUID { return model.UUID }

// readRedirects finds out which of some models have migrated away from the controller.
func (c *controllerReader) readRedirects(models []hostedModel) {
	if c.login.get().Value.JAAS {
		// No model migrates out of a JAAS.
		return
	}
	c.readDepartures(lists.Map(models, hostedModel.id))
	var unsettled []juju.UUID
	for _, model := range models {
		switch departure := c.departure(model.uuid); {
		case departure.Known():
		case departure.Read == state.Unread || c.takesLogin(model):
			unsettled = append(unsettled, model.uuid)
		default:
			c.mu.Lock()
			c.neverLeft[model.uuid] = true
			c.mu.Unlock()
		}
	}
	c.redirects.need(unsettled...)
}

// takesLogin is false for a model about which the bulk call is sure to tell. An owner has always had a grant.
func (c *controllerReader) takesLogin(model hostedModel) bool {
	return !c.redirectsInBulk() || !juju.SameUser(model.owner, c.login.get().Value.User)
}

func (c *controllerReader) redirectsInBulk() bool {
	login := c.login.get()
	return login.Known() && !login.Value.JAAS && catalog.RedirectsInBulk(login.Value.Version)
}

// readDepartures makes the bulk call, on a release that has it.
func (c *controllerReader) readDepartures(models []juju.UUID) {
	// A call that is under way may be about the same models.
	c.askingDepartures.Lock()
	defer c.askingDepartures.Unlock()
	unasked := lists.Filter(lists.Set(models), func(model juju.UUID) bool { return c.departure(model).Read == state.Unread })
	if len(unasked) == 0 || !c.redirectsInBulk() {
		return
	}
	departures, err := c.client.Departures(c.ctx, unasked)
	if err != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, model := range unasked {
		c.departures[model] = state.Missing[state.Destination](&state.Fault{Kind: state.NotFound, Message: "no redirect"})
		if to, left := departures[model]; left {
			c.departures[model] = state.Know(to)
		}
	}
}

func (c *controllerReader) departure(model juju.UUID) state.Fact[state.Destination] {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.departures[model]
}

// redirectsResult prefers the answer to a login, which also identifies the new controller.
func (c *controllerReader) redirectsResult() map[juju.UUID]state.Fact[state.Destination] {
	redirects := c.redirects.results()
	c.mu.Lock()
	defer c.mu.Unlock()
	for model, departure := range c.departures {
		if (departure.Known() || c.neverLeft[model]) && !redirects[model].Known() {
			redirects[model] = departure
		}
	}
	return redirects
}

// readDeparturesEarly asks while the models are still being listed, going by the store's cache, which saves a round
// trip. It takes the request's offering models, and all those behind a tunnel, whose records are likely to be read.
func (q *queryReader) readDeparturesEarly() {
	offering := map[*controllerReader][]state.ModelSummary{}
	for to, wanted := range q.wanted {
		switch {
		case !wanted.mayOffer:
		case to.stored.Tunnel.Configured():
			offering[to] = to.cached.all()
		default:
			offers := func(ref juju.ModelRef) bool { return len(wanted.models[ref].offers) > 0 }
			offering[to] = lists.FlatMap(lists.Filter(wanted.refs(), offers), to.cached.named)
		}
	}
	for from, wanted := range q.wanted {
		var models []juju.UUID
		for to, cached := range offering {
			if to != from {
				models = append(models, lists.Map(cached, uuidOf)...)
			}
		}
		if wanted.mayConsume && q.reads(state.KindRecords) {
			q.tasks.Go(func() { from.readDepartures(models) })
		}
	}
}

// prefetchDepartures does the same for a relation that exists, while its consuming model is being read.
func (q *queryReader) prefetchDepartures(from, to *controllerReader) {
	if from != to && q.hasScopes() && q.reads(state.KindRecords) {
		offering := lists.Filter(to.foundModels(), func(m *modelReader) bool { return len(m.currentOffers().Value) > 0 })
		models := lists.Map(lists.FlatMap(offering, (*modelReader).hosted), hostedModel.id)
		q.tasks.Go(func() { from.readDepartures(models) })
	}
}

// readOtherNames asks each controller whether it shows the models too, or has had them.
func (q *queryReader) readOtherNames() {
	var reads sync.WaitGroup
	defer reads.Wait()
	asked := func(name OtherName) *controllerReader { return q.controller(name.Controller) }
	for c, names := range lists.GroupBy(q.query.OtherNames, asked) {
		reads.Go(func() {
			var models []hostedModel
			for _, name := range names {
				if c.listingError() == nil || !c.cachesNamesake(name.Model) {
					models = append(models, q.controller(name.Model.Ref.Controller).hosted(name.Model)...)
				}
			}
			c.readRedirects(c.notListed(models))
		})
	}
}

// cachesNamesake reports whether the store last saw another model of that name on the controller, and not this one.
func (c *controllerReader) cachesNamesake(model state.ModelSummary) bool {
	namesakes := lists.Map(c.cached[model.Ref.Name], uuidOf)
	return len(namesakes) > 0 && !slices.Contains(namesakes, model.UUID)
}

// readOldControllers finds every model that has left those controllers, and what each other one has stored for it.
func (q *queryReader) readOldControllers() {
	if len(q.query.OldControllers) == 0 {
		return
	}
	all := slices.Collect(maps.Keys(q.open))
	lists.InParallel(all, func(c *controllerReader) { q.open[c]() })
	all = lists.Filter(all, (*controllerReader).answers)
	listed := lists.FlatMap(all, func(c *controllerReader) []hostedModel { return c.hosted(c.listed()...) })
	var departed []hostedModel
	for _, name := range q.query.OldControllers {
		old := q.controller(name)
		// The store's cache also knows of a model that went to a controller which the store lacks.
		candidates := old.notListed(slices.Concat(old.hosted(old.cached.all()...), listed))
		old.readRedirects(candidates)
		old.apiInfo.need()
		redirects := old.redirectsResult()
		mayHaveLeft := func(model hostedModel) bool { return state.MayHaveLeft(redirects[model.uuid]) }
		departed = append(departed, lists.Filter(candidates, mayHaveLeft)...)
	}
	lists.InParallel(all, func(c *controllerReader) {
		c.readRecords(c.notListed(departed))
		// A consumer may have stored an earlier host, which redirects to the old controller.
		redirects := c.redirectsResult()
		if slices.ContainsFunc(departed, func(model hostedModel) bool { return redirects[model.uuid].Known() }) {
			c.apiInfo.need()
		}
	})
}
