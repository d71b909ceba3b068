package main

import (
	"testing"

	"juju-xrel/internal/observe"
	"juju-xrel/test/fleet"
)

func (r *rig) connections() (total int) {
	for _, stats := range r.Stats() {
		total += stats.Connections
	}
	return total
}

// A model is connected once to be read, and at most once more for all its steps.
func TestAModelIsTakenThroughItsStepsWhileConnected(t *testing.T) {
	t.Parallel()
	f := fleet.Fleet{Offers: 1, Models: 130}
	r := fleetRig(t, f)
	for _, run := range []struct {
		line    string
		working int
	}{
		{"apply -y --wait 0 -f fleet.yaml", f.Size()},
		{"remove -y --offers -f fleet.yaml", 0},
	} {
		before := r.connections()
		r.xrel(t, exitOK, run.line)
		made, working := r.connections()-before, fleet.Working(r.State())
		if made > 2*f.Models || working != run.working {
			t.Errorf("%s made %d connections, and left %d relations working", run.line, made, working)
		}
	}
}

// One pass plans, one sends and takes the first look, and one takes the second, which also ends the run.
// Each but the first begins with the models that are still connected.
func TestAConfirmedApplyConnectsToAModelThreeTimes(t *testing.T) {
	t.Parallel()
	f := fleet.Fleet{Offers: 1, Models: 130}
	r := fleetRig(t, f)
	r.xrel(t, exitOK, "apply -y -f fleet.yaml")
	if made := r.connections(); made > 3*f.Models-3*observe.ModelsAtOnce/2 {
		t.Errorf("it made %d connections", made)
	}

}
