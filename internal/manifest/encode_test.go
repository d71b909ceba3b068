package manifest

import (
	"flag"
	"net/netip"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"juju-xrel/internal/juju"
)

// TestMain seeds the properties. -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestEncode(t *testing.T) {
	request, _ := parse(readFile(t, frozenFile))
	gone := juju.OfferURL{Model: bench, Name: "gone"}
	got, err := Encode(request, []Note{
		{Offer: gone, Text: "cannot be read"},
		{Offer: request.Offers[0].URL, Text: "a note that is long enough to wrap, since it goes on well past the eightieth column"},
		{Text: "twice"}, {Text: "twice"},
		{Text: "forged\noffers: []\x1b[2J"},
	})
	want := dedent(`
	# forged offers: []\x1b[2J
	# twice
	# lxd:admin/bench.gone: cannot be read
	version: 1
	offers:
	  # a note that is long enough to wrap, since it goes on well past the eightieth
	  #   column
	  - url: maas:cos.loki
	  - url: maas:cos.prometheus
	    endpoints: [receive-remote-write]
	    consumers:
	      - application: lxd:bench.grafana-agent
	        endpoint: receive-remote-write
	  - url: microk8s:admin/db.postgresql
	    application: postgresql-k8s
	    endpoints: [database, metrics-endpoint]
	    grant:
	      ann@example.test: admin
	      bob: consume
	      everyone@external: read
	    ignore: [manifest-drift]
	    consumers:
	      - lxd:admin/bench.sysbench
	      - application: maas:ops/shop.till:db
	        endpoint: database
	        saas: ledger
	        via: [198.51.100.0/24, '2001:db8::/32']
	        consume-as: bob
	        ignore: [workload-address]
	`)
	if err != nil || string(got) != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
	}
}

func TestEncodeRefusesWhatCouldNotBeReadAgain(t *testing.T) {
	url := juju.OfferURL{Model: juju.ModelRef{Controller: "a/b", Name: "db"}, Name: "pg"}
	_, err := Encode(Request{Offers: []OfferRequest{{URL: url}}}, nil)
	wantError(t, Request{}, err, "cannot write a manifest that could be read again")
}

// name favours words that mean something to YAML.
func name(pattern string, awkward ...string) *rapid.Generator[string] {
	return rapid.OneOf(rapid.SampledFrom(awkward), rapid.StringMatching(pattern).Filter(func(s string) bool { return len(s) < 100 }))
}

func isPlain(model juju.ModelRef) bool { return !IsPattern(model.Controller) }

func optional(g *rapid.Generator[string]) *rapid.Generator[string] {
	return rapid.OneOf(rapid.Just(""), g)
}

var (
	anyApplication = name(juju.ApplicationPattern, "null", "no", "true", "y")
	anyEndpoint    = name(juju.EndpointPattern, "null", "on", "false", "n")
	anyUser        = name(juju.UserPattern, "null", "NULL", "007", "1e3", "0x1F", "1.50", "2024-01-02", "No")
	anyIgnores     = rapid.SliceOfN(rapid.SampledFrom(ignorable), 0, 3)
	anyModel       = rapid.Custom(func(t *rapid.T) juju.ModelRef {
		return juju.ModelRef{
			Controller: name(`[!-.0-9;-~]{1,4}`, "- a", "a #b", "*a", "&a", "!a", "'a", "[a", "%a", "bücher", "12", "<<").Draw(t, "controller"),
			Owner:      optional(anyUser).Draw(t, "owner"),
			Name:       name(juju.ModelPattern, "30", "null").Draw(t, "model"),
		}
	})
	anyCIDR = rapid.Custom(func(t *rapid.T) netip.Prefix {
		size := rapid.SampledFrom([]int{4, 16}).Draw(t, "size")
		address, _ := netip.AddrFromSlice(rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "address"))
		return netip.PrefixFrom(address, rapid.IntRange(1, 8*size).Draw(t, "bits")).Masked()
	})
	anyGrant = rapid.Custom(func(t *rapid.T) juju.Grant {
		return juju.Grant{User: anyUser.Draw(t, "user"), Access: juju.OfferAccess(rapid.IntRange(1, 3).Draw(t, "level"))}
	})
	anyConsumer = rapid.Custom(func(t *rapid.T) ConsumerRequest {
		return ConsumerRequest{
			Application:   juju.ApplicationRef{Model: anyModel.Filter(isPlain).Draw(t, "model"), Name: anyApplication.Draw(t, "name"), Endpoint: optional(anyEndpoint).Draw(t, "own endpoint")},
			OfferEndpoint: optional(anyEndpoint).Draw(t, "endpoint"),
			SAAS:          optional(anyApplication).Draw(t, "saas"),
			Via:           rapid.SliceOfN(anyCIDR, 0, 3).Draw(t, "via"),
			ConsumeAs:     optional(anyUser).Draw(t, "consume-as"),
			Ignore:        anyIgnores.Draw(t, "ignore"),
		}
	})
	anyOffer = rapid.Custom(func(t *rapid.T) OfferRequest {
		return OfferRequest{
			URL:         juju.OfferURL{Model: anyModel.Draw(t, "model"), Name: anyApplication.Draw(t, "name")},
			Application: optional(anyApplication).Draw(t, "application"),
			Endpoints:   rapid.SliceOfN(anyEndpoint, 0, 3).Draw(t, "endpoints"),
			Grants:      rapid.SliceOfN(anyGrant, 0, 3).Draw(t, "grants"),
			Ignore:      anyIgnores.Draw(t, "ignore"),
			Consumers:   rapid.SliceOfNDistinct(anyConsumer, 0, 4, func(c ConsumerRequest) juju.ApplicationRef { return c.Application }).Draw(t, "consumers"),
		}
	})
	anyOffers = rapid.SliceOfNDistinct(anyOffer, 0, 4, func(o OfferRequest) juju.OfferURL { return o.URL })
)

func TestParseReadsBackWhatEncodeWrote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		request := Request{Offers: anyOffers.Draw(t, "offers")}
		notes := []Note{{Text: rapid.String().Draw(t, "note")}}
		for _, offer := range request.Offers {
			notes = append(notes, Note{offer.URL, rapid.String().Draw(t, "note")})
		}
		checkRoundTrip(t, request, notes)
	})
}

// checkRoundTrip gives the text that it wrote.
func checkRoundTrip(t interface{ Fatalf(string, ...any) }, request Request, notes []Note) string {
	want, err := request.Normalise()
	if err != nil {
		t.Fatalf("%v", err)
	}
	text, err := Encode(request, notes)
	if err != nil {
		t.Fatalf("%v", err)
	}
	if got, err := parse(string(text)); err != nil || describe(got) != describe(want) {
		t.Fatalf("got %v\n%s\nwant\n%s\nfrom\n%s", err, describe(got), describe(want), text)
	}
	return string(text)
}

func TestOrderAndSplittingAlterNoByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		offers := anyOffers.Draw(t, "offers")
		var pieces []OfferRequest
		for _, offer := range offers {
			for consumer := range slices.Chunk(offer.Consumers, 1) {
				pieces = append(pieces, OfferRequest{URL: offer.URL, Consumers: consumer})
			}
			for grant := range slices.Chunk(offer.Grants, 1) {
				pieces = append(pieces, OfferRequest{URL: offer.URL, Grants: grant})
			}
			offer.Consumers, offer.Grants = nil, nil
			pieces = append(pieces, offer)
		}
		got := checkRoundTrip(t, Request{Offers: rapid.Permutation(pieces).Draw(t, "order")}, nil)
		if want := checkRoundTrip(t, Request{Offers: offers}, nil); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}
