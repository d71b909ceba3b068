package topology

import (
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// bothViews has the model shop through the JAAS cloud, and on the controller south behind it.
func bothViews(edit func(estate *state.Estate, cloud, south *state.Model)) *Graph {
	estate := state.Estate{
		Store:       juju.ControllerNames{"cloud": "cloud", "south": "south"},
		Controllers: map[juju.UUID]state.Controller{}, Targets: map[juju.ModelRef]state.Target{},
	}
	view := func(controller string) *state.Model {
		summary := state.ModelSummary{UUID: "shop", Access: juju.ModelWrite}
		summary.Ref = juju.ModelRef{Controller: controller, Owner: ann, Name: "shop"}
		return &state.Model{ModelSummary: summary, Status: state.Know(state.Status{})}
	}
	cloud, south := view("cloud"), view("south")
	edit(&estate, cloud, south)
	for _, m := range []*state.Model{cloud, south} {
		name := m.Ref.Controller
		estate.Controllers[juju.UUID(name)] = state.Controller{Name: name, Hosted: map[state.ModelKey]state.Model{"shop": *m}}
	}
	return New(estate)
}

func TestAModelWithTwoViewsHasOneName(t *testing.T) {
	name := func(estate *state.Estate, m *state.Model) { estate.Targets[m.Ref] = state.Target{Model: "shop"} }
	for _, c := range []struct {
		name, want string
		edit       func(estate *state.Estate, cloud, south *state.Model)
	}{
		{"the first", "cloud", func(*state.Estate, *state.Model, *state.Model) {}},
		{"the named one", "south", func(e *state.Estate, _, south *state.Model) { name(e, south) }},
		{"the one in scope", "south", func(e *state.Estate, cloud, south *state.Model) {
			name(e, cloud)
			south.InScope = true
		}},
		{"the readable one", "south", func(e *state.Estate, cloud, _ *state.Model) {
			name(e, cloud)
			cloud.Status = state.Fact[state.Status]{}
		}},
		{"the writable one", "south", func(e *state.Estate, cloud, south *state.Model) {
			name(e, cloud)
			name(e, south)
			cloud.Access = juju.ModelRead
		}},
	} {
		first := bothViews(c.edit)
		for _, g := range []*Graph{first, first.With()} {
			if len(g.Models) != 1 || g.Model("shop").Ref.Controller != c.want {
				t.Errorf("%s: %d models, and shop is %s", c.name, len(g.Models), g.Model("shop").Ref)
			}
		}
	}
}
