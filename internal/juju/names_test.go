package juju_test

import (
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
)

func TestNames(t *testing.T) {
	user := func(name string) error { _, err := juju.ParseUser(name); return err }
	applications := []string{"a", "postgresql-k8s", "db2", "a-1b"}
	notApplications := []string{"", "2db", "db-2", "db-", "a--b", "Db", "a_b", "a.b", "db\n", "db/0"}
	for _, test := range []struct {
		kind           string
		check          func(string) error
		valid, invalid []string
	}{
		{"controller", juju.CheckControllerName, []string{"lxd", "Prod_1", "jaas.example.test", "my cloud", "bücher"}, []string{"", "a:b", "a/b", " a", "a\n", "a\x1b[2J", "\xff"}},
		{"model", juju.CheckModelName, []string{"db", "2024", "a--b", "a-"}, []string{"", "-a", "Db", "a_b", "a.b", "db\n"}},
		{"application", juju.CheckApplicationName, applications, notApplications},
		{"offer", juju.CheckOfferName, applications, notApplications},
		{"SAAS", juju.CheckSAASName, applications, notApplications},
		{"endpoint", juju.CheckEndpointName, []string{"db", "db-2", "db_admin", "juju-info"}, []string{"", "2db", "db-", "a__b", "Db", "a:b"}},
		{"user", user, []string{"bo", "Bob", "a.b+c-d", "ann@example.test", juju.Everyone}, []string{"", "b", "-bob", "bob.", "a_b", "bob@", "@local", "aa@bb@cc", "bob\n"}},
	} {
		for _, name := range test.valid {
			if err := test.check(name); err != nil {
				t.Errorf("%s %q: %v", test.kind, name, err)
			}
		}
		for _, name := range test.invalid {
			err := test.check(name)
			if err == nil || !strings.Contains(err.Error(), "not a valid "+test.kind+" name") || err.Error() != prose.Printable(err.Error()) {
				t.Errorf("%s %q: got %q, want a printable refusal", test.kind, name, err)
			}
		}
	}
}

func TestParseUserDropsTheLocalDomain(t *testing.T) {
	for name, want := range map[string]string{"bob@local": "bob", "Bob": "Bob", "bob@external": "bob@external", "bob@local.test": "bob@local.test"} {
		if got, err := juju.ParseUser(name); got != want || err != nil {
			t.Errorf("ParseUser(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestIsExternalUser(t *testing.T) {
	for name, want := range map[string]bool{"bob": false, "bob@local": false, "bob@external": true, juju.Everyone: true} {
		if got := juju.IsExternalUser(name); got != want {
			t.Errorf("IsExternalUser(%q) = %v", name, got)
		}
	}
}

func TestSameUserAndOwner(t *testing.T) {
	for _, test := range []struct {
		a, b        string
		user, owner bool
	}{
		{"bob", "bob", true, true},
		{"Bob", "bob@local", true, true},
		{"bob", "bob@external", false, false},
		{"bob", "rob", false, false},
		{"ann+ops@example.test", "ann-ops-example-test", false, true},
		{"ann.lee", "ann+lee", false, false}, // alike once hyphenated, but neither is the other's short form
		{"", "admin", false, false},
	} {
		for _, pair := range [][2]string{{test.a, test.b}, {test.b, test.a}} {
			if user, owner := juju.SameUser(pair[0], pair[1]), juju.SameOwner(pair[0], pair[1]); user != test.user || owner != test.owner {
				t.Errorf("%q: same user %v and owner %v, want %v and %v", pair, user, owner, test.user, test.owner)
			}
		}
	}
}
