package observe

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Reach says whether to follow relations out of the scope.
type Reach bool

// The values of Reach.
const (
	ScopeOnly Reach = false
	FarEnds   Reach = true
)

// Estate reads the cross-model relations of a scope. An entry without a model's
// name is a whole controller. Its controllers must be in the store.
func (o Observer) Estate(ctx context.Context, scope []juju.ModelRef, reach Reach) state.Estate {
	// A read that was begun on a guess may never be waited for.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t := &tour{reading: o.newReading(Relations), reach: reach, stops: map[*site]*stop{}, cached: map[juju.UUID]string{}}
	for _, ref := range scope {
		t.site(ref.Controller).want(ref, true)
	}
	for _, name := range o.Store.Names() {
		if s := t.site(name); t.stops[s] == nil {
			t.stops[s] = t.newStop(ctx, s)
		}
		for _, model := range o.Store.Models(name) {
			t.cached[model.UUID] = name
		}
	}

	t.eachSite(func(s *site) {
		if len(s.wanted) == 0 {
			return
		}
		for ref := range s.wanted {
			t.stops[s].expect(ref)
		}
		var group sync.WaitGroup
		for _, model := range t.stops[s].inScope() {
			group.Go(func() { t.visit(model) })
		}
		group.Wait()
	})
	for _, stop := range t.stops {
		if len(stop.wanted) > 0 {
			stop.controller.InScope = true
			for _, model := range stop.inScope() {
				model.InScope = true
			}
		}
	}
	return t.estate()
}

// tour reads a scope, and from there only as much of the rest of the store as
// its relations lead to. No controller waits for another, so one that is down
// costs the run a single timeout.
type tour struct {
	*reading
	reach Reach
	stops map[*site]*stop
	// cached says on which controller the store last saw each model.
	cached map[juju.UUID]string
}

// stop is one controller on the tour. Each of its reads happens at most once.
type stop struct {
	*site
	// list logs in, and reads the models with their offers.
	list func()
	// statuses holds, once list has run, the read of each model's status.
	statuses map[juju.UUID]func()
	cached   catalogue
	ahead    *readAhead
	// readRecord asks whether the controller has ever consumed from a model,
	// which tells a dead relation from one with a namesake offer elsewhere.
	readRecord func(juju.UUID)
}

func (t *tour) newStop(ctx context.Context, s *site) *stop {
	st := &stop{site: s, statuses: map[juju.UUID]func(){}, cached: byName(t.Store.Models(s.controller.Name))}
	st.ahead = &readAhead{guesses: map[juju.UUID]*firstReads{}, begin: func(uuid juju.UUID) *firstReads {
		client := s.client.Model(uuid)
		return &firstReads{status: start(ctx, client.Status), config: start(ctx, client.Config)}
	}}
	s.controller.Records = map[juju.UUID]state.Fact[state.ExternalController]{}
	st.readRecord = func(model juju.UUID) {
		record := state.Read(s.client.Record(ctx, model))
		t.mu.Lock()
		defer t.mu.Unlock()
		s.controller.Records[model] = record
	}
	slots := make(chan struct{}, ModelsAtOnce)
	st.list = sync.OnceFunc(func() {
		st.readOffers(ctx)
		for uuid, m := range s.subjects {
			st.statuses[uuid] = sync.OnceFunc(func() {
				t.startedModel()
				slots <- struct{}{}
				m.readStatus(st.ahead)
				<-slots
				t.finishedModel()
			})
		}
	})
	return st
}

// expect begins on the models that a name means according to the store's cache.
// Without a model's name, that is all of them.
func (st *stop) expect(ref juju.ModelRef) {
	models := st.cached.named(ref)
	if ref.Name == "" {
		models = slices.Concat(slices.Collect(maps.Values(st.cached))...)
	}
	for _, model := range models {
		st.ahead.guess(model.UUID)
	}
}

// readAhead holds the reads of a controller's models that were begun before it
// had listed them, which saves a connection's four round trips.
type readAhead struct {
	begin func(juju.UUID) *firstReads

	mu sync.Mutex
	// guesses has nil for a model that has been taken.
	guesses map[juju.UUID]*firstReads
}

func (a *readAhead) guess(uuid juju.UUID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, begun := a.guesses[uuid]; !begun && len(a.guesses) < ModelsAtOnce {
		a.guesses[uuid] = a.begin(uuid)
	}
}

// take gives a model's reads, begun now if they were not guessed.
func (a *readAhead) take(uuid juju.UUID) *firstReads {
	a.mu.Lock()
	defer a.mu.Unlock()
	reads := a.guesses[uuid]
	if a.guesses[uuid] = nil; reads == nil {
		reads = a.begin(uuid)
	}
	return reads
}

