// Package release reads and compares versions of Juju.
package release

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Release is a version of Juju.
type Release struct{ Major, Minor, Patch int }

// usualPatch gives a series the release that its schema was taken from.
var usualPatch = map[string]int{"2.9": 47, "3.1": 2, "3.6": 14, "4.0": 12}

// New returns the release major.minor.patch.
func New(major, minor, patch int) Release { return Release{major, minor, patch} }

// Parse reads a release such as 3.6.14, or a series such as 3.6.
func Parse(text string) (Release, error) {
	fields := strings.Split(text, ".")
	numbers := []int{0, 0, usualPatch[text]}
	if len(fields) < 2 || len(fields) > len(numbers) {
		return Release{}, fmt.Errorf("version %q is not like 3.6 or 3.6.14", text)
	}
	for i, field := range fields {
		n, err := strconv.ParseUint(field, 10, 16)
		if err != nil {
			return Release{}, fmt.Errorf("version %q is not like 3.6 or 3.6.14", text)
		}
		numbers[i] = int(n)
	}
	return Release{numbers[0], numbers[1], numbers[2]}, nil
}

func (r Release) String() string { return fmt.Sprintf("%d.%d.%d", r.Major, r.Minor, r.Patch) }

func (r Release) Compare(o Release) int {
	return cmp.Or(cmp.Compare(r.Major, o.Major), cmp.Compare(r.Minor, o.Minor), cmp.Compare(r.Patch, o.Patch))
}

// FromSeries reports whether r is of the given series or a later one.
func (r Release) FromSeries(major, minor int) bool { return r.Compare(Release{major, minor, 0}) >= 0 }

// AtLeast reports whether r has a change, given the first release with it in
// each series that got it, oldest first. A series that is not named has the
// change only if it comes after the last one named.
func (r Release) AtLeast(firsts ...Release) bool {
	for _, first := range firsts {
		if r.Major == first.Major && r.Minor == first.Minor {
			return r.Patch >= first.Patch
		}
	}
	return r.Compare(firsts[len(firsts)-1]) > 0
}

// IsJuju4 reports whether r is of the line that was rewritten for Juju 4.
func (r Release) IsJuju4() bool { return r.Major >= 4 }

// Series is the nearest series whose schema is known.
func (r Release) Series() string {
	switch {
	case r.IsJuju4():
		return "4.0"
	case r.FromSeries(3, 6):
		return "3.6"
	case r.FromSeries(3, 2):
		return "3.4"
	case r.FromSeries(3, 0):
		return "3.1"
	}
	return "2.9"
}
