package doctor

import (
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/topology"
)

// The sandbox's models always run their controller's release, so no script can show this.
func TestAgentsThatLagTheirControllerHoldTheModelBack(t *testing.T) {
	release := func(major, minor, patch int) juju.Version {
		return juju.Version{Major: major, Minor: minor, Patch: patch}
	}
	for _, test := range []struct {
		agents, source, target juju.Version
		want                   finding.Status
	}{
		{release(2, 9, 42), release(2, 9, 52), release(3, 6, 14), finding.Fail},
		{release(2, 9, 43), release(2, 9, 52), release(3, 6, 14), finding.Pass},
		{release(3, 4, 6), release(3, 6, 14), release(4, 0, 14), finding.Warn},
		{release(3, 4, 6), release(3, 6, 14), release(3, 6, 14), finding.Pass},
		{juju.Version{}, release(3, 6, 14), release(4, 0, 14), finding.Pass},
	} {
		model := &movingModel{Model: &topology.Model{Controller: topology.Named("old")}, target: topology.Named("new")}
		model.Version, model.Controller.Version, model.target.Version = test.agents, test.source, test.target
		got := finding.Pass
		for _, f := range model.refusedReleases() {
			got = f.Status
		}
		if got != test.want {
			t.Errorf("agents on %s, from %s to %s: %s, want %s", test.agents, test.source, test.target, got, test.want)
		}
	}
}
