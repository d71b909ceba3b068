package survey

import (
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// Examination is a survey with the verdict of every check on it.
type Examination struct {
	Survey *Survey
	Graph  *topology.Graph
	// Plan holds what exists, and has no steps.
	Plan *plan.Plan
	// Findings has the worst and widest cause first.
	Findings []check.Finding
	Routes   []check.RouteVerdict
	// Migration is set if Findings and Routes tell of a migration, and not of today.
	Migration *check.Forecast
}

// Examine runs every check on what is in scope, and judges further routes besides those in use.
func Examine(graph *topology.Graph, further []check.ControllerPair) *Examination {
	existing := plan.Existing(graph)
	routes := check.Routes(existing, further)
	findings := check.Doctor(graph, existing, check.Unused(routes))
	return &Examination{
		Survey:   Take(graph),
		Graph:    graph,
		Plan:     existing,
		Findings: findings,
		Routes:   check.JudgeRoutes(routes, existing, findings),
	}
}

// ExamineMigration finds what would get worse if the one model in scope were moved.
func ExamineMigration(graph *topology.Graph, move check.Move) *Examination {
	forecast := check.Migrate(graph, move)
	return &Examination{
		Survey:    Take(graph),
		Graph:     graph,
		Plan:      plan.Existing(graph),
		Findings:  forecast.Findings,
		Routes:    forecast.Routes,
		Migration: forecast,
	}
}

// Fails reports whether anything is broken, or sure to break.
func (e *Examination) Fails() bool { return slices.ContainsFunc(e.Findings, check.Finding.Blocks) }

// Warns reports whether any check warns.
func (e *Examination) Warns() bool {
	return slices.ContainsFunc(e.Findings, func(f check.Finding) bool { return f.Status == check.Warn })
}
