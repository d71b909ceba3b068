package manifest_test

import (
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
)

func TestParseVia(t *testing.T) {
	for text, want := range map[string]string{
		"198.51.100.0/24": "198.51.100.0/24",
		"198.51.100.7/24": "198.51.100.0/24",
		"2001:DB8::/32":   "2001:db8::/32",
		"198.51.100.7":    "for this one address write 198.51.100.7/32",
		"2001:db8::1":     "for this one address write 2001:db8::1/128",
		"0.0.0.0/0":       "would admit every address",
		"::/0":            "would admit every address",
		"198.51.100.0/33": "is not a CIDR such as",
		"010.0.0.0/8":     "is not a CIDR such as", // octal to some readers, decimal to others
		"fe80::1%eth0":    "is not a CIDR such as",
	} {
		cidr, err := manifest.ParseVia(text)
		if err == nil && cidr.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want %s", text, cidr, err, want)
		}
	}
}

func TestNormaliseUnitesAndSorts(t *testing.T) {
	pg, redis := offerURL(t, "lxd:db.pg"), offerURL(t, "lxd:db.redis")
	till, web := juju.ApplicationRef{Name: "till"}, juju.ApplicationRef{Name: "web"}
	low, high := netip.MustParsePrefix("192.0.2.0/24"), netip.MustParsePrefix("198.51.100.0/24")
	given := func() manifest.Request {
		return manifest.Request{FromManifest: true, Ignore: []manifest.CheckID{"ingress", "access", "ingress"}, Offers: []manifest.OfferRequest{
			{URL: redis},
			{URL: pg, Endpoints: []string{"metrics", "db"}, Grants: []juju.Grant{{User: "bob", Access: juju.OfferAdmin}}, Consumers: []manifest.ConsumerRequest{
				{Application: web, OfferEndpoint: "metrics"}, {Application: till, SAAS: "ledger", Via: []netip.Prefix{high, low}},
			}},
			{URL: pg, Application: "postgresql", Endpoints: []string{"db"}, Grants: []juju.Grant{{User: "bob", Access: juju.OfferRead}}, Consumers: []manifest.ConsumerRequest{
				{Application: till, ConsumeAs: "bob", Via: []netip.Prefix{high}}, {Application: web},
			}},
		}}
	}
	want := manifest.Request{FromManifest: true, Ignore: []manifest.CheckID{"access", "ingress"}, Offers: []manifest.OfferRequest{
		{URL: pg, Application: "postgresql", Endpoints: []string{"db", "metrics"}, Grants: []juju.Grant{{User: "bob", Access: juju.OfferAdmin}}, Consumers: []manifest.ConsumerRequest{
			{Application: till, SAAS: "ledger", ConsumeAs: "bob", Via: []netip.Prefix{low, high}}, {Application: web}, {Application: web, OfferEndpoint: "metrics"},
		}},
		{URL: redis},
	}}

	request := given()
	got, err := request.Normalise()
	if err != nil || !reflect.DeepEqual(got, want) || got.Relations() != 3 {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	if !reflect.DeepEqual(request, given()) {
		t.Errorf("the request itself changed: %+v", request)
	}
}

func TestAConflictNamesWhereEachValueWasGiven(t *testing.T) {
	url, till := offerURL(t, "lxd:db.pg"), juju.ApplicationRef{Name: "till"}
	for prefix, entry := range map[string]func(value, origin string) manifest.OfferRequest{
		"offer lxd:db.pg has two values for application": func(value, origin string) manifest.OfferRequest {
			return manifest.OfferRequest{URL: url, Application: value, Origin: origin}
		},
		"consumer till has two values for saas": func(value, origin string) manifest.OfferRequest {
			return manifest.OfferRequest{URL: url, Consumers: []manifest.ConsumerRequest{{Application: till, SAAS: value, Origin: origin}}}
		},
		"consumer till has two values for consume-as": func(value, origin string) manifest.OfferRequest {
			return manifest.OfferRequest{URL: url, Consumers: []manifest.ConsumerRequest{{Application: till, ConsumeAs: value, Origin: origin}}}
		},
	} {
		_, err := manifest.Request{Offers: []manifest.OfferRequest{entry("", "f:1"), entry("one", "f:2"), entry("one", "f:3"), entry("two", "")}}.Normalise()
		if _, ok := errors.AsType[*manifest.ConflictError](err); !ok || err.Error() != prefix+`: "one" (f:2) and "two"` {
			t.Errorf("%s: got %v", prefix, err)
		}
	}
}

func TestHighestGrants(t *testing.T) {
	grants := []juju.Grant{{User: "bob", Access: juju.OfferAdmin}, {User: "ann", Access: juju.OfferRead}, {User: "Bob", Access: juju.OfferRead}, {User: "bob@external", Access: juju.OfferConsume}}
	for range 2 {
		if got, want := fmt.Sprint(manifest.HighestGrants(grants)), "[{Bob admin} {ann read} {bob@external consume}]"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		slices.Reverse(grants)
	}
}

func TestEmptySetsAreNil(t *testing.T) {
	if lists.Set([]string{}) != nil || lists.CIDRSet([]netip.Prefix{}) != nil || lists.Strings([]netip.Prefix{}) != nil {
		t.Error("an empty set is not nil, so equal requests would compare unequal")
	}
}

func offerURL(t *testing.T, text string) juju.OfferURL {
	t.Helper()
	url, _, err := juju.ParseOfferURL(text)
	if err != nil {
		t.Fatal(err)
	}
	return url
}
