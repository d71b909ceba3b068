package plan

import (
	"fmt"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestTheLimitAppliesAfterExpansion(t *testing.T) {
	request, err := manifest.Parse("m.yaml", strings.NewReader(`offers: {url: "cos:cos.loki", consumers: "lxd:*.*"}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	summary := state.ModelSummary{Ref: juju.ModelRef{Controller: "lxd", Owner: "admin", Name: "shop"}, UUID: "shop"}
	applications := map[string]state.Application{}
	for i := range manifest.MaxRelations {
		applications[fmt.Sprint("app", i)] = state.Application{}
	}
	model := state.Model{ModelSummary: summary, Status: state.Know(state.Status{Applications: applications})}
	graph := topology.New(state.Estate{
		Store:   map[string]juju.UUID{"lxd": "lxd"},
		Targets: map[juju.ModelRef]state.Target{summary.Ref: {Model: "shop"}},
		Controllers: map[juju.UUID]state.Controller{"lxd": {
			Name: "lxd", Models: state.Know([]state.ModelSummary{summary}), Hosted: map[state.ModelKey]state.Model{"shop": model},
		}},
	})
	if got, err := Expand(request, graph); err != nil || got.Request.Relations() != manifest.MaxRelations {
		t.Errorf("at the limit: %d relations, %v", got.Request.Relations(), err)
	}
	applications["one-more"] = state.Application{}
	if _, err := Expand(request, graph); err == nil || !strings.HasPrefix(err.Error(), "m.yaml:1: with the matches") {
		t.Errorf("past the limit: %v", err)
	}
}
