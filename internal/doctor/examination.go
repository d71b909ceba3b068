package doctor

import (
	"slices"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Examination is a survey with the verdict of every check on it.
type Examination struct {
	Survey *survey.Survey
	Graph  *topology.Graph
	// Plan holds what exists, and has no steps.
	Plan *plan.Plan
	// Findings has the worst and widest cause first.
	Findings []finding.Finding
	Routes   []RouteVerdict
	// Migration is set if Findings and Routes tell of a migration, and not of today.
	Migration *Forecast
}

// Examine runs every check on what is in scope, and judges further routes besides those in use.
func Examine(graph *topology.Graph, further []topology.ControllerPair) *Examination {
	existing := plan.Existing(graph)
	routes := Routes(existing, further)
	findings := runAll(graph, existing, Unused(routes))
	return &Examination{
		Survey:   survey.Take(graph),
		Graph:    graph,
		Plan:     existing,
		Findings: findings,
		Routes:   JudgeRoutes(routes, existing, findings),
	}
}

// ExamineMigration finds what would get worse if the one model in scope were moved.
func ExamineMigration(graph *topology.Graph, migration Migration) *Examination {
	found := forecast(graph, migration)
	return &Examination{
		Survey:    survey.Take(graph),
		Graph:     graph,
		Plan:      plan.Existing(graph),
		Findings:  found.Findings,
		Routes:    found.Routes,
		Migration: found,
	}
}

// Fails reports whether anything is broken, or sure to break.
func (e *Examination) Fails() bool { return slices.ContainsFunc(e.Findings, finding.Finding.Blocks) }

// Warns reports whether any check warns.
func (e *Examination) Warns() bool {
	return slices.ContainsFunc(e.Findings, func(f finding.Finding) bool { return f.Status == finding.Warn })
}
