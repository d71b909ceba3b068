package snapshot

import (
	"cmp"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
)

// Replay answers queries from a snapshot as an observe.Reading does from controllers. It shows only
// the controllers and models that a live run would have read, since verdicts draw on all that is shown.
type Replay struct {
	snapshot *Snapshot
	// names holds the first name that was used for each controller, which stands for all its others.
	names       map[juju.UUID]string
	controllers map[juju.UUID]*replayedController
	// hosts maps each model to a controller that shows it.
	hosts   map[juju.UUID]juju.UUID
	targets map[juju.ModelRef]state.Target
	probes  bool
	// users lists those that a live run may have looked up.
	users []string
	query observe.Query
}

// Replay starts a reading.
func (s *Snapshot) Replay() *Replay {
	r := &Replay{
		snapshot:    s,
		names:       map[juju.UUID]string{},
		controllers: map[juju.UUID]*replayedController{},
		hosts:       map[juju.UUID]juju.UUID{},
		targets:     map[juju.ModelRef]state.Target{},
	}
	for _, uuid := range slices.Sorted(maps.Keys(s.Controllers)) {
		for _, summary := range s.Controllers[uuid].Models.Value {
			r.hosts[summary.UUID] = uuid
		}
	}
	return r
}

// Close has nothing to end.
func (*Replay) Close() {}

// Read answers a query, and gives all that has been asked for so far.
func (r *Replay) Read(query observe.Query) state.Estate {
	r.query = query
	r.probes = r.probes || query.Kinds.Has(state.KindProbes)
	names := query.Controllers()
	if query.Reach != observe.NamedOnly {
		names = append(names, slices.Sorted(maps.Keys(r.snapshot.Store))...)
	}
	for _, name := range names {
		if uuid, known := r.snapshot.Store[name]; known {
			r.names[uuid] = cmp.Or(r.names[uuid], name)
		}
	}
	for _, name := range query.Controllers() {
		r.openNamed(name)
	}
	r.noteUsers()
	r.readRequest()
	r.readSearches()
	r.readScopes()
	for _, route := range query.Routes {
		r.noteRoute(r.openNamed(route.Consumer), r.openNamed(route.Offerer))
	}
	if query.Reach == observe.WholeStore {
		for name := range r.snapshot.Store {
			for _, m := range r.openNamed(name).models {
				m.read = m.read || m.Listed
			}
		}
	}
	return r.estate()
}

// openNamed gives nil for a name that the snapshot lacks.
func (r *Replay) openNamed(name string) *replayedController {
	uuid, known := r.snapshot.Store[name]
	if !known {
		return nil
	}
	return r.open(uuid)
}

func (r *Replay) open(uuid juju.UUID) *replayedController {
	c := r.controllers[uuid]
	if c == nil {
		recorded, held := r.snapshot.Controllers[uuid]
		if !held {
			recorded.UUID, recorded.Fault = uuid, notHeld("controller "+r.names[uuid])
		}
		c = newReplayedController(renamed(recorded, r.names[uuid]))
		r.controllers[uuid] = c
	}
	c.showsAllOffers = c.showsAllOffers || len(r.query.Scopes) > 0
	c.showsListed = c.showsListed || r.query.Reach != observe.NamedOnly
	return c
}

// openAll is for a far end that is not where it was looked for first.
func (r *Replay) openAll() []*replayedController {
	return lists.Map(slices.Collect(maps.Keys(r.snapshot.Controllers)), r.open)
}

// noteRoute says that a live run would have tried the offering controller's addresses. Either may be nil.
func (r *Replay) noteRoute(consuming, offering *replayedController) {
	if offering != nil && (consuming != offering || offering.JAAS) && r.query.Kinds.Has(state.KindAddresses) {
		offering.showsDials = true
	}
}

// resolve records what a name means, and gives nil unless one model fits.
func (r *Replay) resolve(ref juju.ModelRef, offering bool) *replayedModel {
	c := r.openNamed(ref.Controller)
	if c == nil {
		return nil
	}
	m, target := c.resolve(ref, offering)
	r.targets[ref] = target
	if m != nil {
		m.read = true
	}
	return m
}

