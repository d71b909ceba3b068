package catalog

import (
	_ "embed"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

//go:embed migrations.yaml
var migrationsYAML string

var migrationFaults = sync.OnceValue(func() []migrationEntry {
	return embedded[[]migrationEntry]("migrations.yaml", migrationsYAML)
})

// Trait is something that is true of a model that is to be migrated.
type Trait string

// The traits. The head of migrations.yaml says when each holds.
const (
	OffersRelation     Trait = "offers-relation"
	OffersSecrets      Trait = "offers-secrets"
	OffersElsewhere    Trait = "offers-elsewhere"
	OfferWithoutGrant  Trait = "offer-without-grant"
	ConsumesFromSource Trait = "consumes-from-source"
	ConsumesFromMoved  Trait = "consumes-from-moved"
	SeveralSAASes      Trait = "several-saases"
	UnrelatedSAAS      Trait = "unrelated-saas"
	OfferConsumedTwice Trait = "offer-consumed-twice"
)

// Migration is the move of one model between controllers.
type Migration struct {
	// Target is zero where it cannot be known. Only the faults that any target has are listed then.
	Source, Target juju.Version
	// Consumers has the releases of the controllers that consume the model's offers.
	Consumers []juju.Version
	Traits    []Trait
}

// Symptom is what shows, after a migration, that it met a fault.
type Symptom string

// The symptoms.
const (
	// NoConnection is a relation for which its offer lists no connection.
	NoConnection Symptom = "no-connection"
	// SAASStays is a SAAS whose removal does not end.
	SAASStays Symptom = "saas-stays"
	// NoRecord is a consuming controller with no record of the offering one.
	NoRecord Symptom = "no-record"
	// RecordedTwice is a model that a consuming controller has under two controllers.
	RecordedTwice Symptom = "recorded-twice"
	// SecretsRedirected is a consumer whose reads of secrets fail on the redirect.
	SecretsRedirected Symptom = "secrets-redirected"
)

// MigrationFault is a known fault of migrations.
type MigrationFault struct {
	Fault `yaml:",inline"`
	When  []Trait `yaml:"when"`
	// Aborts is whether the model stays where it was.
	Aborts bool `yaml:"aborts"`
	// Loses is whether it moves, and a SAAS, a relation or its data does not survive.
	Loses bool `yaml:"loses"`
	// Advice is a way round the fault, in sentences. It may be empty.
	Advice string `yaml:"advice"`
}

type migrationEntry struct {
	MigrationFault `yaml:",inline"`
	Symptom        Symptom       `yaml:"symptom"`
	Source         releaseRanges `yaml:"source"`
	Target         releaseRanges `yaml:"target"`
	Consumer       releaseRanges `yaml:"consumer"`
}

// MigrationMatch is a fault that a migration may meet.
type MigrationMatch struct {
	MigrationFault
	// Fixed and FixedTarget are the releases of the source and of the target that are without the fault.
	// Each is zero if none is known.
	Fixed, FixedTarget juju.Version
}

// MigrationFaults lists the faults that are known for such a migration.
func MigrationFaults(m Migration) []MigrationMatch {
	var matches []MigrationMatch
	for _, fault := range migrationFaults() {
		hasTrait := slices.ContainsFunc(fault.When, func(t Trait) bool { return slices.Contains(m.Traits, t) })
		hasConsumer := len(fault.Consumer) == 0 || slices.ContainsFunc(m.Consumers, fault.Consumer.admit)
		hasTarget := len(fault.Target) == 0 || m.Target.Known() && fault.Target.admit(m.Target)
		if hasTrait && hasConsumer && hasTarget && fault.Source.admit(m.Source) {
			match := MigrationMatch{MigrationFault: fault.MigrationFault}
			match.Fixed, _ = fault.Source.find(m.Source)
			match.FixedTarget, _ = fault.Target.find(m.Target)
			matches = append(matches, match)
		}
	}
	return matches
}

// MigrationFaultBehind finds the fault that is known to leave a symptom, after a migration to that release.
// It does not ask for the source's, since that controller may be gone.
func MigrationFaultBehind(symptom Symptom, target juju.Version) (Fault, bool) {
	entry, found := lists.Find(migrationFaults(), func(e migrationEntry) bool {
		return e.Symptom == symptom && e.Target.admit(target)
	})
	return entry.Fault, found
}

// RecordsMovedModelTwice reports whether a controller that consumes from a migrated model again may record it
// under both its controllers, and gives the release from which it would not.
func RecordsMovedModelTwice(consumer juju.Version) (fixed juju.Version, does bool) {
	entry, _ := lists.Find(migrationFaults(), func(e migrationEntry) bool { return e.Symptom == RecordedTwice })
	return entry.Consumer.find(consumer)
}
