package catalog

import (
	_ "embed"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
)

//go:embed migrations.yaml
var migrationsYAML string

var migrationFaults = sync.OnceValue(func() []migrationFault {
	return embedded[[]migrationFault]("migrations.yaml", migrationsYAML)
})

// Trait is something that is true of a model that is to be migrated.
type Trait string

// The traits. The head of migrations.yaml says when each holds.
const (
	OffersRelation     Trait = "offers-relation"
	OffersSecrets      Trait = "offers-secrets"
	ConsumesRelation   Trait = "consumes-relation"
	ConsumesFromSource Trait = "consumes-from-source"
	SeveralSAASes      Trait = "several-saases"
	UnrelatedSAAS      Trait = "unrelated-saas"
	OfferConsumedTwice Trait = "offer-consumed-twice"
)

// Migration is the move of one model between controllers.
type Migration struct {
	Source, Target juju.Version
	// Consumers has the releases of the controllers that consume the model's offers.
	Consumers []juju.Version
	Traits    []Trait
}

type migrationFault struct {
	Fault    `yaml:",inline"`
	When     []Trait       `yaml:"when"`
	Source   releaseRanges `yaml:"source"`
	Target   releaseRanges `yaml:"target"`
	Consumer releaseRanges `yaml:"consumer"`
}

// MigrationMatch is a fault that a migration may meet.
type MigrationMatch struct {
	Fault
	// Fixed is the release of the source controller that is without the fault. It is zero if none is known.
	Fixed juju.Version
}

// MigrationFaults lists the faults that are known for such a migration.
func MigrationFaults(m Migration) []MigrationMatch {
	var matches []MigrationMatch
	for _, fault := range migrationFaults() {
		hasTrait := slices.ContainsFunc(fault.When, func(t Trait) bool { return slices.Contains(m.Traits, t) })
		hasConsumer := len(fault.Consumer) == 0 || slices.ContainsFunc(m.Consumers, fault.Consumer.admit)
		if hasTrait && hasConsumer && fault.Source.admit(m.Source) && fault.Target.admit(m.Target) {
			fixed, _ := fault.Source.find(m.Source)
			matches = append(matches, MigrationMatch{Fault: fault.Fault, Fixed: fixed})
		}
	}
	return matches
}
