package render

import (
	"fmt"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
)

// Plan gives the findings, the diff and a one-line total.
func Plan(screen Screen, planned *plan.Plan, findings []finding.Finding) string {
	p := newPrinter(screen)
	p.plan(planned, findings)
	return p.String()
}

func (p *printer) plan(planned *plan.Plan, findings []finding.Finding) {
	p.part("Checks")
	p.findings(findings)
	p.passedByClient(findings)
	p.part("Patterns")
	p.matches(planned.Asked())
	p.part("Spared")
	p.spared(planned.Spared())
	p.part("Left out")
	p.leftOut(planned.LeftOut)
	p.part(stepsTitle(planned))
	p.diff(planned)
	if warning := planned.DataWarning(); warning != "" {
		p.gap()
		p.prose(caution, "", warning)
	}
	p.beginVerdict()
	p.total(planned, findings)
}

func stepsTitle(planned *plan.Plan) string {
	removals := lists.Filter(planned.Steps, func(s step.Step) bool { return s.Change() == step.Remove })
	if len(removals) == 0 {
		return "Steps"
	}
	return "Steps, with " + prose.Count(len(removals), "removal")
}

// diff lists the steps under their models, which come in the order in which they are first changed.
func (p *printer) diff(planned *plan.Plan) {
	p.gap()
	modelOf := func(s step.Step) juju.ModelRef { return s.Where().Model.Ref }
	shown := lists.Filter(planned.Steps, func(s step.Step) bool { return p.Verbose || !folds(s) })
	for model, steps := range lists.GroupBy(shown, modelOf) {
		p.beginDiff("@@ " + model.String() + " @@")
		for _, s := range steps {
			mark, look := markOf(s.Change())
			line := s.Diff()
			p.diffLine(look, fmt.Sprintf("%s %-8s %s%s", mark, s.Kind().Action, line.Text, after("  # ", line.Note)))
		}
	}
	if folded := len(planned.Steps) - len(shown); folded > 0 {
		p.gap()
		p.line(faint, "%s not shown: --verbose lists every step.", prose.Count(folded, "unchanged step"))
	}
}

// folds holds for a step that changes nothing, unless it tells why a removal leaves something in place.
func folds(s step.Step) bool { return !s.Pending() && !s.Diff().Kept }

func markOf(change step.Change) (string, style) {
	switch change {
	case step.Create:
		return "+", creating
	case step.Update:
		return "~", updating
	case step.Remove:
		return "-", removing
	default:
		return " ", plain
	}
}

func after(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func (p *printer) total(planned *plan.Plan, findings []finding.Finding) {
	var failed []string
	for _, f := range findings {
		// One that another check's finding speaks for is not shown, and so is not counted.
		if f.Blocks() && f.SameAs == "" {
			failed = append(failed, string(f.ID))
		}
	}
	count := map[step.Change]int{}
	for _, s := range planned.Steps {
		count[s.Change()]++
	}
	leftOut := ""
	if n := len(planned.LeftOut); n > 0 {
		leftOut = fmt.Sprintf(", %d left out", n)
	}
	switch n := len(lists.Set(failed)); {
	case n > 0:
		p.line(bad.bold(), "Refused: %s failed. Nothing was changed.", prose.Count(n, "check"))
	case planned.Pending() == 0 && planned.Goal == plan.Repair:
		p.line(strong, "Nothing for repair to do.")
	case planned.Pending() == 0 && planned.Goal == plan.Create && planned.HasSurplus():
		p.line(strong, "Nothing to do without --prune: %s unchanged%s.", prose.Count(count[step.NoChange], "step"), leftOut)
	case planned.Pending() == 0:
		p.line(strong, "Nothing to do: %s unchanged%s.", prose.Count(count[step.NoChange], "step"), leftOut)
	case planned.Goal.Removes():
		p.line(strong, "Plan: %d to remove, %d unchanged%s.", count[step.Remove], count[step.NoChange], leftOut)
	case count[step.Remove] > 0:
		p.line(strong, "Plan: %d to create, %d to update, %d to remove, %d unchanged.",
			count[step.Create], count[step.Update], count[step.Remove], count[step.NoChange])
	default:
		p.line(strong, "Plan: %d to create, %d to update, %d unchanged%s.",
			count[step.Create], count[step.Update], count[step.NoChange], leftOut)
	}
}

// matches says of each pattern how much it found.
func (p *printer) matches(request manifest.Request) {
	for _, offer := range request.Offers {
		for _, pattern := range offer.Patterns {
			if pattern.Searched == 0 && len(request.Only) > 0 {
				continue
			}
			modelOf := func(a juju.ApplicationRef) juju.ModelRef { return a.Model }
			models := lists.Distinct(lists.Map(pattern.Matches, modelOf))
			p.entry(plain, "pattern", fmt.Sprintf("%s -> %s: %s matched, in %d of %s searched", pattern, offer.URL,
				prose.Count(len(pattern.Matches), "application"), len(models), prose.Count(pattern.Searched, "model")))
		}
	}
}

// spared names what a prune leaves although it is not listed.
func (p *printer) spared(all []plan.Spared) {
	for _, spared := range all {
		style := plain
		if spared.InDoubt {
			style = caution
		}
		p.entry(style, "spared", fmt.Sprintf("%s: %s", spared, spared.Reason))
	}
}

// leftOut lists what --keep-going passes over, with each cause once.
func (p *printer) leftOut(parts []plan.LeftOut) {
	for _, same := range lists.GroupBy(parts, func(part plan.LeftOut) string { return part.Reason }) {
		p.gap()
		for _, part := range same {
			p.entry(bad, "LEFT OUT", part.String())
		}
		reason := same[0].Reason
		if same[0].Check != "" {
			reason = fmt.Sprintf("%s: %s", same[0].Check, reason)
		}
		p.prose(plain, indent, reason)
		p.fix(same[0].Fix)
	}
}
