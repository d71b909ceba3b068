package check

import (
	"cmp"
	"slices"

	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
)

// joinCauses lets the worst finding of each cause speak for the others, which then refer to it.
func joinCauses(findings []Finding) []Finding {
	widenCauses(findings)
	var shared []*Finding
	for i := range findings {
		if findings[i].Cause != "" && findings[i].Status != Pass {
			shared = append(shared, &findings[i])
		}
	}
	for cause, group := range lists.GroupBy(shared, func(f *Finding) finding.Cause { return f.Cause }) {
		main := slices.MaxFunc(group, bySeverity)
		if cause == finding.LackOfAccess {
			if len(group) > 1 {
				unread.SummariseDenials(main, group)
			}
			main.Fixes = append(unread.SnapshotFixes(group), main.Fixes...)
		}
		for _, f := range group {
			// Two findings of one check have different things to say, unless one now lists what the other lacks.
			if f == main || f.ID == main.ID && cause != finding.LackOfAccess {
				continue
			}
			f.SameAs = main.ID
			main.Affected = append(main.Affected, f.Affected...)
			found := f.Status != Unknown || main.Status == Unknown
			if found && f.ID != main.ID && !slices.Contains(main.Also, f.ID) {
				main.Also = append(main.Also, f.ID)
			}
		}
	}
	return findings
}

// widenCauses finds an offering controller that fails several consumers in one way.
// What is seen on the route from each of them then has that one cause.
func widenCauses(findings []Finding) {
	wider := map[finding.Cause]finding.Cause{}
	for _, f := range findings {
		if f.Found != Fail || f.Cause == "" || !f.OnRoute {
			continue
		}
		for _, route := range lists.Distinct(finding.Routes(f)) {
			narrow := finding.NoPathCause(route.Consumer.Name, route.Offerer.Name)
			wider[narrow] = cmp.Or(wider[narrow], f.Cause)
		}
	}
	for i, f := range findings {
		findings[i].Cause = cmp.Or(wider[f.Cause], f.Cause)
	}
}

// bySeverity puts a finding that is ignored below all that are not, so that it never hides one.
func bySeverity(a, b *Finding) int {
	return cmp.Or(lists.TrueFirst(a.Ignored, b.Ignored), cmp.Compare(a.Status.Severity(), b.Status.Severity()))
}
