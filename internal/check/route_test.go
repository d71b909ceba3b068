package check

import (
	"maps"
	"strings"
	"testing"

	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

type stages = map[string]state.DialStage

func oneController(w *world) {
	w.shop = w.model(w.north, "shop")
	deploy(w.shop, "till", db)
	w.till().Application.Model = w.shop.Ref
}

// oneHost has north's cluster IP answer the laptop, with south on LXD.
func oneHost(name string) func(*world) {
	return func(w *world) {
		w.hideNorth()
		w.north.Dials = map[string]state.Dial{clusterIP: {Stage: state.DialOK}}
		speak(w, name)
	}
}

func both(first, second func(*world)) func(*world) {
	return func(w *world) {
		first(w)
		second(w)
	}
}

// record makes the SAAS exist, with what south has stored about north.
func record(ca string, addresses ...string) func(*world) {
	return func(w *world) {
		w.consume()
		w.south.Records[w.store.UUID] = state.Know(state.ExternalController{Addresses: addresses, CACert: ca})
	}
}

func TestOneHost(t *testing.T) {
	connected := func(w *world) { w.connect(w.model(w.south, "depot").UUID, state.Joined) }
	for _, c := range []struct {
		summary      string
		setup        func(*world)
		service, dns string
	}{
		{"no secrets", oneHost("http"), "pass client", "pass client"},
		{"sometimes, said once", oneHost("oauth"), "warn client", "pass client"},
		{"an unlisted interface", oneHost("home-made"), "warn client", "pass client"},
		{"sometimes, with a connection", both(oneHost("oauth"), connected), "pass client", "pass client"},
		{"always", oneHost("postgresql_client"), "fail client", "fail client"},
		{"always, even with a connection", both(oneHost("postgresql_client"), connected), "fail client", "fail client"},
		{"always, on 2.9", both(oneHost("postgresql_client"), func(w *world) { w.south.Version.Major = 2 }), "pass client", "pass client"},
		{"always, once it works", both(oneHost("postgresql_client"), func(w *world) { w.relate(state.Joined) }), "pass client", "pass client"},
		{"always, with a probe", both(oneHost("postgresql_client"), func(w *world) { w.probe(stages{clusterIP: state.DialOK}) }),
			"pass consumer", "pass consumer"},
		{"not for MAAS", both(oneHost("http"), func(w *world) { w.south.Models.Value[0].Provider = "maas" }), "fail class", "fail class"},
	} {
		testRules(t, "controller-service-type", []rule{{c.summary, c.setup, c.service, nil}})
		testRules(t, "dns-reachability", []rule{{c.summary, c.setup, c.dns, nil}})
	}
}

func TestControllerServiceType(t *testing.T) {
	testRules(t, "controller-service-type", []rule{
		{"a machine controller", func(*world) {}, "", nil},
		{"cluster-only", (*world).hideNorth, "fail class", says("juju bootstrap k8s north-lb --config controller-service-type=loadbalancer", "kubectl -n controller-north")},
		{"one finding for two consuming controllers", func(w *world) {
			w.hideNorth()
			depot := w.model(w.controller("east", "192.0.2.12"), "depot")
			deploy(depot, "till", db)
			w.want(depot, "till")
		}, "fail class", says("east and south")},
		{"within one controller", func(w *world) {
			w.hideNorth()
			oneController(w)
		}, "", nil},
		{"only the consuming controller is cluster-only", func(w *world) { clusterOnly(w.south, "one", "10.152.183.11") }, "", nil},
		{"one cluster", func(w *world) {
			w.hideNorth()
			clusterOnly(w.south, "one", "10.152.183.11")
		}, "pass class", nil},
		{"two clusters", func(w *world) {
			w.hideNorth()
			clusterOnly(w.south, "two", "10.152.183.11")
		}, "fail class", nil},
		{"clusters that cannot be told apart", func(w *world) {
			w.hideNorth()
			clusterOnly(w.south, "", "10.152.183.11")
		}, "warn class", nil},
		{"a public-dns-address", func(w *world) {
			w.hideNorth()
			w.north.Config.Value.PublicDNSAddress = "north.example.test:17070"
		}, "pass class", nil},
		{"a balancer that Juju does not know of", func(w *world) {
			w.hideNorth()
			w.north.Tunnel.Service.Value = state.Service{Type: "LoadBalancer", External: []string{"198.51.100.10"}}
		}, "fail class", says("\n    juju controller-config -c north public-dns-address=198.51.100.10:17070")},
		{"a probe gets through", func(w *world) {
			w.hideNorth()
			w.probe(stages{clusterIP: state.DialOK})
		}, "pass consumer", nil},
	})
}

func TestDNSReachability(t *testing.T) {
	loopback := func(c *topology.Controller, port int) {
		c.Addresses = []state.Address{{Host: "127.0.0.1", Port: port, Scope: "local-machine"}}
	}
	testRules(t, "dns-reachability", []rule{
		{"it answers the laptop", func(*world) {}, "pass client", says("an estimate")},
		{"the controller's own account is no estimate", func(w *world) {
			w.north.APIInfo = state.Know(state.ExternalController{Addresses: []string{"north:17070"}, CACert: "ca"})
		}, "fail class", says("north:17070 (unqualified name)\n")},
		{"an expired certificate", func(w *world) {
			w.north.Dials[northAddress] = state.Dial{Stage: state.DialWrongPeer, Cause: state.DialExpired, Detail: "its certificate expired"}
			w.probe(stages{northAddress: state.DialOK})
		}, "warn client", says("(its certificate expired)", "renew the certificate")},
		{"the laptop's proxy", func(w *world) {
			w.north.Dials[northAddress] = state.Dial{Stage: state.DialRefused, Cause: state.DialProxy, Detail: "the HTTP proxy answered 403"}
		}, "warn client", says("(the HTTP proxy answered 403)", "no_proxy")},
		{"one good address among bad ones", func(w *world) { w.advertise("north:17070", "10.9.9.9:17070", northAddress) }, "pass client", nil},
		{"silent from the laptop", func(w *world) { w.north.Dials[northAddress] = state.Dial{Stage: state.DialSilent} }, "warn client", says("(no answer)", "--probe")},
		{"cluster addresses, though they answer the laptop", func(w *world) {
			w.hideNorth()
			w.north.Dials = map[string]state.Dial{clusterIP: {Stage: state.DialOK}}
			w.south.Models.Value[0].Provider = "maas"
		}, "fail class", says(clusterIP+" (cluster IP)", clusterName+" (cluster DNS name)")},
		{"an unqualified name", func(w *world) { w.advertise("north:17070") }, "fail class", says("without a domain")},
		{"loopback", func(w *world) { loopback(w.north, 17070) }, "fail class", nil},
		{"loopback on both", func(w *world) {
			loopback(w.north, 17070)
			loopback(w.south, 17071)
		}, "pass class", nil},
		{"an IP with no CA", func(w *world) {
			w.offer()
			w.store.Details["ledger-db"] = state.Know(state.ExternalController{Addresses: []string{northAddress}})
			w.probe(stages{northAddress: state.DialOK})
		}, "fail class", says("no CA certificate")},
		{"JAAS before the offer", func(w *world) { w.north.JAAS, w.north.Addresses = true, nil }, "unknown", nil},
		{"a live connection softens a failure", func(w *world) {
			w.hideNorth()
			w.connect(w.model(w.south, "depot").UUID, state.Joined)
		}, "warn consumer", says("still up")},
		{"but not one from another controller", func(w *world) {
			w.hideNorth()
			w.connect("elsewhere", state.Joined)
		}, "fail class", nil},
		{"a probe outranks the class", func(w *world) {
			w.advertise("north:17070")
			w.probe(stages{"north:17070": state.DialOK})
		}, "pass consumer", nil},
		{"and the laptop", func(w *world) { w.probe(stages{northAddress: state.DialRefused}) }, "fail consumer", says("(connection refused)")},
		{"a probe that reaches the prober itself proves nothing", func(w *world) {
			loopback(w.north, 17070)
			w.probe(stages{"127.0.0.1:17070": state.DialOK})
		}, "fail class", nil},
		{"nor does one that bypasses a proxy", func(w *world) {
			w.south.Own.Config.Value.JujuProxy.HTTPS = "http://squid:3128"
			w.probe(stages{northAddress: state.DialSilent})
		}, "pass client", nil},
		{"a probe that cannot run", func(w *world) {
			w.south.Probes = map[string]state.Fact[state.Dial]{northAddress: state.Missing[state.Dial](errDenied)}
		}, "unknown consumer", says("juju exec -m south:admin/controller --all -- 'bash -c ")},
		{"leaves a failure by class standing", func(w *world) {
			w.advertise("north:17070")
			w.south.Probes = map[string]state.Fact[state.Dial]{"north:17070": state.Missing[state.Dial](errDenied)}
		}, "unknown consumer, fail class", nil},
		{"an IP that both controllers have", func(w *world) { w.south.Addresses = append(w.south.Addresses, w.north.Addresses...) }, "fail class", says("own address too")},
	})
}

func TestControllerRecord(t *testing.T) {
	const forwarder = "203.0.113.9:17070"
	testRules(t, "controller-record", []rule{
		{"the new list works", func(w *world) { w.stored(forwarder) }, "pass", nil},
		{"a record in use", record("ca", northAddress), "pass", nil},
		{"an old address", record("ca", forwarder), "warn", says(forwarder, "\n    juju-xrel repair south:admin/shop --allow record -y")},
		{"another CA fails a new relation", record("old", northAddress), "fail", says("CA certificate")},
		{"a probe fails a new relation", both(record("ca", forwarder), func(w *world) {
			w.probe(stages{forwarder: state.DialSilent, northAddress: state.DialOK})
		}), "fail consumer", says("juju consume")},
		{"and warns of one that exists", both(record("ca", forwarder), func(w *world) {
			w.relate(state.Joined)
			w.probe(stages{forwarder: state.DialSilent})
		}), "warn consumer", nil},
		{"a forwarder that works is kept", both(record("ca", forwarder), func(w *world) {
			w.probe(stages{forwarder: state.DialOK, northAddress: state.DialSilent})
		}), "warn", says("public-dns-address=" + forwarder)},
		{"the public address was left out", both((*world).hideNorth, both(record("ca", clusterIP), func(w *world) {
			w.north.Config.Value.PublicDNSAddress = "north.example.test:17070"
		})), "warn", says("without north.example.test:17070", "juju-xrel repair south:admin/shop -y")},
		{"a SAAS with no record", func(w *world) { w.consume(fault(state.SAASNoPath, "not found")) }, "warn", says("no record")},
		{"a forwarder would be lost", func(w *world) {
			w.hideNorth()
			w.stored(forwarder, clusterIP)
		}, "fail", says("juju controller-config -c north public-dns-address=" + forwarder)},
		{"the record was made for another model", func(w *world) {
			w.hideNorth()
			w.south.Records[w.model(w.north, "vault").UUID] = state.Know(state.ExternalController{Addresses: []string{forwarder}})
		}, "fail", nil},
		{"the record is no better", func(w *world) {
			w.hideNorth()
			w.stored(clusterIP, clusterName)
		}, "pass", nil},
		{"the new list is only silent", func(w *world) {
			w.north.Dials[northAddress] = state.Dial{Stage: state.DialSilent}
			w.stored(forwarder)
		}, "warn", nil},
		{"the record may not be read", func(w *world) {
			w.hideNorth()
			w.south.Records[w.store.UUID] = state.Missing[state.ExternalController](errDenied)
		}, "unknown", nil},
	})
}

func TestHTTPProxy(t *testing.T) {
	proxy := func(exempt string) state.Proxy { return state.Proxy{HTTP: "http://squid:3128", NoProxy: exempt} }
	testRules(t, "http-proxy", []rule{
		{"none", func(*world) {}, "pass", nil},
		{"in the controller's model", func(w *world) { w.south.Own.Config.Value.JujuProxy = proxy("127.0.0.1, localhost") }, "warn",
			says("juju model-config -m south:admin/controller juju-no-proxy=127.0.0.1,localhost,192.0.2.10")},
		{"by the older keys", func(w *world) { w.south.Own.Config.Value.LegacyProxy = proxy("") }, "warn", says(" no-proxy=192.0.2.10")},
		{"a hosted model's plays no part", func(w *world) { w.shop.Config.Value.JujuProxy = proxy("") }, "pass", nil},
		{"the address that answers is exempt", func(w *world) {
			w.advertise("10.9.9.9:17070", northAddress)
			w.south.Own.Config.Value.JujuProxy = proxy("192.0.2.0/24")
		}, "pass", nil},
		{"the controller's model may not be read", func(w *world) {
			as(w.south, "bob")
			w.south.Own = nil
		}, "unknown", says("juju grant -c south bob read admin/controller")},
		{"a proxy, and JAAS does not show the addresses yet", func(w *world) {
			w.south.Own.Config.Value.JujuProxy.HTTPS = "http://squid"
			w.north.JAAS, w.north.Addresses = true, nil
		}, "unknown", says("south:admin/controller sets a proxy")},
		{"a proxy, and no usable address", func(w *world) {
			w.south.Own.Config.Value.JujuProxy.HTTPS = "http://squid"
			w.hideNorth()
		}, "", nil},
	})
}

func TestRejudge(t *testing.T) {
	for _, c := range []struct {
		summary string
		real    topology.Advertised
		dials   map[string]state.Dial
		want    string
	}{
		{"the estimate held", topology.Advertised{Addresses: []string{northAddress}, CACert: "ca"}, nil, "pass client, pass"},
		{"a new address was not dialled", topology.Advertised{Addresses: []string{"10.9.9.9:17070"}, CACert: "ca"}, nil, "unknown class, pass"},
		{"or was", topology.Advertised{Addresses: []string{"a.test:443"}}, map[string]state.Dial{"a.test:443": {Stage: state.DialOK}}, "pass client, pass"},
		{"the real list is useless", topology.Advertised{Addresses: []string{"north:17070"}, CACert: "ca"}, nil, "fail class, fail"},
	} {
		w := newWorld()
		w.stored("203.0.113.9:17070")
		maps.Copy(w.north.Dials, c.dials)
		p := w.plan(t)
		if got := verdicts(Rejudge(w.snapshot, p, p.Offers[0].SAAS[0], c.real)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.summary, got, c.want)
		}
	}
}

