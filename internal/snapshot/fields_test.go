package snapshot

// These tests and the one on the file's format go over every field of a controller,
// so that none can be added without a decision on where it goes.

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

const fieldsTable = "testdata/fields.txt"

// fieldsSet gives the path of each plain value in a controller that is not zero. A fact counts by its value.
func fieldsSet(c state.Controller) map[string]bool {
	set := map[string]bool{}
	var visit func(path string, v reflect.Value)
	visit = func(path string, v reflect.Value) {
		switch {
		case v.IsZero():
		case strings.HasPrefix(v.Type().Name(), "Fact["):
			visit(path, v.FieldByName("Value"))
		case v.Kind() == reflect.Slice || v.Kind() == reflect.Map:
			for _, entry := range v.Seq2() {
				visit(path, entry)
			}
		case v.Kind() == reflect.Struct && strings.HasSuffix(v.Type().PkgPath(), "/state"):
			for field, value := range v.Fields() {
				visit(path+"."+field.Name, value)
			}
		default:
			set[path[1:]] = true
		}
	}
	visit("", reflect.ValueOf(c))
	return set
}

// answering is a controller with every field set but its fault.
func answering(t *testing.T) state.Controller {
	t.Helper()
	c := populated(t).Controllers["word"]
	c.Fault = state.Fault{}
	return c
}

// bare is a reading of the same controller and model that holds no fact.
func bare(full state.Controller) state.Controller {
	model := state.Model{Presence: state.Present}
	model.Ref, model.UUID = full.Hosted["word"].Ref, "word"
	return state.Controller{Name: full.Name, Login: full.Login, Hosted: map[state.ModelKey]state.Model{"word": model}}
}

func snapshotOf(c state.Controller, taken time.Time) *Snapshot {
	store := map[string]juju.UUID{"word": "word"}
	estate := state.Estate{Time: taken, Store: store, Controllers: map[juju.UUID]state.Controller{"word": c}}
	return Of(estate, everything, "1.0")
}

func TestJoinKeepsEveryFieldThatOnlyOneFileHas(t *testing.T) {
	full, now := answering(t), time.Now()
	for _, age := range []time.Duration{time.Hour, -time.Hour} {
		joined, _ := Join([]*Snapshot{snapshotOf(full, now.Add(age)), snapshotOf(bare(full), now)})
		kept := fieldsSet(joined.Controllers["word"])
		for field := range fieldsSet(full) {
			if !kept[field] {
				t.Errorf("%s is lost when files are joined: add it to join_facts.go", field)
			}
		}
	}
}

// denyFacts marks each fact of a struct as one that the user may not read.
func denyFacts(target any) {
	for _, value := range reflect.ValueOf(target).Elem().Fields() {
		if strings.HasPrefix(value.Type().Name(), "Fact[") {
			value.FieldByName("Read").Set(reflect.ValueOf(state.Denied))
		}
	}
}

// fieldsFromFacts lists what --facts gives to a user who may read nothing but an offer's name.
func fieldsFromFacts(full state.Controller) map[string]bool {
	live := bare(full)
	live.Login = state.Login{}
	model := live.Hosted["word"]
	offer := state.Offer{URL: full.Hosted["word"].Offers.Value[0].URL, UUID: "word"}
	denyFacts(&live)
	denyFacts(&model)
	denyFacts(&offer)
	model.Offers = state.Know([]state.Offer{offer})
	live.Hosted["word"] = model
	filled := snapshotOf(full, time.Now()).Fill(state.Estate{Controllers: map[juju.UUID]state.Controller{"word": live}})
	fields, known := fieldsSet(filled["word"]), fieldsSet(live)
	maps.DeleteFunc(fields, func(field string, _ bool) bool { return known[field] })
	return fields
}

func fieldsInOfferSnapshot(full state.Controller) map[string]bool {
	model := full.Hosted["word"]
	model.OnlyOffers, full.InScope = []string{"word"}, true
	relation := &model.Status.Value.Relations[0]
	relation.Ends = append(relation.Ends, state.RelationEnd{Application: "other", Endpoint: "other"})
	full.Hosted["word"] = model
	kept := OffersOnly(state.Estate{Controllers: map[juju.UUID]state.Controller{"word": full}})
	return fieldsSet(kept.Controllers["word"])
}

func TestEveryFieldGoesWhereItsTableSays(t *testing.T) {
	content, err := os.ReadFile(fieldsTable)
	if err != nil {
		t.Fatal(err)
	}
	table := map[string][]string{}
	for line := range strings.Lines(string(content)) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			table[words[0]] = words[1:]
		}
	}
	fromFacts, inOffer := fieldsFromFacts(answering(t)), fieldsInOfferSnapshot(answering(t))
	word := map[bool]string{true: "yes", false: "no"}
	for _, field := range slices.Sorted(maps.Keys(fieldsSet(answering(t)))) {
		got := []string{word[fromFacts[field]], word[inOffer[field]]}
		if want, listed := table[field]; !listed {
			t.Errorf("%s is not in %s: decide whether --facts (facts.go) and an offer's snapshot (offers_only.go) "+
				"should have it; now it is %v", field, fieldsTable, got)
		} else if !slices.Equal(got, want) {
			t.Errorf("%s in --facts and in an offer's snapshot: %s says %v, and it is %v", field, fieldsTable, want, got)
		}
		delete(table, field)
	}
	for field := range table {
		t.Errorf("%s lists %s, which is no field", fieldsTable, field)
	}
}
