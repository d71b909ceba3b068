// Package repair picks from findings the fixes that the repair command may carry out.
package repair

import (
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Diagnosis is the findings on what exists, with what repair is allowed to do about them.
type Diagnosis struct {
	Findings []finding.Finding
	Allowed  []command.Repair
}

func (d Diagnosis) repairsOf(f finding.Finding) (taken, withheld []command.Fix) {
	if f.Ignored {
		return nil, nil
	}
	for _, fix := range lists.Filter(f.Fixes, command.Fix.Repairable) {
		if len(fix.Withheld(d.Allowed)) == 0 {
			taken = append(taken, fix)
		} else {
			withheld = append(withheld, fix)
		}
	}
	return taken, withheld
}

// Repairs gives the steps of the fixes that are allowed, some of them twice, and the relations that those bear on.
func (d Diagnosis) Repairs() ([]step.Step, []*plan.Relation) {
	var steps []step.Step
	var relations []*plan.Relation
	for _, f := range d.Findings {
		if taken, _ := d.repairsOf(f); len(taken) > 0 {
			steps = append(steps, lists.FlatMap(taken, step.OfFix)...)
			relations = append(relations, f.Relations()...)
		}
	}
	return steps, lists.Distinct(relations)
}

// Needed lists the kinds that some fix needs allowed.
func (d Diagnosis) Needed() []command.Repair {
	fixes := lists.FlatMap(d.Findings, func(f finding.Finding) []command.Fix { return f.Fixes })
	return lists.Distinct(lists.FlatMap(fixes, func(fix command.Fix) []command.Repair { return fix.Allow }))
}

// Broken lists each cause that fails, or that repair knows how to mend, once.
func (d Diagnosis) Broken() []finding.Finding {
	broken := lists.Filter(d.Findings, func(f finding.Finding) bool {
		return !f.Ignored && (f.Found == finding.Fail || slices.ContainsFunc(f.Fixes, command.Fix.Repairable))
	})
	spokenFor := map[finding.Cause]bool{}
	for _, f := range broken {
		spokenFor[f.Cause] = spokenFor[f.Cause] || f.SameAs == ""
	}
	broken = lists.Filter(broken, func(f finding.Finding) bool { return f.SameAs == "" || !spokenFor[f.Cause] })
	return lists.Map(broken, func(f finding.Finding) finding.Finding {
		f.Status, f.SameAs = f.Found, ""
		return f
	})
}

// Judge says what a repair plan does about each fault, and checks the plan. Only the plan's own faults can stop it.
func (d Diagnosis) Judge(graph *topology.Graph, p *plan.Plan) []finding.Finding {
	onPlan := lists.Filter(check.Run(graph, p), func(f finding.Finding) bool { return f.Status != finding.Pass })
	return append(lists.Map(d.Broken(), d.describePlannedRepair), onPlan...)
}

// describePlannedRepair puts what the plan does about a fault in the place of its fix.
func (d Diagnosis) describePlannedRepair(fault finding.Finding) finding.Finding {
	var taken, withheld []command.Fix
	// A removal that repair has no proof for is left to the operator, who is given the command that names it.
	byHand := lists.Filter(fault.Fixes, func(fix command.Fix) bool { return fix.OnlyWay && !fix.Repairable() })
	for _, f := range d.Findings {
		sameFinding := f.ID == fault.ID && f.Subject == fault.Subject && f.Detail == fault.Detail
		if sameFinding || f.SameAs == fault.ID && f.Cause == fault.Cause {
			ownTaken, ownWithheld := d.repairsOf(f)
			taken, withheld = append(taken, ownTaken...), append(withheld, ownWithheld...)
		}
	}
	fault.Status, fault.Why, fault.Fixes = finding.Warn, "", nil
	if len(taken) > 0 {
		fault.Fixes = append(fault.Fixes, command.Advise("The steps below fix this."))
	}
	if len(withheld) > 0 {
		kinds := command.KindList(lists.FlatMap(withheld, func(fix command.Fix) []command.Repair {
			return fix.Withheld(d.Allowed)
		}))
		fault.Fixes = append(fault.Fixes, command.Advise("This may be deliberate. "+
			"To repair it, add --allow %s.", kinds))
	}
	if len(fault.Fixes) == 0 {
		fault.Fixes = append(byHand, command.Advise("repair cannot fix this. doctor shows how to fix it by hand."))
	}
	return fault
}

// Unrelated is the finding for a manifest's relations that do not exist. apply is the command that makes them.
func Unrelated(missing []*plan.Relation, apply command.Line) finding.Finding {
	return finding.Finding{
		Status:  finding.Fail,
		Subject: prose.ListOf(missing, func(r *plan.Relation) string { return r.Offer.URL.String() }),
		Detail: "the manifest has relations that do not exist: " +
			prose.ListOf(missing, func(r *plan.Relation) string { return r.Consumer.String() }),
		Why:   "repair makes a relation only for a SAAS that it has just replaced.",
		Fixes: []command.Fix{command.Advise("This shows what is missing, and asks before it makes it:").Run(apply)},
	}.From(check.ManifestDrift)
}
