package render

import (
	"fmt"
	"slices"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// stillBroken explains what a check after the run has found. recheck may be nil.
func (p *printer) stillBroken(recheck *apply.Recheck) {
	if recheck != nil {
		p.findings(recheck.Broken)
	}
}

// recheckSummary never says that all is well where a check warns or could not decide.
func recheckSummary(recheck *apply.Recheck) string {
	if len(recheck.Broken) > 0 {
		return prose.Count(len(recheck.Broken), "fault") + " left"
	}
	if slices.ContainsFunc(recheck.Findings, func(f finding.Finding) bool { return f.Status == finding.Fail && f.Ignored }) {
		return "only checks that you chose to ignore still fail. Run doctor to see them"
	}
	doubts := lists.Filter(recheck.Findings, func(f finding.Finding) bool { return needsExplaining(f) && !f.Ignored })
	if len(doubts) == 0 {
		return "the checks find nothing broken"
	}
	return fmt.Sprintf("the checks find nothing broken. Run doctor to see %s",
		prose.Count(len(doubts), "other finding"))
}
