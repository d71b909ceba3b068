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

	"juju-xrel/internal/sandbox/schema/schematest"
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

// complaints runs plan, whatever its verdict.
func (r *rig) complaints(t *testing.T, arguments string) []complaint {
	t.Helper()
	got, err := r.run(t.Context(), nil, strings.Fields("plan --format json "+arguments)...)
	var document struct{ Checks []complaint }
	if err != nil || json.Unmarshal([]byte(got.stdout), &document) != nil || len(document.Checks) == 0 {
		t.Fatalf("plan %s: %v\n%s", arguments, err, got)
	}
	return slices.DeleteFunc(document.Checks, func(c complaint) bool { return c.Status == "pass" })
}

type realPairing struct {
	ID, Topology    string
	Offer, Consumer realSide
	// Expect is the check that should object. It is empty for a pairing that is reported to work.
	Expect string
}

type realSide struct {
	Charm, Application, Endpoint, Ingress string
	RunsOn                                string `yaml:"runs-on"`
}

type realTopology struct {
	Controllers map[string]yamlMap
	About       string
	// Places is keyed by offer and consumer, or else by k8s and machine.
	Places map[string]yamlMap `yaml:",inline"`
}

func TestRealPairings(t *testing.T) {
	const mostWarnings = 0.15 // for each working relation
	dir := realDataDir(t)
	charms := readYAML[struct{ Charms map[string]yamlMap }](t, dir, "charms.yaml").Charms
	data := readYAML[struct {
		Topologies map[string]realTopology
		Pairings   []realPairing
	}](t, dir, "pairings.yaml")

	var working, warnings atomic.Int64
	t.Run("each", func(t *testing.T) {
		for _, pairing := range data.Pairings {
			t.Run(pairing.ID, func(t *testing.T) {
				t.Parallel()
				scenario, arguments := pairing.scenario(data.Topologies[pairing.Topology], charms)
				r := newRigOf(t, scenario)
				found := r.complaints(t, arguments)
				if pairing.Expect != "" {
					if !slices.ContainsFunc(found, func(c complaint) bool { return c.ID == pairing.Expect && c.Status != "unknown" }) {
						t.Errorf("%s does not object: %v", pairing.Expect, found)
					}
					return
				}
				working.Add(1)
				warnings.Add(int64(len(found)))
				if applied := r.xrel(t, 0, "apply -y "+arguments); !strings.Contains(applied.stdout, "confirmed on both sides") {
					t.Errorf("it was not confirmed:\n%s", applied)
				}
			})
		}
	})
	t.Logf("%d warnings for %d working relations", warnings.Load(), working.Load())
	if working.Load() > 1 && float64(warnings.Load()) > mostWarnings*float64(working.Load()) {
		t.Errorf("that is more than %.2f each", mostWarnings)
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
	return yamlMap{"charms": used, "controllers": controllers}, arguments
}

func (s realSide) name() string { return cmp.Or(s.Application, s.Charm) }

// deploy gives the side's application with its ingress and, for a subordinate, a principal.
func (s realSide) deploy(charms map[string]yamlMap) (applications yamlMap, relations []string) {
	applications = yamlMap{s.name(): s.Charm}
	if charms[s.Charm]["subordinate"] == true {
		applications["principal"] = "ubuntu"
		relations = append(relations, s.name()+":juju-info principal:juju-info")
	}
	if s.Ingress != "" {
		applications["traefik"] = "traefik-k8s"
		relations = append(relations, s.name()+":"+s.Ingress+" traefik")
	}
	return applications, relations
}
