package juju_test

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
)

func TestClass(t *testing.T) {
	machines := &juju.Controller{}
	cluster := &juju.Controller{
		Provider: "kubernetes",
		Login:    juju.Login{Addresses: []juju.Address{{Host: "198.51.100.1", Scope: "public"}, {Host: "10.152.183.1", Scope: "local-cloud"}}},
		Config:   juju.Know(juju.ControllerConfig{PublicDNSAddress: "10.0.0.7:443"}),
	}
	for address, want := range map[string][2]juju.AddressClass{
		"198.51.100.1:17070":                 {juju.Ordinary, juju.Ordinary},
		"10.152.183.1:17070":                 {juju.Ordinary, juju.ClusterIP},
		"10.0.0.7:17070":                     {juju.Ordinary, juju.Ordinary},
		"[2001:db8::1]:17070":                {juju.Ordinary, juju.ClusterIP},
		"127.0.0.1:17070":                    {juju.Loopback, juju.Loopback},
		"[::1]:17070":                        {juju.Loopback, juju.Loopback},
		"[::ffff:127.0.0.1]:17070":           {juju.Loopback, juju.Loopback},
		"0.0.0.0:17070":                      {juju.Loopback, juju.Loopback},
		"LocalHost.:17070":                   {juju.Loopback, juju.Loopback},
		"juju:17070":                         {juju.Unqualified, juju.Unqualified},
		"juju.example.test":                  {juju.Ordinary, juju.Ordinary},
		"svc.example.test:17070":             {juju.Ordinary, juju.Ordinary},
		"service.space.svc:17070":            {juju.ClusterName, juju.ClusterName},
		"service.space.svc.cluster.local:80": {juju.ClusterName, juju.ClusterName},
	} {
		if got := [2]juju.AddressClass{machines.Class(address, nil), cluster.Class(address, nil)}; got != want {
			t.Errorf("%s, on machines and on Kubernetes: %v, want %v", address, got, want)
		}
	}
	if got := machines.Class("10.152.183.1:17070", []string{"a.b.svc.cluster.local:17070"}); got != juju.ClusterIP {
		t.Errorf("an address beside a cluster name: %v", got)
	}
}

func TestAdvertisedAddresses(t *testing.T) {
	loopback, private := juju.Address{Host: "127.0.0.1", Port: 1, Scope: "local-machine"}, juju.Address{Host: "10.0.0.1", Port: 1}
	public := juju.Know(juju.ControllerConfig{PublicDNSAddress: "juju.example.test:1"})
	given := juju.ExternalController{Addresses: []string{"10.0.0.2:1", "juju.example.test:1", "10.0.0.1:1"}}
	estimate := func(c juju.Controller, addresses ...juju.Address) juju.Advertised {
		c.Addresses = addresses
		return c.Estimate()
	}
	for want, got := range map[string]juju.Advertised{
		"10.0.0.1:1":                     estimate(juju.Controller{}, loopback, private),
		"127.0.0.1:1":                    estimate(juju.Controller{}, loopback),
		"juju.example.test:1 10.0.0.1:1": estimate(juju.Controller{Config: public}, private),
		"10.0.0.1:1 controller-service.space.svc.cluster.local:1": estimate(juju.Controller{Tunnel: &juju.Tunnel{Namespace: "space"}}, private),
		"": estimate(juju.Controller{Login: juju.Login{JAAS: true}, Config: public}),
		"juju.example.test:1 10.0.0.2:1 10.0.0.1:1": (&juju.Controller{Config: public}).Advertise(given),
		"10.0.0.2:1 juju.example.test:1 10.0.0.1:1": (&juju.Controller{Login: juju.Login{JAAS: true}, Config: public}).Advertise(given),
	} {
		if text := strings.Join(got.Addresses, " "); text != want {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}
