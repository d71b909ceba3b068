package main

import (
	"math"
	"os"
	"path/filepath"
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
	relate := []string{"GetConsumeDetails", "Consume", "AddRelation"}
	for _, method := range slices.Concat([]string{"Offer", "ModifyOfferAccess"}, relate, relate) {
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

var usual = bench{roundTrip: 50 * time.Millisecond}

func TestTargetsAreJudged(t *testing.T) {
	took := func(d time.Duration) sample { return sample{usage: usage{Wall: d}} }
	measured := results{
		"plan 1": took(time.Second), "plan 200": took(1200 * time.Millisecond),
		"apply 200, no wait": took(time.Second), "baseline 200": took(time.Minute),
	}
	for i, c := range confirmedCases() {
		measured[c.name] = sample{afterWorking: 2*time.Second + time.Duration(i%4)*300*time.Millisecond}
	}
	table := targetTable(usual.targets(measured, 12e6))
	for _, row := range []string{
		"from the moment that it works, worst case | at most 2.6 s | 2.90 s, missed |",
		"`plan` of 1, in round trips | at most 7 | 20.0, missed |",
		"`plan` of 200, against `plan` of 1 | at most 1.5 | 1.20 |",
		"times as fast as the baseline | at least 160 | 60.0, missed |",
		"| at most 20 MB | 12.0 MB |",
	} {
		if !strings.Contains(table, row) {
			t.Errorf("no row %q in:\n%s", row, table)
		}
	}
	if rows := strings.Count(table, "\n") - 2; rows != 5 {
		t.Errorf("%d rows, but only 5 targets were measured:\n%s", rows, table)
	}
}

// A target that named no case would be left out of every run, and so never be missed.
func TestThePageHasTheTypicalCasesAndEveryTarget(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/performance.md")
	if err != nil {
		t.Fatal(err)
	}
	want, measured := []string{caseHeader, targetHeader}, results{}
	for _, c := range allCases() {
		measured[c.name] = sample{usage: usage{Wall: 1, CPU: 1, PeakBytes: 1}, calls: 1, connections: 1, afterWorking: 1}
	}
	for _, name := range typicalCases {
		if _, exists := measured[name]; !exists {
			t.Errorf("there is no case %q", name)
		}
		want = append(want, "| "+name+" |")
	}
	for _, target := range usual.targets(measured, 1) {
		if math.IsNaN(target.figure) {
			t.Errorf("%s needs a case that does not exist", target.name)
		}
		want = append(want, "| "+target.name+" | "+target.describeBound()+" |")
	}
	for _, text := range want {
		if !strings.Contains(string(page), text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

func TestOnlyTheTablesOfThePageAreReplaced(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	text := func(row string) string { return "Before\n\n" + caseHeader + row + "\n| Other |\n| --- |\n" }
	if err := os.WriteFile(page, []byte(text("| a |\n| b |\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := rewritePage(page, caseHeader+"| $1 |\n"); err != nil {
		t.Fatal(err)
	}
	if err := rewritePage(page, caseHeader, targetHeader); err == nil {
		t.Error("a missing table went unnoticed")
	}
	got, err := os.ReadFile(page)
	if err != nil || string(got) != text("| $1 |\n") {
		t.Errorf("%v; the page reads:\n%s", err, got)
	}
}
