package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Outcome says what a run did, what it confirmed and what remains.
func Outcome(screen Screen, planned *plan.Plan, outcome *apply.Outcome) string {
	p := newPrinter(screen)
	p.outcome(planned, outcome)
	return p.String()
}

// Change is Plan and Outcome as one report. outcome is nil if nothing was carried out.
func Change(screen Screen, planned *plan.Plan, findings []finding.Finding, outcome *apply.Outcome) string {
	p := newPrinter(screen)
	p.plan(planned, findings)
	switch {
	case outcome != nil:
		p.part("Result")
		p.outcome(planned, outcome)
	case p.Markdown && !slices.ContainsFunc(findings, finding.Finding.Blocks):
		// The reason goes to standard error, which the reader of a page does not see.
		p.beginVerdict()
		p.line(p.bad, "Not carried out. Nothing was changed.")
	}
	return p.String()
}

func (p *printer) outcome(planned *plan.Plan, outcome *apply.Outcome) {
	// A run that went to plan is told by its total; any other lists each step.
	steps := attempted(planned, outcome)
	if slices.ContainsFunc(steps, func(s step.Step) bool { return outcome.Steps[s].Result != apply.Done }) {
		p.results(steps, outcome)
	}
	for _, f := range outcome.Findings {
		p.gap()
		p.finding(f)
	}
	p.gap()
	p.relations(outcome)
	for _, remains := range outcome.Remaining {
		p.entry(p.caution, "remains", remains.Explanation())
		p.fix(remains.FixLines())
	}
	p.waysOn(outcome)
	p.stillBroken(outcome.Recheck)
	p.beginVerdict()
	p.verdict(planned, outcome)
}

// attempted lists the steps that were to be sent, and those that were true until someone else undid them.
func attempted(planned *plan.Plan, outcome *apply.Outcome) []step.Step {
	return lists.Filter(planned.Steps, func(s step.Step) bool {
		return s.Pending() || outcome.Steps[s].Result == apply.Failed
	})
}

func (p *printer) results(steps []step.Step, outcome *apply.Outcome) {
	type ending struct {
		result apply.Result
		detail string
	}
	endingOf := func(s step.Step) ending { return ending{outcome.Steps[s].Result, outcome.Steps[s].Detail} }
	routine := lists.Filter(steps, func(s step.Step) bool {
		ended := outcome.Steps[s]
		return len(ended.Fix) == 0 && (ended.Result == apply.Done || ended.Result == apply.Skipped)
	})
	counted := map[step.Step]bool{}
	for e, same := range lists.GroupBy(routine, endingOf) {
		if p.counts(len(same)) {
			p.countLine(p.resultStyle(e.result), string(e.result), prose.Count(len(same), "step"), e.detail)
			for _, s := range same {
				counted[s] = true
			}
		}
	}
	explained := map[string]bool{}
	for _, s := range lists.Filter(steps, func(s step.Step) bool { return !counted[s] }) {
		ended := outcome.Steps[s]
		p.entry(p.resultStyle(ended.Result), string(ended.Result), step.Name(s))
		p.prose(p.plain, indent, ended.Detail)
		if fix := strings.Join(ended.Fix, "\n"); !explained[fix] {
			explained[fix] = true
			p.fix(ended.Fix)
		}
	}
}

func (p *printer) resultStyle(result apply.Result) lipgloss.Style {
	switch result {
	case apply.Done:
		return p.good
	case apply.Failed:
		return p.bad
	default:
		return p.caution
	}
}

// maxListed is how many steps or relations with the same routine result get a line each.
const maxListed = 10

// counts reports whether n such lines give way to their count.
func (p *printer) counts(n int) bool { return n > maxListed && !p.Verbose }

func (p *printer) countLine(style lipgloss.Style, label, count, detail string) {
	p.entry(style, label, count+", which --verbose lists")
	p.prose(p.plain, indent, detail)
}

