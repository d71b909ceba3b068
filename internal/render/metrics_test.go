package render

import (
	"slices"
	"testing"

	"juju-xrel/internal/finding"
)

func TestForeignTextStaysInItsLabel(t *testing.T) {
	g := newGauge("up", "Help.", "name")
	g.add(1, "a\"} 0\nb\\")
	if got, want := g.lines[2], `up{name="a\"} 0\\nb\\"} 1`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFindingsAreCountedWithTheirZeros(t *testing.T) {
	failed := finding.Finding{ID: "access", Status: finding.Fail}
	lines := findingsGauge([]finding.Finding{failed, failed, {ID: "ingress", Status: finding.Pass}}).lines
	for _, want := range []string{
		`juju_xrel_findings{check="access",status="fail"} 2`,
		`juju_xrel_findings{check="ingress",status="pass"} 1`,
		`juju_xrel_findings{check="ingress",status="fail"} 0`,
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("no %s", want)
		}
	}
}
