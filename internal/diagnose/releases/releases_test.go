package releases

import (
	"strings"
	"testing"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/topology"
)

func modelOn(controller string, release juju.Version) *topology.Model {
	model := &topology.Model{Controller: topology.Named(controller)}
	model.Controller.Version = release
	return model
}

func TestUpgradeIsAdvisedOnlyWhereJujuCanMakeIt(t *testing.T) {
	for _, test := range []struct {
		fixed juju.Version
		want  string
	}{
		{juju.Version{}, "No release is known"},
		{juju.Version{Major: 3, Minor: 2, Patch: 5}, "# juju upgrade-controller -c north"},
		{juju.Version{Major: 3, Minor: 3, Patch: 3}, "cannot upgrade to that in place"},
	} {
		fix := UpgradeFix(modelOn("north", juju.Version{Major: 3, Minor: 2, Patch: 4}), test.fixed)
		if got := strings.Join(command.Lines(fix), "\n"); !strings.Contains(got, test.want) {
			t.Errorf("fixed in %s: got %q, want %q", test.fixed, got, test.want)
		}
	}
}

func TestControllersWithOneFaultShareItsWarning(t *testing.T) {
	release := func(patch int) juju.Version { return juju.Version{Major: 3, Minor: 4, Patch: patch} }
	found := FaultsBeforeUse([]*topology.Model{modelOn("east", release(0)), modelOn("mended", release(2)), modelOn("west", release(1))})
	if len(found) != 1 || found[0].Subject != "east and west" || len(found[0].Fixes) != 2 {
		t.Errorf("got %+v", found)
	}
}
