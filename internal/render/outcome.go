package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"juju-xrel/internal/check"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/report"
	"juju-xrel/internal/topology"
)

// Outcome says what a run did, what it confirmed and what remains.
func Outcome(screen Screen, planned *plan.Plan, outcome *report.Outcome) string {
	p := newPrinter(screen)
	// A run that went to plan is told by its total; any other lists each step.
	if slices.ContainsFunc(planned.Steps, func(s *plan.Step) bool { return s.Pending() && outcome.Steps[s].Result != report.Done }) {
		p.results(planned, outcome)
	}
	for _, finding := range outcome.Findings {
		p.gap()
		p.finding(finding)
	}
	p.gap()
	if planned.Goal.Removes() {
		for _, remains := range outcome.Remaining {
			p.entry(p.caution, "remains", remains.Explanation())
			p.fix(remains.FixLines())
		}
	} else {
		p.relations(outcome)
	}
	p.gap()
	p.verdict(planned, outcome)
	return p.String()
}

func (p *printer) results(planned *plan.Plan, outcome *report.Outcome) {
	explained := map[string]bool{}
	for _, step := range planned.Steps {
		if !step.Pending() {
			continue
		}
		ended := outcome.Steps[step]
		p.entry(p.resultStyle(ended.Result), string(ended.Result), stepName(step))
		p.prose(p.plain, indent, ended.Detail)
		if fix := strings.Join(ended.Fix, "\n"); !explained[fix] {
			explained[fix] = true
			p.fix(ended.Fix)
		}
	}
}

func (p *printer) resultStyle(result report.Result) lipgloss.Style {
	switch result {
	case report.Done:
		return p.good
	case report.Failed:
		return p.bad
	default:
		return p.caution
	}
}

// stepName names a step outside the diff.
func stepName(step *plan.Step) string {
	action := string(step.Action)
	if step.Change == plan.ChangeRemove {
		action = map[plan.Action]string{plan.ActionOffer: "remove-offer", plan.ActionConsume: "remove-saas", plan.ActionRelate: "remove-relation"}[step.Action]
	}
	return fmt.Sprintf("%s %s in %s", action, step.Target(), step.Model)
}

// relations puts problems last, next to the total, and explains each cause once.
func (p *printer) relations(outcome *report.Outcome) {
	explained := map[string]bool{}
	for _, healthy := range []bool{true, false} {
		for _, r := range outcome.Relations {
			if healthy != (r.Health == topology.HealthOK) {
				continue
			}
			p.arrow(p.healthStyle(r.Health), string(r.Health), r.Relation.Consumer.String(), r.Relation.Offer.URL.String())
			p.cause(r.Detail, r.Diagnosis, explained)
			if healthy {
				p.workload(r.Workload)
			}
		}
	}
}

// arrow names a relation, on two lines if one is too short.
func (p *printer) arrow(style lipgloss.Style, label, consumer, offer string) {
	if text := consumer + " -> " + offer; len(p.wrap(text, max(labelWidth, len(label)+1))) == 1 {
		p.entry(style, label, text)
		return
	}
	p.entry(style, label, consumer)
	p.line(p.plain, "%*s%s", labelWidth, "-> ", offer)
}

// cause gives a diagnosis, or just what was seen if that diagnosis has been given already.
func (p *printer) cause(detail string, diagnosis check.Diagnosis, explained map[string]bool) {
	key := diagnosis.Explanation() + strings.Join(diagnosis.FixLines(), "\n")
	if explained[key] || diagnosis.Explanation() == "" {
		p.prose(p.plain, indent, detail)
	}
	if !explained[key] {
		explained[key] = true
		p.prose(p.plain, indent, diagnosis.Explanation())
		p.fix(diagnosis.FixLines())
	}
}

func (p *printer) healthStyle(health topology.Health) lipgloss.Style {
	switch health {
	case topology.HealthOK:
		return p.good
	case topology.HealthError, topology.HealthSuspended, topology.HealthAbsent:
		return p.bad
	default:
		return p.caution
	}
}

func (p *printer) verdict(planned *plan.Plan, outcome *report.Outcome) {
	results := map[report.Result]int{}
	for _, step := range planned.Steps {
		if step.Pending() {
			results[outcome.Steps[step].Result]++
		}
	}
	steps := "no change"
	if planned.Pending() > 0 {
		steps = fmt.Sprintf("%d of %s done", results[report.Done], prose.Count(planned.Pending(), "step"))
	}
	for _, result := range []report.Result{report.Failed, report.RolledBack, report.Skipped} {
		if results[result] > 0 {
			steps += fmt.Sprintf(", %d %s", results[result], strings.ReplaceAll(string(result), "-", " "))
		}
	}
	confirmed := map[topology.Confirmation]int{}
	for _, r := range outcome.Relations {
		confirmed[r.Confirmed]++
	}
	relations := prose.Count(len(outcome.Relations), "relation")
	state := "confirmed"
	if planned.Goal.Removes() {
		state = "confirmed gone"
	}
	say := func(style lipgloss.Style, format string, args ...any) {
		p.prose(style.Bold(true), "", fmt.Sprintf(format, args...))
	}
	switch {
	case outcome.Interrupted:
		say(p.caution, "Interrupted: %s. Run the same command again to finish.", steps)
	case outcome.Failed():
		say(p.bad, "Failed: %s. What is done stays; the same command can be run again.", steps)
	case outcome.Incomplete && planned.Goal.Removes():
		say(p.caution, "Not complete: %s; see what remains.", steps)
	case outcome.Incomplete:
		say(p.bad, "Not confirmed: %s; %d of %s not healthy.", steps, confirmed[topology.NotConfirmed], relations)
	case !outcome.Waited && (confirmed[topology.NotConfirmed] > 0 || len(outcome.Remaining) > 0):
		say(p.plain, "Accepted: %s; not confirmed, because of --wait 0.", steps)
	case len(outcome.Relations) == 0:
		say(p.good, "Done: %s.", steps)
	case planned.Goal.Removes() && planned.Pending() == 0:
		// "Confirmed gone" would reassure someone who has mistyped the offer or an endpoint.
		say(p.plain, "Done: no change; found no such relation to remove. If you expected one, 'juju-xrel status' has the names.")
	case confirmed[topology.ConfirmedConsumer] == 0:
		say(p.good, "Done: %s; %s %s on both sides.", steps, relations, state)
	default:
		say(p.good, "Done: %s; %s %s, %d on the consuming side only.", steps, relations, state, confirmed[topology.ConfirmedConsumer])
	}
}
