package catalog

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/sandbox/schema/schematest"
	"juju-xrel/internal/state"
)

type surveyed struct {
	Secrets        string
	Dials          Dialler
	Ingress        bool
	AcrossClusters string `yaml:"across-clusters"`
	Uncertain      []string
	Addresses      []struct{ Key string }
}

// readSurvey reads a survey of real charms, which is kept outside the repository, beside Juju's schemas.
func readSurvey(t *testing.T, path string) map[string]surveyed {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(schematest.Dir(t), "..", "real", path))
	if err != nil && os.Getenv("CI") != "true" {
		t.Skipf("the survey is not at hand: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	var survey struct{ Interfaces map[string]surveyed }
	if err := yaml.Unmarshal(text, &survey); err != nil || len(survey.Interfaces) == 0 {
		t.Fatalf("cannot read the survey: %v", err)
	}
	return survey.Interfaces
}

func TestInterfacesAgreeWithTheSurveys(t *testing.T) {
	survey := readSurvey(t, "interfaces.yaml")
	// The second survey corrects the first.
	maps.Copy(survey, readSurvey(t, "more/interfaces.yaml"))
	delete(survey, "service") // only a charm for tests speaks it
	owners := map[string][]state.Role{
		"provider": {state.Provider}, "requirer": {state.Requirer}, "both": {state.Provider, state.Requirer},
	}
	for name, want := range survey {
		got := Lookup(name)
		sameFacts := slices.Equal(got.Owners, owners[want.Secrets]) && got.Dials == want.Dials && got.Ingress == want.Ingress
		if !got.Listed || !sameFacts {
			t.Errorf("%s: got %+v, but the survey says %+v", name, got, want)
		}
		if got.Secrets == Always && slices.Contains(want.Uncertain, "secrets") {
			t.Errorf("%s could be refused for a secret that is uncertain", name)
		}
		confined := got.OneCluster || got.Exposure == NotExposed
		if want.AcrossClusters == "none: it is for one cluster" && !confined {
			t.Errorf("%s is for one cluster, and is not marked so", name)
		}
		for _, address := range want.Addresses {
			if !slices.ContainsFunc(got.Addresses, func(k AddressKey) bool { return k.Key == address.Key }) {
				t.Errorf("%s lacks the key %s", name, address.Key)
			}
		}
	}
}
