package apply

import (
	"context"
	"slices"
	"time"

	"juju-xrel/internal/check"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// takeReport takes the last word on a task, unless that has been done.
func (r *run) takeReport(t *task, graph *topology.Graph, now time.Time) {
	if t.report != nil {
		return
	}
	t.report = &step.Report{}
	if t.wait.Report != nil {
		*t.report = t.wait.Report(r.look(t, graph, now))
	}
	if t.handover != nil && t.wait.Confirms {
		t.report.Notes = append(t.report.Notes, t.handover.rivalNotes(graph)...)
	}
}

// accounting gathers an Outcome, and says each thing once however many steps it touches.
type accounting struct {
	*Outcome
	said map[[2]string]bool
}

// account says what the run did, what it confirmed and what it has left. harm tells of bystanders.
func (r *run) account(ctx context.Context, harm []step.Note) *Outcome {
	a := accounting{Outcome: &Outcome{Steps: map[step.Step]StepOutcome{}}, said: map[[2]string]bool{}}
	a.Waited, a.Stopped, a.Incomplete = r.Wait > 0, r.stopped, r.stopped
	graph, now := r.readings.graph(), r.Clock.Now()
	byStep := make(map[step.Step]*task, len(r.tasks))
	for _, t := range r.tasks {
		byStep[t.step] = t
		a.Steps[t.step] = r.finalOutcome(t)
		r.takeReport(t, graph, now)
		notes := t.report.Notes
		if r.Batch > 0 && t.step.Pending() && t.delivery == step.NotSent {
			// Its result says why it was held back. A note would blame Juju for not having done it.
			notes, a.Incomplete = nil, true
		}
		for _, note := range notes {
			a.addNote(t.step, note)
		}
		if t.withheld || a.Waited && t.satisfied() && !t.passed {
			a.Incomplete = true
		}
	}

	for _, note := range slices.Concat(r.plan.Unmet, harm) {
		a.addNote(nil, note)
	}

	// confirming lists the relations that are to work, and were waited for.
	var confirming []*RelationOutcome
	relations := r.plan.Relations()
	a.Relations = make([]RelationOutcome, len(relations))
	for i, relation := range relations {
		outcome := &a.Relations[i]
		outcome.Relation = relation
		outcome.Health, outcome.Confirmed = topology.HealthUnknown, topology.NotConfirmed
		if t := byStep[relation.Step]; t != nil {
			outcome.Assessment = t.report.Health
			if a.Waited && t.wait.Confirms && t.satisfied() && t.batch <= r.batch {
				confirming = append(confirming, outcome)
			}
		}
	}
	r.diagnose(ctx, a, confirming)
	a.Interrupted = ctx.Err() != nil
	if r.plan.Moving != nil {
		a.concludeMove(graph, r.plan.Moving)
	}
	return a.Outcome
}

func (r *run) finalOutcome(t *task) StepOutcome {
	switch {
	case t.outcome.Result != "":
		return t.outcome
	case !t.step.Pending():
		return StepOutcome{Result: Skipped}
	case r.stopped:
		return StepOutcome{Result: Skipped, Detail: "an earlier batch was not confirmed"}
	}
	return StepOutcome{Result: Skipped, Detail: "the run was interrupted"}
}

func (a accounting) isNew(f finding.Finding) bool {
	key := [2]string{f.Subject, f.Detail}
	said := a.said[key]
	a.said[key] = true
	return !said
}

func (a accounting) addFinding(f finding.Finding) {
	if a.isNew(f) {
		a.Findings = append(a.Findings, f)
	}
}

func (a accounting) addNote(s step.Step, note step.Note) {
	if note.Weight == step.Doubt {
		a.addFinding(check.StepWarning(s, note))
		return
	}
	if note.Weight == step.Slow && !a.Waited {
		// Not having waited explains it, so there is nothing to mend.
		note.Fixes = nil
	} else {
		a.Incomplete = true
	}
	a.Unreachable = a.Unreachable || note.Weight == step.Unreachable
	if remains := diagnose.Explained(note.Detail, note.Explanation); a.isNew(remains) {
		a.Remaining = append(a.Remaining, remains)
	}
}

// diagnose explains what is not healthy, and looks for addresses in the new
// relations' data that the other side cannot use.
func (r *run) diagnose(ctx context.Context, a accounting, outcomes []*RelationOutcome) {
	relations := lists.Map(outcomes, func(o *RelationOutcome) *plan.Relation { return o.Relation })
	if ctx.Err() == nil {
		added := lists.Filter(relations, func(relation *plan.Relation) bool { return relation.Step.Pending() })
		r.readReceived(ctx, added)
	}
	graph := r.readings.graph()
	for _, outcome := range outcomes {
		link := outcome.Relation.LinkIn(graph)
		if outcome.Relation.Step.Pending() {
			outcome.Addresses = link.UnusableAddresses()
			for _, f := range check.Published(outcome.Addresses) {
				f.Ignored = outcome.Relation.Ignores(f.ID)
				a.addFinding(f)
			}
		}
		if outcome.Health == topology.HealthOK {
			continue
		}
		outcome.Diagnosis = diagnose.Link(link, outcome.Assessment)
		reads := []error{link.Consuming.Status.Err(), link.Offering.Offers.Err(), link.Offering.Status.Err()}
		if outcome.Cause == topology.CauseUnread && slices.ContainsFunc(reads, state.NoAnswer) {
			a.Unreachable = true
		}
	}
}

// readReceived reads the relation data at both ends, where no wait has just done so. A model that did not answer its last read is passed over.
func (r *run) readReceived(ctx context.Context, relations []*plan.Relation) {
	var models []*topology.Model
	applications := map[*topology.Model][]string{}
	add := func(model *topology.Model, application string) {
		models = append(models, model)
		applications[model] = append(applications[model], application)
	}
	hasData := map[step.Step]bool{}
	for _, t := range r.tasks {
		hasData[t.step] = t.watch.readsData
	}
	for _, relation := range relations {
		if !hasData[relation.Step] {
			add(relation.Model, relation.Consumer.Name)
		}
		add(relation.Offer.Model, relation.Offer.Application)
	}
	r.readings.eachModel(lists.Distinct(models), func(model *topology.Model) {
		r.readings.readReceived(ctx, model, applications[model])
	})
}
