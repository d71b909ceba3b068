package doctor

import (
	"strings"
	"testing"

	"juju-xrel/internal/state"
)

func TestWhenAnOldControllerCanGo(t *testing.T) {
	stores := func(record state.Fact[state.ExternalController]) func(*estate) {
		return func(e *estate) { e.controllers["far"].Records["new:db"] = record }
	}
	down := state.Fault{Kind: state.Unreachable, Message: "timed out"}
	for summary, test := range map[string]struct {
		spoil func(*estate)
		// needed is part of the verdict. It is empty if the controller can go.
		needed string
	}{
		"the consumer has followed": {func(*estate) {}, ""},
		"it has no record":          {stores(state.Missing[state.ExternalController](errNotFound)), ""},
		"it has not followed":       {stores(state.Know(recordOf("old"))), "still needed by far"},
		"its record was not read":   {stores(state.Fact[state.ExternalController]{}), "what far has stored cannot be read"},
		"it does not answer":        {func(e *estate) { e.controllers["far"].Fault = down }, "far does not answer"},
		"a model remains":           {func(e *estate) { e.model("old:lab") }, "still has 1 model"},
		"its own model offers": {
			func(e *estate) { e.model("old:controller").IsController = true; e.offer("old:controller") }, "its own model offers",
		},
		"the user sees only some models": {func(e *estate) { e.controllers["old"].Superuser = false }, "only a superuser"},
		"a consumer is unseen": {
			func(e *estate) { e.offer("new:db").Connections.Value[0].Model = "elsewhere" }, "a consumer that you cannot see",
		},
		"a model went to an unknown controller": {
			func(e *estate) { e.controllers["old"].Redirects["other"] = state.Know(state.Destination{}) }, "that you cannot see",
		},
	} {
		t.Run(summary, func(t *testing.T) {
			e := newEstate(t)
			e.relate("far:shop", "new:db", "admin")
			e.controllers["old"].Redirects["new:db"] = state.Know(state.Destination{UUID: "new"})
			stores(state.Know(recordOf("new")))(e)
			test.spoil(e)
			graph := e.graph()
			old := judgeOldController(graph, graph.Controllers["old"])
			if old.CanGo() != (test.needed == "") || !strings.Contains(old.Verdict(), test.needed) {
				t.Errorf("can go is %v: %s", old.CanGo(), old.Verdict())
			}
		})
	}
}
