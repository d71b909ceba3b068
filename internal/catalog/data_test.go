package catalog

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/state"
)

// These tests hold the data files to the formats that their heads describe.

func oneOf[T comparable](t *testing.T, field string, value T, allowed ...T) {
	t.Helper()
	if !slices.Contains(allowed, value) {
		t.Errorf("%s is %v, which is not one of %v", field, value, allowed)
	}
}

var source = regexp.MustCompile(`^[\w.-]+/[\w.-]+(:\S+|#\d+)?$`)

func TestInterfacesAreValid(t *testing.T) {
	for name, entry := range interfaces() {
		t.Run(name, func(t *testing.T) {
			oneOf(t, "secrets", entry.Secrets, Always, Sometimes, Never)
			oneOf(t, "dials", entry.Dials, RequirerDials, ProviderDials, BothDial, NobodyDials, ThirdParty)
			oneOf(t, "exposure", entry.Exposure, ExposureUnknown, ByIngress, ByLoadBalancer, ByOption, NotExposed)
			for _, owner := range entry.Owners {
				oneOf(t, "an owner", owner, state.Provider, state.Requirer)
			}
			for _, field := range entry.Uncertain {
				oneOf(t, "uncertain", field, "secrets", "dials", "one-cluster", "exposure", "addresses")
			}
			for _, address := range entry.Addresses {
				validateAddress(t, entry, address)
			}
			dialled := entry.Dialled(state.Provider) || entry.Dialled(state.Requirer)
			inferredSecrets := slices.Contains(entry.Uncertain, "secrets")
			for rule, broken := range map[string]bool{
				"owners are named exactly if there are secrets": (entry.Secrets == Never) != (len(entry.Owners) == 0),
				"uncertain secrets are at most sometimes":       inferredSecrets && entry.Secrets == Always,
				"on-request qualifies always":                   entry.OnRequest && entry.SecretsOf(state.Provider) != Always,
				"may-go-unread qualifies sometimes":             entry.MayGoUnread && entry.Secrets != Sometimes,
				"only what is dialled has an exposure":          !dialled && entry.Exposure != ExposureUnknown,
				"an option comes with advice that names it":     entry.Exposure == ByOption && entry.Advice == "",
				"advice is a sentence":                          entry.Advice != "" && !strings.HasSuffix(entry.Advice, "."),
				"first-key needs several keys":                  entry.FirstKey && len(entry.Addresses) < 2,
				"the source is OWNER/REPOSITORY:PATH":           !source.MatchString(entry.Source),
			} {
				if broken {
					t.Errorf("breaks the rule that %s", rule)
				}
			}
		})
	}
}

func validateAddress(t *testing.T, entry Interface, address AddressKey) {
	t.Helper()
	oneOf(t, "by", address.By, state.Provider, state.Requirer)
	switch {
	case address.Key == "":
		t.Error("an address has no key")
	case !address.Unused && !entry.Dialled(address.By):
		t.Errorf("%s must be marked unused, since the %s is not dialled", address.Key, address.By)
	}
}

func validateFault(t *testing.T, fault Fault, seen map[string]bool, lists ...releaseRanges) {
	t.Helper()
	if fault.ID == "" || seen[fault.ID] {
		t.Error("needs an id of its own")
	}
	seen[fault.ID] = true
	if fault.Effect == "" || strings.HasSuffix(fault.Effect, ".") {
		t.Error("needs an effect, with no full stop")
	}
	if !strings.HasPrefix(fault.Link, "https://") {
		t.Error("needs a link")
	}
	ranges := slices.Concat(lists...)
	if len(ranges) == 0 {
		t.Error("names no release")
	}
	for _, r := range ranges {
		bounds := slices.DeleteFunc([]release{r.Fixed, r.Before, r.Through}, func(r release) bool { return !r.Known() })
		if len(bounds) > 1 || !r.holds(r.From.Version) {
			t.Errorf("range %v needs from, and at most one bound, which lies above it", r)
		}
	}
}

func TestReleaseFaultsAreValid(t *testing.T) {
	seen := map[string]bool{}
	for _, fault := range releaseFaults() {
		t.Run(fault.ID, func(t *testing.T) {
			validateFault(t, fault.Fault, seen, fault.Releases, fault.Other)
			oneOf(t, "side", fault.Side, Offering, Consuming, Either)
			oneOf(t, "bears-on", fault.BearsOn, "", Secrets, SecretsAcrossClouds, MixedMajors)
			if fault.BearsOn != "" && fault.Handled != "" {
				t.Error("a fault that is worked round is not reported, and so bears on nothing")
			}
			if len(fault.Releases) == 0 {
				t.Error("needs releases")
			}
			for _, r := range fault.Releases {
				if _, still := fault.Releases.find(r.Fixed.Version); still {
					t.Errorf("%s is advised as the fix, but has the fault", r.Fixed)
				}
			}
		})
	}
}

func TestMigrationFaultsAreValid(t *testing.T) {
	seen := map[string]bool{}
	for _, fault := range migrationFaults() {
		t.Run(fault.ID, func(t *testing.T) {
			validateFault(t, fault.Fault, seen, fault.Source, fault.Target, fault.Consumer)
			if len(fault.When) == 0 {
				t.Error("needs when")
			}
			for _, trait := range fault.When {
				oneOf(t, "when", trait, OffersRelation, OffersSecrets, OffersElsewhere, OfferWithoutGrant,
					ConsumesFromSource, ConsumesFromMoved, SeveralSAASes, UnrelatedSAAS, OfferConsumedTwice)
			}
			oneOf(t, "symptom", fault.Symptom, "", NoConnection, SAASStays, NoRecord, RecordedTwice, SecretsRedirected)
		})
	}
}

func TestMistakesInDataAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"- {id: a, sides: either}":              "field sides not found",
		"- {id: a, releases: [{from: 3.6}]}":    `"3.6" is not a Juju version`,
		"- {id: a, releases: [{until: 3.6.0}]}": "field until not found",
	} {
		if _, err := decode[[]releaseFault](text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func BenchmarkReadInterfaces(b *testing.B) {
	for b.Loop() {
		embedded[map[string]Interface]("interfaces.yaml", interfacesYAML)
	}
}
