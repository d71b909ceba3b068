package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// recordedEstate offers recorded applications, each to a consumer of its own.
type recordedEstate struct {
	charms, offered, consumers, offers, saas yamlMap
	local, related, entries                  []string
}

func newRecordedEstate() *recordedEstate {
	return &recordedEstate{charms: yamlMap{}, offered: yamlMap{"ingress": "traefik-k8s"}, consumers: yamlMap{}, offers: yamlMap{}, saas: yamlMap{}}
}

// add offers an application on one endpoint, named served. With relate, its relation exists already.
func (e *recordedEstate) add(name, role, interfaceName string, application yamlMap, ingress, relate bool) {
	own, other := "provides", "requires"
	if role == "requirer" {
		own, other = other, own
	}
	charm := map[string]yamlMap{"provides": {}, "requires": {"front": "ingress"}}
	charm[own]["served"] = interfaceName
	e.charms[name] = charm
	e.charms[name+"-client"] = yamlMap{other: yamlMap{"served": interfaceName}}
	e.offered[name], e.consumers[name+"-client"] = application, nil
	e.offers[name] = name + ":served"
	e.entries = append(e.entries, fmt.Sprintf("  - {url: 'north:near.%s', consumers: ['CONSUMER:far.%s-client']}", name, name))
	if ingress {
		e.local = append(e.local, name+":front ingress:ingress")
	}
	if relate {
		e.saas[name] = "north:near." + name
		e.related = append(e.related, name+"-client "+name)
	}
}

// objections plans every relation, and gives what workload-address says by application.
// Without a cloud for the consumers, they share the offering controller.
func (e *recordedEstate) objections(t *testing.T, offeringCloud, consumingCloud string) map[string]string {
	t.Helper()
	models := yamlMap{"near": yamlMap{"applications": e.offered, "offers": e.offers, "relations": e.local}}
	far := yamlMap{"applications": e.consumers, "saas": e.saas, "relations": e.related}
	controllers := yamlMap{"north": yamlMap{"cloud": offeringCloud, "models": models}}
	consumer := "north"
	if consumingCloud == "" {
		models["far"] = far
	} else {
		consumer = "south"
		controllers["south"] = yamlMap{"cloud": consumingCloud, "models": yamlMap{"far": far}}
	}
	r := newRigOf(t, yamlMap{"charms": e.charms, "controllers": controllers})
	manifest := "version: 1\noffers:\n" + strings.ReplaceAll(strings.Join(e.entries, "\n"), "CONSUMER", consumer)
	path := filepath.Join(r.dir, "recorded.yaml")
	if err := os.WriteFile(path, []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	said := map[string]string{}
	for _, c := range r.complaints(t, "plan -f "+path) {
		name, offered := strings.CutPrefix(c.Subject, "north:admin/near.")
		if c.ID == "workload-address" && (offered || c.Status == "unknown") {
			said[name] = c.Detail
		}
	}
	return said
}

type recordedDatabag struct {
	Interface, Role, Application, Address string
	RunsOn                                string                       `yaml:"runs-on"`
	ApplicationData                       map[string]string            `yaml:"application-data"`
	UnitData                              map[string]map[string]string `yaml:"unit-data"`
}

func (d recordedDatabag) application() yamlMap {
	units := map[int]map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(d.UnitData)) {
		units[i] = d.UnitData[name]
	}
	data := yamlMap{"application": d.ApplicationData, "units": units}
	application := yamlMap{"units": max(1, len(units)), "relation-data": yamlMap{"served": data}}
	if d.Address != "" {
		application["service-address"] = d.Address
	}
	return application
}

func recordedName(application string, i int) string {
	return fmt.Sprintf("%s-n%d", strings.Split(application, "-")[0], i)
}

// What works within one model's cluster or cloud works for the model next to it.
func TestRecordedDatabagsRaiseNoAlarm(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(realDataDir(t), "databags", "*.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no databags: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			estate, cloud := newRecordedEstate(), "maas"
			for i, bag := range readYAML[[]recordedDatabag](t, path) {
				if bag.RunsOn == "k8s" {
					cloud = "eks"
				}
				// Most recordings do not give the role, so both are tried.
				for _, role := range []string{"provider", "requirer"} {
					if bag.Interface != "" && (bag.Role == "" || bag.Role == role) {
						estate.add(recordedName(bag.Application, i)+role, role, bag.Interface, bag.application(), false, true)
					}
				}
			}
			for name, detail := range estate.objections(t, cloud, "") {
				t.Errorf("%s: %s", name, detail)
			}
		})
	}
}

// From machines, COS Lite's push endpoints work through its ingress, and its scrape targets do not.
func TestRecordedDatabagsFromOutsideTheCluster(t *testing.T) {
	wantAlarm := map[string]bool{"loki_push_api": false, "prometheus_scrape": true}
	estate, want := newRecordedEstate(), map[string]bool{}
	for i, bag := range readYAML[[]recordedDatabag](t, realDataDir(t), "databags", "cos-lite-3.6.yaml") {
		if alarm, judged := wantAlarm[bag.Interface]; judged && bag.Role == "provider" {
			name := recordedName(bag.Application, i)
			want[name] = alarm
			estate.add(name, bag.Role, bag.Interface, bag.application(), true, true)
		}
	}
	said := estate.objections(t, "eks", "maas")
	for name, alarm := range want {
		if strings.Contains(said[name], "publishes") != alarm || !alarm && said[name] != "" {
			t.Errorf("%s: want an alarm %v, got %q", name, alarm, said[name])
		}
	}
	if len(want) < len(wantAlarm) {
		t.Errorf("only %v were found", want)
	}
}

type recordedStatus struct {
	Model        struct{ Type string }
	Applications map[string]struct {
		Address   string
		Relations yamlMap
	}
	Offers map[string]struct {
		Application string
		Endpoints   map[string]struct{ Interface, Role string }
	}
}

// The recorded offers serve machines, except the one that is offered to an ingress in its own cluster.
func TestRecordedOffersRaiseNoAlarm(t *testing.T) {
	consumers := map[string]string{"cos-lite-3.6": "maas", "sunbeam-3.2": "manual", "openstack-2.9": "maas", "ingress-offering-3.1": ""}
	for file, consumingCloud := range consumers {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			status := readYAML[recordedStatus](t, realDataDir(t), "status", file+".json")
			estate := newRecordedEstate()
			for name, offer := range status.Offers {
				recorded, application := status.Applications[offer.Application], yamlMap{}
				if recorded.Address != "" {
					application["service-address"] = recorded.Address
				}
				ingress := recorded.Relations["ingress"] != nil || recorded.Relations["ingress-internal"] != nil
				for _, endpoint := range offer.Endpoints {
					estate.add(name, endpoint.Role, endpoint.Interface, application, ingress, false)
				}
			}
			cloud := map[string]string{"caas": "eks", "iaas": "maas"}[status.Model.Type]
			for name, detail := range estate.objections(t, cloud, consumingCloud) {
				t.Errorf("%s: %s", name, detail)
			}
		})
	}
}
