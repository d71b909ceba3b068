// Package doctor has what doctor adds to the checks: routes, loose ends and migrations.
package doctor

import (
	"cmp"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Examination is a survey with the verdict of every check on it.
type Examination struct {
	Survey *survey.Survey
	Graph  *topology.Graph
	// Findings has the worst and widest cause first.
	Findings []finding.Finding
	Routes   []RouteVerdict
	// Drift counts, for each offer of a manifest that could be read, the ways in which it differs.
	Drift map[juju.OfferURL]int
	// OldControllers is set where a whole controller is in scope, and some model has migrated.
	OldControllers []OldController
	// Migration is set if Findings and Routes tell of a migration, and not of today.
	Migration *Forecast
}

// Examine runs every check on what is in scope, and judges further routes besides those in use.
func Examine(graph *topology.Graph, further []topology.ControllerPair, ignore ...finding.ID) *Examination {
	return examine(graph, survey.Take(graph), plan.Existing(graph, ignore...), further, looseEnds)
}

// examine takes nil for looseEnds if they are not wanted.
func examine(
	graph *topology.Graph, found *survey.Survey, existing *plan.Plan, further []topology.ControllerPair,
	looseEnds func(*check.Input) []finding.Finding,
) *Examination {
	routes := routesOf(existing, further)
	additions := check.Doctor{
		UnusedRoutes: unusedRoutes(routes),
		Unread:       unreadParts(found, existing),
		Extras: map[check.Extra]func(*check.Input) []finding.Finding{
			check.DeadSAASes:        deadSAASes,
			check.ClosedControllers: closedControllers,
			check.LooseEnds:         looseEnds,
			check.ReleaseFaults:     faultsBeforeUse,
		},
	}
	findings := worstFirst(check.RunOnExisting(graph, existing, additions, check.All()))
	return &Examination{
		Survey:   found,
		Graph:    graph,
		Findings: findings,
		Routes:   judgeRoutes(routes, existing, findings),
	}
}

// Fails reports whether anything is broken, or sure to break.
func (e *Examination) Fails() bool { return slices.ContainsFunc(e.Findings, finding.Finding.Blocks) }

// Warns reports whether any check warns, and is not ignored.
func (e *Examination) Warns() bool {
	return slices.ContainsFunc(e.Findings, func(f finding.Finding) bool { return f.Status == finding.Warn && !f.Ignored })
}

// worstFirst sorts by status, and then by how many relations, offers and routes are affected.
func worstFirst(findings []finding.Finding) []finding.Finding {
	type ranked struct {
		finding.Finding
		width int
	}
	all := lists.Map(findings, func(f finding.Finding) ranked {
		if f.Status == finding.Pass {
			return ranked{Finding: f}
		}
		return ranked{f, len(lists.Distinct(f.Affected))}
	})
	lists.Sort(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.Status.Severity(), a.Status.Severity()), cmp.Compare(b.width, a.width))
	})
	return lists.Map(all, func(r ranked) finding.Finding { return r.Finding })
}

// unreadParts names what is in scope and did not answer, and each offering model that could not be found or read.
func unreadParts(found *survey.Survey, existing *plan.Plan) []string {
	inScope := lists.Filter(found.Gaps, func(gap survey.Gap) bool { return gap.InScope })
	names := lists.Map(inScope, func(gap survey.Gap) string { return gap.Name })
	for _, r := range existing.Relations() {
		if !r.Offer.Model.Present() && r.SAAS.Existing != nil && r.SAAS.Existing.Fault != state.SAASTerminated {
			names = append(names, r.Offer.URL.Model.String())
		}
	}
	return lists.Set(names)
}