func TestDoctorJudgesUnusedRoutes(t *testing.T) {
	w := newWorld()
	w.hideNorth()
	pairs := []topology.ControllerPair{{Consumer: w.south, Offerer: w.north}, {Consumer: w.north, Offerer: w.south}}
	found := map[string]Finding{}
	for _, f := range RunOnExisting(w.snapshot, nil, Doctor{UnusedRoutes: pairs}, All()) {
		if f.ID == "dns-reachability" {
			found[f.Subject] = f
		}
	}
	if f := found["north"]; f.Status != Warn || f.Found != Fail || f.SameAs != "controller-service-type" {
		t.Errorf("the dead route should warn once, and keep its verdict: %+v", f)
	}
	if f := found["south"]; f.Status != Pass {
		t.Errorf("the way back should pass: %+v", f)
	}
}

func TestOnlyDoctorTellsOfLaterFaults(t *testing.T) {
	w := newWorld()
	w.relate(state.Joined)
	const rotation = "secret-changed"
	if text := words(Run(w.snapshot, w.plan(t))); strings.Contains(text, rotation) {
		t.Errorf("a plan speaks of it:\n%s", text)
	}
	if text := words(RunOnExisting(w.snapshot, w.plan(t), Doctor{UnusedRoutes: nil}, All())); strings.Count(text, rotation) != 1 {
		t.Errorf("doctor should speak of it once:\n%s", text)
	}
}
