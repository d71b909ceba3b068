package main

// Every command gives one answer about a random, partly broken estate, and that answer is true.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/report"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/schema/schematest"
)

var agreementReleases = []string{"2.9", "3.1", "3.4", "3.6", "4.0.5", "4.0"}

// brokenEstate is one offer on north, and consumers of it in one model on south.
type brokenEstate struct {
	Offering, Consuming string // releases
	Backend             object
	Consumers           []brokenConsumer
	// Leftover adds a connection from the consuming model that has no relation, and Orphan one that cuts the listing short.
	Leftover, Orphan bool
	// Kubernetes consumers announce no subnet that could tell them apart.
	Kubernetes, NoPath bool
}

type brokenConsumer struct {
	Name        string
	Application object
	// State is that of a relation that exists, or "new".
	State string
	Via   []string
}

// mostly gives the first choice in three cases of four.
func mostly[T any](t *rapid.T, label string, usual T, others ...T) T {
	if chance(t, label, 3) {
		return usual
	}
	return rapid.SampledFrom(others).Draw(t, label)
}

func drawApplication(t *rapid.T, charm string) object {
	application := mostly(t, "units", object{},
		object{"units": 0},
		object{"fail-hook": "config-changed"},
		object{"units": 2, "unit-states": object{"1": object{"fail-hook": "config-changed"}}},
		object{"status": "blocked"},
	)
	application["charm"] = charm
	return application
}

func drawBrokenEstate(t *rapid.T, release string) brokenEstate {
	e := brokenEstate{
		Offering: release, Consuming: mostly(t, "consuming release", release, agreementReleases...),
		Backend:  drawApplication(t, "backend"),
		Leftover: chance(t, "leftover", 1), Orphan: chance(t, "orphan", 1) && chance(t, "orphan", 2),
		Kubernetes: chance(t, "kubernetes", 1), NoPath: chance(t, "no path", 1) && chance(t, "none indeed", 1),
	}
	for _, name := range []string{"kiosk", "portal", "webshop"}[:rapid.IntRange(1, 3).Draw(t, "consumers")] {
		c := brokenConsumer{Name: name, Application: drawApplication(t, "frontend"), State: "new"}
		if chance(t, "exists", 2) {
			c.State = rapid.SampledFrom([]string{"", "one-sided", "", "joining", "suspended", "error"}).Draw(t, "state")
		} else {
			c.Application["new-relations"] = mostly(t, "new relations", "", "one-sided", "joining", "lost")
		}
		if chance(t, "via", 1) {
			c.Via = []string{"198.51.100.0/24"}
		}
		e.Consumers = append(e.Consumers, c)
	}
	return e
}

func (e brokenEstate) scenario() string {
	var connections, relations []object
	if e.Leftover {
		connections = append(connections, object{"from": "south:shop"})
	}
	if e.Orphan {
		connections = append(connections, object{"orphaned": true})
	}
	applications := object{}
	for _, c := range e.Consumers {
		applications[c.Name] = c.Application
		if c.State != "new" {
			relations = append(relations, object{"between": c.Name + " backend", "state": c.State, "via": c.Via})
		}
	}
	shop := object{"applications": applications, "saas": object{"backend": "north:web.backend"}, "relations": relations}
	if e.Kubernetes {
		shop["cloud"] = "k8s"
	}
	south := object{"version": e.Consuming, "models": object{"shop": shop}}
	if e.NoPath {
		south["cannot-reach"] = []string{"north"}
	}
	web := object{
		"applications": object{"backend": e.Backend},
		"offers":       object{"backend": object{"endpoints": []string{"website"}, "connections": connections}},
	}
	north := object{"version": e.Offering, "models": object{"web": web}}
	// A unit's number is a key, which JSON quotes and a scenario does not.
	return strings.ReplaceAll(flowYAML(object{"controllers": object{"north": north, "south": south}}), `"1":`, "1: ")
}

func (e brokenEstate) manifest() string {
	consumers := lists.Map(e.Consumers, func(c brokenConsumer) object {
		consumer := object{"application": "south:shop." + c.Name}
		if c.Via != nil {
			consumer["via"] = c.Via
		}
		return consumer
	})
	return flowYAML(object{"offers": []object{{"url": "north:web.backend", "consumers": consumers}}})
}

// answer is what one command said of the relations.
type answer struct {
	result
	Checks    []report.Check
	Steps     []report.Step
	Relations []report.Relation
}

func (r trial) answer(line string) answer {
	r.t.Helper()
	got, err := r.run(r.t.Context(), nil, strings.Fields(line+" -f manifest.yaml --format json")...)
	a := answer{result: got}
	if err == nil {
		err = json.Unmarshal([]byte(got.stdout), &a)
	}
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", line, err, got)
	}
	return a
}

func (a answer) relation(consumer string) report.Relation {
	for _, r := range a.Relations {
		if strings.HasPrefix(r.Consumer, "south:admin/shop."+consumer) {
			return r
		}
	}
	return report.Relation{}
}

func trueRelation(state sandbox.State, consumer string) (relation sandbox.RelatedState, exists, works bool) {
	relation, exists = relationBetween(state.Models["south:admin/shop"], consumer+":backend", "backend:website")
	return relation, exists, exists && relation.Registered && relation.Fault == "" && relation.Status == "joined"
}

