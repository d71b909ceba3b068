package published

import (
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestReachableFromOutside(t *testing.T) {
	ingress := []state.Relation{{Interface: "ingress", Ends: []state.RelationEnd{
		{Application: "server", Endpoint: "ingress"}, {Application: "traefik", Endpoint: "ingress"},
	}}}
	for summary, test := range map[string]struct {
		name        string
		application state.Application
		relations   []state.Relation
		want        bool
	}{
		"no way in":                       {name: "loki_push_api"},
		"an ingress":                      {name: "loki_push_api", relations: ingress, want: true},
		"an ingress for something else":   {name: "in-house", relations: ingress},
		"pod addresses behind an ingress": {name: "prometheus_scrape", relations: ingress},
		"a balancer of its own":           {name: "rabbitmq", want: true},
		"a balancer's address":            {name: "in-house", application: state.Application{Address: "192.0.2.7"}, want: true},
		"a cluster IP":                    {name: "in-house", application: state.Application{Address: "10.152.183.7"}},
		"a server that runs elsewhere":    {name: "ldap", application: state.Application{Charm: "ch:ldap-integrator-3"}, want: true},
	} {
		t.Run(summary, func(t *testing.T) {
			model := state.Model{Presence: state.Present, Listed: true}
			model.UUID, model.Kubernetes = "pods", true
			model.Status = state.Know(state.Status{
				Applications: map[string]state.Application{"server": test.application}, Relations: test.relations,
			})
			graph := topology.New(state.Estate{
				Store: juju.ControllerNames{"k8s": "k8s"},
				Controllers: map[juju.UUID]state.Controller{
					"k8s": {Name: "k8s", Hosted: map[state.ModelKey]state.Model{"pods": model}},
				},
			})
			endpoint := state.Endpoint{Name: test.name, Interface: test.name}
			if got := ReachableFromOutside(topology.Side{Model: graph.Model("pods"), Name: "server", Endpoint: endpoint}); got != test.want {
				t.Errorf("got %v", got)
			}
		})
	}
}
