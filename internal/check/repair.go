package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Repairs lists the kinds that --allow takes.
func Repairs() []Repair { return []Repair{RepairRecord, RepairSAAS, RepairGrant, RepairResume} }

func (f Fix) repairable() bool { return f.Repair != "" }

// withheld lists the kinds that a fix needs allowed, and that are not.
func (f Fix) withheld(allowed []Repair) []Repair {
	return lists.Filter(f.Allow, func(kind Repair) bool { return !slices.Contains(allowed, kind) })
}

func kindList(kinds []Repair) string {
	return commas(lists.Set(lists.Map(kinds, func(kind Repair) string { return string(kind) })))
}

// repairCommand has -y, like the juju commands that it stands for, unless it may do more than the fix says.
func (f Fix) repairCommand() Command {
	command := xrelCommand("repair", f.Scope.String())
	if len(f.Allow) > 0 {
		command = append(command, "--allow", kindList(f.Allow))
	}
	if f.Probed {
		command = append(command, "--probe")
	}
	if !f.Asks {
		command = append(command, "-y")
	}
	return command
}

// Diagnosis is the findings on what exists, with what repair is allowed to do about them.
type Diagnosis struct {
	Findings []Finding
	Allowed  []Repair
}

func (d Diagnosis) repairsOf(f Finding) (taken, withheld []Fix) {
	if f.Ignored {
		return nil, nil
	}
	for _, fix := range lists.Filter(f.Fixes, Fix.repairable) {
		if len(fix.withheld(d.Allowed)) == 0 {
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
			steps = append(steps, flatMap(taken, func(fix Fix) []step.Step { return fix.Steps })...)
			relations = append(relations, f.Relations()...)
		}
	}
	return steps, lists.Distinct(relations)
}

// Needed lists the kinds that some fix needs allowed.
func (d Diagnosis) Needed() []Repair {
	fixes := flatMap(d.Findings, func(f Finding) []Fix { return f.Fixes })
	return lists.Distinct(flatMap(fixes, func(fix Fix) []Repair { return fix.Allow }))
}

// Broken lists each cause that fails, or that repair knows how to mend, once.
func (d Diagnosis) Broken() []Finding {
	broken := lists.Filter(d.Findings, func(f Finding) bool {
		return !f.Ignored && (f.Found == Fail || slices.ContainsFunc(f.Fixes, Fix.repairable))
	})
	spokenFor := map[Cause]bool{}
	for _, f := range broken {
		spokenFor[f.Cause] = spokenFor[f.Cause] || f.SameAs == ""
	}
	broken = lists.Filter(broken, func(f Finding) bool { return f.SameAs == "" || !spokenFor[f.Cause] })
	return lists.Map(broken, func(f Finding) Finding {
		f.Status, f.SameAs = f.Found, ""
		return f
	})
}

// Judge says what a repair plan does about each fault, and checks its steps. Only the steps can stop it.
func (d Diagnosis) Judge(graph *topology.Graph, p *plan.Plan) []Finding {
	// The other checks have a say only on the relations that the plan makes.
	changing := *p
	changing.Offers = lists.Filter(p.Offers, func(offer *plan.Offer) bool {
		return slices.ContainsFunc(offer.Relations, (*plan.Relation).Pending)
	})
	checks := lists.Map(All(), func(c Check) Check {
		switch c.ID {
		case "access":
			return runningAs(c, func(*Input) []Finding { return repairAccess(p) })
		case "model-ready":
			return runningAs(c, func(*Input) []Finding { return flatMap(stepUses(p), readyForSteps) })
		case "removal-impact":
			return runningAs(c, endedRelations)
		}
		return c
	})
	onSteps := runChecks(newInput(graph, &changing), checks...)
	onSteps = lists.Filter(onSteps, func(f Finding) bool { return f.Status != Pass })
	return append(lists.Map(d.Broken(), d.foretell), onSteps...)
}

