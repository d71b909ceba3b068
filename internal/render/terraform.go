package render

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/terraform"
)

// Terraform gives the findings on a plan of Terraform's, its cross-model relations, and how many were checked.
func Terraform(screen Screen, findings []finding.Finding, coverage *terraform.Coverage) string {
	listed := lists.Filter(coverage.Relations, func(r terraform.Covered) bool {
		return screen.Verbose || r.Action != terraform.NoOp || r.Checked != terraform.Whole
	})
	// Any finding may be about a removal, so none is shortened.
	return onOneScreen(screen, whole, func(p *printer) {
		p.part("Checks")
		p.byUrgency(func() { p.findings(findings) }, func() { p.terraformRelations("Cross-model relations", listed) })
		if slices.ContainsFunc(coverage.Relations, func(r terraform.Covered) bool { return r.Action.Destroys() }) {
			p.prose(caution, "", "A charm may delete its data when its relation is removed.")
		}
		p.beginVerdict()
		look, verdict := terraformVerdict(findings)
		p.prose(look, "", verdict+coverage.String())
	})
}

func terraformVerdict(findings []finding.Finding) (style, string) {
	failed := countChecks(findings, finding.Finding.Blocks)
	ignored := countChecks(findings, func(f finding.Finding) bool { return f.Status == finding.Fail })
	warned := countChecks(findings, func(f finding.Finding) bool { return f.Status == finding.Warn })
	switch {
	case failed > 0:
		return bad.bold(), fmt.Sprintf("Refused: %s failed. ", prose.Count(failed, "check"))
	case ignored > 0:
		return strong, "A failure is ignored. "
	case warned > 0:
		return strong, fmt.Sprintf("%s warned. ", prose.Count(warned, "check"))
	}
	return strong, ""
}

func (p *printer) terraformRelations(title string, relations []terraform.Covered) {
	p.section(title, len(relations))
	type kind struct {
		action terraform.Action
		why    string
	}
	for k, same := range lists.GroupBy(relations, func(r terraform.Covered) kind { return kind{r.Action, r.Why} }) {
		look := plain
		if k.action.Destroys() {
			look = caution
		}
		if p.counts(len(same)) && !k.action.Destroys() {
			p.entry(look, string(k.action), prose.Count(len(same), "relation")+checkedNote(same[0]))
			continue
		}
		for _, r := range same {
			p.entry(look, string(k.action), r.Address+": "+terraformEnds(r)+checkedNote(r))
		}
	}
}

func terraformEnds(r terraform.Covered) string {
	ends := cmp.Or(r.Consumer(), "?") + " -> " + cmp.Or(r.Latest().Offer.String(), "?")
	if r.Latest().Traced {
		return "probably " + ends
	}
	return ends
}

func checkedNote(r terraform.Covered) string {
	switch r.Checked {
	case terraform.Part:
		return " (checked in part: " + r.Why + ")"
	case terraform.None:
		return " (not checked: " + r.Why + ")"
	default:
		return ""
	}
}

// uncheckedRelations lists those of a state that status could not ask about, with what would let it.
func (p *printer) uncheckedRelations(coverage *terraform.Coverage) {
	if coverage == nil {
		return
	}
	unchecked := lists.Filter(coverage.Relations, func(r terraform.Covered) bool { return r.Checked == terraform.None })
	p.terraformRelations("Not checked", unchecked)
	for _, advice := range lists.Set(lists.Map(unchecked, terraform.Covered.Advice)) {
		p.prose(plain, "", advice)
	}
}

// withCoverage adds the counts of a state to the verdict of status.
func withCoverage(verdict string, surveyed int, coverage *terraform.Coverage) string {
	switch {
	case coverage == nil:
		return verdict
	case surveyed == 0:
		return coverage.String()
	}
	return verdict + " In the state: " + coverage.Counts() + "."
}
