package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/sandbox/schema/schematest"
	"juju-xrel/internal/state"
)

// The survey of real charms is kept outside the repository, beside Juju's schemas.
func TestInterfacesAgreeWithTheSurvey(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(schematest.Dir(t), "..", "real", "interfaces.yaml"))
	if err != nil && os.Getenv("CI") != "true" {
		t.Skipf("the survey is not at hand: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	var survey struct {
		Interfaces map[string]struct {
			Secrets   string
			Dials     Dialler
			Ingress   bool
			Uncertain []string
			Addresses []struct{ Key string }
		}
	}
	if err := yaml.Unmarshal(text, &survey); err != nil || len(survey.Interfaces) == 0 {
		t.Fatalf("cannot read the survey: %v", err)
	}
	owners := map[string][]state.Role{
		"provider": {state.Provider}, "requirer": {state.Requirer}, "both": {state.Provider, state.Requirer},
	}
	for name, want := range survey.Interfaces {
		got := Lookup(name)
		sameFacts := slices.Equal(got.Owners, owners[want.Secrets]) && got.Dials == want.Dials && got.Ingress == want.Ingress
		if !got.Listed || !sameFacts {
			t.Errorf("%s: got %+v, but the survey says %+v", name, got, want)
		}
		if got.Secrets == Always && slices.Contains(want.Uncertain, "secrets") {
			t.Errorf("%s could be refused for a secret that is uncertain", name)
		}
		for _, address := range want.Addresses {
			if !slices.ContainsFunc(got.Addresses, func(k AddressKey) bool { return k.Key == address.Key }) {
				t.Errorf("%s lacks the key %s", name, address.Key)
			}
		}
	}
}
