package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/sandbox"
	"juju-xrel/test/fleet"
)

// A baseline that did more than the four commands would flatter every ratio.
func TestBaselineMakesOnlyTheCallsOfTheFourCommands(t *testing.T) {
	f := fleet.Fleet{Offers: 1, Models: 2}
	sb, err := sandbox.Start(f.Scenario(), sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer sb.Close()
	if err := baseline(sb, f); err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, call := range sb.Calls() {
		got = append(got, call.Method)
	}
	for _, method := range append([]string{"Offer", "ModifyOfferAccess"}, slices.Repeat([]string{"GetConsumeDetails", "Consume", "AddRelation"}, 2)...) {
		want = append(want, "Login", method)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	stats := sb.Stats()
	if n := stats[fleet.Offering].Connections + stats[fleet.Consuming].Connections; n != len(want)/2 {
		t.Errorf("%d connections for %d calls", n, len(want)/2)
	}
	if n := fleet.Working(sb.State()); n != f.Size() {
		t.Errorf("%d working relations, want %d", n, f.Size())
	}
}

func TestTargetsAreJudged(t *testing.T) {
	took := func(d time.Duration) sample { return sample{usage: usage{Wall: d}} }
	results := map[string]sample{"plan 1": took(time.Second), "plan 200": took(2 * time.Second), "apply 200": took(time.Second), "baseline 200": took(time.Minute)}
	var table strings.Builder
	if printTargets(&table, bench{roundTrip: 50 * time.Millisecond}.targets(results, 12e6)) {
		t.Error("missed targets went unnoticed")
	}
	for _, row := range []string{
		`plan 1, in round trips +20.00 +at most 10 +MISSED`,
		`plan 200 / plan 1 +2.00 +at most 3 +met`,
		`baseline 200 / apply 200 +60.00 +at least 100 +MISSED`,
		`status 200 / plan 1 +- .* not measured`,
		`memory of apply 200, MB +- .* not measured`,
	} {
		if !regexp.MustCompile(row).MatchString(table.String()) {
			t.Errorf("no row %q in:\n%s", row, &table)
		}
	}
}
