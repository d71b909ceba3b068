package render

import (
	"fmt"
	"slices"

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
	p.finishOrMoveBack(outcome)
	if outcome.Recheck != nil {
		p.problems(outcome.Recheck.Broken)
	}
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
