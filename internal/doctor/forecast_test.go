package doctor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

func TestObstaclesToOneModel(t *testing.T) {
	toJuju4 := func(e *estate) { e.runs("old", "3.6.14"); e.runs("new", "4.0.16") }
	lacksBob := func(e *estate) { e.controllers["new"].Users["bob"] = state.Missing[state.User](errNotFound) }
	grantsBob := func(e *estate) {
		offer := e.offer("old:db")
		offer.Users = append(offer.Users, juju.Grant{User: "bob", Access: juju.OfferConsume})
	}
	localCharm := func(hasManifest state.Fact[bool]) func(*estate) {
		return func(e *estate) {
			m := e.model("old:db")
			m.Status.Value.Applications["tool"] = state.Application{Name: "tool", Charm: "local:tool-0"}
			m.Charms = map[string]state.Fact[state.Charm]{"tool": state.Know(state.Charm{HasManifest: hasManifest})}
		}
	}
	lacksCloud := func(e *estate) { e.controllers["new"].Clouds["maas"] = state.Missing[state.Cloud](errNotFound) }
	type steps = []func(*estate)
	for summary, test := range map[string]struct {
		setup steps
		// want has the status and part of the detail of the one finding. It is empty if there is none.
		want     string
		heldBack bool
	}{
		"nothing":         {nil, "", false},
		"an older target": {steps{func(e *estate) { e.runs("new", "3.4.6") }}, "fail: may not be older", true},
		"straight to 4.0": {steps{func(e *estate) { e.runs("new", "4.0.16") }}, "fail: only from 3.6.11", true},
		"a name that is taken": {
			steps{func(e *estate) { e.model("new:db") }}, "fail: already has a model admin/db", true,
		},
		"a unit in error": {
			steps{func(e *estate) { e.model("old:db").Status.Value.UnitsInError = []string{"app/0"} }}, "fail: app/0", true,
		},
		"a model that is being destroyed": {steps{func(e *estate) { e.model("old:db").Dying = true }}, "fail: destroyed", true},
		"a missing member": {
			steps{lacksBob, func(e *estate) { e.model("old:db").Members.Value["bob"] = juju.ModelRead }}, "fail: no user bob", true,
		},
		"a missing grantee":           {steps{lacksBob, grantsBob}, "warn: no user bob", false},
		"a missing grantee on Juju 4": {steps{toJuju4, lacksBob, grantsBob}, "fail: no user bob", true},
		"a missing consuming user": {
			steps{lacksBob, grantsBob, func(e *estate) { e.runs("far", "3.6.29"); e.relate("far:shop", "old:db", "bob") }},
			"fail: no user bob", true,
		},
		"a user who consumes only as a superuser": {steps{func(e *estate) {
			e.runs("far", "3.6.29")
			e.relate("far:shop", "old:db", "root")
			e.controllers["old"].Users["root"] = state.Know(state.User{Superuser: true})
			e.controllers["new"].Users["root"] = state.Know(state.User{})
		}}, "warn: only as a superuser", true},
		"members that were not read": {
			steps{func(e *estate) { e.model("old:db").Members = state.Fact[map[string]juju.ModelAccess]{} }},
			"unknown: who has access", false,
		},
		"a missing cloud":           {steps{lacksCloud}, "warn: no cloud maas", true},
		"a missing cloud on Juju 4": {steps{toJuju4, lacksCloud}, "fail: no cloud maas", true},
		"no manifest":               {steps{localCharm(state.Know(false))}, "", false},
		"no manifest on Juju 4":     {steps{toJuju4, localCharm(state.Know(false))}, "fail: no manifest", true},
		"a manifest on Juju 4":      {steps{toJuju4, localCharm(state.Know(true))}, "", false},
		"a manifest that was not read": {
			steps{toJuju4, localCharm(state.Fact[bool]{})}, "unknown: the manifests", false,
		},
		"an offer with no grant left": {
			steps{func(e *estate) { e.runs("new", "3.6.14"); e.offer("old:db").Users = e.offer("old:db").Users[:1] }},
			"warn: old:admin/db.site may have none", true,
		},
		"an idle SAAS on Juju 4": {
			steps{toJuju4, func(e *estate) { e.consume("old:db", "far:shop") }}, "warn: bears on old:admin/db.shop-site", true,
		},
	} {
		t.Run(summary, func(t *testing.T) {
			e := newEstate(t)
			for _, step := range test.setup {
				step(e)
			}
			verdict := e.forecast("old:db").Migration.Verdicts[0]
			found := lists.Filter(verdict.Findings, func(f finding.Finding) bool { return f.ID == check.Migration })
			got := lists.Map(found, func(f finding.Finding) string { return fmt.Sprintf("%s: %s", f.Status, f.Detail) })
			status, words, _ := strings.Cut(test.want, ": ")
			matches := len(got) == 1 && strings.HasPrefix(got[0], status) && strings.Contains(got[0], words)
			if test.want == "" && len(got) > 0 || test.want != "" && !matches {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if verdict.HeldBack != test.heldBack || verdict.HeldBack != (len(verdict.Commands) == 0) {
				t.Errorf("held back is %v, with the commands %v", verdict.HeldBack, verdict.Commands)
			}
		})
	}
}

func TestModelsGoAfterThoseThatTheyConsumeFrom(t *testing.T) {
	for summary, test := range map[string]struct {
		// inError is a model that Juju would refuse. cycle has db consume from web too.
		inError string
		cycle   bool
		want    []string
	}{
		"a chain":            {want: []string{"db", "api", "web"}},
		"a cycle":            {cycle: true, want: []string{"db", "api", "web"}},
		"its head is stuck":  {inError: "old:db"},
		"its middle":         {inError: "old:api", want: []string{"db"}},
		"its tail":           {inError: "old:web", want: []string{"db", "api"}},
		"part of a cycle is": {inError: "old:web", cycle: true},
	} {
		t.Run(summary, func(t *testing.T) {
			e := newEstate(t)
			e.relate("old:web", "old:api", "admin")
			e.relate("old:api", "old:db", "admin")
			if test.cycle {
				e.relate("old:db", "old:web", "admin")
			}
			if test.inError != "" {
				e.model(test.inError).Status.Value.UnitsInError = []string{"app/0"}
			}
			forecast := e.forecast("old:web", "old:api", "old:db").Migration
			var going []string
			for _, verdict := range forecast.Verdicts {
				if !verdict.HeldBack {
					going = append(going, verdict.Model.Ref.Name)
				}
			}
			if !slices.Equal(going, test.want) || len(forecast.FirstCrossings) > 0 {
				t.Errorf("%q go, want %q; %d relations cross", going, test.want, len(forecast.FirstCrossings))
			}
		})
	}
}

func TestOnlyPartedModelsCrossForTheFirstTime(t *testing.T) {
	e := newEstate(t)
	for _, consumer := range []string{"old:stays", "old:goes", "far:crossed"} {
		e.relate(consumer, "old:db", "admin")
	}
	crossings := e.forecast("old:db", "old:goes").Migration.FirstCrossings
	if len(crossings) != 1 || crossings[0].Model.Ref.Name != "stays" {
		t.Errorf("got %v", crossings)
	}
}

func TestForecastKeepsOnlyWhatGetsWorse(t *testing.T) {
	for _, test := range []struct {
		today, after finding.Finding
		worse        bool
	}{
		{finding.Finding{Status: finding.Warn}, finding.Finding{Status: finding.Fail}, true},
		{finding.Finding{Status: finding.Fail}, finding.Finding{Status: finding.Warn}, false},
		{finding.Finding{Status: finding.Pass}, finding.Finding{Status: finding.Unknown}, true},
		{finding.Finding{Status: finding.Warn, Detail: "on old"}, finding.Finding{Status: finding.Warn, Detail: "on new"}, false},
		{finding.Finding{Status: finding.Warn, Why: "one"}, finding.Finding{Status: finding.Warn, Why: "another"}, true},
		{finding.Finding{Detail: "to old"}, finding.Finding{Detail: "to new"}, true},
	} {
		if noWorseThan(test.after, test.today) == test.worse {
			t.Errorf("from %+v to %+v: worse should be %v", test.today, test.after, test.worse)
		}
	}
}