// foretell puts what the plan does about a fault in the place of its fix.
func (d Diagnosis) foretell(fault Finding) Finding {
	var taken, withheld []Fix
	for _, f := range d.Findings {
		sameFinding := f.ID == fault.ID && f.Subject == fault.Subject && f.Detail == fault.Detail
		if sameFinding || f.SameAs == fault.ID && f.Cause == fault.Cause {
			ownTaken, ownWithheld := d.repairsOf(f)
			taken, withheld = append(taken, ownTaken...), append(withheld, ownWithheld...)
		}
	}
	fault.Status, fault.Why, fault.Fixes = Warn, "", nil
	if len(taken) > 0 {
		fault.Fixes = append(fault.Fixes, advise("The steps below fix this."))
	}
	if len(withheld) > 0 {
		kinds := kindList(flatMap(withheld, func(fix Fix) []Repair { return fix.withheld(d.Allowed) }))
		fault.Fixes = append(fault.Fixes, advise("This may be deliberate. "+
			"To repair it, add --allow %s.", kinds))
	}
	if len(fault.Fixes) == 0 {
		fault.Fixes = []Fix{advise("repair cannot fix this. doctor shows how to fix it by hand.")}
	}
	return fault
}

func repairAccess(p *plan.Plan) []Finding {
	findings := flatMap(stepUses(p), mayWriteTo)
	for _, offer := range p.Offers {
		findings = slices.Concat(findings, mayGrant(offer), granteesExist(offer))
	}
	offers := offersByURL(p)
	for _, s := range p.Steps {
		if s.Kind().Action != step.ActionConsume || s.Change() == step.Remove || !s.Pending() {
			continue
		}
		offer := offers[s.Where().URL]
		for _, f := range mayConsume(&plan.SAAS{Offer: offer, Model: s.Where().Model, ConsumeAs: s.Arguments().User}) {
			findings = append(findings, f.affects(affectingOffer(offer, true)))
		}
	}
	return findings
}

// endedRelations warns of the relations that go with a terminated SAAS.
func endedRelations(in *Input) []Finding {
	return lists.Map(in.leaving, func(r *plan.Relation) Finding {
		f := Finding{
			Status:   Warn,
			Subject:  r.Consumer.String(),
			Detail:   fmt.Sprintf("its relation goes with the terminated SAAS %s", r.SAAS.Name),
			Why:      "A charm may delete its data when its relation goes.",
			Fixes:    []Fix{advise("The plan makes the relation anew. Keep a backup of what the old one held.")},
			Affected: affecting(r),
		}
		remade := slices.ContainsFunc(in.wanted, func(other *plan.Relation) bool {
			return other.Consumer == r.Consumer && other.Offer.URL == r.Offer.URL
		})
		if !remade {
			f.Detail += ", and is not made again"
			f.Fixes = []Fix{relateAgainFix(r).conditional()}
		}
		return f
	})
}

func relateAgainFix(r *plan.Relation) Fix {
	apply := xrelCommand("apply", r.Offer.URL.String()+":"+r.Offered.Name, r.Consumer.String())
	return advise("Afterwards, relate it to the new offer, adding any --via that it had:").run(apply)
}

// Unrelated is the finding for a manifest's relations that do not exist. apply is the command that makes them.
func Unrelated(missing []*plan.Relation, apply Command) Finding {
	return Finding{
		ID: "manifest-drift", Status: Fail, Found: Fail,
		Subject: listOf(missing, func(r *plan.Relation) string { return r.Offer.URL.String() }),
		Detail: "the manifest has relations that do not exist: " +
			listOf(missing, func(r *plan.Relation) string { return r.Consumer.String() }),
		Why:   "repair makes a relation only for a SAAS that it has just replaced.",
		Fixes: []Fix{advise("This shows what is missing, and asks before it makes it:").run(apply)},
	}.printable()
}
