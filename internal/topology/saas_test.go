package topology_test

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestMatchSAAS(t *testing.T) {
	snapshot := &topology.Graph{Store: map[string]juju.UUID{"north": "n", "also-north": "n", "south": "s", "east": "e"}}
	for _, c := range []struct {
		name string
		// saas lists URLs, each with a "+" before it if it has a relation. They are named a, b and so on.
		saas            string
		connections     int
		ours, undecided string
	}{
		{"our own nickname", "north:admin/store.books", 0, "a", ""},
		{"a second name in the store", "also-north:admin/store.books", 0, "a", ""},
		{"other paths", "north:bob/store.books north:admin/depot.books north:admin/store.web", 0, "", ""},
		{"a namesake on a known controller", "+east:admin/store.books", 0, "", ""},
		{"an unknown nickname", "+prod:admin/store.books", 0, "", "a"},
		{"no nickname", "admin/store.books", 0, "", "a"},
		{"a connection explains an unknown nickname", "+prod:admin/store.books", 1, "a", ""},
		{"a connection outranks a known one", "+east:admin/store.books", 1, "a", ""},
		{"a connection does not explain an idle SAAS", "prod:admin/store.books", 1, "", "a"},
		{"a connection that ours accounts for", "+north:admin/store.books +prod:admin/store.books +east:admin/store.books", 1, "a", "b"},
		{"one connection and two claims", "+prod:admin/store.books +east:admin/store.books", 1, "", "a b"},
		{"consumed twice", "+north:admin/store.books +prod:admin/store.books", 2, "a b", ""},
	} {
		status := state.Status{SAAS: map[string]state.SAAS{}}
		for i, text := range strings.Fields(c.saas) {
			name := string(rune('a' + i))
			text, related := strings.CutPrefix(text, "+")
			status.SAAS[name] = state.SAAS{Name: name, URL: offerURL(t, text)}
			if related {
				status.Relations = append(status.Relations, state.Relation{ID: i, Ends: []state.RelationEnd{{Application: "till"}, {Application: name}}})
			}
		}
		offer := &state.Offer{Connections: state.Know([]state.Connection{{Model: "mall"}})}
		for range c.connections {
			offer.Connections.Value = append(offer.Connections.Value, state.Connection{Model: "shop"})
		}
		shop := &topology.Model{Controller: &topology.Controller{Controller: state.Controller{Name: "south"}}, Model: state.Model{ModelSummary: state.ModelSummary{UUID: "shop"}, Status: state.Know(status)}}
		match := snapshot.MatchSAAS(shop, offerURL(t, "north:admin/store.books"), offer)
		if ours, undecided := saasNames(match.Ours), saasNames(match.Undecided); ours != c.ours || undecided != c.undecided {
			t.Errorf("%s: ours are %q, and undecided %q", c.name, ours, undecided)
		}
	}
}

func saasNames(list []state.SAAS) string {
	var names []string
	for _, saas := range list {
		names = append(names, saas.Name)
	}
	return strings.Join(names, " ")
}

func offerURL(t *testing.T, text string) juju.OfferURL {
	t.Helper()
	url, _, err := juju.ParseOfferURL(text)
	if err != nil {
		t.Fatal(err)
	}
	return url
}
