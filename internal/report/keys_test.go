package report

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

// addKeys records the path of every key that a value of the type can have in JSON.
func addKeys(keys map[string]bool, path string, typ reflect.Type) {
	for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice {
		typ = typ.Elem()
	}
	if typ.Kind() != reflect.Struct {
		return
	}
	for field := range typ.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Anonymous:
			addKeys(keys, path, field.Type)
		case name != "" && name != "-":
			keys[path+"."+name] = true
			addKeys(keys, path+"."+name, field.Type)
		}
	}
}

func TestEveryReleasedKeyIsStillThere(t *testing.T) {
	released, err := os.ReadFile("../../testdata/formats/keys-v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	keys := map[string]bool{}
	addKeys(keys, "plan", reflect.TypeFor[Document]())
	addKeys(keys, "status", reflect.TypeFor[Status]())
	addKeys(keys, "doctor", reflect.TypeFor[Doctor]())
	addKeys(keys, "offers", reflect.TypeFor[Offers]())
	addKeys(keys, "event", reflect.TypeFor[Event]())
	for key := range strings.FieldsSeq(string(released)) {
		if !keys[key] {
			t.Errorf("%s is gone", key)
		}
	}
}
