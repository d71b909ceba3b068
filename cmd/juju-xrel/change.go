package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/topology"
)

// change is what apply and remove share: review, consent, carry out, report.
type change struct {
	*globals
	request *requestFlags
	output  *output

	removes, offers, probe, yes bool
	planFile                    string
	wait                        time.Duration
}

func addChange(cmd *cobra.Command, g *globals) *change {
	c := &change{globals: g, request: addRequest(cmd, g), wait: 5 * time.Minute}
	flags := cmd.Flags()
	flags.Var(once{&c.planFile}, "plan", "carry out the saved plan in `FILE`, without asking")
	flags.BoolVarP(&c.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&c.yes, "no-prompt", false, "the same as --yes")
	flags.Var(duration{&c.wait}, "wait", "longest total wait; 0 skips it")
	c.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML)
	c.request.changes, c.output.reportsChanges = true, true
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) }
	return c
}

func (c *change) run(ctx context.Context, args []string) error {
	in, saved, err := c.intent(args)
	if err != nil {
		return err
	}
	s, err := c.connect(ctx, in.request.Controllers())
	if err != nil {
		return err
	}
	defer s.close()
	r, err := s.review(ctx, in, nil)
	if err != nil {
		return err
	}
	c.request.noteUnusedIgnores(r.findings)
	if err := stale(saved, r); err != nil {
		return c.finish(r, nil, err)
	}

	if c.output.direct() {
		if err := c.output.text(render.Plan(c.output.resultScreen(), r.plan, r.findings)); err != nil {
			return err
		}
	}
	if r.refused() {
		return c.finish(r, nil, exit(exitRefused))
	}
	if r.plan.Pending() > 0 && !c.yes && saved == nil {
		if r, err = c.consent(ctx, s, r); err != nil {
			return c.finish(r, nil, err)
		}
	}
	outcome := c.carryOut(ctx, s, r)
	return c.finish(r, outcome, verdict(outcome))
}

func (c *change) intent(args []string) (in intent, saved *report.Saved, err error) {
	if in.probe = c.probe; c.removes {
		in.goal = removal(c.offers)
	}
	switch {
	case c.wait < 0:
		return in, nil, errors.New("--wait cannot be negative")
	case c.planFile == "":
		if in.request, err = c.request.read(args); err == nil {
			err = in.checkRemoval()
		}
	default:
		if saved, err = c.readSaved(args); err == nil {
			in.goal, in.probe = saved.Goal, c.probe || saved.Probe
			in.request, err = c.request.ignoring(saved.Request)
		}
	}
	if err != nil {
		return in, nil, err
	}
	if c.removes {
		c.request.noteUnusedByRemoval()
	}
	c.request.noteUnusedProbe(in.request)
	return in, saved, c.output.check(append([]string{c.planFile}, c.request.files...)...)
}

func (c *change) readSaved(args []string) (*report.Saved, error) {
	if len(args) > 0 || len(c.request.files) > 0 {
		return nil, errors.New("--plan does not go with an offer or -f: the saved plan has its own request")
	}
	if err := c.request.refuseArgumentFlags("--plan: make a new plan"); err != nil {
		return nil, err
	}
	saved, err := readInput(c.request.command.Context(), c.system, c.planFile, report.Read)
	switch {
	case err != nil:
		return nil, err
	case saved.Goal.Removes() && !c.removes:
		return nil, badInput(fmt.Errorf("%s is a removal plan: carry it out with 'remove --plan'", c.planFile))
	case !saved.Goal.Removes() && c.removes:
		return nil, badInput(fmt.Errorf("%s is not a removal plan: carry it out with 'apply --plan'", c.planFile))
	case c.offers && saved.Goal != plan.RemoveOffers:
		return nil, badInput(fmt.Errorf("%s was planned without --offers: make a new plan", c.planFile))
	}
	return saved, c.checkSavedScope(saved.Request)
}

// stale refuses to go on if a plan has steps, or things, that the reviewed one did not.
func stale(reviewed *report.Saved, now *review) error {
	if reviewed == nil {
		return nil
	}
	moved := reviewed.Moved(now.plan)
	if len(moved) == 0 {
		return nil
	}
	return exitError{exitRefused, errors.New("the plan is stale, and nothing was changed:\n" + strings.Join(moved, "\n") + "\nMake and review a new plan.")}
}

// consent asks, and then reads everything again: the answer may have been long
// in coming, and an offer sent on old knowledge could repoint someone else's.
func (c *change) consent(ctx context.Context, s *session, r *review) (*review, error) {
	if !c.interactive || c.readsStdin() {
		return r, badInput(errors.New("there are changes to make, and no terminal to ask on: add --yes"))
	}
	// The plan must be on the screen on which the question is.
	if !c.output.direct() || c.outWidth == 0 {
		_, _ = io.WriteString(c.stderr, render.Plan(c.screen(c.errWidth), r.plan, r.findings))
	}
	question := "Make these changes?"
	if c.removes {
		question = "Remove these? A charm may destroy its data when its relation goes."
	}
	if err := c.ask(ctx, question); err != nil {
		return r, err
	}
	s.Pool.Forget()
	now, err := s.review(ctx, r.intent, r)
	switch {
	case err != nil:
		return r, err
	case now.refused():
		_, _ = io.WriteString(c.stderr, render.Plan(c.screen(c.errWidth), now.plan, now.findings))
		return now, exitError{exitRefused, errors.New("a check that passed before you answered now fails")}
	}
	return now, stale(report.Keep(r.plan), now)
}

func (c *change) readsStdin() bool { return slices.Contains(c.request.files, "-") }

func (c *change) carryOut(ctx context.Context, s *session, r *review) *report.Outcome {
	stop := context.AfterFunc(ctx, func() {
		fmt.Fprintln(s.progress, "Interrupted: sending nothing more, and letting calls in flight finish.\nInterrupt again to stop at once.")
	})
	defer stop()
	defer s.progress.Clear()
	if r.plan.Pending() > 0 && c.errWidth > 0 {
		fmt.Fprintln(c.stderr)
	}
	return apply.Run(ctx, apply.Config{
		Controller: func(controller *topology.Controller) apply.Controller { return s.Pool.Controller(controller.Name) },
		Model: func(model *topology.Model) apply.Model {
			return s.Pool.Controller(model.Controller.Name).Model(model.UUID)
		},
		Clock:   c.clock,
		Wait:    c.wait,
		Watcher: s.progress,
	}, r.snapshot, r.plan)
}

func verdict(outcome *report.Outcome) error {
	switch {
	case outcome.Interrupted:
		return exit(exitInterrupted)
	case outcome.Failed() || outcome.Unreachable:
		return exit(exitFailed)
	case outcome.Incomplete:
		return exit(exitUnconfirmed)
	}
	return nil
}

// finish writes what has not been written yet, and then gives the run's own
// error. outcome is nil if nothing was carried out.
func (c *change) finish(r *review, outcome *report.Outcome, ending error) error {
	var text string
	if outcome != nil {
		text = "\n" + render.Outcome(c.output.resultScreen(), r.plan, outcome)
	}
	var err error
	switch {
	case c.output.direct():
		err = c.output.text(text)
	case c.output.format == formatTabular:
		err = c.output.text(render.Plan(c.output.resultScreen(), r.plan, r.findings) + text)
	default:
		err = c.output.document(r.document(outcome))
	}
	if err == nil {
		return ending
	}
	// The operator must still learn what was changed.
	if outcome != nil {
		_, _ = io.WriteString(c.stderr, render.Outcome(c.screen(c.errWidth), r.plan, outcome))
	}
	return err
}
