package juju_test

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
)

func TestParseScope(t *testing.T) {
	scope := func(controller, owner, model, offer string) juju.Scope {
		return juju.Scope{Model: juju.ModelRef{Controller: controller, Owner: owner, Name: model}, Offer: offer}
	}
	for text, want := range map[string]juju.Scope{
		"maas":                        scope("maas", "", "", ""),
		"maas:":                       scope("maas", "", "", ""),
		"jaas.example.com":            scope("jaas.example.com", "", "", ""),
		"jaas.example.com:db":         scope("jaas.example.com", "", "db", ""),
		"maas:db.pg":                  scope("maas", "", "db", "pg"),
		"maas:a.lee@example.com/db":   scope("maas", "a.lee@example.com", "db", ""),
		"a.b:a.lee@example.com/db.pg": scope("a.b", "a.lee@example.com", "db", "pg"),
	} {
		got, err := juju.ParseScope(text)
		if err != nil || got != want || got.String() != strings.TrimSuffix(text, ":") {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"":              "not a valid controller name",
		":db":           "not a valid controller name",
		"admin/db":      "not a valid controller name",
		"maas:db.":      "not a valid offer name",
		"maas:.pg":      "not a valid model name",
		"maas:db.pg.x":  "not a valid model name",
		"maas:db.pg:db": "a scope names no endpoint",
	} {
		if _, err := juju.ParseScope(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
