package catalog

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
)

func TestMigrationRefusal(t *testing.T) {
	for _, test := range []struct{ source, target, want string }{
		{"3.6.14", "3.6.9", ""},
		{"3.6.14", "3.5.7", "older"},
		{"2.9.42", "3.6.14", "2.9.43"},
		{"2.9.42", "2.9.60", ""},
		{"2.9.43", "3.6.14", ""},
		{"3.6.14", "4.0.0", "4.0.0"},
		{"3.6.14", "4.0.1", ""},
		{"4.0.11", "4.0.15", ""},
		{"4.0.12", "4.0.15", "4.1"},
		{"4.0.12", "4.1.0", ""},
	} {
		source, _ := juju.ParseVersion(test.source)
		target, _ := juju.ParseVersion(test.target)
		if got := MigrationRefusal(source, target); (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%s to %s: got %q, want %q", test.source, test.target, got, test.want)
		}
	}
}
