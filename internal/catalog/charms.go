package catalog

import (
	_ "embed"
	"slices"
	"sync"

	"juju-xrel/internal/lists"
)

//go:embed charms.yaml
var charmsYAML string

var charms = sync.OnceValue(func() map[string][]CharmFact {
	return embedded[map[string][]CharmFact]("charms.yaml", charmsYAML)
})

// CharmTrait is a way in which a charm's endpoint departs from its interface.
type CharmTrait string

// The traits. The head of charms.yaml says what each means.
const (
	ShortName      CharmTrait = "short-name"
	RefusesOffer   CharmTrait = "refuses-offer"
	OutsideAddress CharmTrait = "outside-address"
	NoSecret       CharmTrait = "no-secret"
)

// CharmFact is one trait of some of a charm's endpoints.
type CharmFact struct {
	// Endpoints is empty if the trait holds for all of them.
	Endpoints []string   `yaml:"endpoints"`
	Trait     CharmTrait `yaml:"trait"`
	// Effect is a clause that follows the application's name.
	Effect string `yaml:"effect"`
	// Option is the KEY=VALUE that ends the trait. It is empty if the charm has none.
	Option string `yaml:"option"`
	Source string `yaml:"source"`
}

// FindCharmFact looks for a trait of the named charm's endpoint.
func FindCharmFact(charm, endpoint string, trait CharmTrait) (CharmFact, bool) {
	return lists.Find(charms()[charm], func(fact CharmFact) bool {
		return fact.Trait == trait && (len(fact.Endpoints) == 0 || slices.Contains(fact.Endpoints, endpoint))
	})
}
