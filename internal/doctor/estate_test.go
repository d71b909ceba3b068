package doctor

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// estate is plain data under construction. It starts with the controllers old, new and far, and no model.
type estate struct {
	t           *testing.T
	controllers map[string]*state.Controller
	models      []*state.Model
}

var errNotFound = &state.Fault{Kind: state.NotFound, Message: "not found"}

func newEstate(t *testing.T) *estate {
	e := &estate{t: t, controllers: map[string]*state.Controller{}}
	for _, name := range []string{"old", "new", "far"} {
		e.controllers[name] = &state.Controller{
			Name:           name,
			Login:          state.Login{UUID: juju.UUID(name), User: "admin", Superuser: true},
			Models:         state.Know([]state.ModelSummary{}),
			Users:          map[string]state.Fact[state.User]{"admin": state.Know(state.User{Superuser: true})},
			Clouds:         map[string]state.Fact[state.Cloud]{"maas": state.Know(state.Cloud{Type: "maas"})},
			SecretBackends: state.Know([]state.SecretBackend{}),
			APIInfo:        state.Know(recordOf(name)),
			Redirects:      map[juju.UUID]state.Fact[state.Destination]{},
			Records:        map[juju.UUID]state.Fact[state.ExternalController]{},
		}
		e.runs(name, "3.5.7")
	}
	return e
}

// recordOf is what another controller stores of the named one.
func recordOf(name string) state.ExternalController {
	return state.ExternalController{Addresses: []string{name + ".example.test:17070"}, CACert: "CA of " + name}
}

func (e *estate) runs(controller, release string) {
	version, err := juju.ParseVersion(release)
	if err != nil {
		e.t.Fatal(err)
	}
	e.controllers[controller].Version = version
}

// model gives the one called CONTROLLER:NAME, which it adds if need be. Its UUID is that same text.
func (e *estate) model(full string) *state.Model {
	for _, m := range e.models {
		if m.UUID == juju.UUID(full) {
			return m
		}
	}
	controller, name, _ := strings.Cut(full, ":")
	m := &state.Model{
		ModelSummary: state.ModelSummary{
			Ref:  juju.ModelRef{Controller: controller, Owner: "admin", Name: name},
			UUID: juju.UUID(full), Cloud: "maas", Access: juju.ModelAdmin,
		},
		Presence: state.Present, Listed: true,
		Status: state.Know(state.Status{
			Applications: map[string]state.Application{
				"app": {Name: "app", Charm: "ch:app-1", Units: []state.Unit{{Name: "app/0"}}},
			},
			SAAS: map[string]state.SAAS{}, Offers: map[string]int{},
		}),
		Config:        state.Know(state.ModelConfig{FanKeys: state.Know([]string{})}),
		Offers:        state.Know([]state.Offer{}),
		Members:       state.Know(map[string]juju.ModelAccess{"admin": juju.ModelAdmin}),
		SecretBackend: state.Know("auto"),
	}
	e.models = append(e.models, m)
	return m
}

// offer gives a model's one offer, which it makes if need be.
func (e *estate) offer(model string) *state.Offer {
	m := e.model(model)
	if len(m.Offers.Value) == 0 {
		m.Offers.Value = []state.Offer{{
			URL: juju.OfferURL{Model: m.Ref, Name: "site"}, Application: "app", Admin: true,
			Endpoints:   []state.Endpoint{{Name: "website", Role: state.Provider, Interface: "http"}},
			Users:       []juju.Grant{{User: "admin", Access: juju.OfferAdmin}, {User: juju.Everyone, Access: juju.OfferRead}},
			Connections: state.Know([]state.Connection{}),
		}}
		m.Status.Value.Offers["site"] = 0
	}
	return &m.Offers.Value[0]
}

// consume adds a SAAS with no relation, and gives its name.
func (e *estate) consume(consuming, offering string) string {
	offer := e.offer(offering)
	name := offer.URL.Model.Name + "-site"
	e.model(consuming).Status.Value.SAAS[name] = state.SAAS{
		Name: name, URL: offer.URL, Endpoints: offer.Endpoints, Status: "active",
	}
	return name
}

// relate adds a healthy relation, in a user's name.
func (e *estate) relate(consuming, offering, user string) {
	saas, status := e.consume(consuming, offering), &e.model(consuming).Status.Value
	status.Relations = append(status.Relations, state.Relation{
		ID: len(status.Relations), Interface: "http", Status: state.Joined,
		Ends: []state.RelationEnd{{Application: "app", Endpoint: "backend"}, {Application: saas, Endpoint: "website"}},
	})
	connections := &e.offer(offering).Connections.Value
	*connections = append(*connections, state.Connection{
		Model: juju.UUID(consuming), RelationID: 10 + len(*connections), User: user, Endpoint: "website", Status: state.Joined,
	})
	e.model(offering).Status.Value.Offers["site"]++
}

func (e *estate) graph() *topology.Graph {
	read := state.Estate{Store: juju.ControllerNames{}, Controllers: map[juju.UUID]state.Controller{}}
	for name, c := range e.controllers {
		controller := *c
		controller.Hosted = map[state.ModelKey]state.Model{}
		for _, m := range e.models {
			if m.Ref.Controller == name {
				controller.Hosted[state.ModelKey(m.UUID)] = *m
				controller.Models.Value = append(controller.Models.Value, m.ModelSummary)
			}
		}
		read.Store[name], read.Controllers[c.UUID] = c.UUID, controller
	}
	return topology.New(read)
}

// forecast judges the move of some models to the controller new.
func (e *estate) forecast(models ...string) *Examination {
	for _, name := range models {
		e.model(name).InScope = true
	}
	graph := e.graph()
	migration := Migration{Target: graph.Controllers["new"]}
	for _, name := range models {
		migration.Models = append(migration.Models, graph.Model(juju.UUID(name)))
	}
	return ExamineMigration(graph, migration)
}
