// The race detector multiplies allocations and time, and has nothing to find here.

//go:build !race

package manifest

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
)

// numbered repeats a format, whose verbs are given the number of each copy.
func numbered(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func relations(n int) string { return inOffer + "  consumers:\n" + numbered(n, "  - lxd:m%d.till\n") }

func TestExactly8MiB(t *testing.T) {
	text := inOffer + strings.Repeat("\n", MaxSize-len(inOffer))
	request, err := parse(text)
	wantRequest(t, request, err, "k8s:db.pg")
	request, err = parse(text + "\n")
	wantError(t, request, err, "m.yaml: cannot read a manifest of more than 8 MiB")
}

type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestAnEndlessStreamIsLeftUnread(t *testing.T) {
	var stream endless
	request, err := Parse("-", &stream, someChecks)
	wantError(t, request, err, "-: cannot read a manifest of more than 8 MiB")
	if stream.read > MaxSize+1 {
		t.Errorf("%d bytes were read", stream.read)
	}
}

func TestExactly10000Relations(t *testing.T) {
	full, err := parse(relations(MaxRelations))
	if err != nil || full.Relations() != MaxRelations {
		t.Fatalf("got %d relations, %v", full.Relations(), err)
	}
	request, err := parse(relations(MaxRelations + 1))
	wantError(t, request, err, "m.yaml:10004: cannot take more than 10000 relations in one request")

	one, _ := parse(inConsumer)
	request, err = Merge(full, one)
	wantError(t, request, err, "cannot take more than 10000 relations in one request")
}

func TestExactly50000Grants(t *testing.T) {
	full, err := parse(inOffer + "  grant:\n" + numbered(MaxGrants, "    user%d: read\n"))
	if err != nil || len(full.Offers[0].Grants) != MaxGrants {
		t.Fatal(err)
	}
	one, _ := parse("offers: {url: 'k8s:db.redis', grant: {bob: read}}")
	request, err := Merge(full, one)
	wantError(t, request, err, "cannot take more than 50000 grants in one request")
}

// Each file may be within its own limits.
func TestAUnionIsRefusedAsItGrows(t *testing.T) {
	offer := func(i int) OfferRequest { return OfferRequest{URL: juju.OfferURL{Name: strconv.Itoa(i)}} }
	pattern := func(i int) OfferRequest {
		consumer := ConsumerRequest{Application: juju.ApplicationRef{Name: strconv.Itoa(i) + "*"}}
		return OfferRequest{Patterns: []Pattern{{Consumer: consumer}}}
	}
	for want, entry := range map[error]func(int) OfferRequest{errTooManyOffers: offer, errTooManyPatterns: pattern} {
		var union Union
		var err error
		for i := 0; i < 2*maxOffers && err == nil; i++ {
			err = union.Add(Request{Offers: []OfferRequest{entry(i)}})
		}
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestASyntaxErrorDeepInALargeFileHasItsLine(t *testing.T) {
	request, err := parse(relations(MaxRelations) + " saas: a\n")
	wantError(t, request, err, "m.yaml:10004: cannot read the YAML: did not find expected key")
}

// The bound on keys and values must not undercut the one on relations.
func TestTheLargestRequestMayUseEveryKey(t *testing.T) {
	request, err := parse("offers:\n" + numbered(MaxRelations, dedent(`
	- url: k8s:admin/m%[1]d.pg
	  application: postgresql
	  endpoints: [database, metrics]
	  grant: {ann: read, bob: consume}
	  ignore: [ingress, access]
	  consumers:
	  - application: lxd:admin/m%[1]d.till:db
	    endpoint: database
	    saas: ledger
	    via: [192.0.2.0/24, 198.51.100.0/24]
	    consume-as: bob
	    ignore: [ingress, access]
	`)))
	if err != nil || request.Relations() != MaxRelations {
		t.Errorf("got %d relations, %v", request.Relations(), err)
	}
}

// Bytes allocated in all bound both the memory held and the work done, with no clock.
func TestCostIsBounded(t *testing.T) {
	const tooManyValues = "more than 500000 keys and values"
	doubling := "offers:\n- &m0 {url: 'k8s:db.pg'}\n"
	for i := range 60 {
		doubling += fmt.Sprintf("- &m%d {<<: [*m%d, *m%[2]d]}\n", i+1, i)
	}
	for _, test := range []struct {
		summary, yaml, refusal string
		mebibytes              uint64
	}{
		{"a million relations through an alias", inOffer + "  consumers: &all [" + numbered(1000, "'lxd:m%d.till',") + "]\n" + numbered(1000, "- {url: 'k8s:m%d.pg', consumers: *all}\n"), "more than 10000 relations", 16},
		{"merges that double sixty times", doubling, tooManyValues + ", with aliases expanded", 64},
		{"a long value through an alias", inOffer + "  endpoints: &all [&e " + strings.Repeat("e", 500) + strings.Repeat(", *e", 1000) + "]\n" + numbered(1000, "- {url: 'k8s:m%d.pg', endpoints: *all}\n"), "more than 8 MiB, with aliases expanded", 16},
		{"8 MiB of list items", "offers: [" + strings.Repeat("a,", MaxSize/2-8) + "]", tooManyValues, 64},
		{"8 MiB of dashes", strings.Repeat("-\n", MaxSize/2), tooManyValues, 64},
		{"8 MiB of brackets", strings.Repeat("[", MaxSize), tooManyValues, 64},
		{"8 MiB of comments", inOffer + strings.Repeat("#\n\n", MaxSize/3-20), "", 128},
		{"three nodes to each comma", "offers: [" + strings.Repeat(`"":a,`, 490_000) + "]", tooManyValues, 64},
		{"the most nodes that are parsed", "offers: [{" + strings.Repeat("a,", 499_000) + "}]", `unknown key "a"`, 384},
		{"the most nodes before a mistake", "offers: [{" + strings.Repeat("a,", 499_000), "cannot read the YAML", 384},
		{"the most nodes to locate a mistake in", "offers: [{" + strings.Repeat("a,", 99_000), "cannot read the YAML", 384},
		{"deep nesting", strings.Repeat("[", 20_000), "exceeded max depth", 64},
		{"one offer in many entries", "offers:\n" + numbered(20_000, "- {url: 'k8s:db.pg', endpoints: e%d}\n"), "", 96},
		{"very many grants", inOffer + "  grant:\n" + numbered(50_000, "    user%d: read\n"), "", 96},
	} {
		t.Run(test.summary, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := parse(test.yaml)
			runtime.ReadMemStats(&after)
			if (err != nil) != (test.refusal != "") || err != nil && !strings.Contains(err.Error(), test.refusal) {
				t.Errorf("got %v, want %q", err, test.refusal)
			}
			if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > test.mebibytes {
				t.Errorf("%d MiB were allocated, want at most %d", used, test.mebibytes)
			}
		})
	}
}
