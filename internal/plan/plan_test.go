package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// world is a model that offers ledger, and one on another controller whose till can use it.
type world struct {
	store, shop *topology.Model
	request     manifest.OfferRequest
}

func endpoint(name string, role state.Role, via string) state.Endpoint {
	return state.Endpoint{Name: name, Role: role, Interface: via}
}

func newModel(controller, name, application string, endpoints ...state.Endpoint) *topology.Model {
	return &topology.Model{Controller: &topology.Controller{Controller: state.Controller{Name: controller, Login: state.Login{UUID: juju.UUID(controller), User: "admin", Superuser: true, Version: juju.Version{Major: 3, Minor: 6}}}}, Model: state.Model{
		ModelSummary: state.ModelSummary{Ref: juju.ModelRef{Controller: controller, Owner: "admin", Name: name}, UUID: juju.UUID(name), Access: juju.ModelAdmin},
		Status:       state.Know(state.Status{Applications: map[string]state.Application{application: {}}, SAAS: map[string]state.SAAS{}}),
		Charms:       map[string]state.Fact[state.Charm]{application: state.Know(state.Charm{Endpoints: append(endpoints, endpoint(state.JujuInfo, state.Provider, state.JujuInfo))})},
		Offers:       state.Know([]state.Offer(nil)),
	}}
}

func newWorld() *world {
	w := &world{
		store: newModel("north", "store", "ledger", endpoint("database", state.Provider, "sql"), endpoint("peers", state.Peer, "sql")),
		shop:  newModel("south", "shop", "till", endpoint("db", state.Requirer, "sql")),
	}
	w.request = manifest.OfferRequest{
		URL:       juju.OfferURL{Model: w.store.Ref, Name: "ledger"},
		Consumers: []manifest.ConsumerRequest{{Application: juju.ApplicationRef{Model: w.shop.Ref, Name: "till"}}},
	}
	return w
}

func (w *world) consumer() *manifest.ConsumerRequest { return &w.request.Consumers[0] }

func extend(model *topology.Model, application string, more state.Endpoint) {
	model.Charms[application] = state.Know(state.Charm{Endpoints: append(model.Charms[application].Value.Endpoints, more)})
}

func (w *world) replica() { extend(w.store, "ledger", endpoint("replica", state.Provider, "sql")) }

func (w *world) offer(users []juju.Grant, endpoints ...string) {
	offer := state.Offer{URL: w.request.URL, UUID: "offer", Application: "ledger", Admin: true, Users: users}
	for _, name := range endpoints {
		offer.Endpoints = append(offer.Endpoints, endpoint(name, state.Provider, "sql"))
	}
	w.store.Offers = state.Know([]state.Offer{offer})
}

// leaveOut has the offer in the model's status, and not in the list of offers.
func (w *world) leaveOut() {
	w.store.Status.Value.Offers = map[string]int{"ledger": 0}
}

// consume adds a SAAS, related to till on the offer's endpoints in related.
func (w *world) consume(saas state.SAAS, related ...string) {
	if w.store.Offer("ledger") == nil {
		w.offer(nil, "database")
	}
	status := &w.shop.Status.Value
	saas.URL, saas.Endpoints = w.request.URL, w.store.Offer("ledger").Endpoints
	status.SAAS[saas.Name] = saas
	for _, name := range related {
		status.Relations = append(status.Relations, state.Relation{
			ID: len(status.Relations), Ends: []state.RelationEnd{{Application: "till", Endpoint: "db"}, {Application: saas.Name, Endpoint: name}},
		})
	}
}

// plan gives the steps to be sent, and the first obstacle.
func (w *world) plan(t *testing.T, goal Goal) (string, Reason) {
	p, err := Make(manifest.Request{Offers: []manifest.OfferRequest{w.request}}, &topology.Graph{
		Store:   map[string]juju.UUID{"north": "north", "south": "south"},
		Targets: map[juju.ModelRef]topology.Target{w.store.Ref: {Model: w.store}, w.shop.Ref: {Model: w.shop}},
	}, goal)
	if err != nil {
		t.Fatal(err)
	}
	if len(p.Obstacles) > 0 {
		return "", p.Obstacles[0].Reason
	}
	var steps []string
	for _, s := range slices.DeleteFunc(p.Steps, func(s step.Step) bool { return !s.Pending() }) {
		steps = append(steps, fmt.Sprintf("%s %s %s", s.Change(), s.Kind().Action, s.Target()))
	}
	return strings.Join(steps, "; "), nil
}

