package render

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// Migration gives what would get worse if some models were moved, a line for each, and the commands that move them.
func Migration(screen Screen, e *doctor.Examination) string {
	// A warning may be of a loss, so none is shortened.
	return onOneScreen(screen, whole, func(p *printer) {
		p.firstCrossings(e.Migration.FirstCrossings)
		p.part("Checks")
		p.byUrgency(
			func() { p.findings(e.Findings) },
			func() { p.routes(e.Routes) },
			func() { p.changesInJAAS(e.Migration) },
			func() { p.unread(e.Survey.Gaps, e.Survey.Limits) },
		)
		p.modelVerdicts(e.Migration)
		p.beginVerdict()
		p.prose(strong, "", migrationVerdict(e))
		p.migrateLines(e.Migration)
	})
}

func (p *printer) firstCrossings(relations []*plan.Relation) {
	p.section("Relations that would cross controllers for the first time", len(relations))
	list(p, relations, func(r *plan.Relation) {
		p.arrow(caution, "crosses", r.Consumer.String(), r.Offer.URL.String()+":"+r.Offered.Name)
	})
}

func (p *printer) modelVerdicts(forecast *doctor.Forecast) {
	p.section("Models", len(forecast.Verdicts))
	passes := func(v *doctor.ModelVerdict) bool { return v.Status == finding.Pass && len(v.Commands) > 0 }
	passing := lists.Count(forecast.Verdicts, passes)
	for _, verdict := range forecast.Verdicts {
		if !passes(verdict) || !p.counts(passing) {
			p.entry(verdictStyle(verdict.Status), verdict.Status.String(), modelLine(verdict))
		}
	}
	if p.counts(passing) {
		p.countLine(good, finding.Pass.String(), prose.Count(passing, "model"))
	}
}

func (p *printer) changesInJAAS(forecast *doctor.Forecast) {
	users, changes := forecast.UsersToMap(), forecast.URLChanges()
	p.section("Local users that the mapping file needs", len(users))
	p.prose(plain, "", strings.Join(users, ", "))
	p.section("Offer URLs that change, with <USER> for the identity that USER is mapped to", len(changes))
	for _, change := range changes {
		p.arrow(caution, "changes", change.From.String(), change.To.String())
	}
}

// modelLine only counts the causes, since each is explained once above.
func modelLine(verdict *doctor.ModelVerdict) string {
	line := verdict.Model.Ref.String() + after(": ", countCauses(verdict.Findings))
	switch {
	case verdict.Status == finding.Fail:
	case verdict.HeldBack && len(verdict.Without) > 0:
		line += "; waits for " + modelNames(verdict.Without)
	case verdict.HeldBack:
		line += "; held back"
	case len(verdict.Commands) == 0:
		line += "; ask the operators of " + verdict.Model.Controller.Name + " to move it"
	}
	return line
}

func modelNames(models []*topology.Model) string {
	return prose.ListOf(models, func(m *topology.Model) string { return m.Ref.String() })
}

func migrationVerdict(e *doctor.Examination) string {
	moved := prose.Count(len(e.Migration.Models), "model")
	if len(e.Migration.Models) == 1 {
		moved = e.Migration.Models[0].Ref.String()
	}
	move, counts := fmt.Sprintf("moving %s to %s", moved, e.Migration.Target.Name), countCauses(e.Findings)
	var verdict string
	switch {
	case e.Fails():
		verdict = fmt.Sprintf("There are obstacles to %s: %s.", move, counts)
	case e.Warns():
		verdict = fmt.Sprintf("There are risks in %s: %s.", move, counts)
	case slices.ContainsFunc(e.Migration.Verdicts, func(v *doctor.ModelVerdict) bool { return v.HeldBack }):
		verdict = fmt.Sprintf("There is no telling what %s would do: %s.", move, counts)
	case counts != "":
		verdict = fmt.Sprintf("There is no known obstacle to %s, but see %s.", move, counts)
	default:
		verdict = fmt.Sprintf("There is no known obstacle to %s.", move)
	}
	if len(e.Survey.Gaps) > 0 {
		verdict += " Not everything could be read."
	}
	return verdict + " Juju's own prechecks were not run."
}

// migrateLines are comments, since a migration cannot be undone and people paste a report whole.
func (p *printer) migrateLines(forecast *doctor.Forecast) {
	ready := lists.Filter(forecast.Verdicts, func(v *doctor.ModelVerdict) bool { return len(v.Commands) > 0 })
	if len(ready) == 0 {
		return
	}
	fixes := []command.Fix{command.Advise("These can go, in this order. Wait for each before you start the next:")}
	if len(ready) == 1 {
		fixes[0] = command.Advise("This can go:")
	}
	if lacking := forecast.LackingSuperuser(); len(lacking) > 0 {
		fixes = slices.Insert(fixes, 0, command.Advise("Only a superuser of %s can migrate.", prose.List(lacking)))
	}
	for _, verdict := range ready {
		if len(verdict.Without) > 0 {
			const format = "The next was judged as moving with %s, which cannot go yet. Check it alone first:"
			fixes = append(fixes, command.Advise(format, modelNames(verdict.Without)))
		}
		fixes = append(fixes, command.Fix{Commands: verdict.Commands, Conditional: true})
	}
	p.gap()
	p.pasteable("", command.Texts(fixes...))
}

func (p *printer) oldControllers(all []doctor.OldController) {
	p.section("Controllers that models have migrated from", len(all))
	for _, old := range all {
		look, label := caution, "keep"
		if old.CanGo() {
			look, label = good, "can go"
		}
		p.entry(look, label, old.Name+": "+old.Verdict())
	}
}
