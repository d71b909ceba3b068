package catalog

import "juju-xrel/internal/juju"

// MigrationRefusal says why Juju would refuse a migration between these releases, as a clause.
// It is empty if it would not.
func MigrationRefusal(source, target juju.Version) string {
	atLeast := func(v juju.Version, major, minor, patch int) bool {
		return v.Compare(juju.Version{Major: major, Minor: minor, Patch: patch}) >= 0
	}
	switch {
	case !known(source) || !known(target):
		return ""
	case !target.AtLeast(source.Major, source.Minor):
		return "the target may not be older than the source"
	case source.Major == 2 && target.Major > 2 && !atLeast(source, 2, 9, 43):
		return "a model needs Juju 2.9.43 to go to a later major release"
	case source.Major == 3 && target.Major == 4 && !atLeast(target, 4, 0, 1):
		return "Juju 4.0.0 takes no model from Juju 3"
	case atLeast(source, 4, 0, 12) && !target.AtLeast(4, 1):
		return "from Juju 4.0.12 a model can go only to 4.1 or later"
	}
	return ""
}

// ImportNeedsGrantees reports whether a migration to this release fails
// unless each user with a grant on an offer is there.
func ImportNeedsGrantees(target juju.Version) bool { return target.AtLeast(4, 0) }

// PrechecksCloud reports whether a target of this release is known to refuse a model whose cloud it lacks.
func PrechecksCloud(target juju.Version) bool { return target.AtLeast(4, 0) }
