package apply

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// world is one controller whose model "store" has offers, and whose other models have the
// application "till". Unlike the sandbox it needs no socket, so it runs on synctest's clock.
type world struct {
	roundTrip time.Duration
	// joinTime is how long a model's new relations take to work.
	joinTime map[string]time.Duration
	// leaveTime is how long a relation stays once its removal has been asked for.
	leaveTime time.Duration
	// disconnected says that each model's connection is closed to make room for others.
	disconnected bool
	// hung models never answer a read once they have a relation.
	hung map[string]bool
	// limit is that of till's endpoint.
	limit int
	// omitted offers are in the status and not in the list.
	omitted map[string]bool

	mu        sync.Mutex
	offers    []string
	shops     map[string]*shop
	lastID    int
	changes   []string
	statusLog map[string][]time.Time
}

type shop struct {
	saas      map[string]bool
	relations map[int]fakeRelation
}

type fakeRelation struct {
	saas    string
	worksAt time.Time
}

const store = "store"

func newWorld(offers []string, shops ...string) *world {
	w := &world{
		offers: offers, shops: map[string]*shop{}, statusLog: map[string][]time.Time{},
		joinTime: map[string]time.Duration{}, hung: map[string]bool{}, omitted: map[string]bool{},
	}
	for _, name := range shops {
		w.shops[name] = &shop{saas: map[string]bool{}, relations: map[int]fakeRelation{}}
	}
	return w
}

func modelRef(name string) juju.ModelRef {
	return juju.ModelRef{Controller: "north", Owner: "admin", Name: name}
}

func offerURL(name string) juju.OfferURL { return juju.OfferURL{Model: modelRef(store), Name: name} }

func provided() []state.Endpoint {
	return []state.Endpoint{{Name: "database", Role: state.Provider, Interface: "sql"}}
}

// relate gives models a working relation to an offer.
func (w *world) relate(offer string, shops ...string) {
	for _, name := range shops {
		w.lastID++
		w.shops[name].saas[offer] = true
		w.shops[name].relations[w.lastID] = fakeRelation{saas: offer}
	}
}

func request(offer string, shops ...string) manifest.Request {
	entry := manifest.OfferRequest{URL: offerURL(offer)}
	for _, name := range shops {
		till := juju.ApplicationRef{Model: modelRef(name), Name: "till"}
		entry.Consumers = append(entry.Consumers, manifest.ConsumerRequest{Application: till})
	}
	return manifest.Request{Offers: []manifest.OfferRequest{entry}}
}

func (w *world) graph() *topology.Graph {
	estate := state.Estate{Store: map[string]juju.UUID{"north": "north"}, Targets: map[juju.ModelRef]state.Target{}}
	controller := state.Controller{Name: "north", Hosted: map[state.ModelKey]state.Model{}}
	controller.Login = state.Login{UUID: "north", User: "admin", Superuser: true}
	controller.Version = juju.Version{Major: 3, Minor: 6}
	required := []state.Endpoint{{Name: "db", Role: state.Requirer, Interface: "sql", Limit: w.limit}}
	for _, name := range append(slices.Collect(maps.Keys(w.shops)), store) {
		model := state.Model{Presence: state.Present, Status: state.Know(w.status(name))}
		model.ModelSummary = state.ModelSummary{Ref: modelRef(name), UUID: juju.UUID(name), Access: juju.ModelAdmin}
		model.Charms = map[string]state.Fact[state.Charm]{"till": state.Know(state.Charm{Endpoints: required})}
		if name == store {
			model.Offers = state.Know(w.listOffers())
			model.Charms = map[string]state.Fact[state.Charm]{"ledger": state.Know(state.Charm{Endpoints: provided()})}
		}
		controller.Hosted[model.Key()] = model
		estate.Targets[model.Ref] = state.Target{Model: model.Key()}
	}
	estate.Controllers = map[juju.UUID]state.Controller{"north": controller}
	return topology.New(estate)
}

func (w *world) plan(t testing.TB, wanted manifest.Request, goal plan.Goal) (*topology.Graph, *plan.Plan) {
	t.Helper()
	graph := w.graph()
	p, err := plan.Make(wanted, graph, goal)
	if err != nil || len(p.Obstacles) > 0 {
		t.Fatalf("cannot plan: %v, %+v", err, p)
	}
	return graph, p
}

func (w *world) config(wait time.Duration) Config {
	return Config{
		Controller: func(*topology.Controller) Controller { return fakeController{} },
		Model:      func(m *topology.Model) Model { return fakeModel{w, m.Ref.Name} },
		Reread:     w.reread,
		Clock:      clock.Wall{},
		Wait:       wait,
	}
}

// serve does something halfway through a round trip.
func (w *world) serve(do func()) {
	time.Sleep(w.roundTrip / 2)
	defer time.Sleep(w.roundTrip / 2)
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *world) change(description string, do func()) error {
	w.serve(func() {
		w.changes = append(w.changes, description)
		do()
	})
	return nil
}

