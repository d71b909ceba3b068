package apply

import (
	"context"
	"slices"
	"time"

	"juju-xrel/internal/check"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/report"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// steadyTime is how long a new relation must stay healthy. One look can fall
// between two of its hooks.
const steadyTime = 2 * time.Second

// trial is one relation while it is being confirmed.
type trial struct {
	*report.RelationOutcome
	// established relations were joined when the run began, and need only one good look.
	established bool
	// since is when the present verdict was first seen.
	since time.Time
}

// confirm covers every requested relation, new or not.
func (r *run) confirm(ctx context.Context) {
	relations := r.plan.Relations()
	r.outcome.Relations = make([]report.RelationOutcome, len(relations))
	var open []*trial
	for i, relation := range relations {
		t := &trial{RelationOutcome: &r.outcome.Relations[i]}
		t.Relation, t.Assessment = relation, relation.Link().Assess()
		t.established = relation.Existing != nil && relation.Existing.Status == state.Joined
		if relation.Existing == nil && r.holds(relation.Step) {
			t.Assessment = topology.Unhealthy(topology.HealthJoining, topology.CauseNotJoined, "added, and not confirmed")
		}
		if r.ended(relation.Step).Unanswered {
			t.Assessment = topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread, "the call to add it got no reply")
		}
		if r.holds(relation.Step) {
			open = append(open, t)
		}
	}
	if !r.outcome.Waited {
		return
	}

	tried, total := slices.Clone(open), len(open)
	// If nothing was sent, the snapshot serves as the first look.
	for fresh := r.plan.Pending() == 0; len(open) > 0 && ctx.Err() == nil; fresh = false {
		if !fresh {
			r.progress("Confirming each relation from both sides", total-len(open), total)
			if r.refresh(ctx, watchOf(open)); ctx.Err() != nil {
				break
			}
		}
		if open = slices.DeleteFunc(open, r.decided); len(open) > 0 && !r.pause(ctx, steadyTime) {
			break
		}
	}
	for _, t := range open {
		if t.Health == topology.HealthOK && !t.established {
			t.Assessment = topology.Unhealthy(topology.HealthJoining, topology.CauseNotJoined, "it looks healthy, but the wait ended before a second look")
		}
	}
	r.diagnose(ctx, tried)
}

func watchOf(trials []*trial) watch {
	var w watch
	for _, t := range trials {
		w.add(t.Relation.Model, false)
		w.addOffering(t.Relation.Offer)
	}
	return w
}

// decided takes another look at a relation, and reports whether to stop waiting for it.
func (r *run) decided(t *trial) bool {
	verdict, now := r.link(t.Relation).Assess(), r.Clock.Now()
	if t.since.IsZero() || verdict.Health != t.Health {
		t.since = now
	}
	t.Assessment = verdict
	steady := now.Sub(t.since) >= steadyTime
	switch verdict.Health {
	case topology.HealthOK:
		return t.established || steady
	case topology.HealthAbsent:
		return steady
	default:
		return verdict.Settled()
	}
}

// diagnose explains what is not healthy, and looks for addresses in the new
// relations' data that the other side cannot use.
func (r *run) diagnose(ctx context.Context, trials []*trial) {
	added := lists.Filter(trials, func(t *trial) bool { return t.Relation.Existing == nil })
	if ctx.Err() == nil {
		r.readReceived(ctx, added)
	}
	for _, t := range trials {
		link := r.link(t.Relation)
		if t.Relation.Existing == nil {
			for _, finding := range check.Published(link) {
				finding.Ignored = t.Relation.Ignores(finding.ID)
				r.addFinding(finding)
			}
		}
		if t.Health == topology.HealthOK {
			continue
		}
		r.outcome.Incomplete = true
		t.Diagnosis = check.DiagnoseLink(link, t.Assessment)
		if t.Cause == topology.CauseUnread && slices.ContainsFunc([]error{link.Consuming.Status.Err(), link.Offering.Offers.Err(), link.Offering.Status.Err()}, state.NoAnswer) {
			r.outcome.Unreachable = true
		}
	}
}

// addFinding says each thing once, however many relations it touches.
func (r *run) addFinding(finding check.Finding) {
	if !slices.ContainsFunc(r.outcome.Findings, func(f check.Finding) bool { return f.Subject == finding.Subject && f.Detail == finding.Detail }) {
		r.outcome.Findings = append(r.outcome.Findings, finding)
	}
}

func (r *run) readReceived(ctx context.Context, trials []*trial) {
	type receiver struct {
		model       *topology.Model
		application string
	}
	var receivers []receiver
	for _, t := range trials {
		offer := t.Relation.Offer
		receivers = append(receivers, receiver{t.Relation.Model, t.Relation.Consumer.Name}, receiver{offer.Model, offer.Application})
	}
	byModel(r, "", receivers, func(e receiver) *topology.Model { return e.model }, func(model *topology.Model, list []receiver) {
		fresh := *r.latest(model)
		fresh.Received = map[string]state.Fact[[]state.Published]{}
		for _, e := range list {
			_, read := fresh.Received[e.application]
			if units := fresh.Status.Value.Applications[e.application].Units; !read && len(units) > 0 {
				fresh.Received[e.application] = state.Read(r.Model(model).Received(ctx, units[0].Name))
			}
		}
		r.remember(model, &fresh)
	})
}
