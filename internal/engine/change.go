package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/command"
	"juju-xrel/internal/report"
	"juju-xrel/internal/topology"
)

// Change is an intent with the terms on which it is carried out.
type Change struct {
	Intent Intent
	// Saved is a plan that was reviewed earlier, or nil. It stands for a yes, as long as it is not stale.
	Saved *report.Saved
	Yes   bool
	// Wait bounds the wait for confirmation; zero skips it.
	Wait time.Duration
	// Batch, if set, takes that many consuming models at a time, and gives each batch the whole Wait.
	Batch int
}

// Operator is whoever a change is shown to.
type Operator interface {
	// Show is given the first review, unless a saved plan is stale.
	Show(*Review) error
	// Ask gives nil only for a yes.
	Ask(ctx context.Context, review *Review, question string) error
	// ShowRefusal is given the second review if a check fails only after the yes.
	ShowRefusal(*Review)
	// Begin is called just before the plan is carried out.
	Begin(*Review)
}

// Result is how far a change got.
type Result struct {
	// Review is the latest, and nil if there is no plan to report.
	Review *Review
	// Outcome is nil if nothing was carried out.
	Outcome *apply.Outcome
}

// RefusedError says that nothing was changed, because of a failed check or a stale plan.
type RefusedError struct {
	// Reason is empty if the findings that were shown say it all.
	Reason string
}

func (e RefusedError) Error() string { return e.Reason }

// Change reviews an intent, gets consent and carries it out. A step that fails is in the outcome, and no error.
func (s *Session) Change(ctx context.Context, change Change, operator Operator) (Result, error) {
	review, err := s.Review(ctx, change.Intent)
	if err != nil {
		return Result{}, err
	}
	if err := review.CheckFresh(change.Saved); err != nil {
		return Result{Review: review}, err
	}
	if err := operator.Show(review); err != nil {
		return Result{}, err
	}
	if review.Refused() {
		return Result{Review: review}, RefusedError{}
	}
	if review.Plan.Pending() > 0 && !change.Yes && change.Saved == nil {
		review, err = s.consent(ctx, change.Intent, review, operator)
		if err != nil {
			return Result{Review: review}, err
		}
	}
	operator.Begin(review)
	outcome := s.carryOut(ctx, review, change)
	for i := range outcome.Relations {
		diagnosis := &outcome.Relations[i].Diagnosis
		diagnosis.Fixes = command.Under(review.Plan.Request.Flags, diagnosis.Fixes)
	}
	command.WidenTogether(outcome.Relations, func(r *apply.RelationOutcome) *[]command.Fix { return &r.Diagnosis.Fixes })
	if intent, ok := change.Intent.(rechecker); ok {
		intent.recheck(ctx, s, review, outcome)
	}
	return Result{Review: review, Outcome: outcome}, nil
}

// rechecker is an Intent that is judged by what the checks say after the run.
type rechecker interface {
	recheck(context.Context, *Session, *Review, *apply.Outcome)
}

// CheckFresh refuses a plan that has steps, or things, which an earlier one did not. That may be nil.
func (r *Review) CheckFresh(earlier *report.Saved) error {
	if earlier == nil {
		return nil
	}
	moved := earlier.Differences(r.Plan)
	if len(moved) == 0 {
		return nil
	}
	const stale = "the plan is stale, and nothing was changed:\n%s\nMake and review a new plan."
	return RefusedError{fmt.Sprintf(stale, strings.Join(moved, "\n"))}
}

// consent asks, and then reads everything again: the answer may have been long
// in coming, and an offer sent on old knowledge could repoint someone else's.
// It gives the latest review that there is.
func (s *Session) consent(ctx context.Context, intent Intent, shown *Review, operator Operator) (*Review, error) {
	if err := operator.Ask(ctx, shown, pruneNotice(shown.Plan)+intent.Question()); err != nil {
		return shown, err
	}
	s.pool.Forget()
	now, err := s.review(ctx, intent, shown)
	if err != nil {
		return shown, err
	}
	if now.Refused() {
		operator.ShowRefusal(now)
		return now, RefusedError{"a check that passed before you answered now fails"}
	}
	return now, now.CheckFresh(report.Keep(shown.Plan))
}

func (s *Session) carryOut(ctx context.Context, review *Review, change Change) *apply.Outcome {
	stop := context.AfterFunc(ctx, func() {
		fmt.Fprintln(s.progress, "Interrupted: sending nothing more, and letting calls in flight finish.\n"+
			"Interrupt again to stop at once.")
	})
	defer stop()
	defer s.progress.Clear()
	pool := s.pool
	return apply.Run(ctx, apply.Config{
		Controller: func(controller *topology.Controller) apply.Controller { return pool.Controller(controller.Name) },
		Model: func(model *topology.Model) apply.Model {
			return pool.Controller(model.Controller.Name).Model(model.UUID)
		},
		Reread:  s.reader.Reread,
		Clock:   s.clock,
		Wait:    change.Wait,
		Batch:   change.Batch,
		Watcher: s.progress,
		// Whether a move that stops is to be finished or taken back, it needs both SAASes.
		NoRollback: review.Plan.Moving != nil,
	}, review.Graph, review.Plan)
}
