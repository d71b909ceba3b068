package check

import (
	"cmp"
	"slices"

	"juju-xrel/internal/lists"
)

// findingWords is what a finding says. Without the status, a failure could hide in a warning of the same words.
type findingWords struct {
	status          Status
	subject, detail string
}

func wordsOf(f Finding) findingWords { return findingWords{f.Status, f.Subject, f.Detail} }

// mergeEqual makes one finding of those that say the same, and sorts the result.
func mergeEqual(findings []Finding) []Finding {
	var merged []Finding
	for _, equal := range lists.GroupBy(findings, wordsOf) {
		f := equal[0]
		f.Affected = flatMap(equal, func(f Finding) []Affected { return f.Affected })
		f.entries = flatMap(equal, func(f Finding) []requestEntry { return f.entries })
		merged = append(merged, f)
	}
	slices.SortFunc(merged, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Subject, b.Subject),
			cmp.Compare(a.Detail, b.Detail),
			cmp.Compare(b.Status, a.Status),
		)
	})
	return merged
}

// settle applies the two rules that all checks share. A failure that bears on no step is a
// warning. A finding is ignored only if everything that it affects ignores the check.
func settle(c Check, in *Input, f Finding) Finding {
	f.ID, f.Found = c.ID, f.Status
	if c.Mandatory {
		return f.printable()
	}
	affected := f.Affected
	if f.Status == Fail {
		broken := lists.Filter(affected, in.failsFor)
		if len(broken) == 0 {
			f.Status = Warn
		} else {
			affected = broken
		}
	}
	heeded := slices.ContainsFunc(affected, func(a Affected) bool { return !in.ignores(a, c.ID) })
	f.Ignored = (f.Status == Fail || f.Status == Warn) && len(affected) > 0 && !heeded
	return f.printable()
}

// failsFor reports whether a fault counts as a failure for something that it affects.
func (in *Input) failsFor(a Affected) bool {
	return a.Pending || in.Doctor && a.Offer != nil
}

func (in *Input) ignores(a Affected, id ID) bool {
	switch {
	case a.Relation != nil:
		return a.Relation.Ignores(id)
	case a.Offer != nil:
		return a.Offer.Ignores(id)
	}
	// A pending change that has no offer was never planned, so ignoring the check would not bring it about.
	return !a.Pending && slices.Contains(in.Plan.Request.Ignore, id)
}
