package render

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// findings explains each cause once, then names the checks that were skipped and those that passed.
func (p *printer) findings(findings []finding.Finding) {
	// Two causes may have one fix, which is given once.
	given := map[string]finding.ID{}
	for _, f := range lists.Filter(findings, needsExplaining) {
		p.gap()
		p.explain(f)
		fix := f.FixLines()
		key := f.Subject + "\n" + strings.Join(fix, "\n")
		first, repeated := given[key]
		if repeated && len(fix) > 0 {
			p.prose(plain, indent, "Fix: as for "+string(first)+", above.")
			continue
		}
		given[key] = f.ID
		p.fix(f.Fixes)
	}

	var passed, skipped []string
	for id, ofCheck := range lists.GroupBy(findings, func(f finding.Finding) finding.ID { return f.ID }) {
		switch {
		case slices.ContainsFunc(ofCheck, func(f finding.Finding) bool { return f.Skipped }):
			skipped = append(skipped, string(id))
		case !slices.ContainsFunc(ofCheck, func(f finding.Finding) bool { return f.Status != finding.Pass }):
			passed = append(passed, string(id))
		}
	}
	if len(skipped)+len(passed) > 0 {
		p.gap()
	}
	if len(skipped) > 0 {
		p.entry(caution, "skipped", strings.Join(skipped, ", "))
	}
	if len(passed) > 0 {
		p.entry(good, finding.Pass.String(), strings.Join(passed, ", "))
		p.passedAsOf(findings, passed)
	}
}

// needsExplaining reports whether a finding is shown in full.
func needsExplaining(f finding.Finding) bool {
	return f.Status != finding.Pass && f.SameAs == "" && !f.Skipped
}

func (p *printer) finding(f finding.Finding) {
	p.explain(f)
	p.fix(f.Fixes)
}

// explain writes all of a finding but its fix.
func (p *printer) explain(f finding.Finding) {
	look, title := caution, string(f.ID)
	if f.Blocks() {
		look = bad
	}
	if f.Ignored {
		title += " (ignored)"
	}
	if f.Subject != "" {
		title += ": " + f.Subject
	}
	p.entry(look.bold(), f.Status.String(), title)
	p.prose(plain, indent, after("In: ", prose.List(f.Addresses)))
	p.prose(plain, indent, f.Detail)
	p.asOf(f)
	if len(f.Also) > 0 && f.Status != finding.Unknown {
		others := lists.Map(f.Also, func(id finding.ID) string { return string(id) })
		p.prose(plain, indent, "Also found by: "+strings.Join(others, ", "))
	}
	if f.Why != "" {
		p.prose(plain, indent, "Why: "+f.Why)
	}
}

// passedByClient says which passes were not seen from the consuming controller, whose path may differ from ours.
func (p *printer) passedByClient(findings []finding.Finding) {
	dialled := lists.Filter(findings, func(f finding.Finding) bool {
		return f.Status == finding.Pass && f.Evidence == finding.ByClient
	})
	if len(dialled) == 0 {
		return
	}
	ids := lists.Distinct(lists.Map(dialled, func(f finding.Finding) string { return string(f.ID) }))
	controllers := lists.Set(lists.Map(dialled, func(f finding.Finding) string { return f.Subject }))
	const format = "%s passed only because this machine reaches %s. " +
		"Add --probe to test the path from the consuming controller."
	p.prose(plain, indent, fmt.Sprintf(format, prose.List(ids), prose.List(controllers)))
}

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