func (w *world) status(model string) state.Status {
	if model == store {
		status := state.Status{Applications: withOneUnit("ledger"), Offers: map[string]int{}}
		for _, name := range w.offers {
			status.Offers[name] = 0
		}
		return status
	}
	status := state.Status{Applications: withOneUnit("till"), SAAS: map[string]state.SAAS{}}
	for name := range w.shops[model].saas {
		status.SAAS[name] = state.SAAS{Name: name, URL: offerURL(name), Endpoints: provided()}
	}
	for _, id := range slices.Sorted(maps.Keys(w.shops[model].relations)) {
		made := w.shops[model].relations[id]
		relation := state.Relation{ID: id, Status: state.Joined}
		relation.Ends = []state.RelationEnd{
			{Application: "till", Endpoint: "db"},
			{Application: made.saas, Endpoint: "database"},
		}
		if time.Now().Before(made.worksAt) {
			relation.Status = state.Joining
		}
		status.Relations = append(status.Relations, relation)
	}
	return status
}

func withOneUnit(name string) map[string]state.Application {
	return map[string]state.Application{name: {Name: name, Units: []state.Unit{{Name: name + "/0"}}}}
}

func (w *world) listOffers() []state.Offer {
	connections := map[string][]state.Connection{}
	for name, shop := range w.shops {
		for id, relation := range shop.relations {
			connection := state.Connection{Model: juju.UUID(name), RelationID: id, Endpoint: "database", Status: state.Joined}
			connections[relation.saas] = append(connections[relation.saas], connection)
		}
	}
	var offers []state.Offer
	for _, name := range w.offers {
		if !w.omitted[name] {
			offers = append(offers, state.Offer{
				URL: offerURL(name), UUID: juju.UUID(name), Application: "ledger", Admin: true,
				Endpoints: provided(), Connections: state.Know(connections[name]),
			})
		}
	}
	return offers
}

func (w *world) reread(ctx context.Context, again observe.ModelToReread) state.Model {
	model, name, hung := again.Model, again.Model.Ref.Name, false
	w.serve(func() {
		hung = w.hung[name]
		if again.Offers {
			model.Offers = state.Know(w.listOffers())
		}
		if again.Status {
			model.Status = state.Know(w.status(name))
			w.statusLog[name] = append(w.statusLog[name], time.Now())
		}
	})
	if again.Status && hung && len(model.Status.Value.Relations) > 0 {
		<-ctx.Done()
		model.Status = state.Missing[state.Status](context.Cause(ctx))
	}
	return model
}

// fakeController has only the calls that these tests reach.
type fakeController struct{ Controller }

func (fakeController) ConsumeDetails(_ context.Context, url juju.OfferURL, _ string) (step.ConsumeDetails, error) {
	return step.ConsumeDetails{Offer: juju.UUID(url.Name)}, nil
}

type fakeModel struct {
	*world
	name string
}

func (m fakeModel) Connected() bool { return !m.disconnected }

func (m fakeModel) Consume(_ context.Context, specs []step.ConsumeSpec) (errs []error) {
	for _, spec := range specs {
		errs = append(errs, m.change(m.name+" consume "+spec.SAAS, func() { m.shops[m.name].saas[spec.SAAS] = true }))
	}
	return errs
}

func (m fakeModel) Relate(_ context.Context, _, saas state.RelationEnd, _ []netip.Prefix) error {
	return m.change(m.name+" relate "+saas.Application, func() {
		m.lastID++
		m.shops[m.name].relations[m.lastID] = fakeRelation{saas.Application, time.Now().Add(m.joinTime[m.name])}
	})
}

func (m fakeModel) RemoveRelation(_ context.Context, id int) (err error) {
	_ = m.change(fmt.Sprint(m.name, " remove-relation"), func() {
		if _, found := m.shops[m.name].relations[id]; !found {
			err = &state.Fault{Kind: state.NotFound, Message: "no such relation"}
		}
		leave := func() { delete(m.shops[m.name].relations, id) }
		if m.leaveTime == 0 {
			leave()
		} else {
			time.AfterFunc(m.leaveTime, func() { m.serve(leave) })
		}
	})
	return err
}

func (m fakeModel) RemoveSAAS(_ context.Context, names ...string) []error {
	err := m.change(m.name+" remove-saas "+strings.Join(names, " "), func() {
		for _, name := range names {
			delete(m.shops[m.name].saas, name)
		}
	})
	return slices.Repeat([]error{err}, len(names))
}

func (m fakeModel) SetSuspended(_ context.Context, specs []step.SuspendSpec) []error {
	return slices.Repeat([]error{m.change(m.name+" set-suspended", func() {})}, len(specs))
}
