package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Intent is all that a changing command supplies. The checks, the diff, the
// question, the second read and the carrying out are the same for every one.
type Intent interface {
	// Plan reads what it needs, in as many queries as it likes, and plans from the reading's graph.
	// It is called again after the operator has answered.
	Plan(*Reading) (*plan.Plan, error)
	// Question is what the operator is asked under the plan.
	Question() string
}

// Judge is an Intent that has more to say of its plan than the checks do.
type Judge interface {
	Judge(*topology.Graph, *plan.Plan) []finding.Finding
}

// Review is a plan with the state that it was made from and what the checks say of it.
type Review struct {
	Graph    *topology.Graph
	Plan     *plan.Plan
	Findings []finding.Finding

	estate state.Estate
	probed bool
}

// Review reads, plans and checks. It changes nothing.
func (s *Session) Review(ctx context.Context, intent Intent) (*Review, error) {
	return s.review(ctx, intent, nil)
}

// review uses the probes of an earlier review again, if one is given, since
// each leaves an operation in a controller's history.
func (s *Session) review(ctx context.Context, intent Intent, earlier *Review) (*Review, error) {
	r := s.begin(ctx)
	defer r.close()
	if earlier != nil {
		r.probedBefore = &earlier.estate
	}
	planned, err := intent.Plan(r)
	if err != nil {
		return nil, err
	}
	for _, obstacle := range planned.Obstacles {
		if state.NoAnswer(obstacle.Err()) {
			return nil, obstacle.Err()
		}
	}
	runChecks := check.Run
	if judge, ok := intent.(Judge); ok {
		runChecks = judge.Judge
	}
	return &Review{Graph: r.graph, Plan: planned, Findings: runChecks(r.graph, planned), estate: r.estate, probed: r.probed}, nil
}

// Refused reports whether a check stops the plan.
func (r *Review) Refused() bool { return slices.ContainsFunc(r.Findings, finding.Finding.Blocks) }

// Warns reports whether a check warns of something that the operator has not chosen to ignore.
func (r *Review) Warns() bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Status == finding.Warn && !f.Ignored })
}

// Document describes the plan. outcome is nil unless it was carried out.
func (r *Review) Document(outcome *apply.Outcome) *report.Document {
	document := report.New(r.Plan, r.Findings, outcome)
	document.Probe = r.probed
	return document
}

// unanswered joins the errors of those named controllers that could not be reached or logged in to.
func unanswered(graph *topology.Graph, names []string) error {
	failed := map[string]error{}
	for _, name := range names {
		controller := graph.Controllers[name]
		failed[controller.Name] = controller.Err()
	}
	return joinSorted(failed)
}

// joinSorted joins errors in the order of their keys.
func joinSorted(errs map[string]error) error {
	return errors.Join(lists.Map(slices.Sorted(maps.Keys(errs)), func(key string) error { return errs[key] })...)
}
