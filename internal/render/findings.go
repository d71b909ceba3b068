package render

import (
	"slices"
	"strings"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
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
