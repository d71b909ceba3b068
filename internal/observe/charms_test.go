package observe

import (
	"testing"

	"juju-xrel/internal/state"
)

func TestAModelThatWasRefusedAPublishedCharmGetsItFromAnother(t *testing.T) {
	model := func(url string, charm state.Fact[state.Charm]) state.Model {
		status := state.Status{Applications: map[string]state.Application{"web": {Charm: url}}}
		return state.Model{Status: state.Know(status), Charms: map[string]state.Fact[state.Charm]{"web": charm}}
	}
	for url, shared := range map[string]bool{"ch:amd64/web-7": true, "local:web-7": false} {
		refused := model(url, state.Missing[state.Charm](denied("permission denied")))
		shareCharms([]state.Model{refused, model(url, state.Know(state.Charm{}))})
		if got := refused.Charms["web"].Known(); got != shared {
			t.Errorf("%s: known is %t, not %t", url, got, shared)
		}
	}
}
