package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
)

// world is a model that offers ledger, and one on another controller whose till can use it.
type world struct {
	store, shop *juju.Model
	request     juju.OfferRequest
}

func endpoint(name string, role juju.Role, via string) juju.Endpoint {
	return juju.Endpoint{Name: name, Role: role, Interface: via}
}

func newModel(controller, name, application string, endpoints ...juju.Endpoint) *juju.Model {
	return &juju.Model{
		ModelSummary: juju.ModelSummary{Ref: juju.ModelRef{Controller: controller, Owner: "admin", Name: name}, UUID: juju.UUID(name), Access: juju.ModelAdmin},
		Controller:   &juju.Controller{Name: controller, Login: juju.Login{UUID: juju.UUID(controller), User: "admin", Version: juju.Version{Major: 3, Minor: 6}}},
		Status:       juju.Know(juju.Status{Applications: map[string]juju.Application{application: {}}, SAAS: map[string]juju.SAAS{}}),
		Charms:       map[string]juju.Fact[juju.Charm]{application: juju.Know(juju.Charm{Endpoints: append(endpoints, endpoint(juju.JujuInfo, juju.Provider, juju.JujuInfo))})},
		Offers:       juju.Know([]juju.Offer(nil)),
	}
}

func newWorld() *world {
	w := &world{
		store: newModel("north", "store", "ledger", endpoint("database", juju.Provider, "sql"), endpoint("peers", juju.Peer, "sql")),
		shop:  newModel("south", "shop", "till", endpoint("db", juju.Requirer, "sql")),
	}
	w.request = juju.OfferRequest{
		URL:       juju.OfferURL{Model: w.store.Ref, Name: "ledger"},
		Consumers: []juju.ConsumerRequest{{Application: juju.ApplicationRef{Model: w.shop.Ref, Name: "till"}}},
	}
	return w
}

func (w *world) consumer() *juju.ConsumerRequest { return &w.request.Consumers[0] }

func extend(model *juju.Model, application string, more juju.Endpoint) {
	model.Charms[application] = juju.Know(juju.Charm{Endpoints: append(model.Charms[application].Value.Endpoints, more)})
}

func (w *world) replica() { extend(w.store, "ledger", endpoint("replica", juju.Provider, "sql")) }

func (w *world) offer(users []juju.Grant, endpoints ...string) {
	offer := juju.Offer{URL: w.request.URL, UUID: "offer", Application: "ledger", Admin: true, Users: users}
	for _, name := range endpoints {
		offer.Endpoints = append(offer.Endpoints, endpoint(name, juju.Provider, "sql"))
	}
	w.store.Offers = juju.Know([]juju.Offer{offer})
}

// leaveOut has the offer in the model's status, and not in the list of offers.
func (w *world) leaveOut() {
	w.store.Status.Value.Offers = map[string]int{"ledger": 0}
}

// consume adds a SAAS, related to till on the offer's endpoints in related.
func (w *world) consume(saas juju.SAAS, related ...string) {
	if w.store.Offer("ledger") == nil {
		w.offer(nil, "database")
	}
	status := &w.shop.Status.Value
	saas.URL, saas.Endpoints = w.request.URL, w.store.Offer("ledger").Endpoints
	status.SAAS[saas.Name] = saas
	for _, name := range related {
		status.Relations = append(status.Relations, juju.Relation{
			ID: len(status.Relations), Ends: []juju.RelationEnd{{Application: "till", Endpoint: "db"}, {Application: saas.Name, Endpoint: name}},
		})
	}
}

// plan gives the steps to be sent, and the first obstacle.
func (w *world) plan(t *testing.T, goal Goal) (string, ObstacleKind) {
	p, err := Make(juju.Request{Offers: []juju.OfferRequest{w.request}}, &juju.Snapshot{
		Store:   map[string]juju.UUID{"north": "north", "south": "south"},
		Targets: map[juju.ModelRef]juju.Target{w.store.Ref: {Model: w.store}, w.shop.Ref: {Model: w.shop}},
	}, goal)
	if err != nil {
		t.Fatal(err)
	}
	if len(p.Obstacles) > 0 {
		return "", p.Obstacles[0].Kind
	}
	var steps []string
	for _, step := range slices.DeleteFunc(p.Steps, func(s *Step) bool { return !s.Pending() }) {
		steps = append(steps, fmt.Sprintf("%s %s %s", step.Change, step.Action, step.Target()))
	}
	return strings.Join(steps, "; "), 0
}

