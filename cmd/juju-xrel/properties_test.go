package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"juju-xrel/internal/report"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/schema/schematest"
	"juju-xrel/internal/step"
)

// trial is a rig for one drawn case.
type trial struct {
	*rig
	t *rapid.T
}

// forEstates checks a property on each series. start gives a rig that lasts for one case.
func forEstates(t *testing.T, existing int, property func(t *rapid.T, e drawnEstate, start func(scenario string) trial, met reach)) {
	t.Parallel()
	for _, version := range bothSeries {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			dir, schemas, met := t.TempDir(), schematest.Dir(t), reach{}
			rapid.Check(t, func(t *rapid.T) {
				e := drawnEstates(version, existing).Draw(t, "estate")
				met.note("one controller", e.Consuming == "north")
				met.note("two controllers", e.Consuming != "north")
				property(t, e, func(scenario string) trial { return startTrial(t, scenario, dir, schemas) }, met)
			})
			met.require(t)
		})
	}
}

func startTrial(t *rapid.T, scenario, dir, schemas string) trial {
	parsed, err := sandbox.ParseScenario([]byte(scenario))
	if err != nil {
		t.Fatalf("%v\n%s", err, scenario)
	}
	r, err := startRig(parsed, dir, schemas)
	if err != nil {
		t.Fatalf("%v\n%s", err, scenario)
	}
	t.Cleanup(func() {
		if err := r.stop(); err != nil {
			t.Error(err)
		}
	})
	return trial{r, t}
}

// given runs a command on a manifest. The rig fails it if any output, the debug log included, shows a secret.
func (r trial) given(manifest string, want exitCode, line string) result {
	r.t.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, "manifest.yaml"), []byte(manifest), 0o600); err != nil {
		r.t.Fatal(err)
	}
	got, err := r.run(r.t.Context(), nil, strings.Fields(line+" --debug")...)
	if err != nil || got.code != want {
		r.t.Fatalf("juju-xrel %s: want exit %d; %v\n%s\n%s%s", line, want, err, manifest, r.State(), got)
	}
	return got
}

func (r trial) requireNoChange(by string) {
	r.t.Helper()
	if sent := r.changes(); len(sent) > 0 {
		r.t.Fatalf("%s sent %v", by, sent)
	}
}

func TestPropertyPlanChangesNothingAndIgnoresOrder(t *testing.T) {
	forEstates(t, 2, func(t *rapid.T, e drawnEstate, start func(string) trial, met reach) {
		r, inOrder, shuffled := start(e.scenario(false)), e.manifest(t, false), e.manifest(t, true)
		before := r.State().String()
		line := "plan -f manifest.yaml --format " + rapid.SampledFrom([]string{"tabular", "json", "yaml", "shell"}).Draw(t, "format")
		removes := chance(t, "removal", 1)
		if removes {
			line += " --remove --offers"
		}
		if a, b := r.given(inOrder, exitOK, line), r.given(shuffled, exitOK, line); a.stdout != b.stdout {
			t.Fatalf("%s\n%s\n%s\n%s", inOrder, a.stdout, shuffled, b.stdout)
		}
		if r.requireNoChange("plan"); r.State().String() != before {
			t.Fatalf("the state went from\n%sto\n%s", before, r.State())
		}
		met.note("another order", inOrder != shuffled)
		met.note("an offer in several entries", strings.Count(shuffled, `"url"`) > strings.Count(inOrder, `"url"`))
		met.note("a removal", removes)
	})
}

func TestPropertyApplyThenRemove(t *testing.T) {
	forEstates(t, 2, func(t *rapid.T, e drawnEstate, start func(string) trial, met reach) {
		r, manifest := start(e.scenario(false)), e.manifest(t, false)
		before := r.State()
		r.given(manifest, exitOK, "plan -f manifest.yaml --save plan.json")
		applied := r.given(manifest, exitOK, "apply --format json --plan plan.json")
		after := r.State()
		requireTrueReport(t, after, applied)
		requireRequested(t, e, after)
		if lost := lacking(holdings(before), holdings(after)); len(lost) > 0 {
			t.Fatalf("apply lost %q", lost)
		}
		r.ResetCalls()
		r.given(manifest, exitOK, "plan -f manifest.yaml --exit-code")
		r.given(manifest, exitOK, "apply --plan plan.json")
		r.requireNoChange("a second apply")

		// An offer that others use stays, and the exit code says so.
		want := exitOK
		for _, o := range e.Offers {
			if o.Requested && slices.ContainsFunc(o.SAAS, drawnSAAS.usedByOthers) {
				want = exitUnconfirmed
			}
		}
		removed := r.given(manifest, want, "remove -y --offers --format json -f manifest.yaml")
		requireTrueReport(t, r.State(), removed)
		requireOnlyRequestedGone(t, e, after, r.State())
		noteSteps(met, e.Version, slices.Concat(documentOf(t, applied).Steps, documentOf(t, removed).Steps))
		met.note("an offer that is not named", slices.ContainsFunc(e.Offers, func(o drawnOffer) bool { return o.Exists && !o.Requested && len(o.SAAS) > 0 }))
	})
}

