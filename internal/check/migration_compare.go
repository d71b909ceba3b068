package check

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// Move is the migration of one model, which must be all that a graph has in scope.
type Move struct {
	Model  *topology.Model
	Target *topology.Controller
}

// Forecast is what would get worse with a move.
type Forecast struct {
	Move
	// FirstCrossings lists the relations whose two models share a controller today, and would not.
	FirstCrossings []*plan.Relation
	Findings       []Finding
	// Routes are those that the model's relations would take.
	Routes []RouteVerdict
}

// Routes lists the pairs of controllers that the model's SAASes, and those of its offers, would join.
func (m Move) Routes(graph *topology.Graph) []RouteVerdict {
	return Routes(plan.Existing(graph.Moved(m.Model, m.Target)), nil)
}

// byController lists the checks whose verdict depends on which controller hosts a model.
var byController = slices.Concat(routeChecks, []ID{"secret-backend", "secret-direction", "version-skew"})

// Migrate judges the estate as it is and as if the model had moved, and keeps what gets worse.
func Migrate(graph *topology.Graph, move Move) *Forecast {
	// A move writes the records that its relations need, so those of today say nothing.
	checks := lists.Filter(All(), func(c Check) bool {
		return slices.Contains(byController, c.ID) && c.ID != controllerRecordCheck().ID
	})
	today := doctorInput(graph, plan.Existing(graph), nil)
	today.move = &move
	before := runChecks(today, checks...)

	moved := graph.Moved(move.Model, move.Target)
	existing := plan.Existing(moved)
	routes := Routes(existing, nil)
	after := runChecks(doctorInput(moved, existing, Unused(routes)), checks...)

	findings := slices.Concat(runChecks(today, migrationCheck()), worse(before, after), targetCertificate(today))
	return &Forecast{
		Move:           move,
		FirstCrossings: firstCrossings(today),
		Findings:       worstFirst(findings),
		Routes:         JudgeRoutes(routes, existing, after),
	}
}

func firstCrossings(in *Input) []*plan.Relation {
	return lists.Filter(in.wanted, func(r *plan.Relation) bool {
		return topology.SameController(r.Model, r.Offer.Model) && r.Model != r.Offer.Model
	})
}

func targetCertificate(in *Input) []Finding {
	f := judgeCertificate(in.move.Target, in.Graph.Time)
	if f.Status == Pass {
		return nil
	}
	return []Finding{settle(certificateCheck(), in, f.affects(wholeMove))}
}

// checkedRelation is one check's look at one relation, whichever controller its models are on.
type checkedRelation struct {
	check     ID
	consuming juju.UUID
	relation  int
}

func checkedRelations(f Finding) []checkedRelation {
	return lists.Map(f.Relations(), func(r *plan.Relation) checkedRelation {
		return checkedRelation{f.ID, r.Model.UUID, r.Existing.ID}
	})
}

// worse keeps the findings that bear on a relation which today has nothing graver, and not the same trouble.
// Those on a route that only idle SAASes would take are kept too.
func worse(before, after []Finding) []Finding {
	today := map[checkedRelation][]Finding{}
	for _, f := range before {
		for _, key := range checkedRelations(f) {
			today[key] = append(today[key], f)
		}
	}
	kept := lists.Filter(after, func(f Finding) bool {
		isNews := func(key checkedRelation) bool { return !slices.ContainsFunc(today[key], f.noWorseThan) }
		keys := checkedRelations(f)
		return f.Status != Pass && (len(keys) == 0 || slices.ContainsFunc(keys, isNews))
	})
	for i, f := range kept {
		// The finding that explained it may have been dropped.
		if !slices.ContainsFunc(kept, func(main Finding) bool { return main.ID == f.SameAs && main.Cause == f.Cause }) {
			kept[i].SameAs = ""
		}
	}
	return kept
}

func (f Finding) noWorseThan(earlier Finding) bool {
	switch {
	case f.Status != earlier.Status:
		return f.Status.Severity() < earlier.Status.Severity()
	case f.Status == Unknown, slices.Contains(routeChecks, f.ID):
		// A doubt about another route is another doubt.
		return f.Detail == earlier.Detail
	}
	// The details name the controller, and so always differ.
	return f.Why == earlier.Why
}
