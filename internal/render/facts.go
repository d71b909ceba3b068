package render

import (
	"slices"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// Findings explains findings by themselves. It is empty if there are none.
func Findings(screen Screen, findings []finding.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	p := newPrinter(screen)
	p.findings(findings)
	return p.String()
}

func snapshotTime(f finding.Finding) string { return f.AsOf.Format("2006-01-02 15:04 MST") }

// asOf says that a finding rests on the file of --facts.
func (p *printer) asOf(f finding.Finding) {
	if !f.AsOf.IsZero() {
		p.prose(plain, indent, "As of the snapshot of "+snapshotTime(f)+".")
	}
}

// passedAsOf names, among the checks that passed, those that did so by the file of --facts.
func (p *printer) passedAsOf(findings []finding.Finding, passed []string) {
	byFile := lists.Filter(findings, func(f finding.Finding) bool {
		return !f.AsOf.IsZero() && slices.Contains(passed, string(f.ID))
	})
	if len(byFile) > 0 {
		ids := lists.Distinct(lists.Map(byFile, func(f finding.Finding) string { return string(f.ID) }))
		p.prose(plain, indent, "As of the snapshot of "+snapshotTime(byFile[0])+": "+prose.List(ids)+".")
	}
}
