package topology_test

import (
	"errors"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// offeringController has admin/store.books, with that many connections from the model shop.
func offeringController(t *testing.T, name string, connections int) state.Controller {
	t.Helper()
	url := offerURL(t, name+":admin/store.books")
	offer := state.Offer{URL: url, Connections: state.Know([]state.Connection{{Model: "mall"}})}
	for id := range connections {
		offer.Connections.Value = append(offer.Connections.Value, state.Connection{Model: "shop", RelationID: id + 1})
	}
	model := state.Model{Presence: state.Present, Status: state.Know(state.Status{}), Offers: state.Know([]state.Offer{offer})}
	model.Ref, model.UUID, model.Access = url.Model, juju.UUID(name+"-store"), juju.ModelAdmin
	return state.Controller{
		Name: name, Login: state.Login{Superuser: true},
		Models: state.Know([]state.ModelSummary{model.ModelSummary}), Hosted: map[state.ModelKey]state.Model{model.Key(): model},
	}
}

// consumingController has the model shop. Each URL is a SAAS, named a, b and so on. A "+" before it gives it a
// relation, a "!" cuts it off, and an "x" terminates it.
func consumingController(t *testing.T, urls string) state.Controller {
	t.Helper()
	status := state.Status{SAAS: map[string]state.SAAS{}}
	for i, text := range strings.Fields(urls) {
		name := string(rune('a' + i))
		text, related := strings.CutPrefix(text, "+")
		fault := map[byte]state.SAASFault{'!': state.SAASNoPath, 'x': state.SAASTerminated}[text[0]]
		status.SAAS[name] = state.SAAS{Name: name, URL: offerURL(t, strings.TrimLeft(text, "!x")), Fault: fault}
		if related {
			ends := []state.RelationEnd{{Application: "till"}, {Application: name}}
			status.Relations = append(status.Relations, state.Relation{ID: i, Ends: ends})
		}
	}
	shop := state.Model{ModelSummary: state.ModelSummary{UUID: "shop"}, Status: state.Know(status)}
	return state.Controller{Name: "south", Hosted: map[state.ModelKey]state.Model{"shop": shop}}
}

func TestTies(t *testing.T) {
	empty := state.Controller{Name: "east", Login: state.Login{Superuser: true}, Models: state.Know([]state.ModelSummary{})}
	hidden, redirecting := empty, empty
	hidden.Superuser = false
	redirecting.Redirects = map[juju.UUID]state.Fact[state.Destination]{"north-store": state.Know(state.Destination{UUID: "n"})}
	down := state.Controller{Name: "east", Fault: state.FaultOf(errors.New("down"))}
	unconnected, connected := offeringController(t, "east", 0), offeringController(t, "east", 1)
	const north, east, unknown = "north:admin/store.books", "east:admin/store.books", "prod:admin/store.books"

	for _, c := range []struct {
		name, saas  string
		connections int
		east        state.Controller
		want        string
	}{
		{"our own name", north, 0, down, "proven"},
		{"a second name in the store", "also-" + north, 0, down, "proven"},
		{"a redirect", east, 0, redirecting, "proven"},
		{"no connection, and none elsewhere", "+" + north, 0, unconnected, "proven"},
		{"no connection here, and one on a namesake", "+" + north, 0, connected, "undecided"},
		{"a lost path explains that", "+!" + north, 0, connected, "proven"},
		{"other paths", "north:bob/store.books north:admin/depot.books north:admin/store.web", 1, down, "other other other"},

		{"an unknown name", "+" + unknown, 0, down, "undecided"},
		{"no name", "admin/store.books", 0, down, "undecided"},
		{"an unknown name and a connection", "+" + unknown, 1, down, "likely"},
		{"a namesake has a connection too", "+" + unknown, 1, connected, "undecided"},
		{"an idle SAAS explains no connection", unknown, 1, down, "undecided"},
		{"the connection is explained", "+" + north + " +" + unknown, 1, down, "proven undecided"},
		{"consumed twice", "+" + north + " +" + unknown, 2, down, "proven likely"},
		{"one connection and two claims", "+" + unknown + " +" + east, 1, unconnected, "undecided undecided"},
		{"a terminated SAAS is no rival", "+" + unknown + " +x" + unknown, 1, down, "likely undecided"},

		{"the named controller lists the connection", "+" + east, 1, connected, "other"},
		{"it is down", "+" + east, 1, down, "other"},
		{"it may hide the model", "+" + east, 1, hidden, "other"},
		{"it has no such connection", "+" + east, 1, unconnected, "likely"},
		{"it cannot be reached from there", "+!" + east, 1, unconnected, "other"},
		{"the model names both controllers", north + " +" + east, 1, unconnected, "proven other"},
		{"it has no such model", "+" + east, 1, empty, "likely"},
		{"it has no such model, and nothing is connected", east, 0, empty, "undecided"},
	} {
		g := topology.New(state.Estate{
			Store: map[string]juju.UUID{"north": "n", "also-north": "n", "south": "s", "east": "e"},
			Controllers: map[juju.UUID]state.Controller{
				"n": offeringController(t, "north", c.connections), "s": consumingController(t, c.saas), "e": c.east,
			},
		})
		ties := g.Consumption(g.Model("shop"), g.Model("north-store"), offerURL(t, north)).Ties
		for i, want := range strings.Fields(c.want) {
			name := string(rune('a' + i))
			var got string
			for naming, grade := range []string{"proven", "likely", "undecided"} {
				if removable, ok := ties.Removable(name, topology.Naming(naming)); ok && got == "" {
					got = grade
				} else if !ok && removable.SAAS().Name != "" {
					t.Errorf("%s: a refusal gives SAAS %s away", c.name, name)
				}
			}
			if grade := []string{"other", "undecided", "likely", "proven"}[ties.Tie(name)]; grade != want {
				t.Errorf("%s: SAAS %s is %s, not %s", c.name, name, grade, want)
			} else if got != strings.TrimPrefix(want, "other") {
				t.Errorf("%s: SAAS %s is %s, and may be removed as if it were %q", c.name, name, grade, got)
			}
		}
	}
}

func offerURL(t *testing.T, text string) juju.OfferURL {
	t.Helper()
	url, _, err := juju.ParseOfferURL(text)
	if err != nil {
		t.Fatal(err)
	}
	return url
}
