package render

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// Plan gives the findings, the diff and a one-line total.
func Plan(screen Screen, planned *plan.Plan, findings []check.Finding) string {
	p := newPrinter(screen)
	p.findings(findings)
	p.diff(planned)
	p.gap()
	p.total(planned, findings)
	return p.String()
}

// diff lists the steps under their models, which come in the order in which they are first changed.
func (p *printer) diff(planned *plan.Plan) {
	p.gap()
	for model, steps := range lists.GroupBy(planned.Steps, func(s *plan.Step) juju.ModelRef { return s.Model }) {
		p.line(p.heading, "@@ %s @@", model)
		for _, step := range steps {
			mark, style := p.mark(step.Change)
			p.line(style, "%s %-8s %s%s", mark, step.Action, describe(step), note(step, planned.Goal))
		}
	}
}

func (p *printer) mark(change plan.Change) (string, lipgloss.Style) {
	switch change {
	case plan.ChangeCreate:
		return "+", p.good
	case plan.ChangeUpdate:
		return "~", p.caution
	case plan.ChangeRemove:
		return "-", p.bad
	default:
		return " ", p.plain
	}
}

// describe gives a step's arguments.
func describe(step *plan.Step) string {
	switch step.Action {
	case plan.ActionOffer:
		if len(step.Endpoints) == 0 {
			return step.Offer.Name
		}
		var interfaces []string
		for _, endpoint := range step.Endpoints {
			interfaces = append(interfaces, endpoint.Interface)
		}
		// Someone who may only consume an offer is not shown its application.
		offered := strings.TrimPrefix(step.Application+":"+strings.Join(state.EndpointNames(step.Endpoints), ","), ":")
		return fmt.Sprintf("%s = %s (%s)", step.Offer.Name, offered, strings.Join(interfaces, ", "))
	case plan.ActionGrant:
		return fmt.Sprintf("%s %s %s", step.User, step.Access, step.Offer.Name)
	case plan.ActionConsume:
		return fmt.Sprintf("%s as %s%s", step.Offer, step.SAAS, after(" for ", step.User))
	default:
		return step.Target() + after(" via ", strings.Join(lists.Strings(step.Via), ","))
	}
}

// note says what the mark alone does not.
func note(step *plan.Step, goal plan.Goal) string {
	switch {
	case step.Kept != "":
		return "  # kept: " + step.Kept
	case goal.Removes() && !step.Pending():
		return "  # not there"
	case step.Unlisted:
		return "  # Juju 4 hides this grant, so it is always sent"
	case len(step.Added) > 0:
		return "  # adds " + strings.Join(step.Added, ",")
	case step.Action == plan.ActionGrant && step.Had != juju.OfferNone && step.Had != step.Access:
		return "  # has " + step.Had.String()
	}
	return ""
}

func after(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func (p *printer) total(planned *plan.Plan, findings []check.Finding) {
	var failed []string
	for _, finding := range findings {
		if finding.Blocks() {
			failed = append(failed, string(finding.ID))
		}
	}
	count := map[plan.Change]int{}
	for _, step := range planned.Steps {
		count[step.Change]++
	}
	switch n := len(lists.Set(failed)); {
	case n > 0:
		p.line(p.bad.Bold(true), "Refused: %s failed. Nothing was changed.", prose.Count(n, "check"))
	case planned.Pending() == 0:
		p.line(p.strong, "Nothing to do: %s unchanged.", prose.Count(count[plan.ChangeNone], "step"))
	case planned.Goal.Removes():
		p.line(p.strong, "Plan: %d to remove, %d unchanged.", count[plan.ChangeRemove], count[plan.ChangeNone])
	default:
		p.line(p.strong, "Plan: %d to create, %d to update, %d unchanged.", count[plan.ChangeCreate], count[plan.ChangeUpdate], count[plan.ChangeNone])
	}
}
