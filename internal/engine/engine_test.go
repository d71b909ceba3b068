package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func parseScope(t *testing.T, text string) juju.Scope {
	t.Helper()
	scope, err := juju.ParseScope(text)
	if err != nil {
		t.Fatal(err)
	}
	return scope
}

func TestDoctorJudgesUnusedRoutesOnlyWhereAsked(t *testing.T) {
	store := juju.ControllerNames{"east": "1", "north": "2", "prod": "2", "west": "3"}
	scopes := func(text string) []juju.Scope { return []juju.Scope{parseScope(t, text)} }
	for summary, test := range map[string]struct {
		doctor Doctor
		want   string
	}{
		"a controller that was not named": {Doctor{Scopes: scopes("east")}, ""},
		"a model":                         {Doctor{Scopes: scopes("east:shop"), Named: true}, ""},
		"a controller":                    {Doctor{Scopes: scopes("east"), Named: true}, "east>north east>west north>east west>east"},
		"one by its second name":          {Doctor{Scopes: scopes("prod"), Named: true}, "prod>east prod>west east>prod west>prod"},
		"all pairs": {
			Doctor{AllPairs: true}, "east>north east>west north>east north>west west>east west>north",
		},
	} {
		routes := lists.Map(test.doctor.routes(store), func(r observe.Route) string { return r.Consumer + ">" + r.Offerer })
		if got := strings.Join(routes, " "); got != test.want {
			t.Errorf("%s: %s", summary, got)
		}
	}
}

func TestAScopeIsRefusedOnlyIfItIsKnownToMeanNothing(t *testing.T) {
	ref := func(text string) juju.ModelRef { return parseScope(t, text).Model }
	shop := state.Model{Presence: state.Present}
	shop.Ref, shop.UUID = ref("north:admin/shop"), "shop"
	shop.Offers = state.Know([]state.Offer{{URL: shop.Ref.Offer("ledger")}})
	down := state.Fault{Kind: state.Unreachable, Message: "no route"}
	graph := topology.New(state.Estate{
		Store: juju.ControllerNames{"north": "1", "south": "2"},
		Controllers: map[juju.UUID]state.Controller{
			"1": {Name: "north", Hosted: map[state.ModelKey]state.Model{shop.Key(): shop}},
			"2": {Name: "south", Fault: down},
		},
		Targets: map[juju.ModelRef]state.Target{
			ref("north:shop"): {Presence: state.Present, Model: shop.Key()},
			ref("north:shpo"): {Presence: state.Absent},
			ref("north:test"): {Candidates: []juju.ModelRef{ref("north:al/test"), ref("north:bo/test")}},
			ref("north:old"):  {Presence: state.Moved, Fault: state.Fault{Kind: state.Migrated, Message: "it has migrated"}},
			ref("south:shop"): {Fault: down},
		},
	})
	for scope, want := range map[string]string{
		"north":             "",
		"north:shop":        "",
		"north:shop.ledger": "",
		"south:shop":        "",
		"north:shop.legder": "that model has ledger",
		"north:shpo":        "you can see no model north:shpo",
		"north:test":        "may mean north:al/test and north:bo/test",
		"north:old":         "it has migrated",
	} {
		err := checkScopes(graph, []juju.Scope{parseScope(t, scope)})
		_, isMistake := errors.AsType[InputError](err)
		if want == "" && err != nil || want != "" && (!isMistake || !strings.Contains(fmt.Sprint(err), want)) {
			t.Errorf("%s: %v", scope, err)
		}
	}
}

func TestOnlyAPlainListOfConsumersAsksNothingOfTheOfferingSide(t *testing.T) {
	type entry = manifest.OfferRequest
	plain := []manifest.ConsumerRequest{{Application: juju.ApplicationRef{Name: "till"}}}
	if asksOfOfferingSide(entry{Consumers: plain, Endpoints: []string{"db"}}) {
		t.Error("a plain list needs the offering controller")
	}
	for summary, offer := range map[string]entry{
		"no consumer":       {},
		"an application":    {Consumers: plain, Application: "postgresql"},
		"a grant":           {Consumers: plain, Grants: []juju.Grant{{User: "alice", Access: juju.OfferRead}}},
		"a pattern":         {Consumers: plain, Patterns: []manifest.Pattern{{}}},
		"an exclusive list": {Consumers: plain, Exclusive: manifest.Exclusive{Consumers: true}},
		"another user":      {Consumers: append(slices.Clone(plain), manifest.ConsumerRequest{ConsumeAs: "alice"})},
	} {
		if !asksOfOfferingSide(offer) {
			t.Errorf("%s does not need the offering controller", summary)
		}
	}
}