func (s drawnSAAS) usedByOthers() bool {
	return slices.ContainsFunc(s.Relations, func(r drawnRelation) bool { return r.Exists && !r.Requested })
}

func (s drawnSAAS) requested() bool {
	return slices.ContainsFunc(s.Relations, func(r drawnRelation) bool { return r.Requested })
}

func (r drawnRelation) in(model sandbox.ModelState, s drawnSAAS) (sandbox.RelatedState, bool) {
	return relationBetween(model, r.Consumer+":"+consumerEndpoint[r.Endpoint], s.Name+":"+r.Endpoint)
}

// requireRequested goes by what was drawn, and not by the program's own account of its steps.
func requireRequested(t *rapid.T, e drawnEstate, state sandbox.State) {
	for _, o := range e.Offers {
		for user, level := range o.Grants {
			if o.Requested && !isSo(state, report.Step{Action: step.ActionGrant, Model: "north:admin/" + o.Model, Offer: o.url(), Arguments: step.Arguments{User: user, Access: level}}) {
				t.Fatalf("%s lacks %s on %s\n%s", user, level, o.Name, state)
			}
		}
		for _, s := range o.SAAS {
			model := state.Models[e.Consuming+":admin/"+s.Model]
			if s.requested() && s.User != "" && model.SAAS[s.Name].User != s.User {
				t.Fatalf("SAAS %s was not consumed as %s\n%s", s.Name, s.User, state)
			}
			for _, r := range s.Relations {
				if got, found := r.in(model, s); found != (r.Exists || r.Requested) || found && !slices.Equal(got.Via, r.Via) {
					t.Fatalf("%+v on SAAS %s in %s is not as requested\n%s", r, s.Name, s.Model, state)
				}
			}
		}
	}
}

// exposesOthers reports whether a requested consumer of a SAAS keeps a relation to another offer of the same model.
func (e drawnEstate) exposesOthers(offer drawnOffer, saas drawnSAAS) bool {
	stays := func(r drawnRelation) bool {
		named := func(own drawnRelation) bool { return own.Requested && own.Consumer == r.Consumer }
		return r.Exists && !r.Requested && slices.ContainsFunc(saas.Relations, named)
	}
	return e.Version != "4.0" && slices.ContainsFunc(e.Offers, func(o drawnOffer) bool {
		return o.Model == offer.Model && o.Name != offer.Name && slices.ContainsFunc(o.SAAS, func(s drawnSAAS) bool {
			return s.Model == saas.Model && slices.ContainsFunc(s.Relations, stays)
		})
	})
}

func requireOnlyRequestedGone(t *rapid.T, e drawnEstate, before, after sandbox.State) {
	gone := lacking(holdings(before), holdings(after))
	expect := func(goes bool, words ...string) {
		prefix := strings.Join(words, " ") + " "
		if went := slices.ContainsFunc(gone, func(item string) bool { return strings.HasPrefix(item, prefix) }); went != goes {
			t.Fatalf("%s: went is %v\nbefore\n%safter\n%s", prefix, went, before, after)
		}
	}
	for _, o := range e.Offers {
		offering := "north:admin/" + o.Model
		offerGoes := o.Requested && !slices.ContainsFunc(o.SAAS, drawnSAAS.usedByOthers)
		if !o.Requested {
			expect(false, offering, "offer", o.Name)
		}
		expect(offerGoes, offering, "offer", o.Name, "endpoint")
		expect(offerGoes, offering, "offer", o.Name, "grant")
		for _, s := range o.SAAS {
			consuming := e.Consuming + ":admin/" + s.Model
			// An idle SAAS cannot be seen from its offer, and ends with it.
			unused := s.requested() && !s.usedByOthers()
			expect(unused && (offerGoes || !e.exposesOthers(o, s)) || s.Exists && offerGoes, consuming, "saas", s.Name)
			for _, r := range s.Relations {
				expect(r.Requested, consuming, "relation", r.Consumer+":"+consumerEndpoint[r.Endpoint], s.Name+":"+r.Endpoint)
			}
		}
	}
}

