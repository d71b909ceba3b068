package render

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/command"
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
		p.line(bad, "Not carried out. Nothing was changed.")
	}
	return p.String()
}

func (p *printer) outcome(planned *plan.Plan, outcome *apply.Outcome) {
	// A run that went to plan is told by its total; any other lists each step.
	steps := attempted(planned, outcome)
	if slices.ContainsFunc(steps, func(s step.Step) bool { return outcome.Steps[s].Result != apply.Done }) {
		p.results(steps, outcome)
	}
	for _, problem := range finding.Problems(outcome.Findings) {
		p.gap()
		p.problem(problem)
	}
	p.gap()
	p.relations(outcome)
	for _, remains := range outcome.Remaining {
		p.entry(caution, "remains", remains.Explanation())
		p.fix(remains.Fixes)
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

// results names the steps that ended alike together, and says once why they did.
func (p *printer) results(steps []step.Step, outcome *apply.Outcome) {
	type ending struct {
		result apply.Result
		detail string
	}
	endingOf := func(s step.Step) ending { return ending{outcome.Steps[s].Result, outcome.Steps[s].Detail} }
	given := map[string]bool{}
	for e, same := range lists.GroupBy(steps, endingOf) {
		look, label := resultStyle(e.result), string(e.result)
		if isRoutine := e.result == apply.Done || e.result == apply.Skipped; isRoutine && p.counts(len(same)) {
			p.countLine(look, label, prose.Count(len(same), "step"))
		} else {
			list(p, same, func(s step.Step) { p.entry(look, label, step.Name(s)) })
		}
		p.prose(plain, indent, e.detail)
		fixes := lists.Map(same, func(s step.Step) []command.Fix { return outcome.Steps[s].Fix })
		if lines := fmt.Sprint(command.Merged(fixes)); !given[lines] {
			given[lines] = true
			p.fix(fixes...)
		}
	}
}

func resultStyle(result apply.Result) style {
	switch result {
	case apply.Done:
		return good
	case apply.Failed:
		return bad
	default:
		return caution
	}
}

// relations puts problems last, next to the total, and explains each cause once.
func (p *printer) relations(outcome *apply.Outcome) {
	var healthy, troubled, heldBack, unhealthy []apply.RelationOutcome
	for _, r := range outcome.Relations {
		switch {
		case r.Relation.Offer.Leaving:
		case r.Health == topology.HealthAbsent && outcome.Steps[r.Relation.Step].Result == apply.Skipped:
			heldBack = append(heldBack, r)
		case r.Health != topology.HealthOK:
			unhealthy = append(unhealthy, r)
		case r.HasComplaints():
			troubled = append(troubled, r)
		default:
			healthy = append(healthy, r)
		}
	}
	if p.counts(len(healthy)) {
		for detail, same := range lists.GroupBy(healthy, func(r apply.RelationOutcome) string { return r.Detail }) {
			p.countLine(good, string(topology.HealthOK), prose.Count(len(same), "relation"))
			p.prose(plain, indent, detail)
		}
		healthy = nil
	}
	if p.counts(len(heldBack)) {
		p.countLine(bad, string(topology.HealthAbsent), prose.Count(len(heldBack), "relation"))
		p.prose(plain, indent, "they were not tried")
		heldBack = nil
	}
	name := func(r apply.RelationOutcome) {
		p.arrow(healthStyle(r.Health), string(r.Health), r.Relation.Consumer.String(), r.Relation.Offer.URL.String())
	}
	remarks := func(r apply.RelationOutcome) string { return fmt.Sprint(r.Detail, complaints(r.Assessment)) }
	for _, same := range lists.GroupBy(slices.Concat(healthy, troubled), remarks) {
		list(p, same, name)
		p.prose(plain, indent, same[0].Detail)
		for _, complaint := range complaints(same[0].Assessment) {
			p.prose(caution, indent, complaint)
		}
	}
	diagnosisOf := func(r apply.RelationOutcome) finding.Finding {
		// After a repair the checks explain it, by a later reading.
		if outcome.Recheck != nil || r.Diagnosis.Explanation() == "" {
			return finding.Finding{Detail: r.Detail}
		}
		return r.Diagnosis
	}
	for _, same := range finding.ByCause(slices.Concat(heldBack, unhealthy), diagnosisOf) {
		explainCause(p, same, diagnosisOf, name)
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
	switch oneSided := c.by[topology.ConfirmedConsumer]; oneSided {
	case 0:
		return prose.List(parts) + " on both sides"
	case c.staying + c.leaving:
		return prose.List(parts) + " on the consuming side only"
	default:
		return fmt.Sprintf("%s, %d of them on the consuming side only", prose.List(parts), oneSided)
	}
}

func (p *printer) verdict(planned *plan.Plan, outcome *apply.Outcome) {
	steps, confirmed := tally(attempted(planned, outcome), outcome), countConfirmations(outcome.Relations)
	say := func(look style, format string, args ...any) {
		p.prose(look.bold(), "", fmt.Sprintf(format, args...))
	}
	switch {
	case outcome.Interrupted && len(outcome.Finish) > 0:
		say(caution, "Interrupted: %s. The move is not finished.", steps)
	case outcome.Failed() && len(outcome.Finish) > 0:
		say(bad, "Failed: %s. The move is not finished.", steps)
	case outcome.Interrupted && planned.Goal == plan.Repair && len(outcome.Remaining) > 0:
		say(caution, "Interrupted: %s. See what remains, then run the same command again.", steps)
	case outcome.Interrupted:
		say(caution, "Interrupted: %s. Run the same command again to finish.", steps)
	case outcome.Failed():
		say(bad, "Failed: %s. The finished steps stay. It is safe to run the same command again.", steps)
	case outcome.Recheck != nil && len(outcome.Recheck.Broken) > 0:
		say(bad, "Still broken: %s; %s.", steps, recheckSummary(outcome.Recheck))
	case outcome.Recheck != nil && !outcome.Incomplete:
		say(good, "Done: %s; %s.", steps, recheckSummary(outcome.Recheck))
	case outcome.Stopped:
		say(bad, "Stopped: %s; a batch was not confirmed, so the later ones were not begun.", steps)
	case outcome.Incomplete && (confirmed.unhealthy == 0 || planned.Goal == plan.Suspend):
		say(caution, "Not complete: %s; see what remains.", steps)
	case outcome.Incomplete:
		relations := prose.Count(confirmed.staying, "relation")
		say(bad, "Not confirmed: %s; %d of %s not healthy.", steps, confirmed.unhealthy, relations)
	case !outcome.Waited && (confirmed.by[topology.NotConfirmed] > 0 || len(outcome.Remaining) > 0):
		say(plain, "Accepted: %s; not confirmed, because of --wait 0.", steps)
	case len(planned.LeftOut) > 0:
		say(caution, "Partly done: %s; %d left out.", steps, len(planned.LeftOut))
	case len(outcome.Relations) == 0:
		say(good, "Done: %s.", steps)
	case planned.Goal == plan.Suspend:
		say(good, "Done: %s; %s suspended on both sides.", steps, prose.Count(confirmed.staying, "relation"))
	case planned.Goal.Removes() && planned.Pending() == 0:
		// "Confirmed gone" would reassure someone who has mistyped the offer or an endpoint.
		say(plain, "Done: no change; found no such relation to remove. "+
			"If you expected one, 'juju-xrel status' has the names.")
	default:
		say(good, "Done: %s; %s.", steps, confirmed)
	}
}
