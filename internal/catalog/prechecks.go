package catalog

import "juju-xrel/internal/juju"

// The oldest releases from which a model can go to the next major one, and the first from which one can leave Juju 4.
var (
	firstSourceForJuju3 = juju.Version{Major: 2, Minor: 9, Patch: 43}
	firstSourceForJuju4 = juju.Version{Major: 3, Minor: 6, Patch: 11}
	firstJuju4Source    = juju.Version{Major: 4, Minor: 0, Patch: 12}
)

// Refusal is why Juju refuses a migration between two releases, and the way round. The zero value refuses nothing.
type Refusal struct {
	// Reason is a clause.
	Reason string
	// UpgradeTo is the release, of its own series, to which the source must first be upgraded. It may be zero.
	UpgradeTo juju.Version
	// Way says, in a sentence, what else must be done. It may be empty.
	Way string
}

// RefusalBetween gives Juju's refusal of a migration between two releases, if it has one.
func RefusalBetween(source, target juju.Version) Refusal {
	before := func(first juju.Version) bool { return source.Compare(first) < 0 }
	switch {
	case !source.Known() || !target.Known():
		return Refusal{}
	case !target.AtLeast(source.Major, source.Minor):
		return Refusal{Reason: "the target may not be older than the source", Way: "Choose another target."}
	case target.Major > 3 && before(firstSourceForJuju4):
		return refusalByJuju4(source)
	case target.Major > 2 && before(firstSourceForJuju3):
		return Refusal{Reason: "a model needs Juju 2.9.43 to go to Juju 3", UpgradeTo: firstSourceForJuju3}
	case source.Major == 3 && target.Major == 4 && target.Compare(juju.Version{Major: 4, Patch: 1}) < 0:
		return Refusal{Reason: "Juju 4.0.0 takes no model from Juju 3", Way: "Upgrade the target first."}
	case source.Major == 4 && before(firstJuju4Source):
		return Refusal{
			Reason:    "Juju 4 cannot migrate a model out before 4.0.12",
			UpgradeTo: firstJuju4Source,
			Way:       "From there it can go only to 4.1 or later.",
		}
	case source.Major == 4 && !target.AtLeast(4, 1):
		return Refusal{Reason: "from Juju 4.0 a model can go only to 4.1 or later", Way: "Choose another target."}
	}
	return Refusal{}
}

// refusalByJuju4 goes by the rule that an upgrade keeps to its series, and only a migration leaves it.
func refusalByJuju4(source juju.Version) Refusal {
	refusal := Refusal{Reason: "Juju 4 takes models only from 3.6.11 or later"}
	if source.AtLeast(3, 6) {
		refusal.UpgradeTo = firstSourceForJuju4
		return refusal
	}
	refusal.Way = "Go by way of a controller on 3.6.11 or later: migrate there, run juju upgrade-model, and migrate again."
	if source.Compare(firstSourceForJuju3) < 0 {
		refusal.UpgradeTo = firstSourceForJuju3
	}
	return refusal
}

// MigratesIntoJAAS reports whether a source of this release is known to take JAAS's token for a migration.
func MigratesIntoJAAS(source juju.Version) bool {
	return source.Compare(juju.Version{Major: 3, Minor: 6, Patch: 9}) >= 0
}

// RefusesFanNetworking reports whether a target of this release refuses a model that is set up for the fan.
func RefusesFanNetworking(target juju.Version) bool { return target.AtLeast(4, 0) }

// NeedsCharmManifests reports whether a target of this release refuses a model with a charm that has no manifest.
func NeedsCharmManifests(target juju.Version) bool { return target.AtLeast(4, 0) }

// ImportNeedsGrantees reports whether a migration to this release fails
// unless each user with a grant on an offer is there.
func ImportNeedsGrantees(target juju.Version) bool { return target.AtLeast(4, 0) }

// PrechecksCloud reports whether a target of this release is known to refuse a model whose cloud it lacks.
func PrechecksCloud(target juju.Version) bool { return target.AtLeast(4, 0) }

// PrechecksAgents reports whether a target of this release is known to hold a model's agents,
// and not only their controller, to the oldest release that it takes. Juju 4's TargetPrecheck has dropped that test.
func PrechecksAgents(target juju.Version) bool { return target.Major == 3 }

// RedirectsInBulk reports whether ModelInfo on a controller of this release says that a model has migrated away.
func RedirectsInBulk(controller juju.Version) bool { return !controller.AtLeast(4, 0) }
