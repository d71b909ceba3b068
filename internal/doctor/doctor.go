// Package doctor has what doctor adds to the checks: routes, loose ends and migrations.
package doctor

import (
	"cmp"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// runAll runs every check on what exists, with all that doctor adds. The worst and widest cause comes first.
func runAll(graph *topology.Graph, existing *plan.Plan, unused []topology.ControllerPair) []finding.Finding {
	extras := map[check.Extra]func(*check.Input) []finding.Finding{
		check.DeadSAASes:        deadSAASes,
		check.ClosedControllers: closedControllers,
		check.LooseEnds:         looseEnds,
	}
	return worstFirst(check.RunOnExisting(graph, existing, check.Doctor{UnusedRoutes: unused, Extras: extras}, check.All()))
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
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.Status.Severity(), a.Status.Severity()), cmp.Compare(b.width, a.width))
	})
	return lists.Map(all, func(r ranked) finding.Finding { return r.Finding })
}
