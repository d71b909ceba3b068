package render

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
)

// Plan gives the findings, the diff and a one-line total.
func Plan(screen Screen, planned *plan.Plan, findings []finding.Finding) string {
	limit := briefest
	if slices.ContainsFunc(planned.Steps, isRemoval) {
		// No warning about a removal is shortened.
		limit = whole
	}
	return onOneScreen(screen, limit, func(p *printer) { p.plan(planned, findings) })
}

func isRemoval(s step.Step) bool { return s.Change() == step.Remove }

func (p *printer) plan(planned *plan.Plan, findings []finding.Finding) {
	p.part("Checks")
	refused := slices.ContainsFunc(findings, finding.Finding.Blocks)
	p.byUrgency(func() { p.problems(findings) }, func() {
		p.otherChecks(findings)
		p.selection(planned)
		p.steps(planned, refused)
	})
	if warning := planned.DataWarning(); warning != "" {
		p.prose(caution, "", warning)
	}
	p.beginVerdict()
	if failed := countChecks(findings, finding.Finding.Blocks); failed > 0 {
		p.line(bad.bold(), "Refused: %s failed. Nothing was changed.", prose.Count(failed, "check"))
	} else {
		p.line(strong, "%s", planTotal(planned))
	}
}

// selection says what the patterns have taken in, and what the plan leaves alone.
func (p *printer) selection(planned *plan.Plan) {
	p.part("Patterns")
	p.matches(planned.Asked())
	p.part("Spared")
	p.spared(planned.Spared())
	p.part("Left out")
	p.leftOut(planned.LeftOut)
}

func (p *printer) steps(planned *plan.Plan, refused bool) {
	p.part(stepsTitle(planned))
	if refused && p.brief() && planned.Pending() > 0 {
		p.countLine(plain, "refused", prose.Count(planned.Pending(), "step"))
		return
	}
	p.diff(planned)
}

func stepsTitle(planned *plan.Plan) string {
	removals := lists.Filter(planned.Steps, isRemoval)
	if len(removals) == 0 {
		return "Steps"
	}
	return "Steps, with " + prose.Count(len(removals), "removal")
}

// block is the steps of one model, or of several that all get the same.
type block struct {
	models []juju.ModelRef
	steps  []step.Step
}

// diff lists the steps under their models, which come in the order in which they are first changed.
func (p *printer) diff(planned *plan.Plan) {
	shown := lists.Filter(planned.Steps, func(s step.Step) bool { return p.Verbose || !isSilent(s) })
	explained := map[string]bool{}
	for _, b := range p.blocks(shown) {
		p.blockHeader(b.models)
		for _, s := range b.steps {
			_, look := markOf(s.Change())
			text, note := stepLine(s), s.Diff().Note
			switch {
			case note == "" || p.Width == 0 || cellWidth(text+"  # "+note) <= p.Width:
				p.diffLine(look, text+after("  # ", note))
			case explained[note] && p.folds():
				p.diffLine(look, text+"  # as above")
			default:
				explained[note] = true
				p.diffLine(look, text)
				p.prose(look, indent+"# ", note)
			}
		}
	}
}

func stepLine(s step.Step) string {
	mark, _ := markOf(s.Change())
	return fmt.Sprintf("%s %-8s %s", mark, s.Kind().Action, s.Diff().Text)
}

// blocks lets models with the same additions share one on a terminal. A removal is never folded.
func (p *printer) blocks(steps []step.Step) []*block {
	var blocks []*block
	byLines := map[string]*block{}
	for model, own := range lists.GroupBy(steps, func(s step.Step) juju.ModelRef { return s.Where().Model.Ref }) {
		lines := strings.Join(lists.Map(own, func(s step.Step) string { return stepLine(s) + s.Diff().Note }), "\n")
		onlyAdds := !slices.ContainsFunc(own, func(s step.Step) bool { return s.Change() != step.Create })
		if byLines[lines] == nil || !onlyAdds || !p.folds() {
			byLines[lines] = &block{steps: own}
			blocks = append(blocks, byLines[lines])
		}
		byLines[lines].models = append(byLines[lines].models, model)
	}
	return blocks
}

func (p *printer) blockHeader(models []juju.ModelRef) {
	const maxModels = 15
	if len(models) == 1 {
		p.beginDiff("@@ " + models[0].String() + " @@")
		return
	}
	var names []string
	for i, model := range models[:min(len(models), maxModels)] {
		name := model.String()
		if i > 0 && model.Controller == models[i-1].Controller && model.Owner == models[i-1].Owner {
			name = model.Name
		}
		names = append(names, name)
	}
	text := strings.Join(names, ", ")
	if len(models) > maxModels {
		text = strings.Join(names[:maxNamed], ", ") + " " + andMore(len(models)-maxNamed)
	}
	p.prose(heading, "", fmt.Sprintf("@@ each of %d models: %s @@", len(models), text))
}

// isSilent holds for a step that changes nothing, unless it tells why a removal leaves something in place.
func isSilent(s step.Step) bool { return !s.Pending() && !s.Diff().Kept }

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

// countChecks counts the checks that speak for a problem of some kind.
func countChecks(findings []finding.Finding, isOfKind func(finding.Finding) bool) int {
	leads := lists.Map(finding.Problems(findings), func(problem finding.Problem) finding.Finding { return problem[0] })
	return len(lists.Set(lists.Map(lists.Filter(leads, isOfKind), func(f finding.Finding) finding.ID { return f.ID })))
}

func planTotal(planned *plan.Plan) string {
	count := map[step.Change]int{}
	for _, s := range planned.Steps {
		count[s.Change()]++
	}
	leftOut := ""
	if n := len(planned.LeftOut); n > 0 {
		leftOut = fmt.Sprintf(", %d left out", n)
	}
	if planned.Pending() == 0 {
		unchanged := prose.Count(count[step.NoChange], "step") + " unchanged" + leftOut
		switch {
		case planned.Goal == plan.Repair:
			return "Nothing for repair to do."
		case planned.Goal == plan.Create && planned.HasSurplus():
			return "Nothing to do without --prune: " + unchanged + "."
		}
		return "Nothing to do: " + unchanged + "."
	}
	text := "Plan: "
	if !planned.Goal.Removes() {
		text += fmt.Sprintf("%d to create, %d to update, ", count[step.Create], count[step.Update])
	}
	if planned.Goal.Removes() || count[step.Remove] > 0 {
		text += fmt.Sprintf("%d to remove, ", count[step.Remove])
	}
	return text + fmt.Sprintf("%d unchanged%s.", count[step.NoChange], leftOut)
}
