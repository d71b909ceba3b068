package catalog

import (
	"strings"
	"testing"
)

func TestCharmFactsAreValid(t *testing.T) {
	for name, facts := range charms() {
		for _, fact := range facts {
			oneOf(t, name+"'s trait", fact.Trait, ShortName, RefusesOffer, OutsideAddress, NoSecret)
			for rule, broken := range map[string]bool{
				"exactly a trait that warns has an effect": (fact.Trait == OutsideAddress || fact.Trait == NoSecret) != (fact.Effect == ""),
				"an effect has no full stop":               strings.HasSuffix(fact.Effect, "."),
				"an option has a value":                    fact.Option != "" && !strings.Contains(fact.Option, "="),
				"it has a source":                          !source.MatchString(fact.Source),
			} {
				if broken {
					t.Errorf("%s breaks the rule that %s", name, rule)
				}
			}
		}
	}
}

func TestFindCharmFact(t *testing.T) {
	for _, c := range []struct {
		charm, endpoint string
		trait           CharmTrait
		want            bool
	}{
		{"ceph-mon", "osd", RefusesOffer, true},
		{"ceph-mon", "metrics-endpoint", RefusesOffer, true},
		{"ceph-mon", "client", ShortName, false},
		{"microceph", "ceph", RefusesOffer, false},
		{"kafka-k8s", "peer-cluster", ShortName, true},
		{"kafka-k8s", "metrics-endpoint", ShortName, false},
		{"mongodb-k8s", "metrics-endpoint", ShortName, true},
	} {
		if _, found := FindCharmFact(c.charm, c.endpoint, c.trait); found != c.want {
			t.Errorf("%s of %s:%s is %v", c.trait, c.charm, c.endpoint, found)
		}
	}
}
