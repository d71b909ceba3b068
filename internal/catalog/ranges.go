package catalog

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// release is a version in a data file. Its zero value is an absent bound.
type release struct{ juju.Version }

func (r *release) UnmarshalText(text []byte) (err error) {
	r.Version, err = juju.ParseVersion(string(text))
	return err
}

// releaseRange has at most one upper bound, which also says what is known of a fix.
type releaseRange struct {
	From    release `yaml:"from"`
	Fixed   release `yaml:"fixed"`
	Before  release `yaml:"before"`
	Through release `yaml:"through"`
}

// holds is false for a version that was not read, so that no fault is claimed of it.
func (r releaseRange) holds(v juju.Version) bool {
	switch {
	case !v.Known(), v.Compare(r.From.Version) < 0:
		return false
	case r.Fixed.Known():
		return v.Compare(r.Fixed.Version) < 0
	case r.Before.Known():
		return v.Compare(r.Before.Version) < 0
	case r.Through.Known():
		return v.Compare(r.Through.Version) <= 0
	default:
		return true
	}
}

type releaseRanges []releaseRange

// find reports whether a range holds v, and gives the release that fixes it, if one is known.
func (rs releaseRanges) find(v juju.Version) (fixed juju.Version, found bool) {
	holding, found := lists.Find(rs, func(r releaseRange) bool { return r.holds(v) })
	return holding.Fixed.Version, found
}

// admit is for an optional condition: with no ranges, any version meets it.
func (rs releaseRanges) admit(v juju.Version) bool {
	_, found := rs.find(v)
	return found || len(rs) == 0
}