// noteUsers lists those that the query names and, for a migration, all who may have to move with a model.
func (r *Replay) noteUsers() {
	r.users = append(r.users, r.query.Users...)
	for _, offer := range r.query.Request.Offers {
		for _, grant := range offer.Grants {
			r.users = append(r.users, grant.User)
		}
		for _, consumer := range offer.Consumers {
			r.users = append(r.users, consumer.ConsumeAs)
		}
	}
	if r.query.Arrival.Controller != "" {
		r.users = append(r.users, r.query.Arrival.Users...)
		for _, c := range r.snapshot.Controllers {
			r.users = slices.AppendSeq(r.users, maps.Keys(c.Users))
		}
	}
	r.users = lists.Set(r.users)
}

func (r *Replay) readRequest() {
	for _, offer := range r.query.Request.Offers {
		for _, consumer := range offer.Consumers {
			if m := r.resolve(consumer.Application.Model, false); m != nil {
				r.noteRoute(m.host, r.openNamed(offer.URL.Model.Controller))
				m.needsWholeStatus = true
				m.showsOffers = m.showsOffers || len(m.Status.Value.Offers) > 0 && r.query.Kinds.Has(state.KindCharms)
			}
		}
	}
	for _, offer := range r.query.Request.Offers {
		if m := r.resolve(offer.URL.Model, true); m != nil {
			m.needOffer(offer.URL.Name)
			r.followConnections(m, m.offers[offer.URL.Name])
		}
	}
}

func (r *Replay) readSearches() {
	for _, search := range r.query.Searches {
		for _, name := range search.Controllers {
			c := r.openNamed(name)
			c.needsAllModels = true
			for _, m := range c.models {
				ref := m.Ref
				ref.Controller = name
				if m.Listed && search.Model(ref) {
					r.targets[ref] = state.Target{Model: m.UUID}
					m.read, m.needsWholeStatus = true, true
					r.noteRoute(c, r.openNamed(search.Offer.Model.Controller))
				}
			}
		}
	}
}

func (r *Replay) readScopes() {
	for _, scope := range r.query.Scopes {
		c := r.openNamed(scope.Model.Controller)
		c.InScope = true
		if scope.Model.Name == "" {
			c.needsAllModels = true
			for _, m := range c.models {
				r.readWhole(m)
			}
			continue
		}
		m := r.resolve(scope.Model, true)
		switch {
		case m == nil:
		case scope.Offer == "":
			r.readWhole(m)
		default:
			m.scopedOffers = append(m.scopedOffers, scope.Offer)
			m.needOffer(scope.Offer)
			r.followConnections(m, m.offers[scope.Offer])
		}
	}
}

func (r *Replay) readWhole(m *replayedModel) {
	m.read, m.whollyInScope, m.needsWholeStatus = true, true, true
	for _, offer := range m.offers {
		r.followConnections(m, offer)
	}
	if r.query.Reach == observe.NamedOnly {
		return
	}
	related := map[string]bool{}
	for _, relation := range m.Status.Value.Relations {
		for _, end := range relation.Ends {
			related[end.Application] = true
		}
	}
	for _, saas := range m.Status.Value.SAAS {
		likely := r.openNamed(cmp.Or(saas.URL.Model.Controller, m.host.Name))
		found := func(on *replayedController) bool {
			settled := on.readOffering(saas.URL, m.UUID, related[saas.Name])
			if settled || on == likely {
				r.noteRoute(m.host, on)
			}
			return settled
		}
		if likely == nil || likely.Err() == nil && !found(likely) {
			for _, other := range r.openAll() {
				found(other)
			}
		}
	}
}

// followConnections takes nil for an offer that does not exist.
func (r *Replay) followConnections(offering *replayedModel, offer *state.Offer) {
	if offer == nil || r.query.Reach == observe.NamedOnly {
		return
	}
	for _, connection := range offer.Connections.Value {
		if host, found := r.hosts[connection.Model]; found {
			consuming := r.open(host)
			consuming.models[connection.Model].read = true
			r.noteRoute(consuming, offering.host)
		} else {
			r.openAll()
		}
	}
}

func (r *Replay) estate() state.Estate {
	estate := state.Estate{
		Time:        r.snapshot.Time,
		Store:       r.snapshot.Store,
		Controllers: map[juju.UUID]state.Controller{},
		Targets:     maps.Clone(r.targets),
	}
	for uuid, c := range r.controllers {
		shown := c.shown()
		shown.Users = c.withMissingUsers(r.users)
		if !r.probes {
			shown.Probes = nil
		}
		estate.Controllers[uuid] = shown
	}
	return estate
}
