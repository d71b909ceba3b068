package observe

import (
	"context"
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// readDepartures asks which of some models have migrated away from the controller, and reports whether it answered.
func (c *controllerReader) readDepartures(models []juju.UUID) bool {
	// A call that is under way may be about the same models.
	c.askingDepartures.Lock()
	defer c.askingDepartures.Unlock()
	unasked := lists.Filter(lists.Set(models), func(model juju.UUID) bool { return c.departure(model).Read == state.Unread })
	if len(unasked) == 0 {
		return true
	}
	if login := c.login.get().Value; login.JAAS || !catalog.RedirectsInBulk(login.Version) {
		return true
	}
	departures, err := c.client.Departures(c.ctx, unasked)
	if err != nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, model := range unasked {
		c.departures[model] = state.Missing[state.Destination](&state.Fault{Kind: state.NotFound, Message: "no redirect"})
		if to, left := departures[model]; left {
			c.departures[model] = state.Know(to)
		}
	}
	return true
}

func (c *controllerReader) departure(model juju.UUID) state.Fact[state.Destination] {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.departures[model]
}

// redirectsResult prefers the answer to a login, which also identifies the new controller.
func (c *controllerReader) redirectsResult() map[juju.UUID]state.Fact[state.Destination] {
	redirects := c.redirects.results()
	for model, departure := range c.departures {
		if departure.Known() && !redirects[model].Known() {
			redirects[model] = departure
		}
	}
	return redirects
}

// neverHosted leaves out, of models that nothing ties to the controller, those that it may once have hosted.
// Asked for the record of such a model, it would write one.
func (c *controllerReader) neverHosted(models []juju.UUID) []juju.UUID {
	if !c.readDepartures(models) {
		return nil
	}
	return models
}

// readDeparturesAlong asks whether the models at the ends of one controller's routes have left that controller.
// The store's cache forgets that, and a request may have no SAAS yet to show it.
func (q *queryReader) readDeparturesAlong(routes []routeToRead) {
	from, source := routes[0].from, routes[0].from.login.get().Value
	if catalog.RedirectsInBulk(source.Version) {
		requested := func(m *modelReader) bool { return len(q.wantedOfModel(m).offers) > 0 }
		from.readDepartures(uuidsOf(lists.Filter(offeringModels(routes), requested)))
		return
	}
	// It takes a login to each model, so it is done only where an upgrade may have moved them.
	for to := range lists.GroupBy(routes, offererOf) {
		target := to.login.get().Value.Version
		upgraded := !source.Version.AtLeast(target.Major, target.Minor)
		if upgraded && !source.JAAS && catalog.RefusalBetween(source.Version, target).Reason == "" {
			from.redirects.need(to.listedUUIDs()...)
		}
	}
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
				models = append(models, lists.Map(cached, func(m state.ModelSummary) juju.UUID { return m.UUID })...)
			}
		}
		if wanted.mayConsume && q.reads(state.KindRecords) {
			q.tasks.Go(func() { from.readDepartures(models) })
		}
	}
}

// checkForDeparture asks whether an offering model has left its consumer's controller, if a SAAS says that it was there.
func (q *queryReader) checkForDeparture(consuming, offering *modelReader) {
	own := consuming.controller
	if own == offering.controller || !q.reads(state.KindRecords) {
		return
	}
	for _, saas := range consuming.currentStatus().Value.SAAS {
		named := saas.URL.Model
		if named.Name == offering.summary.Ref.Name && (named.Controller == "" || q.controller(named.Controller) == own) {
			own.readDepartures(uuidsOf([]*modelReader{offering}))
		}
	}
}

// followLostConnections reads every model that the store leads to, if a migration may have
// lost the connections by which the consumers of a model in scope would be found.
func (q *queryReader) followLostConnections(c *controllerReader, named []*modelReader) {
	login := c.login.get().Value
	if _, loses := catalog.MigrationFaultBehind(catalog.NoConnection, login.Version); !loses || login.JAAS {
		return
	}
	// The store's cache still has such a model on its old controller. A JAAS that shows it too has no cloud there.
	wasElsewhere := func(m *modelReader) bool {
		for other := range q.open {
			isSame := func(cached state.ModelSummary) bool { return cached.UUID == m.uuid }
			if other != c && other.stored.Provider != "" && slices.ContainsFunc(other.cached[m.summary.Ref.Name], isSame) {
				wanted := q.wantedOfModel(m)
				return wanted.inScope() && len(m.readOffers()) > 0
			}
		}
		return false
	}
	if !slices.ContainsFunc(named, wasElsewhere) {
		return
	}
	each(slices.Collect(maps.Keys(q.open)), func(other *controllerReader) {
		q.open[other]()
		q.startModels(q.claim(other.foundModels()))
	})
}

// FormerHosts names controllers, and models that may have been on them.
type FormerHosts struct {
	Controllers []string
	Models      []juju.UUID
}

func (q *queryReader) readFormerHosts() {
	each(q.query.FormerHosts.Controllers, func(name string) {
		c := q.controller(name)
		if c == nil || !c.answers() || c.login.get().Value.JAAS {
			return
		}
		models := c.notListed(q.query.FormerHosts.Models)
		if !catalog.RedirectsInBulk(c.login.get().Value.Version) || !c.readDepartures(models) {
			c.redirects.need(models...)
		}
	})
}

