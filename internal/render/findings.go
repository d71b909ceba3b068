package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
)

// findings explains each cause once, and sums up the other checks.
func (p *printer) findings(findings []finding.Finding) {
	p.byUrgency(func() { p.problems(findings) }, func() { p.otherChecks(findings) })
}

func (p *printer) problems(findings []finding.Finding) {
	failing := slices.ContainsFunc(findings, finding.Finding.Blocks)
	for _, alike := range inScreenOrder(p, p.groupAlike(finding.Problems(findings))) {
		p.gap()
		switch lead := alike[0][0]; {
		case !p.brief() || !failing || lead.Blocks():
			p.problem(alike[0])
		case p.brevity == briefest:
			p.title(lead)
		default:
			p.title(lead)
			p.prose(plain, indent, cmp.Or(lead.Brief, lead.Detail)+" (--verbose says more)")
		}
		if len(alike) > 1 {
			p.prose(faint, labelMargin, fmt.Sprintf("and %d more like it, which --verbose lists", len(alike)-1))
		}
	}
}

// groupAlike lets one problem stand, in brief, for many that differ only in where they are. A failure stands alone.
func (p *printer) groupAlike(problems []finding.Problem) [][]finding.Problem {
	type kind struct {
		id      finding.ID
		status  finding.Status
		why     string
		ignored bool
	}
	kindOf := func(problem finding.Problem) kind {
		return kind{problem[0].ID, problem[0].Status, problem[0].Why, problem[0].Ignored}
	}
	sameKind, grouped := maps.Collect(lists.GroupBy(problems, kindOf)), map[kind]bool{}
	var groups [][]finding.Problem
	for _, problem := range problems {
		switch k := kindOf(problem); {
		case !p.brief() || problem[0].Blocks() || !p.shortens(len(sameKind[k])):
			groups = append(groups, []finding.Problem{problem})
		case !grouped[k]:
			grouped[k] = true
			groups = append(groups, sameKind[k])
		}
	}
	return groups
}

// otherChecks names the checks that were skipped, and counts those that passed.
func (p *printer) otherChecks(findings []finding.Finding) {
	var passed, skipped, byFile []string
	var taken time.Time
	for id, ofCheck := range lists.GroupBy(findings, func(f finding.Finding) finding.ID { return f.ID }) {
		switch {
		case slices.ContainsFunc(ofCheck, func(f finding.Finding) bool { return f.Skipped }):
			skipped = append(skipped, string(id))
		case !slices.ContainsFunc(ofCheck, func(f finding.Finding) bool { return f.Status != finding.Pass }):
			passed = append(passed, string(id))
			if dated, found := lists.Find(ofCheck, func(f finding.Finding) bool { return !f.AsOf.IsZero() }); found {
				byFile, taken = append(byFile, string(id)), dated.AsOf
			}
		}
	}
	if len(skipped) > 0 {
		p.entry(caution, "skipped", checkNames(skipped, p.brief()))
	}
	if len(passed) > 0 {
		p.entry(good, finding.Pass.String(), checkNames(passed, !p.Verbose))
	}
	if len(byFile) > 0 {
		p.prose(plain, indent, "As of the snapshot of "+dateOf(taken)+": "+prose.List(byFile)+".")
	}
	p.passedByClient(findings)
}

func checkNames(ids []string, counted bool) string {
	if counted {
		return prose.Count(len(ids), "check")
	}
	return strings.Join(ids, ", ")
}

// problem explains one cause, with all that was seen of it.
func (p *printer) problem(problem finding.Problem) {
	lead := problem[0]
	p.title(lead)
	addresses := lists.FlatMap(problem, func(f finding.Finding) []string { return f.Addresses })
	p.prose(plain, indent, after("In: ", prose.List(lists.Distinct(addresses))))
	p.symptoms(problem)
	p.affected(problem)
	p.asOf(lead)
	others := lists.FlatMap(problem, func(f finding.Finding) []finding.ID { return append([]finding.ID{f.ID}, f.Also...) })
	if others = lists.Distinct(others)[1:]; len(others) > 0 && lead.Status != finding.Unknown && !p.brief() {
		names := lists.Map(others, func(id finding.ID) string { return string(id) })
		p.prose(plain, indent, "Also found by: "+strings.Join(names, ", "))
	}
	if p.brevity < briefest {
		p.prose(plain, indent, after("Why: ", lead.Why))
	}
	p.fix(problem.Fixes()...)
}