func TestObstacles(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*world)
		want    Reason
	}{
		"a peer endpoint":            {func(w *world) { w.request.Endpoints = []string{"peers"} }, PeerEndpoint{}},
		"an unknown endpoint":        {func(w *world) { w.consumer().Application.Endpoint = "dv" }, NoEndpoint{}},
		"an offer of nothing":        {func(w *world) { w.request.Consumers = nil }, EndpointNeeded{}},
		"two endpoints fit":          {(*world).replica, SeveralPairs{}},
		"only container scope fits":  {func(w *world) { w.shop.Charms["till"].Value.Endpoints[0].Container = true }, NoPair{}},
		"two providers":              {func(w *world) { w.shop.Charms["till"].Value.Endpoints[0].Role = state.Provider }, NoPair{}},
		"another application":        {func(w *world) { w.offer(nil, "database"); w.request.Application = "archive" }, OtherApplication{}},
		"offers that cannot be read": {func(w *world) { w.store.Offers = state.Fact[[]state.Offer]{} }, Unreadable{}},
		"an offer that is left out":  {(*world).leaveOut, Unreadable{}},
		"an application's name":      {func(w *world) { w.consumer().SAAS = "till" }, NameOfApplication{}},
		"a second name":              {func(w *world) { w.consume(state.SAAS{Name: "books"}); w.consumer().SAAS = "ledger" }, ConsumedAlready{}},
		"two idle SAASes":            {func(w *world) { w.consume(state.SAAS{Name: "a"}); w.consume(state.SAAS{Name: "b"}) }, SeveralSAASes{}},
		"a dying SAAS":               {func(w *world) { w.consume(state.SAAS{Name: "ledger", Dying: true}) }, SAASDying{}},
		"a terminated SAAS":          {func(w *world) { w.consume(state.SAAS{Name: "ledger", Fault: state.SAASTerminated}) }, Stale{}},
		"a SAAS without its offer":   {func(w *world) { w.consume(state.SAAS{Name: "ledger"}); w.store.Offers.Value = nil }, Stale{}},
	} {
		w := newWorld()
		c.arrange(w)
		if steps, got := w.plan(t, Create); reflect.TypeOf(got) != reflect.TypeOf(c.want) {
			t.Errorf("%s: obstacle %#v, and steps %q", name, got, steps)
		}
	}
}

func TestSteps(t *testing.T) {
	const consumeAndRelate = "create consume ledger; create relate till:db ledger:database"
	everyone := []juju.Grant{{User: juju.Everyone, Access: juju.OfferConsume}}
	for name, c := range map[string]struct {
		arrange func(*world)
		goal    Goal
		want    string
	}{
		"juju-info is the last resort": {
			func(w *world) { extend(w.shop, "till", endpoint("info", state.Requirer, state.JujuInfo)) },
			Create, "create offer ledger; " + consumeAndRelate,
		},
		"what is offered settles a choice": {func(w *world) { w.replica(); w.offer(nil, "database") }, Create, consumeAndRelate},
		"what is related settles a choice": {
			func(w *world) {
				w.replica()
				w.offer(nil, "database", "replica")
				w.consume(state.SAAS{Name: "ledger"}, "replica")
			}, Create, "",
		},
		"the related one of two SAASes": {func(w *world) { w.consume(state.SAAS{Name: "a"}); w.consume(state.SAAS{Name: "b"}, "database") }, Create, ""},
		"a new name beside a terminated SAAS": {
			func(w *world) {
				w.consume(state.SAAS{Name: "old", Fault: state.SAASTerminated})
				w.consumer().SAAS = "ledger"
			}, Create, consumeAndRelate,
		},
		"one relation named twice": {
			func(w *world) {
				w.request.Consumers = append(w.request.Consumers, *w.consumer())
				w.consumer().Application.Endpoint = "db"
			}, Create, "create offer ledger; " + consumeAndRelate,
		},
		"consume-as an admin needs no grant": {func(w *world) { w.offer(nil, "database"); w.consumer().ConsumeAs = "admin" }, Create, consumeAndRelate},
		"everyone covers an external user":   {func(w *world) { w.offer(everyone, "database"); w.consumer().ConsumeAs = "bob@example.test" }, Create, consumeAndRelate},
		"everyone does not cover a local one": {
			func(w *world) { w.offer(everyone, "database"); w.consumer().ConsumeAs = "bob" }, Create, "create grant bob ledger; " + consumeAndRelate,
		},
		"a new offer's own grants": {
			func(w *world) {
				w.request.Grants = []juju.Grant{{User: "Admin", Access: juju.OfferAdmin}, {User: juju.Everyone, Access: juju.OfferRead}}
			}, Create, "create offer ledger; " + consumeAndRelate,
		},
		"one of two relations goes": {
			func(w *world) {
				w.offer(nil, "database", "replica")
				w.consume(state.SAAS{Name: "ledger"}, "database", "replica")
				w.consumer().OfferEndpoint = "replica"
			}, RemoveOffers, "remove relate till:db ledger:replica",
		},
		"a relation that is to go is named twice": {
			func(w *world) {
				w.consume(state.SAAS{Name: "ledger"}, "database")
				w.request.Consumers = append(w.request.Consumers, *w.consumer())
				w.consumer().Application.Endpoint = "db"
			}, Remove, "remove relate till:db ledger:database; remove consume ledger",
		},
		"neither of two idle SAASes goes": {func(w *world) { w.consume(state.SAAS{Name: "a"}); w.consume(state.SAAS{Name: "b"}) }, Remove, ""},
		"a SAAS of another name stays":    {func(w *world) { w.consume(state.SAAS{Name: "books"}); w.consumer().SAAS = "ledger" }, Remove, ""},
	} {
		w := newWorld()
		c.arrange(w)
		if got, obstacle := w.plan(t, c.goal); got != c.want || obstacle != nil {
			t.Errorf("%s: steps %q, and obstacle %#v", name, got, obstacle)
		}
	}
}
