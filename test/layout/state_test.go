package layout_test

import (
	"encoding"
	"go/ast"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"

	"juju-xrel/internal/state"
)

// impurities lists the places in a type that could not be written to a file and read back as they are.
func impurities(path string, typ reflect.Type) []string {
	switch typ.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return []string{path}
	case reflect.Slice, reflect.Array:
		return impurities(path+"[]", typ.Elem())
	case reflect.Map:
		return append(impurities(path+"[key]", typ.Key()), impurities(path+"[]", typ.Elem())...)
	case reflect.Struct:
		// A time or an address hides pointers, but is a value with a text of its own.
		if reflect.PointerTo(typ).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
			return nil
		}
		var found []string
		for field := range typ.Fields() {
			if !field.IsExported() {
				found = append(found, path+"."+field.Name)
				continue
			}
			found = append(found, impurities(path+"."+field.Name, field.Type)...)
		}
		return found
	default:
		return nil
	}
}

func TestImpuritiesAreFound(t *testing.T) {
	type sample struct {
		Time    time.Time
		Subnets []netip.Prefix
		Err     error
		Deep    map[string]state.Fact[[]*int]
		Do      func()
		hidden  int
	}
	got := impurities("", reflect.TypeOf(sample{hidden: 1}))
	if want := []string{".Err", ".Deep[].Value[]", ".Do", ".hidden"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEstateIsPlainData(t *testing.T) {
	for _, path := range impurities("Estate", reflect.TypeFor[state.Estate]()) {
		t.Errorf("%s is a pointer, an interface, a function, a channel or unexported", path)
	}
}

// The workflows are in engine, so a command has no use for what reads a graph or sends a step.
func TestCommandsLeaveTheWorkToTheEngine(t *testing.T) {
	forbidden := []string{
		"apply.Run", "check.Run", "doctor.Examine", "plan.Make", "topology.New", "clients.New", "observe.Reader",
	}
	for _, file := range sources(t) {
		if file.dir != "cmd/juju-xrel" {
			continue
		}
		for node := range ast.Preorder(file.syntax) {
			selector, isSelector := node.(*ast.SelectorExpr)
			if !isSelector {
				continue
			}
			from, isName := selector.X.(*ast.Ident)
			if isName && slices.Contains(forbidden, from.Name+"."+selector.Sel.Name) {
				t.Errorf("%s uses %s.%s, which is for internal/engine", file.name, from.Name, selector.Sel.Name)
			}
		}
	}
}
