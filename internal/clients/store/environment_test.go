package store

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func TestBadVariables(t *testing.T) {
	address := []string{"JUJU_CONTROLLER_ADDRESSES_PROD_1", "192.0.2.10:17070, [2001:db8::1]:17070\n"}
	login := []string{"JUJU_USERNAME_PROD_1", "ci", "JUJU_PASSWORD_PROD_1", "hunter2"}
	with := func(pairs ...string) []string { return slices.Concat(address, login, pairs) }
	for want, pairs := range map[string][]string{
		"JUJU_CONTROLLER_ADDRESSES_PROD_1 is not set": login,
		"JUJU_USERNAME_PROD_1 is not set":             address,
		"JUJU_PASSWORD_PROD_1 is not set":             slices.Concat(address, login[:2]),
		"JUJU_CLIENT_SECRET_PROD_1 is not set":        slices.Concat(address, []string{"JUJU_CLIENT_ID_PROD_1", "id"}),
		"not both":                                    with("JUJU_CLIENT_ID_PROD_1", "id"),
		"must hold the PEM text":                      with("JUJU_CA_CERT_PROD_1", "hunter2"),
		"must list HOST:PORT":                         slices.Concat(login, []string{address[0], "wss://ci:hunter2@host"}),
		`fits both controller "prod-1" and`:           with(),
	} {
		s, err := Open(env(pairs...))
		if err != nil {
			t.Fatal(err)
		}
		err = cmp.Or(s.Has("prod-1"), s.Has("prod.1"))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
