package topology

import (
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

const (
	northClusterIP   = "10.152.183.10:17070"
	northClusterName = "controller-service.controller-north.svc.cluster.local:17070"
)

// routeEnds gives a cluster-only controller and one on LXD, with no model read on either.
func routeEnds() (north, south state.Controller) {
	version := juju.Version{Major: 3, Minor: 6, Patch: 14}
	north = state.Controller{
		Name:     "north",
		Login:    state.Login{UUID: "north", Version: version},
		Provider: "kubernetes",
		Models:   state.Know([]state.ModelSummary{{UUID: "store"}}),
		APIInfo:  state.Know(state.ExternalController{Addresses: []string{northClusterIP, northClusterName}, CACert: "a\nb\n"}),
	}
	south = state.Controller{Name: "south", Login: state.Login{UUID: "south", Version: version}, Provider: "lxd"}
	return north, south
}

func routeOf(north, south state.Controller) *Route {
	g := New(state.Estate{
		Store:       map[string]juju.UUID{"north": "north", "south": "south"},
		Controllers: map[juju.UUID]state.Controller{"north": north, "south": south},
	})
	return g.Route(g.Controllers["south"], g.Controllers["north"])
}

func TestRouteNeedsNoRelation(t *testing.T) {
	answers := map[string]state.Dial{northClusterIP: {Stage: state.DialOK}}
	probe := func(stage state.DialStage) map[string]state.Fact[state.Dial] {
		return map[string]state.Fact[state.Dial]{northClusterIP: state.Know(state.Dial{Stage: stage})}
	}
	for _, c := range []struct {
		summary string
		change  func(north, south *state.Controller)
		want    Outlook
	}{
		{"cluster-only", func(_, _ *state.Controller) {}, Unusable},
		{"one host", func(north, _ *state.Controller) { north.Dials = answers }, HostRouted},
		{"only for LXD", func(north, south *state.Controller) { north.Dials, south.Provider = answers, "maas" }, Unusable},
		{"a probe refutes it", func(north, south *state.Controller) {
			north.Dials, south.Probes = answers, probe(state.DialSilent)
		}, Unusable},
		{"a probe gets through", func(_, south *state.Controller) { south.Probes = probe(state.DialOK) }, AnswersConsumer},
		{"perhaps one cluster", func(_, south *state.Controller) { south.Provider = "kubernetes" }, ClusterUnsure},
		{"one cluster", func(north, south *state.Controller) { north.Tunnel.Cluster, south.Tunnel.Cluster = "k", "k" }, SamePlace},
	} {
		north, south := routeEnds()
		c.change(&north, &south)
		if got := routeOf(north, south).Outlook; got != c.want {
			t.Errorf("%s: got outlook %d, want %d", c.summary, got, c.want)
		}
	}
}

func TestRouteRecord(t *testing.T) {
	for _, c := range []struct {
		summary           string
		stored            state.ExternalController
		outdated, otherCA bool
		unadvertised      int
	}{
		{"current, however the CA is wrapped", state.ExternalController{Addresses: []string{northClusterIP}, CACert: "a\r\nb"}, false, false, 0},
		{"another CA", state.ExternalController{Addresses: []string{northClusterIP}, CACert: "c"}, false, true, 0},
		{"an old address", state.ExternalController{Addresses: []string{"192.0.2.99:17070"}, CACert: "ab"}, true, false, 1},
	} {
		north, south := routeEnds()
		south.Records = map[juju.UUID]state.Fact[state.ExternalController]{"store": state.Know(c.stored)}
		got := routeOf(north, south).Record("")
		if got.Outdated != c.outdated || got.OtherCA != c.otherCA || len(got.Unadvertised) != c.unadvertised {
			t.Errorf("%s: got %+v", c.summary, got)
		}
	}
}

func TestEstimateOnJuju4HasNoClusterName(t *testing.T) {
	c := Named("north")
	c.Version = juju.Version{Major: 4}
	c.Tunnel = state.Tunnel{APIHost: "https://k8s.example.test", Namespace: "controller-north"}
	c.Addresses = []state.Address{{Host: "10.152.183.10", Port: 17070}}
	if got := c.Estimate().Addresses; len(got) != 1 || got[0] != northClusterIP {
		t.Errorf("got %v", got)
	}
}

func TestIsClusterIP(t *testing.T) {
	for _, c := range []struct {
		summary string
		// The first is the one that is asked about.
		addresses []string
		want      bool
	}{
		{"a default range", []string{"10.152.183.40"}, true},
		{"a private balancer, alone", []string{"10.206.54.242"}, false},
		{"balancers beside one cluster IP", []string{"10.206.54.242", "10.206.54.241", "10.206.54.240", "10.152.183.40"}, false},
		{"a range that most share", []string{"10.7.0.4", "10.7.3.9", "10.7.8.1", "10.206.54.240"}, true},
		{"a balancer beside that range", []string{"10.206.54.240", "10.7.0.4", "10.7.3.9", "10.7.8.1"}, false},
	} {
		applications := map[string]state.Application{}
		for _, address := range c.addresses {
			applications[address] = state.Application{Address: address}
		}
		model := standIn(Named("north"), juju.ModelRef{}, nil)
		model.Status = state.Know(state.Status{Applications: applications})
		if got := model.IsClusterIP(c.addresses[0]); got != c.want {
			t.Errorf("%s: got %v", c.summary, got)
		}
	}
}

func TestExempts(t *testing.T) {
	for _, c := range []struct {
		entry, address string
		want           bool
	}{
		{"*", "north.example.test:17070", false},
		{"*.example.test", "north.example.test:17070", false},
		{"192.0.2.0/24", "192.0.2.10:17070", true},
		{"example.test", "North.Example.Test:17070", true},
		{".example.test", "north.example.test:17070", true},
		{"ample.test", "north.example.test:17070", false},
		{"north.example.test:17070", "north.example.test:17070", true},
		{"192.0.2.1", "192.0.2.10:17070", false},
		{"2001:db8::/32", "[2001:db8::1]:17070", false},
		{"2001:db8::1", "[2001:db8::1]:17070", false},
		{"[2001:db8::1]", "[2001:db8::1]:17070", true},
		{"192.0.2.0/24", "north.example.test:17070", false},
	} {
		if got := exempts(c.entry, c.address); got != c.want {
			t.Errorf("exempts(%q, %q) = %v", c.entry, c.address, got)
		}
	}
}
