package observe

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// queryReader works through one query. No controller waits for another, and no
// model for another, so one that is down or hangs costs the run a single timeout.
type queryReader struct {
	*Reading
	query  Query
	wanted map[*controllerReader]*wantedOfController
	// open lists a controller's models and finds those that the query wants, once.
	open map[*controllerReader]func() []*modelReader
	// cachedOn says on which controller the store last saw each model.
	cachedOn map[juju.UUID]*controllerReader
	tasks    sync.WaitGroup

	mu          sync.Mutex
	wantedModel map[*modelReader]*wantedOfModel
	// modelDone has a channel for each model that is being read, closed when it has been.
	modelDone map[*modelReader]chan struct{}
	finished  int
	routes    map[routeToRead]bool
}

func newQueryReader(r *Reading, query Query) *queryReader {
	q := &queryReader{
		Reading:     r,
		query:       query,
		wanted:      r.splitQuery(query),
		open:        map[*controllerReader]func() []*modelReader{},
		cachedOn:    map[juju.UUID]*controllerReader{},
		wantedModel: map[*modelReader]*wantedOfModel{},
		modelDone:   map[*modelReader]chan struct{}{},
		routes:      map[routeToRead]bool{},
	}
	for _, name := range r.store.Sorted() {
		c := r.controller(name)
		if c == nil || q.open[c] != nil {
			continue
		}
		q.open[c] = sync.OnceValue(func() []*modelReader { return q.openController(c) })
		for _, model := range c.cached.all() {
			q.cachedOn[model.UUID] = c
		}
	}
	return q
}

func (q *queryReader) reads(kind state.Kind) bool { return q.query.Kinds.Has(kind) }

// hasScopes reports whether the query is about what exists, and not only what it names.
func (q *queryReader) hasScopes() bool { return len(q.query.Scopes) > 0 }

func (q *queryReader) read() {
	first := slices.Collect(maps.Keys(q.wanted))
	if q.query.Reach == WholeStore {
		first = slices.Collect(maps.Keys(q.open))
	}
	for _, c := range first {
		q.prefetch(c)
		q.tasks.Go(func() { q.readController(c) })
	}
	q.tasks.Go(q.readMigrationTarget)
	q.readDeparturesEarly()
	// The routes that the query names are read beside the models, and the rest once those have shown them.
	q.addNamedRoutes()
	q.readRoutes()
	q.tasks.Wait()
	q.readRoutes()
	q.testRoutes()
	q.readOldControllers()
	q.readOtherNames()
}

// prefetch starts on what the store's cache suggests that the query will need.
func (q *queryReader) prefetch(c *controllerReader) {
	wanted := q.wantedOf(c)
	for _, ref := range wanted.refs() {
		guesses := c.cached.named(ref)
		if len(guesses) != 1 {
			continue
		}
		c.prefetch(guesses[0].UUID, q.query.Kinds)
		if len(wanted.models[ref].offers) > 0 && !q.hasScopes() && c.foundModel(guesses[0].UUID) == nil {
			c.modelOffers.at(guesses[0].Ref).prefetch()
		}
	}
	for _, model := range c.cached.all() {
		searches, _ := wanted.searchesOf(model)
		if wanted.whole || len(searches) > 0 {
			c.prefetch(model.UUID, q.query.Kinds)
		} else if q.query.Reach == WholeStore {
			c.prefetch(model.UUID, q.kindsOfFarEnds())
		}
	}
	own := c.cached.named(juju.ModelRef{Owner: "admin", Name: "controller"})
	if wanted.mayConsume && q.reads(state.KindControllerProxy) && len(own) == 1 {
		c.model(own[0].UUID).config.prefetch()
	}
}

// kindsOfFarEnds are read of a model that the query does not name. A request needs only its status.
func (q *queryReader) kindsOfFarEnds() state.Kind {
	if q.hasScopes() {
		return q.query.Kinds
	}
	return 0
}

func (q *queryReader) wantedOf(c *controllerReader) *wantedOfController {
	return cmp.Or(q.wanted[c], &wantedOfController{})
}

func (q *queryReader) readController(c *controllerReader) {
	named := q.open[c]()
	if q.query.Reach != NamedOnly {
		for _, m := range named {
			q.tasks.Go(func() { q.followConnections(m) })
			q.tasks.Go(func() { q.followSAASes(m) })
		}
		q.followLostConnections(c, named)
	}
}