// readOldControllers finds every model that has left those controllers, and what each other one has stored for it.
func (q *queryReader) readOldControllers() {
	if len(q.query.OldControllers) == 0 {
		return
	}
	all := slices.Collect(maps.Keys(q.open))
	each(all, func(c *controllerReader) { q.open[c]() })
	all = lists.Filter(all, (*controllerReader).answers)
	var departed []juju.UUID
	for _, name := range q.query.OldControllers {
		old := q.controller(name)
		// The store's cache also knows of a model that went to a controller which the store lacks.
		models := slices.Concat(old.cached.all(), lists.FlatMap(all, (*controllerReader).listed))
		candidates := old.notListed(lists.Map(models, func(m state.ModelSummary) juju.UUID { return m.UUID }))
		old.readDepartures(candidates)
		old.apiInfo.need()
		departed = append(departed, lists.Filter(candidates, func(model juju.UUID) bool {
			return old.departure(model).Known() || old.redirects.results()[model].Known()
		})...)
	}
	each(all, func(c *controllerReader) {
		c.readRecords(c.neverHosted(c.notListed(slices.Concat(departed, c.mayConsumeFrom(all)))))
		// A consumer may have stored an earlier host, which redirects to the old controller.
		if slices.ContainsFunc(departed, func(model juju.UUID) bool { return c.departure(model).Known() }) {
			c.apiInfo.need()
		}
	})
}

// mayConsumeFrom lists the models of those controllers that a SAAS on this one may name.
// It finds those whose redirects the user is not shown.
func (c *controllerReader) mayConsumeFrom(controllers []*controllerReader) []juju.UUID {
	var models []*modelReader
	for _, consuming := range c.foundModels() {
		for _, saas := range consuming.currentStatus().Value.SAAS {
			for _, other := range controllers {
				isNamed := func(m *modelReader) bool { return m.mayBeNamedBy(saas.URL) }
				models = append(models, lists.Filter(other.foundNamed(saas.URL.Model.Name), isNamed)...)
			}
		}
	}
	return lists.Set(uuidsOf(models))
}

func (c *controllerReader) listed() []state.ModelSummary { return c.summaries.get().Value }

func (c *controllerReader) notListed(models []juju.UUID) []juju.UUID {
	listed := map[juju.UUID]bool{}
	for _, model := range c.listed() {
		listed[model.UUID] = true
	}
	return lists.Filter(models, func(model juju.UUID) bool { return !listed[model] })
}

// followMoves finds where each model that has moved is now. A manifest outlives the store's cache, which is all that
// shows a move at no cost, so each of its models that is missing is looked for too.
func (r *Reading) followMoves(query Query) {
	// These readers stay out of the estate, so that a controller which does not answer is no gap in it.
	listing := newLazyMap(r.ctx, func(ctx context.Context, name string) ([]state.ModelSummary, error) {
		return r.reader.Backend(name).Models(ctx)
	})
	var searches sync.WaitGroup
	defer searches.Wait()
	for _, c := range r.controllers {
		c.mu.Lock()
		targets := maps.Clone(c.targets)
		c.mu.Unlock()
		for ref, target := range targets {
			unplaced := target.Presence == state.Moved && target.NowAt.Name == ""
			if !unplaced && (target.Presence != state.Absent || !query.Request.FromManifest) {
				continue
			}
			// It may have moved on from the controller that the redirect names, or be behind a JAAS.
			places := lists.Filter(r.store.Sorted(), func(name string) bool { return r.store.Differ(name, c.name) })
			searches.Go(func() {
				listing.need(places...)
				c.findMoved(ref, lists.FlatMap(places, func(name string) []state.ModelSummary {
					return listing.at(name).get().Value
				}))
			})
		}
	}
}

// findMoved records where a model went, if just one of those elsewhere has its name and is redirected from here.
func (c *controllerReader) findMoved(ref juju.ModelRef, elsewhere []state.ModelSummary) {
	moved := lists.Filter(elsewhere, func(model state.ModelSummary) bool {
		return mayHaveBeenCalled(model.Ref, ref) && c.redirects.at(model.UUID).get().Known()
	})
	if len(lists.Set(lists.Map(moved, func(model state.ModelSummary) juju.UUID { return model.UUID }))) != 1 {
		return
	}
	now := moved[0]
	why := state.Fault{Kind: state.Migrated, Message: "the model has migrated, and is now " + now.Ref.String()}
	c.setTarget(ref, state.Target{
		Presence: state.Moved, MovedTo: c.redirects.at(now.UUID).get().Value, NowAt: now.Ref, Fault: why,
	})
}

// mayHaveBeenCalled ignores the controllers. Only a move into JAAS changes an owner, from a local to an external user.
func mayHaveBeenCalled(model, earlier juju.ModelRef) bool {
	sameOwner := earlier.Owner == "" || juju.SameOwner(earlier.Owner, model.Owner)
	mapped := !juju.IsExternalUser(earlier.Owner) && juju.IsExternalUser(model.Owner)
	return model.Name == earlier.Name && (sameOwner || mapped)
}

// mayBeNamedBy reports whether a SAAS's URL may mean this model, whatever controller it names.
func (m *modelReader) mayBeNamedBy(url juju.OfferURL) bool {
	if m.controller.login.get().Value.JAAS {
		return mayHaveBeenCalled(m.summary.Ref, url.Model)
	}
	return url.SamePath(juju.OfferURL{Model: m.summary.Ref, Name: url.Name})
}