// relations puts problems last, next to the total, and explains each cause once.
func (p *printer) relations(outcome *apply.Outcome) {
	var plain, troubled, heldBack, unhealthy []apply.RelationOutcome
	for _, r := range outcome.Relations {
		switch {
		case r.Relation.Offer.Leaving:
		case r.Health == topology.HealthAbsent && outcome.Steps[r.Relation.Step].Result == apply.Skipped:
			heldBack = append(heldBack, r)
		case r.Health != topology.HealthOK:
			unhealthy = append(unhealthy, r)
		case len(r.Workload) > 0:
			troubled = append(troubled, r)
		default:
			plain = append(plain, r)
		}
	}
	if p.counts(len(plain)) {
		for detail, same := range lists.GroupBy(plain, func(r apply.RelationOutcome) string { return r.Detail }) {
			p.countLine(p.good, string(topology.HealthOK), prose.Count(len(same), "relation"), detail)
		}
		plain = nil
	}
	if p.counts(len(heldBack)) {
		p.countLine(p.bad, string(topology.HealthAbsent), prose.Count(len(heldBack), "relation"), "they were not tried")
		heldBack = nil
	}
	explained := map[string]bool{}
	for _, r := range slices.Concat(plain, troubled, heldBack, unhealthy) {
		from, to := r.Relation.Consumer.String(), r.Relation.Offer.URL.String()
		p.arrow(p.healthStyle(r.Health), string(r.Health), from, to)
		if outcome.Recheck != nil {
			// The checks explain it, by a later reading.
			r.Diagnosis = finding.Finding{}
		}
		p.cause(r.Detail, r.Diagnosis, explained)
		if r.Health == topology.HealthOK {
			p.workload(r.Workload)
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
func (p *printer) cause(detail string, diagnosis finding.Finding, explained map[string]bool) {
	key := diagnosis.Explanation() + strings.Join(diagnosis.FixLines(), "\n")
	if explained[key] || diagnosis.Explanation() == "" {
		p.prose(p.plain, indent, detail)
	}
	if !explained[key] {
		explained[key] = true
		p.prose(p.plain, indent, diagnosis.Explanation())
		p.asOf(diagnosis)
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

// tally counts the steps by their results.
func tally(steps []step.Step, outcome *apply.Outcome) string {
	if len(steps) == 0 {
		return "no change"
	}
	results := map[apply.Result]int{}
	for _, s := range steps {
		results[outcome.Steps[s].Result]++
	}
	text := fmt.Sprintf("%d of %s done", results[apply.Done], prose.Count(len(steps), "step"))
	for _, result := range []apply.Result{apply.Failed, apply.RolledBack, apply.Skipped} {
		if results[result] > 0 {
			text += fmt.Sprintf(", %d %s", results[result], strings.ReplaceAll(string(result), "-", " "))
		}
	}
	return text
}

// confirmations is what a run saw of its relations.
type confirmations struct {
	// staying are to work, and leaving to be gone.
	staying, leaving int
	// unhealthy counts the staying ones that were not confirmed.
	unhealthy int
	by        map[topology.Confirmation]int
}

func countConfirmations(relations []apply.RelationOutcome) confirmations {
	c := confirmations{by: map[topology.Confirmation]int{}}
	for _, r := range relations {
		c.by[r.Confirmed]++
		if r.Relation.Offer.Leaving {
			c.leaving++
			continue
		}
		c.staying++
		if r.Confirmed == topology.NotConfirmed {
			c.unhealthy++
		}
	}
	return c
}

func (c confirmations) String() string {
	var parts []string
	if c.staying > 0 {
		parts = append(parts, prose.Count(c.staying, "relation")+" confirmed")
	}
	if c.leaving > 0 {
		parts = append(parts, prose.Count(c.leaving, "relation")+" confirmed gone")
	}
	if oneSided := c.by[topology.ConfirmedConsumer]; oneSided > 0 {
		return fmt.Sprintf("%s, %d on the consuming side only", prose.List(parts), oneSided)
	}
	return prose.List(parts) + " on both sides"
}

func (p *printer) verdict(planned *plan.Plan, outcome *apply.Outcome) {
	steps, confirmed := tally(attempted(planned, outcome), outcome), countConfirmations(outcome.Relations)
	say := func(style lipgloss.Style, format string, args ...any) {
		p.prose(style.Bold(true), "", fmt.Sprintf(format, args...))
	}
	switch {
	case outcome.Interrupted && len(outcome.Finish) > 0:
		say(p.caution, "Interrupted: %s. The move is not finished.", steps)
	case outcome.Failed() && len(outcome.Finish) > 0:
		say(p.bad, "Failed: %s. The move is not finished.", steps)
	case outcome.Interrupted && planned.Goal == plan.Repair && len(outcome.Remaining) > 0:
		say(p.caution, "Interrupted: %s. See what remains, then run the same command again.", steps)
	case outcome.Interrupted:
		say(p.caution, "Interrupted: %s. Run the same command again to finish.", steps)
	case outcome.Failed():
		say(p.bad, "Failed: %s. The finished steps stay. It is safe to run the same command again.", steps)
	case outcome.Recheck != nil && len(outcome.Recheck.Broken) > 0:
		say(p.bad, "Still broken: %s; %s.", steps, recheckSummary(outcome.Recheck))
	case outcome.Recheck != nil && !outcome.Incomplete:
		say(p.good, "Done: %s; %s.", steps, recheckSummary(outcome.Recheck))
	case outcome.Stopped:
		say(p.bad, "Stopped: %s; a batch was not confirmed, so the later ones were not begun.", steps)
	case outcome.Incomplete && (confirmed.unhealthy == 0 || planned.Goal == plan.Suspend):
		say(p.caution, "Not complete: %s; see what remains.", steps)
	case outcome.Incomplete:
		relations := prose.Count(confirmed.staying, "relation")
		say(p.bad, "Not confirmed: %s; %d of %s not healthy.", steps, confirmed.unhealthy, relations)
	case !outcome.Waited && (confirmed.by[topology.NotConfirmed] > 0 || len(outcome.Remaining) > 0):
		say(p.plain, "Accepted: %s; not confirmed, because of --wait 0.", steps)
	case len(planned.LeftOut) > 0:
		say(p.caution, "Partly done: %s; %d left out.", steps, len(planned.LeftOut))
	case len(outcome.Relations) == 0:
		say(p.good, "Done: %s.", steps)
	case planned.Goal == plan.Suspend:
		say(p.good, "Done: %s; %s suspended on both sides.", steps, prose.Count(confirmed.staying, "relation"))
	case planned.Goal.Removes() && planned.Pending() == 0:
		// "Confirmed gone" would reassure someone who has mistyped the offer or an endpoint.
		say(p.plain, "Done: no change; found no such relation to remove. "+
			"If you expected one, 'juju-xrel status' has the names.")
	default:
		say(p.good, "Done: %s; %s.", steps, confirmed)
	}
}
