package topology_test

import (
	"strings"
	"testing"

	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestClass(t *testing.T) {
	machines := &topology.Controller{}
	cluster := &topology.Controller{Controller: state.Controller{
		Provider: "kubernetes",
		Login:    state.Login{Addresses: []state.Address{{Host: "198.51.100.1", Scope: "public"}, {Host: "10.152.183.1", Scope: "local-cloud"}}},
		Config:   state.Know(state.ControllerConfig{PublicDNSAddress: "10.0.0.7:443"}),
	}}
	for address, want := range map[string][2]state.AddressClass{
		"198.51.100.1:17070":                 {state.Ordinary, state.Ordinary},
		"10.152.183.1:17070":                 {state.Ordinary, state.ClusterIP},
		"10.0.0.7:17070":                     {state.Ordinary, state.Ordinary},
		"[2001:db8::1]:17070":                {state.Ordinary, state.ClusterIP},
		"127.0.0.1:17070":                    {state.Loopback, state.Loopback},
		"[::1]:17070":                        {state.Loopback, state.Loopback},
		"[::ffff:127.0.0.1]:17070":           {state.Loopback, state.Loopback},
		"0.0.0.0:17070":                      {state.Loopback, state.Loopback},
		"LocalHost.:17070":                   {state.Loopback, state.Loopback},
		"juju:17070":                         {state.Unqualified, state.Unqualified},
		"juju.example.test":                  {state.Ordinary, state.Ordinary},
		"svc.example.test:17070":             {state.Ordinary, state.Ordinary},
		"service.space.svc:17070":            {state.ClusterName, state.ClusterName},
		"service.space.svc.cluster.local:80": {state.ClusterName, state.ClusterName},
	} {
		if got := [2]state.AddressClass{machines.Class(address, nil), cluster.Class(address, nil)}; got != want {
			t.Errorf("%s, on machines and on Kubernetes: %v, want %v", address, got, want)
		}
	}
	if got := machines.Class("10.152.183.1:17070", []string{"a.b.svc.cluster.local:17070"}); got != state.ClusterIP {
		t.Errorf("an address beside a cluster name: %v", got)
	}
}

func TestAdvertisedAddresses(t *testing.T) {
	loopback, private := state.Address{Host: "127.0.0.1", Port: 1, Scope: "local-machine"}, state.Address{Host: "10.0.0.1", Port: 1}
	public := state.Know(state.ControllerConfig{PublicDNSAddress: "juju.example.test:1"})
	given := state.ExternalController{Addresses: []string{"10.0.0.2:1", "juju.example.test:1", "10.0.0.1:1"}}
	estimate := func(c topology.Controller, addresses ...state.Address) topology.Advertised {
		c.Addresses = addresses
		return c.Estimate()
	}
	for want, got := range map[string]topology.Advertised{
		"10.0.0.1:1":                     estimate(topology.Controller{}, loopback, private),
		"127.0.0.1:1":                    estimate(topology.Controller{}, loopback),
		"juju.example.test:1 10.0.0.1:1": estimate(topology.Controller{Controller: state.Controller{Config: public}}, private),
		"10.0.0.1:1 controller-service.space.svc.cluster.local:1": estimate(topology.Controller{Controller: state.Controller{Tunnel: state.Tunnel{APIHost: "https://127.0.0.1:16443", Namespace: "space"}}}, private),
		"": estimate(topology.Controller{Controller: state.Controller{Login: state.Login{JAAS: true}, Config: public}}),
		"juju.example.test:1 10.0.0.2:1 10.0.0.1:1": (&topology.Controller{Controller: state.Controller{Config: public}}).Advertise(given),
		"10.0.0.2:1 juju.example.test:1 10.0.0.1:1": (&topology.Controller{Controller: state.Controller{Login: state.Login{JAAS: true}, Config: public}}).Advertise(given),
	} {
		if text := strings.Join(got.Addresses, " "); text != want {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}
