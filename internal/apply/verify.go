package apply

import (
	"context"
	"slices"

	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// verifiable reports whether a task is taken for true, and can tell if someone else undoes that.
func (t *task) verifiable() bool { return t.call.Verify != nil && t.phase >= watched && t.satisfied() }

// builtOn reports whether a change in the plan follows the task.
func (t *task) builtOn() bool {
	return slices.ContainsFunc(t.dependents, func(dependent *task) bool { return dependent.step.Pending() })
}

// addUnverified asks for a reading of each step that has had none since its call.
// A step that needed no call gets one too if the run builds on it.
func (r *run) addUnverified(wanted map[*topology.Model]step.Reads) {
	for _, t := range r.tasks {
		_, slow := r.underWay[t.model()]
		if t.verifiable() && !t.verified && !slow && (t.step.Pending() || t.builtOn()) {
			wanted[t.model()] |= t.call.Reads
		}
	}
}

// verify fails each step that new readings show to have been overwritten.
func (r *run) verify(arrived map[*topology.Model]arrival) {
	graph := r.readings.graph()
	for _, t := range r.tasks {
		fresh, found := arrived[t.model()]
		if !found || !t.verifiable() || !fresh.parts.Has(t.call.Reads) || fresh.round <= t.endedIn {
			continue
		}
		t.verified = true
		if err := t.call.Verify(graph); err != nil {
			r.failAfterAll(t, err)
		}
	}
}

// verifyRest reads once more for the steps that no wait's reading has covered.
func (r *run) verifyRest(ctx context.Context) {
	wanted := map[*topology.Model]step.Reads{}
	r.addUnverified(wanted)
	if len(wanted) > 0 && ctx.Err() == nil {
		r.collectAll(ctx, wanted)
	}
}
