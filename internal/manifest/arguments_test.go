package manifest

import (
	"errors"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
)

func currently(model juju.ModelRef) func() (juju.ModelRef, error) {
	return func() (juju.ModelRef, error) { return model, nil }
}

var bench = juju.ModelRef{Controller: "lxd", Owner: "admin", Name: "bench"}

// argumentCases are read with lxd:admin/bench as the current model, unless they say otherwise.
var argumentCases = []struct {
	summary       string
	arguments     Arguments
	want, refusal string
}{{
	summary:   "the offer's endpoint goes to every consumer",
	arguments: Arguments{Offer: "k8s:db.pg:database", Consumers: []string{"maas:ops/shop.till:db", "maas:shop.web", "maas:shop.web"}},
	want: `
	k8s:db.pg endpoints=[database]
	  maas:shop.web endpoint=database
	  maas:ops/shop.till:db endpoint=database`,
}, {
	summary:   "a missing model is the current one, and a named model does not take its owner",
	arguments: Arguments{Offer: "db.pg", Consumers: []string{"till:db", "shop.web"}},
	want: `
	lxd:db.pg
	  lxd:shop.web
	  lxd:admin/bench.till:db`,
}, {
	summary: "flags are the manifest's keys, and lists may be joined by commas",
	arguments: Arguments{
		Offer: "k8s:db.pg", Consumers: []string{"till"}, Application: "postgresql", SAAS: "ledger", ConsumeAs: "bob@local",
		Grants: []string{"bob", "ann=admin, cy=read", "bob=read"}, Via: []string{"198.51.100.0/24,192.0.2.0/24"},
	},
	want: `
	k8s:db.pg application=postgresql grant=[{ann admin} {bob consume} {cy read}]
	  lxd:admin/bench.till saas=ledger via=[192.0.2.0/24 198.51.100.0/24] consume-as=bob`,
},
	{summary: "an offer called yaml", arguments: Arguments{Offer: "lxd:shop.yaml"}, want: "lxd:shop.yaml"},
	{summary: "a file without -f", arguments: Arguments{Offer: "shop.yaml"}, refusal: `"shop.yaml" looks like a file: pass a manifest with -f`},
	{summary: "no offer", refusal: "no offer is named"},
	{summary: "an offer with no model", arguments: Arguments{Offer: "pg"}, refusal: `cannot read offer "pg": it needs both a model and a name`},
	{summary: "a unit as a consumer", arguments: Arguments{Offer: "db.pg", Consumers: []string{"till/0"}}, refusal: `cannot read consumer "till/0"`},
	{summary: "a bad application", arguments: Arguments{Offer: "db.pg", Application: "PG"}, refusal: `cannot read --application: "PG" is not a valid`},
	{summary: "an empty level", arguments: Arguments{Offer: "db.pg", Grants: []string{"bob="}}, refusal: `cannot read --grant: "" is not an access level`},
	{summary: "an empty user", arguments: Arguments{Offer: "db.pg", Grants: []string{""}}, refusal: `cannot read --grant: "" is not a valid user name`},
	{summary: "a bad SAAS", arguments: Arguments{Offer: "db.pg", Consumers: []string{"till"}, SAAS: "pg-2"}, refusal: `cannot read --saas: "pg-2" is not a valid SAAS name`},
	{summary: "a bad user", arguments: Arguments{Offer: "db.pg", Consumers: []string{"till"}, ConsumeAs: "b"}, refusal: `cannot read --consume-as: "b" is not`},
	{summary: "a bad CIDR", arguments: Arguments{Offer: "db.pg", Consumers: []string{"till"}, Via: []string{"::/0"}}, refusal: `cannot read --via: "::/0" would admit every address`},
	{summary: "--saas with no consumer", arguments: Arguments{Offer: "db.pg", SAAS: "ledger"}, refusal: "--saas applies to a consumer"},
	{summary: "--via with no consumer", arguments: Arguments{Offer: "db.pg", Via: []string{"192.0.2.0/24"}}, refusal: "--via applies to a consumer"},
	{summary: "--consume-as with no consumer", arguments: Arguments{Offer: "db.pg", ConsumeAs: "bob"}, refusal: "--consume-as applies to a consumer"},
	{
		summary:   "no current model",
		arguments: Arguments{Offer: "db.pg", Consumers: []string{"till"}, Current: currently(juju.ModelRef{Controller: "lxd"})},
		refusal:   `cannot tell which model "till" is in: there is no current model, so write controller:model.till or pass -m`,
	},
	{
		summary:   "no current controller",
		arguments: Arguments{Offer: "db.pg", Current: currently(juju.ModelRef{})},
		refusal:   `cannot tell which controller "db.pg" is on`,
	},
}

func TestArguments(t *testing.T) {
	for _, test := range argumentCases {
		t.Run(test.summary, func(t *testing.T) {
			if test.arguments.Current == nil {
				test.arguments.Current = currently(bench)
			}
			request, err := test.arguments.Request()
			if test.refusal != "" {
				wantError(t, request, err, test.refusal)
				return
			}
			wantRequest(t, request, err, test.want)
			if request.FromManifest {
				t.Error("arguments pass for a full list of consumers")
			}
		})
	}
}

func TestDefaultsAreReadOnlyWhenNeeded(t *testing.T) {
	for words, want := range map[string]int{"k8s:db.pg lxd:shop.till": 0, "db.pg till shop.web": 1, "db.pg Till": 0} {
		calls, fields := 0, strings.Fields(words)
		_, _ = Arguments{Offer: fields[0], Consumers: fields[1:], Current: func() (juju.ModelRef, error) { calls++; return bench, nil }}.Request()
		if calls != want {
			t.Errorf("%s: the defaults were read %d times, want %d", words, calls, want)
		}
	}
	errStore := errors.New("no store")
	_, err := Arguments{Offer: "db.pg", Current: func() (juju.ModelRef, error) { return juju.ModelRef{}, errStore }}.Request()
	if !errors.Is(err, errStore) {
		t.Errorf("got %v, want the store's error", err)
	}
}
