package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/sandbox/schema/schematest"
	"juju-xrel/internal/state"
)

// yamlMap is part of a scenario, passed on as it was read.
type yamlMap = map[string]any

// realDataDir gives the directory of real charms and recordings, which is kept beside Juju's schemas.
func realDataDir(t *testing.T) string {
	t.Helper()
	schemas := schematest.Dir(t)
	if schemas == "" {
		t.Skip("the data on real charms is not here")
	}
	return filepath.Join(schemas, "..", "real")
}

func readYAML[T any](t *testing.T, path ...string) T {
	t.Helper()
	var value T
	text, err := os.ReadFile(filepath.Join(path...))
	if err == nil {
		err = yaml.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func newRigOf(t *testing.T, scenario yamlMap) *rig {
	t.Helper()
	text, err := yaml.Marshal(scenario)
	if err != nil {
		t.Fatal(err)
	}
	return newRig(t, string(text))
}

// complaint is a finding that is not a pass.
type complaint struct {
	ID, Status, Subject, Detail string
	Fix                         []string
}

// complaints runs plan or doctor, whatever its verdict.
func (r *rig) complaints(t *testing.T, command string) []complaint {
	t.Helper()
	got, err := r.run(t.Context(), nil, strings.Fields(command+" --format json")...)
	var document struct{ Checks []complaint }
	if err != nil || json.Unmarshal([]byte(got.stdout), &document) != nil || len(document.Checks) == 0 {
		t.Fatalf("%s: %v\n%s", command, err, got)
	}
	return slices.DeleteFunc(document.Checks, func(c complaint) bool { return c.Status == "pass" })
}

type realPairing struct {
	ID, Topology    string
	Offer, Consumer realSide
	// Expect is the check that should object, or "any". It is empty for a pairing that is reported to work.
	Expect string
}

type realSide struct {
	Charm, Application, Endpoint, Ingress string
	RunsOn                                string `yaml:"runs-on"`
}

type realTopology struct {
	Controllers map[string]yamlMap
	Clouds      yamlMap
	About       string
	// Places is keyed by offer and consumer, or else by k8s and machine.
	Places map[string]yamlMap `yaml:",inline"`
}

func TestRealPairings(t *testing.T) {
	// Each set has its own limit on the warnings for each working relation.
	for set, mostWarnings := range map[string]float64{".": 0.15, "more": 0.10} {
		t.Run(strings.Replace(set, ".", "first", 1), func(t *testing.T) {
			measurePairings(t, filepath.Join(realDataDir(t), set), mostWarnings)
		})
	}
}

func TestFurtherPairings(t *testing.T) { measurePairings(t, "../../testdata/pairings", 0.10) }

// pairingCounts is the tally of the pairings that are reported to work.
type pairingCounts struct {
	working, planWarnings atomic.Int64
	// troubled counts the pairings of which doctor complains once they are applied.
	troubled atomic.Int64
	// sharing counts those that pass a secret.
	sharing atomic.Int64
}

func measurePairings(t *testing.T, dir string, mostWarnings float64) {
	const mostTroubled = 0.10
	charms := readYAML[struct{ Charms map[string]yamlMap }](t, dir, "charms.yaml").Charms
	data := readYAML[struct {
		Topologies map[string]realTopology
		Pairings   []realPairing
	}](t, dir, "pairings.yaml")

	var counts pairingCounts
	t.Run("each", func(t *testing.T) {
		for _, pairing := range data.Pairings {
			t.Run(pairing.ID, func(t *testing.T) {
				t.Parallel()
				scenario, arguments := pairing.scenario(data.Topologies[pairing.Topology], charms)
				used := scenario["charms"].(yamlMap)
				offeredShares, consumerShares := pairing.Offer.shareSecret(used), pairing.Consumer.shareSecret(used)
				pairing.measure(t, newRigOf(t, scenario), arguments, offeredShares || consumerShares, &counts)
			})
		}
	})
	working, warnings, troubled := counts.working.Load(), counts.planWarnings.Load(), counts.troubled.Load()
	t.Logf("of %d working relations, %d pass a secret; plan gives %d warnings, and doctor warns of %d",
		working, counts.sharing.Load(), warnings, troubled)
	if working > 1 && float64(warnings) > mostWarnings*float64(working) {
		t.Errorf("plan gives more than %.2f warnings each", mostWarnings)
	}
	if working > 1 && float64(troubled) > mostTroubled*float64(working) {
		t.Errorf("doctor warns of more than %.2f of them", mostTroubled)
	}
}

func (p realPairing) measure(t *testing.T, r *rig, arguments string, sharing bool, counts *pairingCounts) {
	found := r.complaints(t, "plan "+arguments)
	if p.Expect != "" {
		objects := func(c complaint) bool { return (p.Expect == "any" || c.ID == p.Expect) && c.Status != "unknown" }
		if !slices.ContainsFunc(found, objects) {
			t.Errorf("%s does not object: %v", p.Expect, found)
		}
		return
	}
	counts.working.Add(1)
	counts.planWarnings.Add(int64(len(found)))
	if applied := r.xrel(t, 0, "apply -y "+arguments); !strings.Contains(applied.stdout, "confirmed on both sides") {
		t.Errorf("it was not confirmed:\n%s", applied)
	}
	// A release's fault in secrets is rightly named where one passes.
	remaining := slices.DeleteFunc(r.complaints(t, "doctor"), func(c complaint) bool {
		return sharing && c.ID == "version-skew" && strings.Contains(c.Detail, "secret")
	})
	if sharing {
		counts.sharing.Add(1)
	}
	if len(remaining) > 0 {
		counts.troubled.Add(1)
	}
	if len(found)+len(remaining) > 0 {
		t.Logf("plan: %v\ndoctor: %v", found, remaining)
	}
}

// scenario gives an estate with the two applications, and the arguments that relate them.
func (p realPairing) scenario(topology realTopology, charms map[string]yamlMap) (yamlMap, string) {
	controllers := map[string]yamlMap{}
	for name, controller := range topology.Controllers {
		controllers[name] = maps.Clone(controller)
		controllers[name]["models"] = yamlMap{}
	}
	used := yamlMap{"traefik-k8s": charms["traefik-k8s"]}
	place := func(side realSide, part, modelName string) string {
		model := maps.Clone(topology.Places[part])
		if model == nil {
			model = maps.Clone(topology.Places[side.RunsOn])
		}
		controller := model["controller"].(string)
		delete(model, "controller")
		model["applications"], model["relations"] = side.deploy(charms)
		controllers[controller]["models"].(yamlMap)[modelName] = model
		used[side.Charm] = charms[side.Charm]
		return fmt.Sprintf("%s:%s.%s:%s", controller, modelName, side.name(), side.Endpoint)
	}
	arguments := place(p.Offer, "offer", "offering") + " " + place(p.Consumer, "consumer", "consuming")
	return yamlMap{"charms": used, "clouds": topology.Clouds, "controllers": controllers}, arguments
}

// shareSecret has the side's endpoint share a secret if its interface always does, which metadata does not say.
func (s realSide) shareSecret(charms yamlMap) bool {
	charm := maps.Clone(charms[s.Charm].(yamlMap))
	for key, role := range map[string]state.Role{"provides": state.Provider, "requires": state.Requirer} {
		endpoints, _ := charm[key].(yamlMap)
		endpoint, isLong := endpoints[s.Endpoint].(yamlMap)
		if !isLong {
			endpoint = yamlMap{"interface": endpoints[s.Endpoint]}
		}
		name, _ := endpoint["interface"].(string)
		if catalog.Lookup(name).SecretsOf(role) == catalog.Always {
			endpoints, endpoint = maps.Clone(endpoints), maps.Clone(endpoint)
			endpoint["secrets"], endpoints[s.Endpoint], charm[key], charms[s.Charm] = true, endpoint, endpoints, charm
			return true
		}
	}
	return false
}

func (s realSide) name() string { return cmp.Or(s.Application, s.Charm) }

// deploy gives the side's application with its ingress and, for a subordinate, a principal.
func (s realSide) deploy(charms map[string]yamlMap) (applications yamlMap, relations []string) {
	applications = yamlMap{s.name(): s.Charm}
	if charms[s.Charm]["subordinate"] == true {
		applications["principal"] = "ubuntu"
		info := endpointOf(charms[s.Charm], "juju-info")
		relations = append(relations, s.name()+":"+info+" principal:juju-info")
	}
	if s.Ingress != "" {
		applications["traefik"] = "traefik-k8s"
		relations = append(relations, s.name()+":"+s.Ingress+" traefik")
	}
	return applications, relations
}

// endpointOf names the first endpoint by which a charm requires an interface.
func endpointOf(charm yamlMap, wanted string) string {
	required, _ := charm["requires"].(yamlMap)
	for _, name := range slices.Sorted(maps.Keys(required)) {
		if long, _ := required[name].(yamlMap); long["interface"] == wanted {
			return name
		}
	}
	return wanted
}
