package main

import (
	"context"
	"errors"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// intent is what a run is to bring about.
type intent struct {
	request manifest.Request
	goal    plan.Goal
	probe   bool
}

func removal(offers bool) plan.Goal {
	if offers {
		return plan.RemoveOffers
	}
	return plan.Remove
}

// checkRemoval refuses what could be taken to mean all of an offer's relations, and means none.
func (in intent) checkRemoval() error {
	if in.goal == plan.Remove && !in.request.FromManifest && in.request.Relations() == 0 {
		return errors.New("name the consumers whose relations are to go, or add --offers to remove an unused offer")
	}
	return nil
}

// review is a plan with the state that it was made from and what the checks say of it.
type review struct {
	intent
	snapshot *topology.Graph
	plan     *plan.Plan
	findings []check.Finding
}

// review reads, plans and checks. If an earlier review is given, its probes are
// used again, since each leaves an operation in a controller's history.
func (s *session) review(ctx context.Context, in intent, earlier *review) (*review, error) {
	depth := observe.Checks
	if in.goal.Removes() {
		depth = observe.Relations
	} else if in.probe && earlier == nil {
		depth = observe.ChecksAndProbe
	}
	s.progress.Connecting(in.request.Controllers())
	r := &review{intent: in, snapshot: topology.New(s.Request(ctx, in.request, depth))}
	s.progress.Clear()
	if err := ctx.Err(); err != nil {
		return nil, failed(err)
	}
	if err := unanswered(r.snapshot, r.needs); err != nil {
		return nil, failed(err)
	}
	if earlier != nil {
		for name, controller := range r.snapshot.Controllers {
			controller.Probes = earlier.snapshot.Controllers[name].Probes
		}
	}

	var err error
	if r.plan, err = plan.Make(in.request, r.snapshot, in.goal); err != nil {
		return nil, badInput(err)
	}
	for _, obstacle := range r.plan.Obstacles {
		if state.NoAnswer(obstacle.Err()) {
			return nil, failed(obstacle.Err())
		}
	}
	r.findings = check.Run(r.snapshot, r.plan)
	return r, nil
}

// needs reports whether the run is lost without a controller. A removal can
// clean the consuming side when the offering one has gone.
func (r *review) needs(controller *topology.Controller) bool {
	return !r.goal.Removes() || slices.ContainsFunc(r.request.Offers, func(offer manifest.OfferRequest) bool {
		return slices.ContainsFunc(offer.Consumers, func(consumer manifest.ConsumerRequest) bool {
			return r.snapshot.Controllers[consumer.Application.Model.Controller] == controller
		})
	})
}

func (r *review) refused() bool { return slices.ContainsFunc(r.findings, check.Finding.Blocks) }

// document describes the plan. outcome is nil unless it was carried out.
func (r *review) document(outcome *report.Outcome) *report.Document {
	document := report.New(r.plan, r.findings, outcome)
	document.Probe = r.probe
	return document
}
