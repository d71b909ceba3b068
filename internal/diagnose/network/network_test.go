package network

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

const (
	advertised = "192.0.2.10:17070"
	forwarder  = "198.51.100.7:17070"
)

// pair is a consuming controller, south, and an offering one, north, which this client reaches at its one address.
type pair struct {
	south, north *topology.Controller
	details      topology.Advertised
}

func controller(name string) *topology.Controller {
	c := topology.Named(name)
	c.UUID, c.Version = juju.UUID(name), juju.Version{Major: 3, Minor: 6, Patch: 14}
	c.Config = state.Know(state.ControllerConfig{Name: name, APIPort: 17070})
	c.Dials = map[string]state.Dial{advertised: {Stage: state.DialOK}}
	return c
}

func newPair() *pair {
	details := topology.Advertised{Addresses: []string{advertised}, CACert: "ca"}
	return &pair{south: controller("south"), north: controller("north"), details: details}
}

func (p *pair) route() *topology.Route { return topology.NewRoute(p.south, p.north, p.details) }

func (p *pair) store(ca string, addresses ...string) {
	record := state.Know(state.ExternalController{Addresses: addresses, CACert: ca})
	p.south.Records = map[juju.UUID]state.Fact[state.ExternalController]{"store": record}
}

func (p *pair) probe(address string, stage state.DialStage) {
	if p.south.Probes == nil {
		p.south.Probes = map[string]state.Fact[state.Dial]{}
	}
	p.south.Probes[address] = state.Know(state.Dial{Stage: stage})
}

// consumed is a SAAS in south's shop, for an offer of north's store.
func (p *pair) consumed() *ConsumedOffer {
	model := func(c *topology.Controller, name string) *topology.Model {
		m := &topology.Model{Controller: c}
		m.Ref, m.UUID = juju.ModelRef{Controller: c.Name, Owner: "admin", Name: name}, juju.UUID(name)
		return m
	}
	at := step.Place{Model: model(p.south, "shop"), Offering: model(p.north, "store")}
	at.URL = at.Offering.Ref.Offer("db")
	return &ConsumedOffer{Place: at, SAAS: state.SAAS{Name: "db", URL: at.URL}}
}

func TestRecordFault(t *testing.T) {
	for _, c := range []struct {
		summary string
		setup   func(*pair)
		want    string
	}{
		{"it agrees", func(p *pair) { p.store("ca", advertised) }, ""},
		{"it has a forwarder too", func(p *pair) { p.store("ca", advertised, forwarder) }, ""},
		{"another CA", func(p *pair) { p.store("other", advertised) },
			"the CA certificate that south has stored for north is not that controller's"},
		{"an estimate has no CA to compare", func(p *pair) {
			p.store("other", advertised)
			p.details.Estimate = true
		}, ""},
		{"an old address", func(p *pair) { p.store("ca", forwarder) },
			"south has stored 198.51.100.7:17070 for north, which today gives 192.0.2.10:17070"},
		{"a probe outranks the rest", func(p *pair) {
			p.store("other", forwarder)
			p.probe(forwarder, state.DialRefused)
		}, "south cannot connect to any address that it has stored for north: 198.51.100.7:17070 (connection refused)"},
	} {
		p := newPair()
		c.setup(p)
		if got := RecordFault(p.route(), p.route().Record("store")); got != c.want {
			t.Errorf("%s: got %q, want %q", c.summary, got, c.want)
		}
	}
}