func TestObstacles(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*world)
		want    ObstacleKind
	}{
		"a peer endpoint":            {func(w *world) { w.request.Endpoints = []string{"peers"} }, PeerEndpoint},
		"an unknown endpoint":        {func(w *world) { w.consumer().Application.Endpoint = "dv" }, NoEndpoint},
		"an offer of nothing":        {func(w *world) { w.request.Consumers = nil }, EndpointNeeded},
		"two endpoints fit":          {(*world).replica, SeveralPairs},
		"only container scope fits":  {func(w *world) { w.shop.Charms["till"].Value.Endpoints[0].Container = true }, NoPair},
		"two providers":              {func(w *world) { w.shop.Charms["till"].Value.Endpoints[0].Role = juju.Provider }, NoPair},
		"another application":        {func(w *world) { w.offer(nil, "database"); w.request.Application = "archive" }, OtherApplication},
		"offers that cannot be read": {func(w *world) { w.store.Offers = juju.Fact[[]juju.Offer]{} }, Unreadable},
		"an offer that is left out":  {(*world).leaveOut, Unreadable},
		"an application's name":      {func(w *world) { w.consumer().SAAS = "till" }, NameOfApplication},
		"a second name":              {func(w *world) { w.consume(juju.SAAS{Name: "books"}); w.consumer().SAAS = "ledger" }, ConsumedAlready},
		"two idle SAASes":            {func(w *world) { w.consume(juju.SAAS{Name: "a"}); w.consume(juju.SAAS{Name: "b"}) }, Doubled},
		"a dying SAAS":               {func(w *world) { w.consume(juju.SAAS{Name: "ledger", Dying: true}) }, SAASDying},
		"a terminated SAAS":          {func(w *world) { w.consume(juju.SAAS{Name: "ledger", Fault: juju.SAASTerminated}) }, Stale},
		"a SAAS without its offer":   {func(w *world) { w.consume(juju.SAAS{Name: "ledger"}); w.store.Offers.Value = nil }, Stale},
	} {
		w := newWorld()
		c.arrange(w)
		if steps, got := w.plan(t, Create); got != c.want {
			t.Errorf("%s: obstacle %d, and steps %q", name, got, steps)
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
			func(w *world) { extend(w.shop, "till", endpoint("info", juju.Requirer, juju.JujuInfo)) },
			Create, "create offer ledger; " + consumeAndRelate,
		},
		"what is offered settles a choice": {func(w *world) { w.replica(); w.offer(nil, "database") }, Create, consumeAndRelate},
		"what is related settles a choice": {
			func(w *world) {
				w.replica()
				w.offer(nil, "database", "replica")
				w.consume(juju.SAAS{Name: "ledger"}, "replica")
			}, Create, "",
		},
		"the related one of two SAASes": {func(w *world) { w.consume(juju.SAAS{Name: "a"}); w.consume(juju.SAAS{Name: "b"}, "database") }, Create, ""},
		"a new name beside a terminated SAAS": {
			func(w *world) {
				w.consume(juju.SAAS{Name: "old", Fault: juju.SAASTerminated})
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
				w.consume(juju.SAAS{Name: "ledger"}, "database", "replica")
				w.consumer().OfferEndpoint = "replica"
			}, RemoveOffers, "remove relate till:db ledger:replica",
		},
		"a relation that is to go is named twice": {
			func(w *world) {
				w.consume(juju.SAAS{Name: "ledger"}, "database")
				w.request.Consumers = append(w.request.Consumers, *w.consumer())
				w.consumer().Application.Endpoint = "db"
			}, Remove, "remove relate till:db ledger:database; remove consume ledger",
		},
		"neither of two idle SAASes goes": {func(w *world) { w.consume(juju.SAAS{Name: "a"}); w.consume(juju.SAAS{Name: "b"}) }, Remove, ""},
		"a SAAS of another name stays":    {func(w *world) { w.consume(juju.SAAS{Name: "books"}); w.consumer().SAAS = "ledger" }, Remove, ""},
	} {
		w := newWorld()
		c.arrange(w)
		if got, obstacle := w.plan(t, c.goal); got != c.want || obstacle != 0 {
			t.Errorf("%s: steps %q, and obstacle %d", name, got, obstacle)
		}
	}
}
