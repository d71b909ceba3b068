package check

import (
	"slices"
	"testing"

	"juju-xrel/internal/finding"
)

func TestNoFileHasASayInWhatIsSentWhoMaySendItOrWhetherItWorked(t *testing.T) {
	liveOnly := []finding.ID{
		"target", "endpoint-match", "offer-conflict", "saas-conflict", "access",
		"relation-health", "manifest-drift", "removal-impact",
	}
	w := newWorld()
	p := w.plan(t)
	w.snapshot.WithFacts = w.snapshot.With()
	for _, c := range All() {
		sawFile := false
		c.Run = func(in *Input) []Finding {
			sawFile = sawFile || in.Graph == w.snapshot.WithFacts
			return nil
		}
		newInput(w.snapshot, p).usingFacts(newInput).findingsWithFacts(c)
		if slices.Contains(liveOnly, c.ID) && sawFile || c.ID == "endpoint-limit" && !sawFile {
			t.Errorf("%s was shown the file: %t", c.ID, sawFile)
		}
	}
}
