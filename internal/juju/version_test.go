package juju_test

import (
	"testing"

	"juju-xrel/internal/juju"
)

func TestVersions(t *testing.T) {
	var previous juju.Version
	for _, test := range []struct {
		text, shown        string
		atLeast36, untried bool
	}{
		{"2.9.47", "2.9.47", false, false},
		{"3.4-beta1", "3.4-beta1", false, false},
		{"3.6-rc2.1", "3.6-rc2", true, false},
		{"3.6.9", "3.6.9", true, false},
		{"3.6.14.1", "3.6.14", true, false},
		{"3.10.0", "3.10.0", true, false},
		{"4.0.12", "4.0.12", true, false},
		{"4.1-beta1", "4.1-beta1", true, true},
		{"5.0.0", "5.0.0", true, true},
	} {
		v, err := juju.ParseVersion(test.text)
		if err != nil || v.String() != test.shown || v.AtLeast(3, 6) != test.atLeast36 || v.Untried() != test.untried {
			t.Errorf("%s: got %v, %v; at least 3.6 %v, untried %v", test.text, v, err, v.AtLeast(3, 6), v.Untried())
		}
		if previous.Compare(v) >= 0 || v.Compare(previous) <= 0 {
			t.Errorf("%v is not older than %v", previous, v)
		}
		previous = v
	}
}

func TestNotVersions(t *testing.T) {
	for _, text := range []string{"", "3", "3.6", "v3.6.1", "3.6.x", "3.6-beta", "3.6.1\n", "3.6.99999999999999999999"} {
		if v, err := juju.ParseVersion(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, v)
		}
	}
}
