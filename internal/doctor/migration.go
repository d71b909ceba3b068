package doctor

import (
	"fmt"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// Migration is the move of some models to one controller. They must be all that a graph has in scope,
// but for a controller's own model.
type Migration struct {
	Models []*topology.Model
	Target *topology.Controller
	// Emptied lists the controllers that were named for all their models.
	Emptied []*topology.Controller
}

// movingModel is one model of a migration, with its part in what exists.
type movingModel struct {
	*topology.Model
	target *topology.Controller
	// moves holds every model of the migration.
	moves map[*topology.Model]bool
	// saases are its own, and served those that stand for its offers.
	saases, served []*plan.SAAS
}

func (m Migration) moving(existing *plan.Plan) []*movingModel {
	moves, byModel := map[*topology.Model]bool{}, map[*topology.Model]*movingModel{}
	all := lists.Map(m.Models, func(model *topology.Model) *movingModel {
		moves[model], byModel[model] = true, &movingModel{Model: model, target: m.Target, moves: moves}
		return byModel[model]
	})
	for _, saas := range existing.SAAS() {
		if consuming := byModel[saas.Model]; consuming != nil {
			consuming.saases = append(consuming.saases, saas)
		}
		if offering := byModel[saas.Offer.Model]; offering != nil {
			offering.served = append(offering.served, saas)
		}
	}
	return all
}

func relationsOf(saases []*plan.SAAS) []*plan.Relation {
	return lists.FlatMap(saases, func(saas *plan.SAAS) []*plan.Relation { return saas.Relations })
}

// obstacles finds what would stop the migration, or break something that works today.
func (m Migration) obstacles(in *check.Input) []finding.Finding {
	findings := slices.Concat(m.hiddenModels(), m.sharedNames(), m.intoJAAS(), m.overwrittenRecords(in))
	unseen := in.Graph.Inventory().Unseen
	for _, model := range m.moving(in.Plan) {
		own := slices.Concat(
			model.prechecks(), model.missingUsers(), model.knownFaults(), model.unseenEnds(in.Graph, unseen),
		)
		findings = append(findings, finding.EachAffects(own, []finding.Affected{{Model: model.Model}})...)
	}
	if len(findings) == 0 {
		detail := fmt.Sprintf("nothing is known to keep a model or its users from %s", m.Target.Name)
		return []finding.Finding{{Status: finding.Pass, Subject: modelNames(m.Models), Detail: detail}}
	}
	return joinShared(findings)
}

func modelName(model *topology.Model) string { return model.Ref.String() }

func modelNames(models []*topology.Model) string { return prose.ListOf(models, modelName) }

// joinShared makes one finding of those that say the same of several models, with the commands of them all.
// One that has no subject takes those models for it.
func joinShared(findings []finding.Finding) []finding.Finding {
	var joined []finding.Finding
	for _, equal := range lists.GroupBy(findings, finding.Finding.Words) {
		f := equal[0]
		f.Affected = lists.FlatMap(equal, func(f finding.Finding) []finding.Affected { return f.Affected })
		f.Fixes = nil
		all := lists.FlatMap(equal, func(f finding.Finding) []command.Fix { return f.Fixes })
		for _, alike := range lists.GroupBy(all, func(fix command.Fix) string { return fix.Advice }) {
			fix := alike[0]
			fix.Commands = lists.FlatMap(alike, func(fix command.Fix) []command.Line { return fix.Commands })
			f.Fixes = append(f.Fixes, fix)
		}
		if f.Subject == "" {
			f.Subject = modelNames(f.Models())
		}
		joined = append(joined, f)
	}
	return joined
}

// holdingBack is for a fault that is likely to keep models where they are, or to cost them something that works.
func holdingBack(models ...*topology.Model) []finding.Affected {
	return lists.Map(models, func(m *topology.Model) finding.Affected { return finding.Affected{Model: m, Pending: true} })
}

// obstacle is a finding that stops the model's migration.
func (m *movingModel) obstacle(detail, why string, fixes ...command.Fix) finding.Finding {
	return finding.Finding{Status: finding.Fail, Detail: detail, Why: why, Fixes: fixes}.Affects(holdingBack(m.Model))
}

// risk is an obstacle that is not certain. It warns, and holds the model back all the same.
func (m *movingModel) risk(detail, why string, fixes ...command.Fix) finding.Finding {
	return finding.Finding{Status: finding.Warn, Detail: detail, Why: why, Fixes: fixes}.Affects(holdingBack(m.Model))
}

func (m Migration) hiddenModels() []finding.Finding {
	partial := lists.Filter(m.Emptied, func(c *topology.Controller) bool { return !c.ListsEveryModel() })
	return lists.Map(partial, func(c *topology.Controller) finding.Finding {
		const why = "Only those that you can see were judged, and only a superuser may migrate any."
		return unread.Controller(c, "every model of "+c.Name, c.Models.Err(), why)
	})
}

// sharedNames finds models of several controllers that would meet under one name.
func (m Migration) sharedNames() []finding.Finding {
	var findings []finding.Finding
	for name, models := range lists.GroupBy(m.Models, func(model *topology.Model) string { return model.Ref.Local() }) {
		if len(models) > 1 {
			findings = append(findings, finding.Finding{
				Status:   finding.Fail,
				Detail:   fmt.Sprintf("%s can take only one model %s", m.Target.Name, name),
				Why:      refused,
				Fixes:    []command.Fix{command.Advise("Choose another target for all but one.")},
				Affected: holdingBack(models...),
			})
		}
	}
	return findings
}

// overwrittenRecords finds a faulty record that a model would take along, over the one that the target's models use.
func (m Migration) overwrittenRecords(in *check.Input) []finding.Finding {
	var findings []finding.Finding
	for _, r := range in.Routes() {
		ours := lists.Filter(r.Relations, func(r *plan.Relation) bool { return slices.Contains(m.Models, r.Model) })
		if len(ours) == 0 || r.Offerer == m.Target {
			continue
		}
		f := check.JudgeRecordInUse(network.UsedRoute{Route: r.Route, Relations: ours}, r.Record(ours[0].Offer.Model.UUID))
		if f.Status == finding.Warn || f.Status == finding.Fail {
			f.Why = fmt.Sprintf("That record moves with the model. It replaces the one that %s has for all its models, "+
				"and is used for the first connection from there.", m.Target.Name)
			findings = append(findings, f)
		}
	}
	return findings
}

// unseenEnds names the relations whose new route cannot be judged.
func (m *movingModel) unseenEnds(graph *topology.Graph, unseen []topology.LooseConnection) []finding.Finding {
	fix := command.Advise("Register their controllers with this client, or ask their admins to test the path.")
	if down := downControllers(graph); len(down) > 0 {
		fix = mendFirstFix(down)
	}
	var findings []finding.Finding
	unseen = lists.Filter(unseen, func(c topology.LooseConnection) bool { return c.Offering == m.Model })
	if len(unseen) > 0 {
		names := graph.ModelNames()
		consumers := prose.ListOf(unseen, func(c topology.LooseConnection) string { return names.Describe(c.Connection) })
		f := finding.Finding{
			Detail: "cannot see the consuming side of " + consumers,
			Why:    fmt.Sprintf("Each of those controllers would have to reach %s.", m.target.Name),
			Fixes:  []command.Fix{fix},
		}
		if closed, found := closedController(graph, m.target); found {
			f.Status, f.Detail, f.Fixes = finding.Warn, f.Detail+", and "+closed.Detail, closed.Fixes
		}
		findings = append(findings, f)
	}
	unlocated := lists.Filter(relationsOf(m.saases), func(r *plan.Relation) bool { return r.Offer.Model.UUID == "" })
	if len(unlocated) > 0 {
		offers := prose.ListOf(unlocated, func(r *plan.Relation) string { return r.Offer.URL.String() })
		findings = append(findings, finding.Finding{
			Detail:   "cannot see the offering side of " + offers,
			Why:      fmt.Sprintf("%s would have to reach each of those controllers.", m.target.Name),
			Fixes:    []command.Fix{fix},
			Affected: finding.Affecting(unlocated...),
		})
	}
	return findings
}