// readOffers adopts every model that the user can see anything of.
func (s *site) readOffers(ctx context.Context) {
	if !s.login(ctx) {
		return
	}
	var refs []juju.ModelRef
	for _, summary := range s.controller.Models.Value {
		s.adopt(summary, true)
		refs = append(refs, summary.Ref)
	}
	var group sync.WaitGroup
	var granted []state.Offer
	if !s.controller.Superuser {
		// If this fails, the far ends that it would have shown stay unread.
		group.Go(func() { granted, _ = s.client.FindOffers(ctx, juju.ModelRef{}) })
	}
	listed, err := s.client.OffersOf(ctx, refs)
	group.Wait()
	for _, summary := range modelsOf(granted) {
		s.adopt(summary, false)
	}

	byModel := map[juju.UUID][]state.Offer{}
	for _, offer := range slices.Concat(listed, slices.DeleteFunc(granted, func(o state.Offer) bool { return s.subjects[o.Model].model.Listed })) {
		byModel[offer.Model] = append(byModel[offer.Model], offer)
	}
	for uuid, m := range s.subjects {
		// One model that is going away fails the call for all, so each is then asked alone.
		if m.model.Offers = state.Know(byModel[uuid]); err != nil && m.model.Listed {
			group.Go(func() { m.model.Offers = state.Read(s.client.Offers(ctx, m.model.Ref)) })
		}
	}
	group.Wait()
}

func (m *subject) readStatus(ahead *readAhead) {
	model := m.model
	if !model.Listed {
		m.deny()
		return
	}
	reads := ahead.take(model.UUID)
	model.Status = reads.status()
	model.Status.Value, model.Config = model.Status.Value.Trim(m.offered()), reads.config()
}

// inScope lists the controller's models that were asked about.
func (st *stop) inScope() []*topology.Model {
	st.list()
	var all []state.ModelSummary
	for _, m := range st.subjects {
		all = append(all, m.model.ModelSummary)
	}
	listed, models := byName(all), map[*topology.Model]bool{}
	for ref := range st.wanted {
		if ref.Name == "" {
			for _, m := range st.subjects {
				models[m.model] = true
			}
			continue
		}
		target := st.target(candidates{models: listed.named(ref), err: cmp.Or(st.controller.Err(), st.controller.Models.Err())})
		if st.targets[ref] = target; target.Model != nil {
			models[target.Model] = true
		}
	}
	return slices.Collect(maps.Keys(models))
}

func (t *tour) stopOf(name string) *stop { return t.stops[t.sites[t.snapshot.Store[name]]] }

func (t *tour) readStatus(model *topology.Model) {
	t.stopOf(model.Controller.Name).statuses[model.UUID]()
}

// visit reads a model in scope, and the models at the far ends of its relations.
func (t *tour) visit(model *topology.Model) {
	var group sync.WaitGroup
	defer group.Wait()
	if t.reach == FarEnds {
		for _, offer := range model.Offers.Value {
			for _, connection := range offer.Connections.Value {
				group.Go(func() { t.findConsumer(model, connection.Model) })
			}
		}
	}
	if t.readStatus(model); t.reach == FarEnds {
		for _, saas := range model.Status.Value.SAAS {
			group.Go(func() { t.findOffer(model, saas) })
		}
	}
}

// findConsumer looks first where the store's cache puts the model.
func (t *tour) findConsumer(offering *topology.Model, uuid juju.UUID) {
	likely := t.stopOf(offering.Controller.Name)
	if name, cached := t.cached[uuid]; cached && likely.subjects[uuid] == nil {
		likely = t.stopOf(name)
		likely.ahead.guess(uuid)
	}
	t.search(likely, func(st *stop) bool {
		if read := st.statuses[uuid]; read != nil {
			read()
			return true
		}
		return false
	})
}

// findOffer looks first under the SAAS's nickname for the controller. That may
// be another client's, so an offer with no connection from the model settles nothing.
func (t *tour) findOffer(consuming *topology.Model, saas state.SAAS) {
	related := consuming.Status.Value.CountOf(saas.Name, "") > 0
	likely := t.stopOf(cmp.Or(saas.URL.Model.Controller, consuming.Controller.Name))
	if likely != nil && saas.URL.Model.Name != "" {
		likely.expect(saas.URL.Model)
	}
	t.search(likely, func(st *stop) bool {
		for _, m := range st.subjects {
			if saas.URL.SamePath(juju.OfferURL{Model: m.model.Ref, Name: saas.URL.Name}) {
				t.readStatus(m.model)
				offer := m.model.Offer(saas.URL.Name)
				found := !related || offer != nil && (!offer.Connections.Known() || offer.CountFrom(consuming.UUID, "") > 0)
				if !found && offer != nil && t.snapshot.Store[saas.URL.Model.Controller] == "" {
					t.stopOf(consuming.Controller.Name).readRecord(m.model.UUID)
				}
				return found
			}
		}
		return false
	})
}

// search tries the likely controller, which may be nil, and then all the others at once.
func (t *tour) search(likely *stop, found func(*stop) bool) {
	if likely != nil {
		if likely.list(); likely.controller.Err() != nil || found(likely) {
			return
		}
	}
	t.eachSite(func(s *site) {
		if st := t.stops[s]; st != likely {
			st.list()
			found(st)
		}
	})
}
