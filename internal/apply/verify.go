package apply

import (
	"context"

	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// verifiable reports whether a task is taken for true, and can tell if someone else undoes that.
func (t *task) verifiable() bool { return t.call.Verify != nil && t.phase >= watched && t.satisfied() }

// addUnverified asks for a reading of each step that has had none since its call.
func (r *run) addUnverified(wanted map[*topology.Model]step.Reads) {
	for _, t := range r.tasks {
		_, slow := r.underWay[t.model()]
		if t.step.Pending() && t.verifiable() && !t.verified && !slow {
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
			r.spoil(t, err)
		}
	}
}

// verifyRest reads once more for the steps that no wait's reading has covered.
func (r *run) verifyRest(ctx context.Context) {
	wanted := map[*topology.Model]step.Reads{}
	r.addUnverified(wanted)
	if len(wanted) > 0 && ctx.Err() == nil {
		r.round++
		r.collect(ctx, wanted)
	}
}