// hiddenByJuju reports whether no client could see that a relation is not registered. The manual lists both cases.
func (e brokenEstate) hiddenByJuju(relation sandbox.RelatedState, madeByThisRun bool) bool {
	return !relation.Registered && (e.Offering == "4.0.5" || e.Leftover && !madeByThisRun)
}

// requireTrue holds an answer to the state. A relation that works may be doubted only if Juju cannot tell it from one that does not.
func (e brokenEstate) requireTrue(r trial, a answer, by string) {
	state := r.State()
	allWork := !slices.ContainsFunc(e.Consumers, func(c brokenConsumer) bool {
		_, exists, works := trueRelation(state, c.Name)
		return exists && !works
	})
	for _, c := range e.Consumers {
		relation, exists, works := trueRelation(state, c.Name)
		health := a.relation(c.Name).Health
		falseOK := health == "ok" && !works && !e.hiddenByJuju(relation, by == "apply" && c.State == "new")
		falseAlarm := health != "ok" && works && allWork && !e.Orphan
		if falseOK || falseAlarm || (health == "absent") == exists {
			r.t.Fatalf("%s says that %s is %q, but the state is\n%s%s", by, c.Name, health, state, a.result)
		}
	}
}

func TestPropertyEveryCommandGivesTheOneTrueAnswer(t *testing.T) {
	t.Parallel()
	for _, release := range agreementReleases {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			dir, schemas, met := t.TempDir(), schematest.Dir(t), reach{}
			rapid.Check(t, func(t *rapid.T) {
				e := drawBrokenEstate(t, release)
				r := startTrial(t, e.scenario(), dir, schemas)
				if err := os.WriteFile(filepath.Join(dir, "manifest.yaml"), []byte(e.manifest()), 0o600); err != nil {
					t.Fatal(err)
				}
				before := r.answer("status")
				e.requireTrue(r, before, "status")
				e.requirePlanAgrees(r, before)
				e.requireRemovalAgrees(r, before)

				applied := r.answer("apply -y --wait 8s")
				if applied.code == exitRefused {
					r.requireNoChange("a refused apply")
					return
				}
				e.requireTrue(r, applied, "apply")
				e.requireApplyAgrees(r, applied, r.answer("status"))
				met.note("a confirmed apply", applied.code == exitOK)
				met.note("one that is not", applied.code == exitUnconfirmed)
			})
			met.require(t)
		})
	}
}

func (e brokenEstate) requirePlanAgrees(r trial, status answer) {
	planned := r.answer("plan")
	// Without its own finding, a relation may share that of another with the same cause.
	warns := slices.ContainsFunc(planned.Checks, func(c report.Check) bool {
		return c.ID == "relation-health" && c.Status != "pass"
	})
	for _, c := range e.Consumers {
		seen := status.relation(c.Name)
		blamed := slices.ContainsFunc(planned.Checks, func(check report.Check) bool {
			return check.ID == "relation-health" && check.Status != "pass" && strings.Contains(check.Detail, seen.Consumer+" ")
		})
		unhealthy := seen.Health != "ok" && seen.Health != "absent"
		if unhealthy && !warns || seen.Health == "ok" && blamed {
			r.t.Fatalf("status says that %s is %s, and plan says\n%s", c.Name, seen.Health, planned.result)
		}
	}
}

func (e brokenEstate) requireRemovalAgrees(r trial, status answer) {
	removal := r.answer("plan --remove")
	for _, c := range e.Consumers {
		removed := slices.ContainsFunc(removal.Steps, func(s report.Step) bool {
			return s.Application == c.Name && s.Change == "remove"
		})
		if removed == (status.relation(c.Name).Health == "absent") {
			r.t.Fatalf("status says that %s is %s, and plan --remove says\n%s", c.Name, status.relation(c.Name).Health, removal.result)
		}
	}
	// Only the scenario's leftover has no subnets and no relation, and it is made first.
	connections := r.State().Models["north:admin/web"].Offers["backend"].Connections
	for i, connection := range connections {
		named := strings.Contains(removal.stdout, fmt.Sprintf(`remove-relation -m north:admin/web %d"`, connection.ID))
		if named && (!e.Leftover || i > 0) {
			r.t.Fatalf("the fix removes connection %d, which has a relation:\n%s%s", connection.ID, r.State(), removal.result)
		}
	}
}

func (e brokenEstate) requireApplyAgrees(r trial, applied, status answer) {
	allOK := true
	for _, c := range e.Consumers {
		then, now := applied.relation(c.Name).Health, status.relation(c.Name).Health
		allOK = allOK && then == "ok"
		// Only the run that made a relation knows that a leftover connection is older than it,
		// and that an older sibling's connection is not the new one's.
		knowsMore := c.State == "new" && e.Leftover || c.State != "new" && then == "ok" && now != "ok"
		if then != now && !knowsMore {
			r.t.Fatalf("apply says that %s is %s, and status %s:\n%s%s", c.Name, then, now, applied.result, status.result)
		}
	}
	if allOK != (applied.code == exitOK) {
		r.t.Fatalf("the exit code does not go with the healths:\n%s", applied.result)
	}
}
