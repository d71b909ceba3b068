package finding

import (
	"cmp"
	"slices"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
)

// ByCause groups items by the one thing to mend that their findings show, in the order in which each first appears.
// Every report that is read by people goes by this.
func ByCause[T any](items []T, findingOf func(T) Finding) [][]T {
	var groups [][]T
	index := map[causeKey]int{}
	for _, item := range items {
		keys := findingOf(item).causeKeys()
		at := len(groups)
		for _, key := range keys {
			if earlier, seen := index[key]; seen {
				at = min(at, earlier)
			}
		}
		if at == len(groups) {
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
		for _, key := range keys {
			index[key] = at
		}
	}
	return groups
}

// causeKey is equal for two findings only if they have one cause.
// It includes whether they are ignored, so that an ignored finding never hides another.
type causeKey struct {
	cause          Cause
	words, command string
	ignored        bool
}

func (f Finding) causeKeys() []causeKey {
	keys := []causeKey{{cause: cmp.Or(f.Origin, f.Cause), ignored: f.Ignored}}
	if keys[0].cause == "" {
		keys[0].words = strings.Join(append(f.FixLines(), string(f.ID), f.Subject, f.Explanation()), "\n")
	}
	// Findings that are mended by the same change, such as one grant, have one cause wherever they show.
	if len(f.Fixes) > 0 && f.Fixes[0].Risk == command.GivesAccess && !f.Fixes[0].Conditional {
		if lines := f.Fixes[0].AllCommands(); len(lines) > 0 {
			keys = append(keys, causeKey{command: lines[0].String(), ignored: f.Ignored})
		}
	}
	return keys
}

// Problem is one thing to mend. Its first finding is the worst, and speaks for it.
type Problem []Finding

// Problems gives each cause once. It leaves out passes, skipped checks and what another finding explains.
func Problems(findings []Finding) []Problem {
	explained := lists.Filter(findings, func(f Finding) bool { return f.Status != Pass && f.SameAs == "" && !f.Skipped })
	return lists.Map(ByCause(explained, func(f Finding) Finding { return f }), func(group []Finding) Problem {
		lists.Sort(group, func(a, b Finding) int {
			return cmp.Or(b.Status.Severity()-a.Status.Severity(), b.repairSteps()-a.repairSteps())
		})
		return group
	})
}

func (f Finding) repairSteps() int {
	return len(lists.FlatMap(f.Fixes, func(fix command.Fix) []command.Step { return fix.Steps }))
}

// Relations lists those that the problem bears on.
func (p Problem) Relations() []*plan.Relation {
	return lists.Distinct(lists.FlatMap(p, Finding.Relations))
}

// Fixes gives the fixes of each finding, but for those whose commands the first one's has already.
func (p Problem) Fixes() [][]command.Fix {
	commandsOf := func(f Finding) []string { return lists.Strings(lists.FlatMap(f.Fixes, command.Fix.AllCommands)) }
	given := commandsOf(p[0])
	isNew := func(line string) bool { return !slices.Contains(given, line) }
	fixes := [][]command.Fix{p[0].Fixes}
	for _, f := range p[1:] {
		if own := commandsOf(f); len(own) == 0 && f.Status == p[0].Status || slices.ContainsFunc(own, isNew) {
			fixes = append(fixes, f.Fixes)
		}
	}
	return fixes
}

// Words is what a finding says. Without the status, a failure could hide in a warning of the same words.
type Words struct {
	status          Status
	subject, detail string
}

// Words is equal for findings that can be shown as one.
func (f Finding) Words() Words { return Words{f.Status, f.Subject, f.Detail} }
