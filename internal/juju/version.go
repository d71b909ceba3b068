package juju

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// Version is a Juju release, as a controller reports it at login.
type Version struct {
	Major, Minor, Patch int
	Tag                 string // "beta1" in 4.1-beta1; empty for a final release
}

var versionSyntax = regexp.MustCompile(`^(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9})|-([a-z]+\d+))(?:\.\d+)?$`)

// ParseVersion reads 3.6.14, 4.1-beta1 and either with a build number.
func ParseVersion(text string) (Version, error) {
	parts := versionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, fmt.Errorf("%q is not a Juju version", text)
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // an absent patch counts as 0
		return n
	}
	return Version{Major: number(parts[1]), Minor: number(parts[2]), Patch: number(parts[3]), Tag: parts[4]}, nil
}

// Compare orders releases by number alone.
func (v Version) Compare(o Version) int {
	return cmp.Or(cmp.Compare(v.Major, o.Major), cmp.Compare(v.Minor, o.Minor), cmp.Compare(v.Patch, o.Patch))
}

// AtLeast reports whether v belongs to the given series or a later one.
func (v Version) AtLeast(major, minor int) bool {
	return v.Compare(Version{Major: major, Minor: minor}) >= 0
}

// Untried reports whether v is of a series newer than any this code knows.
func (v Version) Untried() bool { return v.AtLeast(4, 1) }

// Known is false for a version that was not read.
func (v Version) Known() bool { return v != Version{} }

func (v Version) String() string {
	if v.Tag != "" {
		return fmt.Sprintf("%d.%d-%s", v.Major, v.Minor, v.Tag)
	}
	return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch)
}
