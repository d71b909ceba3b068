package catalog

import (
	_ "embed"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
)

//go:embed releases.yaml
var releasesYAML string

var releaseFaults = sync.OnceValue(func() []releaseFault {
	return embedded[[]releaseFault]("releases.yaml", releasesYAML)
})

// Side is the controller whose release matters to a fault.
type Side string

// The sides. Either is also for a report that does not say.
const (
	Offering  Side = "offering"
	Consuming Side = "consuming"
	Either    Side = "either"
)

// Topic is what must be true of a relation for a fault to bear on it.
type Topic string

// The topics. The head of releases.yaml says when each applies.
const (
	Secrets             Topic = "secrets"
	SecretsAcrossClouds Topic = "secrets-across-clouds"
	MixedMajors         Topic = "mixed-majors"
)

// Fault is a known fault of some releases of Juju.
type Fault struct {
	ID string `yaml:"id"`
	// Effect is a clause in lower case, with no full stop.
	Effect string `yaml:"effect"`
	Link   string `yaml:"link"`
	// Uncertain is whether the range of releases is inferred.
	Uncertain bool `yaml:"uncertain"`
}

type releaseFault struct {
	Fault    `yaml:",inline"`
	Side     Side          `yaml:"side"`
	Releases releaseRanges `yaml:"releases"`
	Other    releaseRanges `yaml:"other"`
	BearsOn  Topic         `yaml:"bears-on"`
	Later    bool          `yaml:"later"`
	Handled  string        `yaml:"handled"`
}

// Match is a fault that one of a relation's controllers has.
type Match struct {
	Fault
	BearsOn Topic
	// Later is whether the relation forms and works at first. Only doctor reports those.
	Later bool
	// Side is Offering or Consuming, and Version is that side's release.
	Side    Side
	Version juju.Version
	// Fixed is the first later release without the fault. It is zero if none is known.
	Fixed juju.Version
}

// Faults lists the faults of a pair of releases that bear on any of the topics.
// A fault that both sides have is listed for each, offering first.
func Faults(offering, consuming juju.Version, topics ...Topic) []Match {
	var matches []Match
	for _, fault := range releaseFaults() {
		if slices.Contains(topics, fault.BearsOn) {
			matches = append(matches, fault.on(Offering, offering, consuming)...)
			matches = append(matches, fault.on(Consuming, consuming, offering)...)
		}
	}
	return matches
}

// FaultsOfRelease lists the faults by which a release may break a relation, whatever is at its other end.
func FaultsOfRelease(v juju.Version) []Match {
	var matches []Match
	for _, fault := range releaseFaults() {
		if fixed, found := fault.Releases.find(v); found && fault.BearsOn != "" {
			matches = append(matches, Match{Fault: fault.Fault, BearsOn: fault.BearsOn, Version: v, Fixed: fixed})
		}
	}
	return matches
}

// on gives one match if that side has the fault, and otherwise none.
func (f releaseFault) on(side Side, own, other juju.Version) []Match {
	fixed, found := f.Releases.find(own)
	onThisSide := f.Side == side || f.Side == Either
	if !found || !onThisSide || !f.Other.admit(other) {
		return nil
	}
	return []Match{{Fault: f.Fault, BearsOn: f.BearsOn, Later: f.Later, Side: side, Version: own, Fixed: fixed}}
}

// has reports whether a release has the fault with that ID.
func has(v juju.Version, id string) bool {
	return slices.ContainsFunc(releaseFaults(), func(f releaseFault) bool { return f.ID == id && f.Releases.admit(v) })
}
