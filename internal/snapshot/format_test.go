package snapshot

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"net/netip"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// notStored lists the fields of package state that a file leaves out on purpose.
var notStored = map[string]string{
	"Estate.Targets":            "names are looked up again for each query",
	"Estate.WithFacts":          "it comes from another file",
	"Estate.FactsTime":          "it comes from another file",
	"Controller.InScope":        "each query has its own scope",
	"Estate.Unregistered":       "a snapshot reads only the controllers of the store",
	"Model.PlannedApplications": "a snapshot holds only what exists",
	"Model.PlannedOffers":       "a snapshot holds only what exists",
	"Model.InScope":             "each query has its own scope",
	"Model.OnlyOffers":          "each query has its own scope",
	"Offer.Description":         "it is free text that no check reads",
}

// populate gives every field a value that is not its zero, and every list and map one entry.
func populate(t *testing.T, v reflect.Value) {
	t.Helper()
	switch target := v.Addr().Interface().(type) {
	case *time.Time:
		*target = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
		return
	case *netip.Prefix:
		*target = netip.MustParsePrefix("192.0.2.0/24")
		return
	case *juju.Version:
		*target = juju.Version{Major: 3, Minor: 6, Patch: 14}
		return
	case *state.Presence:
		*target = state.Present
		return
	case *state.Completeness:
		*target = state.Partial
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString("word")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(2)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		populate(t, v.Index(0))
	case reflect.Map:
		key, entry := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		populate(t, key)
		populate(t, entry)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, entry)
	case reflect.Struct:
		for i := range v.NumField() {
			if notStored[v.Type().Name()+"."+v.Type().Field(i).Name] == "" {
				populate(t, v.Field(i))
			}
		}
	default:
		t.Fatalf("the state holds a %s, which a snapshot cannot", v.Type())
	}
}

func populated(t *testing.T) state.Estate {
	t.Helper()
	var estate state.Estate
	populate(t, reflect.ValueOf(&estate).Elem())
	return estate
}

var everything = []juju.Scope{{Model: juju.ModelRef{Controller: "word"}}}

// lostFields names the fields in which two populated values differ.
func lostFields(place string, want, got reflect.Value) []string {
	switch {
	case reflect.DeepEqual(want.Interface(), got.Interface()):
		return nil
	case want.Kind() == reflect.Slice && got.Len() == 1:
		return lostFields(place, want.Index(0), got.Index(0))
	case want.Kind() == reflect.Map && got.Len() == 1:
		return lostFields(place, want.MapIndex(want.MapKeys()[0]), got.MapIndex(got.MapKeys()[0]))
	case want.Kind() != reflect.Struct || !want.Type().Field(0).IsExported() || got.IsZero():
		return []string{place}
	}
	var lost []string
	for i := range want.NumField() {
		lost = append(lost, lostFields(want.Type().Name()+"."+want.Type().Field(i).Name, want.Field(i), got.Field(i))...)
	}
	return lost
}

func TestEveryFieldOfTheStateIsStoredOrLeftOutOnPurpose(t *testing.T) {
	want := populated(t)
	content, err := Of(want, everything, "1.0").Encode()
	if err != nil {
		t.Fatal(err)
	}
	s, err := Read("file", bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	got := state.Estate{Time: s.Time, Store: s.Store, Controllers: s.Controllers}
	for _, field := range lostFields("Estate", reflect.ValueOf(want), reflect.ValueOf(got)) {
		t.Errorf("%s is lost: give it a key in format_controller.go or format_model.go, or a reason in notStored", field)
	}
}

// numberedConstants counts the constants of each type that is numbered with iota.
func numberedConstants(t *testing.T, patterns ...string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, pattern := range patterns {
		files, _ := filepath.Glob(pattern) // the patterns are sound
		for _, file := range files {
			syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			for _, declaration := range syntax.Decls {
				block, isBlock := declaration.(*ast.GenDecl)
				if !isBlock || block.Tok != token.CONST || len(block.Specs) < 2 {
					continue
				}
				typeName, typed := block.Specs[0].(*ast.ValueSpec).Type.(*ast.Ident)
				if typed && len(block.Specs[1].(*ast.ValueSpec).Values) == 0 {
					counts[typeName.Name] = len(block.Specs)
				}
			}
		}
	}
	return counts
}

func TestEveryNumberedConstantHasAName(t *testing.T) {
	named := map[string]int{
		"Completeness": len(completenessNames), "FaultKind": len(faultKindNames), "DialStage": len(dialStageNames),
		"SAASFault": len(saasFaultNames), "OfferAccess": len(offerAccessNames), "ModelAccess": len(modelAccessNames),
	}
	counted := numberedConstants(t, "../state/*.go", "../juju/access.go")
	for typeName, count := range counted {
		if !slices.Contains([]string{"Kind", "AddressClass", "Presence"}, typeName) && named[typeName] != count {
			t.Errorf("%s has %d constants, and format_controller.go names %d", typeName, count, named[typeName])
		}
	}
	if len(counted) < len(named) {
		t.Errorf("found only %v", counted)
	}
}
