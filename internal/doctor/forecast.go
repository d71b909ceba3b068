package doctor

import (
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Forecast is a migration that was judged.
type Forecast struct {
	Migration
	// FirstCrossings lists the relations whose two models share a controller today, and would not.
	FirstCrossings []*plan.Relation
	// Verdicts has one for each model, in an order in which they can go.
	Verdicts []*ModelVerdict
}

// Routes lists the pairs of controllers that the models' SAASes, and those of their offers, would join.
func (m Migration) Routes(graph *topology.Graph) []RouteVerdict {
	return routesOf(plan.Existing(graph.AfterMigration(m.Models, m.Target)), nil)
}

// ExamineMigration judges the estate as it is and as if the models had all moved, and keeps what gets worse.
func ExamineMigration(graph *topology.Graph, migration Migration) *Examination {
	compared := lists.Filter(check.All(), func(c check.Check) bool { return c.InDoctor.Forecasts })
	today := plan.Existing(graph)
	before := check.RunOnExisting(graph, today, check.Doctor{}, compared)

	moved := graph.AfterMigration(migration.Models, migration.Target)
	existing := plan.Existing(moved)
	routes := routesOf(existing, nil)
	after := check.RunOnExisting(moved, existing, check.Doctor{UnusedRoutes: unusedRoutes(routes)}, compared)

	reportsObstacles := func(c check.Check) bool { return c.InDoctor.Reports == check.MigrationObstacles }
	reporting := lists.Filter(check.All(), reportsObstacles)
	extras := map[check.Extra]func(*check.Input) []finding.Finding{check.MigrationObstacles: migration.obstacles}
	findings := check.RunOnExisting(graph, today, check.Doctor{Extras: extras}, reporting)
	findings = append(findings, worse(before, after)...)
	if f := check.JudgeCertificate(migration.Target, graph.Time); f.Status != finding.Pass {
		findings = append(findings, f.From(check.Certificate))
	}
	findings = worstFirst(findings)
	moving := migration.moving(today)
	return &Examination{
		Survey:   survey.Take(graph),
		Graph:    graph,
		Findings: findings,
		Routes:   judgeRoutes(routes, existing, after),
		Migration: &Forecast{
			Migration: migration, FirstCrossings: lists.FlatMap(moving, (*movingModel).firstCrossings),
			Verdicts: migration.verdicts(moving, findings),
		},
	}
}

// firstCrossings lists its relations with models that stay on its controller.
func (m *movingModel) firstCrossings() []*plan.Relation {
	return lists.Filter(relationsOf(slices.Concat(m.saases, m.served)), func(r *plan.Relation) bool {
		parted := m.moves[r.Model] != m.moves[r.Offer.Model]
		return parted && check.HasOfferingSide(r) && topology.SameController(r.Model, r.Offer.Model)
	})
}

// checkedRelation is one check's look at one relation, whichever controller its models are on.
type checkedRelation struct {
	check     finding.ID
	consuming juju.UUID
	relation  int
}

func checkedRelations(f finding.Finding) []checkedRelation {
	return lists.Map(f.Relations(), func(r *plan.Relation) checkedRelation {
		return checkedRelation{f.ID, r.Model.UUID, r.Existing.ID}
	})
}

// worse keeps the findings that bear on a relation which today has nothing worse, and not the same trouble.
// Those on a route that only idle SAASes would take are kept too.
func worse(before, after []finding.Finding) []finding.Finding {
	today := map[checkedRelation][]finding.Finding{}
	for _, f := range before {
		for _, key := range checkedRelations(f) {
			today[key] = append(today[key], f)
		}
	}
	kept := lists.Filter(after, func(f finding.Finding) bool {
		known := func(earlier finding.Finding) bool { return noWorseThan(f, earlier) }
		isNew := func(key checkedRelation) bool { return !slices.ContainsFunc(today[key], known) }
		keys := checkedRelations(f)
		return f.Status != finding.Pass && (len(keys) == 0 || slices.ContainsFunc(keys, isNew))
	})
	for i, f := range kept {
		explains := func(main finding.Finding) bool { return main.ID == f.SameAs && main.Cause == f.Cause }
		if !slices.ContainsFunc(kept, explains) {
			// The finding that explained it has been dropped.
			kept[i].SameAs = ""
		}
	}
	return kept
}

func noWorseThan(f, earlier finding.Finding) bool {
	switch {
	case f.Status != earlier.Status:
		return f.Status.Severity() < earlier.Status.Severity()
	case f.Status == finding.Unknown, f.OnRoute:
		// A doubt about another route is another doubt.
		return f.Detail == earlier.Detail
	}
	// The details name the controller, and so always differ.
	return f.Why == earlier.Why
}