// symptoms gives what each finding saw. Where that would be a long list, it gives the first, and counts the relations.
func (p *printer) symptoms(problem finding.Problem) {
	lead, relations := problem[0], problem.Relations()
	if p.shortens(len(relations)) && (lead.Brief != "" || len(problem) > 1) {
		p.prose(plain, indent, cmp.Or(lead.Brief, lead.Detail))
		p.prose(plain, indent, fmt.Sprintf("It affects %s and %d more.", relations[0].Consumer, len(relations)-1))
		return
	}
	if p.brief() && len(relations) == 0 && lead.Brief != "" {
		p.prose(plain, indent, lead.Brief)
		return
	}
	seen := lists.Distinct(lists.Map(problem, func(f finding.Finding) string {
		if f.Subject == lead.Subject || strings.Contains(f.Detail, f.Subject) {
			return f.Detail
		}
		return f.Subject + ": " + f.Detail
	}))
	shown := p.shown(len(seen))
	for _, detail := range seen[:shown] {
		p.prose(plain, indent, detail)
	}
	if shown < len(seen) {
		p.prose(faint, indent, andMore(len(seen)-shown))
	}
}

// affected gives grep a line for each existing relation of a problem, where its sentences have counted some of them.
func (p *printer) affected(problem finding.Problem) {
	if p.folds() || p.Markdown || problem[0].Status == finding.Unknown {
		return
	}
	existing := lists.Filter(problem.Relations(), func(r *plan.Relation) bool { return !r.Pending() })
	if len(existing) <= prose.MaxInList {
		return
	}
	for _, r := range existing {
		p.line(plain, "%sAffects: %s -> %s", indent, r.Consumer, r.Offer.URL)
	}
}

func (p *printer) title(f finding.Finding) {
	look, title := caution, string(f.ID)
	if f.Blocks() {
		look = bad
	}
	if f.Ignored {
		title += " (ignored)"
	}
	p.entry(look.bold(), f.Status.String(), title+after(": ", f.Subject))
}

// AsOf is the sentence that dates what rests on a snapshot.
func AsOf(taken time.Time) string { return "As of the snapshot of " + dateOf(taken) + "." }

func dateOf(t time.Time) string { return t.Format("2006-01-02 15:04 MST") }

// passedByClient says which passes were not seen from the consuming controller, whose path may differ from ours.
func (p *printer) passedByClient(findings []finding.Finding) {
	dialled := lists.Filter(findings, func(f finding.Finding) bool {
		return f.Status == finding.Pass && f.OnRoute && f.Evidence == finding.ByClient
	})
	if len(dialled) == 0 {
		return
	}
	ids := lists.Distinct(lists.Map(dialled, func(f finding.Finding) string { return string(f.ID) }))
	controllers := lists.Set(lists.Map(dialled, func(f finding.Finding) string { return f.Subject }))
	if p.brief() {
		p.prose(plain, indent, "Routes passed only from this machine. --probe tests from the controllers.")
		return
	}
	const format = "%s passed only because this machine reaches %s. " +
		"Add --probe to test the path from the consuming controller."
	p.prose(plain, indent, fmt.Sprintf(format, prose.List(ids), prose.List(controllers)))
}

// Findings explains findings by themselves. It is empty if there are none.
func Findings(screen Screen, findings []finding.Finding) string {
	p := newPrinter(screen)
	p.problems(findings)
	return p.String()
}

// asOf says that a finding rests on the file of --facts.
func (p *printer) asOf(f finding.Finding) {
	if !f.AsOf.IsZero() {
		p.prose(plain, indent, AsOf(f.AsOf))
	}
}
