package doctor

import (
	"slices"
	"testing"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/state"
)

func TestLooseEnds(t *testing.T) {
	unseen := func(status state.RelationStatus) func(*estate) {
		return func(e *estate) {
			e.offer("old:db").Connections.Value = []state.Connection{
				{Model: "elsewhere", RelationID: 3, User: "admin", Endpoint: "website", Status: status},
			}
		}
	}
	idle := func(fault state.SAASFault) func(*estate) {
		return func(e *estate) {
			name, saases := e.consume("far:shop", "old:db"), e.model("far:shop").Status.Value.SAAS
			saas := saases[name]
			saas.Fault = fault
			saases[name] = saas
		}
	}
	for summary, test := range map[string]struct {
		setup func(*estate)
		want  []finding.Status
	}{
		"a healthy relation":              {func(e *estate) { e.relate("far:shop", "old:db", "admin") }, nil},
		"an idle SAAS":                    {idle(state.SAASSound), nil},
		"one that cannot connect":         {idle(state.SAASNoPath), []finding.Status{finding.Warn}},
		"one that is refused":             {idle(state.SAASRefused), []finding.Status{finding.Warn}},
		"an unseen consumer":              {unseen(state.Joined), []finding.Status{finding.Unknown}},
		"one whose relation is suspended": {unseen(state.Suspended), []finding.Status{finding.Fail}},
		"one whose relation is in error":  {unseen(state.RelationError), []finding.Status{finding.Fail}},
		"a connection that was left over": {func(e *estate) {
			e.relate("far:shop", "old:db", "admin")
			e.model("far:shop").Status.Value.Relations = nil
		}, []finding.Status{finding.Fail}},
	} {
		t.Run(summary, func(t *testing.T) {
			e := newEstate(t)
			test.setup(e)
			for _, m := range e.models {
				m.InScope = true
			}
			var got []finding.Status
			for _, f := range Examine(e.graph(), nil).Findings {
				if f.ID == check.RelationHealth && f.Status != finding.Pass {
					got = append(got, f.Status)
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