func noteSteps(met reach, version string, steps []report.Step) {
	relations := map[string]int{}
	for _, s := range steps {
		is := func(action step.Action, change step.Change) bool { return s.Action == action && s.Change == change }
		for _, action := range step.Actions() {
			met.note("a new "+string(action), is(action, step.Create))
			met.note("an adopted "+string(action), is(action, step.NoChange))
			if action == step.ActionGrant || action != step.ActionRelate && version != "4.0" {
				met.note("an updated "+string(action), is(action, step.Update))
			}
			if action != step.ActionGrant {
				met.note("a removed "+string(action), is(action, step.Remove))
			}
		}
		if is(step.ActionRelate, step.Create) {
			relations[s.Model+s.SAAS]++
		}
		met.note("new relations that share a SAAS", relations[s.Model+s.SAAS] > 1)
		met.note("a SAAS kept for someone else", s.Action == step.ActionConsume && s.Kept != "")
		met.note("an offer kept for someone else", s.Action == step.ActionOffer && s.Kept != "")
		met.note("an offer not named as its application", is(step.ActionOffer, step.Create) && s.Application != s.Target)
		met.note("a SAAS not named as its offer", is(step.ActionConsume, step.Create) && !strings.HasSuffix(s.Offer, "."+s.SAAS))
		met.note("consume-as", is(step.ActionConsume, step.Create) && s.User != "")
		met.note("via", is(step.ActionRelate, step.Create) && len(s.Via) > 0)
	}
}

func TestPropertyExportRebuildsTheEstate(t *testing.T) {
	forEstates(t, 3, func(t *rapid.T, e drawnEstate, start func(string) trial, met reach) {
		if !slices.ContainsFunc(e.Offers, func(o drawnOffer) bool { return o.Exists }) {
			t.Skip("there is nothing to export")
		}
		r := start(e.scenario(false))
		exported := r.given("", exitOK, "export")
		for _, c := range documentOf(t, r.given(exported.stdout, exitOK, "plan -f manifest.yaml --exit-code --format json")).Checks {
			if c.ID == "manifest-drift" && c.Status != "pass" {
				t.Fatalf("drift: %s\n%s%s", c.Detail, exported.stdout, r.State())
			}
		}
		r.requireNoChange("export or plan")

		bare := start(e.scenario(true))
		bare.given(exported.stdout, exitOK, "apply -y -f manifest.yaml")
		want, got := r.State(), bare.State()
		forgive(e, r.given("", exitOK, "export --format json").stderr, want, got, met)
		if want.String() != got.String() {
			t.Fatalf("%s%s\nrebuilt\n%sand not\n%s", exported.stdout, exported.stderr, got, want)
		}
		for _, key := range []string{"application:", "grant:", "saas:", "via:", "consume-as:"} {
			met.note("an exported "+key, strings.Contains(exported.stdout, " "+key))
		}
	})
}

// forgive takes out of both states what export's notes say that it left out, and no more.
func forgive(e drawnEstate, notes string, want, got sandbox.State, met reach) {
	noted := func(words ...string) bool {
		return slices.ContainsFunc(strings.Split(notes, "\n"), func(line string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(line, word) })
		})
	}
	for _, o := range e.Offers {
		for _, s := range o.SAAS {
			consuming := e.Consuming + ":admin/" + s.Model
			idle := noted("left out: SAAS "+s.Name+" in "+consuming, "no relation")
			if met.note("an idle SAAS", idle); idle {
				delete(want.Models[consuming].SAAS, s.Name)
				clear(want.Records)
				clear(got.Records)
			}
			for _, r := range s.Relations {
				consumer := r.Consumer + ":" + consumerEndpoint[r.Endpoint]
				hidden := r.Exists && noted(o.url()+":", "does not show the via", consuming+"."+consumer)
				if met.note("a via that Juju hides", hidden && r.Via != nil); hidden {
					forgetVia(want, o, consuming, consumer+" "+s.Name+":"+r.Endpoint, r.Endpoint)
					forgetVia(got, o, consuming, consumer+" "+s.Name+":"+r.Endpoint, r.Endpoint)
				}
			}
		}
	}
}

func forgetVia(state sandbox.State, o drawnOffer, consuming, key, endpoint string) {
	if relation, found := state.Models[consuming].Relations[key]; found {
		relation.Via, relation.Traffic = nil, ""
		state.Models[consuming].Relations[key] = relation
	}
	connections := state.Models["north:admin/"+o.Model].Offers[o.Name].Connections
	for i, connection := range connections {
		if connection.From == consuming && connection.Endpoint == endpoint {
			connections[i].Subnets = nil
		}
	}
}