func TestConsumingAgainNeedsLeaveToLoseAnAddress(t *testing.T) {
	const (
		unasked = "juju-xrel repair south:admin/shop"
		allowed = unasked + " --allow record"
	)
	for _, c := range []struct {
		summary string
		setup   func(*pair)
		want    string
	}{
		{"only the CA changes", func(p *pair) { p.store("other", advertised) }, unasked + " -y"},
		{"a forwarder would be lost", func(p *pair) { p.store("ca", forwarder) }, allowed + " -y"},
		{"the record was not read", func(*pair) {}, allowed + " -y"},
		{"a probe shows that the new address is better", func(p *pair) {
			p.store("ca", forwarder)
			p.probe(forwarder, state.DialSilent)
			p.probe(advertised, state.DialOK)
		}, unasked + " --probe -y"},
		{"a probe fails both", func(p *pair) {
			p.store("ca", forwarder)
			p.probe(forwarder, state.DialSilent)
			p.probe(advertised, state.DialSilent)
		}, allowed + " --probe -y"},
	} {
		p := newPair()
		c.setup(p)
		if got := command.Lines(ConsumeAgainFix(p.route(), p.consumed()))[1]; got != c.want {
			t.Errorf("%s: got %q, want %q", c.summary, got, c.want)
		}
	}
}

func TestExplainUnusable(t *testing.T) {
	at := func(address string) func(*pair) { return func(p *pair) { p.details.Addresses = []string{address} } }
	for _, c := range []struct {
		summary string
		setup   func(*pair)
		why     string
		// suggestsProbe is for an address that a route of the operator's own could make work.
		suggestsProbe bool
	}{
		{"an IP with no CA", func(p *pair) { p.details.CACert = "" }, "Without a CA certificate", false},
		{"a failed probe", func(p *pair) { p.probe(advertised, state.DialSilent) }, "These were tried", false},
		{"a bare name", at("north:17070"), "A name without a domain", true},
		{"a cluster name", at("controller-service.north.svc.cluster.local:17070"), "Cluster names", true},
		{"loopback", at("127.0.0.1:17070"), "Such an address leads the consuming controller back", true},
	} {
		p := newPair()
		c.setup(p)
		why, fixes := ExplainUnusable(p.route())
		lines := strings.Join(command.Lines(fixes...), "\n")
		if !strings.HasPrefix(why, c.why) || strings.Contains(lines, "--probe") != c.suggestsProbe {
			t.Errorf("%s: got %s\n%s", c.summary, why, lines)
		}
	}
}

func TestAdvertiseFixIsReadyToPasteOnlyWithAKnownAddress(t *testing.T) {
	const setting = "juju controller-config -c north public-dns-address="
	balanced := func(c *topology.Controller) {
		c.Tunnel.Service = state.Know(state.Service{Type: "LoadBalancer", External: []string{"192.0.2.99"}})
	}
	for _, c := range []struct {
		summary string
		setup   func(*topology.Controller)
		want    []string
	}{
		{"no outside address", func(*topology.Controller) {}, []string{"# " + setting + "HOST:17070"}},
		{"a load balancer", balanced, []string{setting + "192.0.2.99:17070"}},
		{"one that is advertised already", func(c *topology.Controller) {
			balanced(c)
			c.Config.Value.PublicDNSAddress = "192.0.2.99:17070"
		}, []string{"# " + setting + "HOST:17070"}},
		{"JAAS", func(c *topology.Controller) { c.JAAS = true }, nil},
	} {
		north := controller("north")
		c.setup(north)
		if got := command.Lines(AdvertiseFix(north))[1:]; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.summary, got, c.want)
		}
	}
}

func TestConsumersWithTheSameVerdictShareAFinding(t *testing.T) {
	north := controller("north")
	routes := lists.Map([]string{"west", "south", "east"}, func(name string) UsedRoute {
		return UsedRoute{Route: topology.NewRoute(controller(name), north, topology.Advertised{})}
	})
	findings := JudgeRoutes(routes, func(r UsedRoute, consumers string) finding.Finding {
		if r.Consumer.Name == "south" {
			return r.Finding(finding.Pass, finding.ByClass, "%s tried", consumers)
		}
		return r.Finding(finding.Fail, finding.ByClass, "%s tried", consumers)
	})
	got := lists.Map(findings, func(f finding.Finding) string {
		return fmt.Sprintf("%s: %s, on %d, cause %q", f.Status, f.Detail, len(f.Affected), f.Cause)
	})
	want := []string{
		`fail: east and west tried, on 2, cause "no-path east and west north"`,
		`pass: south tried, on 1, cause ""`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
