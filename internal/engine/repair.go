package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/check"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/repair"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Repair is the Intent to carry out the typed fixes of what is broken in some scopes, or among a manifest's relations.
type Repair struct {
	Scopes []juju.Scope
	// Request is the manifest's, if there are no Scopes. With scopes it holds only the checks to ignore.
	Request manifest.Request
	// Apply is the command that would apply the manifest.
	Apply command.Line
	Allow []command.Repair
	Probe bool
	// NoWait says that the run will not wait for anything.
	NoWait bool

	// latest is what the last call of Plan found.
	latest repair.Diagnosis
	limits []string
}

// Plan needs every controller in scope, since what cannot be read cannot be called sound.
func (r *Repair) Plan(reading *Reading) (*plan.Plan, error) {
	diagnose := r.diagnoseManifest
	if len(r.Scopes) > 0 {
		diagnose = r.diagnoseScopes
	}
	findings, input, err := diagnose(reading)
	if err != nil {
		return nil, err
	}
	r.latest = repair.Diagnosis{Findings: findings, Allowed: r.Allow}
	request := input.Request
	input.Steps, input.Repaired = r.latest.Repairs()
	if slices.Contains(r.Allow, command.RepairRecord) {
		input.Request.Ignore = append(slices.Clone(request.Ignore), "controller-record")
	}
	planned, err := plan.Repairs(input, reading.graph)
	switch {
	case err != nil:
		return nil, InputError{err}
	case r.NoWait && len(planned.Replacements()) > 0:
		return nil, InputError{errors.New("--wait 0 cannot replace a SAAS: it has to wait until the old one has gone")}
	}
	planned.Request = request
	return planned, nil
}

// diagnoseScopes gives doctor's findings.
func (r *Repair) diagnoseScopes(reading *Reading) ([]finding.Finding, plan.RepairInput, error) {
	examination, err := Doctor{Scopes: r.Scopes, Probe: r.Probe}.examine(reading, true)
	if err == nil {
		err = Unread(examination.Survey)
	}
	if err != nil {
		return nil, plan.RepairInput{}, err
	}
	r.limits = examination.Survey.Limits
	findings := lists.Map(examination.Findings, func(f finding.Finding) finding.Finding {
		f.Ignored = (f.Status == finding.Fail || f.Status == finding.Warn) && slices.Contains(r.Request.Ignore, f.ID)
		return f
	})
	return findings, plan.RepairInput{Request: r.Request}, nil
}

// diagnoseManifest gives the findings of a plan of what the manifest lists and exists.
// The checks would take what apply has yet to do for a fault that is about to be mended.
func (r *Repair) diagnoseManifest(reading *Reading) ([]finding.Finding, plan.RepairInput, error) {
	whole, err := Relate{Request: r.Request, Probe: r.Probe}.Plan(reading)
	if err != nil {
		return nil, plan.RepairInput{}, err
	}
	if silent := unansweredParts(whole); len(silent) > 0 {
		return nil, plan.RepairInput{}, errors.New(silent[0].Reason)
	}
	missing := lists.Filter(whole.Relations(), plan.IsNew)
	absent := lists.Map(missing, func(gone *plan.Relation) plan.LeftOut {
		return plan.LeftOut{Offer: gone.Offer.URL, Consumer: gone.Consumer, OfferEndpoint: gone.Offered.Name}
	})
	existing, err := makePlan(plan.Without(whole.Request, reading.graph, absent), reading.graph, plan.Create)
	if err != nil {
		return nil, plan.RepairInput{}, err
	}
	for _, offer := range existing.Offers {
		offer.Grants = nil
	}
	findings := check.Run(reading.graph, existing)
	if len(missing) > 0 {
		findings = append(findings, repair.Unrelated(missing, r.Apply))
	}
	return findings, plan.RepairInput{Request: whole.Request, Obstacles: whole.Obstacles}, nil
}

// Judge implements Judge.
func (r *Repair) Judge(graph *topology.Graph, p *plan.Plan) []finding.Finding {
	return r.latest.Judge(graph, p)
}

// Question is the plain one: what could lose data has been allowed by name.
func (*Repair) Question() string { return "Make these repairs?" }

// Needed lists the kinds that the faults which were last found need allowed.
func (r *Repair) Needed() []command.Repair { return r.latest.Needed() }

// Finish gives the commands that end a run which was cut off after it had removed a SAAS.
// Running it again would not: nothing shows then that the SAAS was ever there.
func (r *Repair) Finish(replacements []*step.Consume) []command.Line {
	if len(replacements) > 0 && len(r.Scopes) == 0 {
		return []command.Line{r.Apply}
	}
	return lists.Map(replacements, func(s *step.Consume) command.Line { return s.Shell().Commands[0] })
}

// recheck implements rechecker. If no step was to be sent, the plan's own reading still holds.
func (r *Repair) recheck(ctx context.Context, s *Session, review *Review, outcome *apply.Outcome) {
	r.noteUnreplaced(review.Plan, outcome)
	if outcome.Interrupted {
		return
	}
	if review.Plan.Pending() > 0 {
		s.pool.Forget()
		_, err := s.review(ctx, r, review)
		if ctx.Err() != nil {
			outcome.Interrupted = true
			return
		}
		if err != nil {
			unchecked := diagnose.Explained("cannot check again: "+err.Error(), step.Explanation{})
			outcome.Remaining = append(outcome.Remaining, unchecked)
			outcome.Unreachable, outcome.Incomplete = true, true
			return
		}
	}
	outcome.Recheck = &apply.Recheck{Findings: r.latest.Findings, Broken: r.latest.Broken()}
	outcome.Incomplete = outcome.Incomplete || len(outcome.Recheck.Broken) > 0
}

// noteUnreplaced tells of each SAAS that the run has removed, and has not consumed anew.
func (r *Repair) noteUnreplaced(p *plan.Plan, outcome *apply.Outcome) {
	set := step.NewSet(p.Steps)
	for _, consume := range p.Replacements() {
		removed := slices.ContainsFunc(set.Before(consume), func(n step.Need) bool {
			return n.Step.Change() == step.Remove && outcome.Steps[n.Step].Result == apply.Done
		})
		if !removed || outcome.Steps[consume].Result == apply.Done {
			continue
		}
		finish := command.Advise("Once the old one has gone:").Run(r.Finish([]*step.Consume{consume})...)
		detail := fmt.Sprintf("SAAS %s was removed from %s, and not consumed again", consume.SAAS, consume.Model.Ref)
		remains := diagnose.Explained(detail, step.Explanation{
			Why: "Running repair again does not bring it back.", Fixes: []command.Fix{finish},
		})
		outcome.Remaining, outcome.Incomplete = append(outcome.Remaining, remains), true
	}
}

// Findings gives those of the last reading.
func (r *Repair) Findings() []finding.Finding { return r.latest.Findings }

// Limits says what the scopes or the user's access may have hidden from the last reading.
func (r *Repair) Limits() []string { return r.limits }