// openController starts reading the controller's models that the query names, and gives them.
func (q *queryReader) openController(c *controllerReader) []*modelReader {
	found := q.findWanted(c)
	named := slices.Collect(maps.Keys(found))
	q.mu.Lock()
	for m, wanted := range found {
		q.wantedModel[m] = wanted
		m.whollyInScope = m.whollyInScope || wanted.whole
		m.scopedOffers = append(m.scopedOffers, wanted.scopedOffers...)
		m.noteNeeds(wanted)
	}
	q.mu.Unlock()

	claimed := q.claim(named)
	if q.query.Reach == WholeStore {
		claimed = append(claimed, q.claim(c.foundModels())...)
	}
	q.tasks.Go(func() { q.startModels(claimed) })
	return named
}

// findWanted works out which of the controller's models the query means, and what it asks of each.
func (q *queryReader) findWanted(c *controllerReader) map[*modelReader]*wantedOfModel {
	wanted := q.wantedOf(c)
	c.mu.Lock()
	c.inScope = c.inScope || wanted.inScope
	c.needsAllModels = c.needsAllModels || wanted.whole || len(wanted.searches) > 0
	c.mu.Unlock()
	listed := q.listModels(c)

	var mu sync.Mutex
	found := map[*modelReader]*wantedOfModel{}
	want := func(m *modelReader, more wantedOfModel) {
		mu.Lock()
		defer mu.Unlock()
		if found[m] == nil {
			found[m] = &wantedOfModel{}
		}
		found[m].add(more)
	}
	index := indexByName(listed)
	lists.InParallel(wanted.refs(), func(ref juju.ModelRef) {
		of := wanted.models[ref]
		if m := c.resolve(ref, index, len(of.offers) > 0 || of.inScope()); m != nil {
			want(m, *of)
		}
	})
	for _, summary := range listed {
		searches, refs := wanted.searchesOf(summary)
		for i, ref := range refs {
			c.setTarget(ref, state.Target{Presence: state.Present, Model: summary.Key()})
			want(c.add(summary, true), wantedOfModel{searches: searches[i : i+1]})
		}
	}
	if wanted.whole {
		for _, m := range c.foundModels() {
			want(m, wantedOfModel{whole: true})
		}
	}
	return found
}

// listModels logs in, and gives the models that the controller lists: none if it does not answer.
func (q *queryReader) listModels(c *controllerReader) []state.ModelSummary {
	c.summaries.prefetch()
	if q.reads(state.KindAddresses) {
		c.config.prefetch()
	}
	if !c.answers() {
		return nil
	}
	if q.reads(state.KindAddresses) {
		q.tasks.Go(c.config.need)
		if q.wantedOf(c).mayOffer {
			c.prefetchAddresses()
		}
	}
	listed := c.listed()
	if q.reads(state.KindClouds) {
		q.tasks.Go(c.readOwnCloud)
	}
	if q.hasScopes() {
		c.listAllOffers()
	} else if q.query.Reach != NamedOnly {
		c.addListed()
	}
	return listed
}

// wantedOfModel is empty for a model that is read only as a far end.
func (q *queryReader) wantedOfModel(m *modelReader) wantedOfModel {
	q.mu.Lock()
	defer q.mu.Unlock()
	return *cmp.Or(q.wantedModel[m], &wantedOfModel{})
}

// startModels starts reading models that have been claimed. It takes the connected
// ones first, so that their connections are not closed to make room for the others.
func (q *queryReader) startModels(claimed []*modelReader) {
	for _, m := range lists.PassingFirst(claimed, func(m *modelReader) bool { return m.client.Connected() }) {
		// Every holder ends soon after the reading does, so the wait needs no context of its own.
		_ = m.controller.modelSlots.Acquire(context.Background(), 1)
		q.tasks.Go(func() {
			defer q.finishModel(m)
			defer m.controller.modelSlots.Release(1)
			q.readModel(m)
		})
	}
}

// awaitModel reads a model if nothing else does, and waits for it.
func (q *queryReader) awaitModel(m *modelReader) {
	q.startModels(q.claim([]*modelReader{m}))
	q.mu.Lock()
	done := q.modelDone[m]
	q.mu.Unlock()
	<-done
}

// claim gives the models that nobody has started on. The caller must read and finish them.
func (q *queryReader) claim(models []*modelReader) []*modelReader {
	q.mu.Lock()
	defer q.mu.Unlock()
	var claimed []*modelReader
	for _, m := range models {
		if q.modelDone[m] == nil {
			q.modelDone[m] = make(chan struct{})
			claimed = append(claimed, m)
		}
	}
	return claimed
}

func (q *queryReader) finishModel(m *modelReader) {
	q.mu.Lock()
	defer q.mu.Unlock()
	close(q.modelDone[m])
	q.finished++
	if q.reader.Progress != nil {
		q.reader.Progress(q.finished, len(q.modelDone))
	}
}
