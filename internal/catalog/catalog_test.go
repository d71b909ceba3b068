package catalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// version reads a release. The empty text is one that was not read.
func version(t *testing.T, text string) juju.Version {
	t.Helper()
	v, err := juju.ParseVersion(text)
	if err != nil && text != "" {
		t.Fatal(err)
	}
	return v
}

func TestSecretsByOwner(t *testing.T) {
	for name, want := range map[string][2]SecretUse{
		"postgresql_client": {Always, Never},
		"oauth":             {Sometimes, Never},
		"http":              {Never, Never},
		"opencti_connector": {Never, Always},
		"peer_cluster":      {Sometimes, Sometimes},
		"not-listed":        {Sometimes, Never},
	} {
		entry := Lookup(name)
		if got := [2]SecretUse{entry.SecretsOf(state.Provider), entry.SecretsOf(state.Requirer)}; got != want {
			t.Errorf("%s: provider and requirer own %v, want %v", name, got, want)
		}
		if entry.Listed != (name != "not-listed") {
			t.Errorf("%s: Listed is %v", name, entry.Listed)
		}
	}
}

func TestWhatIsDialled(t *testing.T) {
	for name, want := range map[string]string{
		"loki_push_api":     "provider[endpoint] excused",
		"prometheus_scrape": "provider[scrape_jobs prometheus_scrape_unit_address]",
		"postgresql_client": "provider[endpoints read-only-endpoints uris] excused",
		"jenkins_agent_v0":  "requirer[url] excused",
		"haproxy-route":     "requirer[hosts address]",
		"postgresql_async":  "provider[primary-cluster-data unit-address] requirer[unit-address]",
		"s3":                "excused",
		"not-listed":        "provider[] excused",
	} {
		entry := Lookup(name)
		var got []string
		for _, role := range []state.Role{state.Provider, state.Requirer} {
			var keys []string
			for _, key := range entry.UsedKeys(role) {
				keys = append(keys, key.Key)
			}
			if entry.Dialled(role) {
				got = append(got, fmt.Sprintf("%s%v", role, keys))
			}
		}
		if entry.Exposure != NotExposed {
			got = append(got, "excused")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		offering, consuming string
		topic               Topic
		want                []string
	}{
		{"3.4.1", "3.4.2", Secrets, []string{"secret-read-fails offering 3.4.2"}},
		{"3.4.2", "3.4.0", Secrets, []string{"secret-read-fails consuming 3.4.2"}},
		{"3.4.1", "3.4.1", MixedMajors, nil},
		{"3.6.10", "4.0.15", Secrets, nil},
		{"3.6.18", "", Secrets, []string{"no-secret-changed offering later", "secret-grants-lost offering"}},
		{"3.2.4", "3.1.8", SecretsAcrossClouds, []string{"secret-missing-across-clouds offering 3.3.3"}},
		{"2.9.52", "3.1.8", MixedMajors, []string{"offer-on-2.9 consuming 3.3.4"}},
		{"3.1.8", "2.9.52", MixedMajors, nil},
		{"3.6.14", "4.0.3", MixedMajors, []string{"joining-for-ever consuming"}},
		{"4.0.3", "3.6.14", MixedMajors, nil},
		{"", "4.0.3", MixedMajors, nil},
		{"2.9.52", "3.1.7", Secrets, nil}, // both are worked round
	} {
		var got []string
		for _, match := range Faults(version(t, c.offering), version(t, c.consuming), c.topic) {
			text := fmt.Sprintf("%s %s", match.ID, match.Side)
			if match.Fixed.Known() {
				text += " " + match.Fixed.String()
			}
			if match.Later {
				text += " later"
			}
			got = append(got, text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s of %q and %q: got %q, want %q", c.topic, c.offering, c.consuming, got, c.want)
		}
	}
}

func TestMigrationFaults(t *testing.T) {
	for _, c := range []struct {
		source, target, consumer string
		trait                    Trait
		want                     []string
	}{
		{"3.6.23", "3.6.28", "", ConsumesFromSource, []string{"no-record-of-source 3.6.24"}},
		{"3.6.24", "3.6.28", "", ConsumesFromSource, nil},
		{"3.6.8", "3.6.8", "4.0.15", OffersRelation, []string{"connections-not-imported"}},
		{"3.5.7", "3.5.7", "3.5.7", OffersElsewhere, []string{"model-recorded-twice"}},
		{"3.1.10", "3.5.7", "", OffersRelation, []string{"offer-token-by-name"}},
		{"3.4.6", "3.5.7", "", OffersRelation, nil},
		{"3.1.10", "3.6.29", "", OffersRelation, nil},
		{"3.5.3", "3.6.13", "", OfferWithoutGrant, []string{"offer-without-grant"}},
		{"3.6.14", "4.0.14", "", OffersRelation, []string{"offer-import-fails"}},
		{"3.6.14", "4.0.15", "", OffersRelation, []string{"activation-fails", "relation-data-lost"}},
		{"3.6.28", "4.1-beta1", "", OffersSecrets, []string{"secret-reads-not-redirected"}},
		{"3.6.28", "4.0.15", "", UnrelatedSAAS, []string{"unrelated-saas-import-fails"}},
		{"3.6.28", "3.6.28", "", UnrelatedSAAS, nil},
	} {
		var got []string
		for _, match := range MigrationFaults(Migration{
			Source: version(t, c.source), Target: version(t, c.target),
			Consumers: []juju.Version{version(t, c.consumer)}, Traits: []Trait{c.trait},
		}) {
			got = append(got, strings.TrimSuffix(match.ID+" "+match.Fixed.String(), " 0.0.0"))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s from %s to %s: got %q, want %q", c.trait, c.source, c.target, got, c.want)
		}
	}
}

// These behaviours name a fault by its ID, so a renamed entry must not pass unseen.
func TestBehavioursThatRestOnData(t *testing.T) {
	for name, c := range map[string]struct {
		holds   func(juju.Version) bool
		yes, no []string
	}{
		"in-cluster address": {GivesInClusterSecretAddress, []string{"3.1.7", "3.2.4", "3.3.1"}, []string{"3.1.8", "3.3.2"}},
		"model admin":        {ModelAdminPassesRenewal, []string{"2.9.52", "3.1.10"}, []string{"3.2.0", "4.0.15", ""}},
		"controller admin":   {ControllerModelAdminPassesRenewal, []string{"3.2.0", "4.0.15"}, []string{"3.1.10", ""}},
		"grant":              {ModelAdminMayGrant, []string{"3.5.7", "3.6.3"}, []string{"3.5.6", "3.6.2"}},
		"connections":        {ListsConnections, []string{"3.6.14", "4.0.6"}, []string{"4.0.0", "4.0.5"}},
		"unit data":          {ShowsRemoteUnitData, []string{"3.6.14", "4.0.12"}, []string{"4.0.0", "4.0.11"}},
		"revoke":             {RevokeSuspends, []string{"3.6.28"}, []string{"4.0.0", "4.0.15"}},
	} {
		for _, text := range slices.Concat(c.yes, c.no) {
			if got := c.holds(version(t, text)); got != slices.Contains(c.yes, text) {
				t.Errorf("%s on %q: got %v", name, text, got)
			}
		}
	}
}
