package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/engine"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
)

// changeFlags are what every changing command shares. They are also its engine.Operator.
type changeFlags struct {
	*output
	command     *cobra.Command
	yes, dryRun bool
	wait        time.Duration
	// batch is how many consuming models are changed at a time; zero for all.
	batch int
	// stdinTaken says that standard input holds a file, and so cannot answer a question.
	stdinTaken bool
	// reviewed hears of the first review before it is shown.
	reviewed func(*engine.Review)
}

func addChange(request *requestFlags) *changeFlags {
	cmd := request.command
	c := &changeFlags{command: cmd, wait: 5 * time.Minute}
	c.reviewed = func(review *engine.Review) { request.noteUnusedIgnores(review.Findings) }
	flags := cmd.Flags()
	flags.BoolVarP(&c.yes, "yes", "y", false, "do not ask for confirmation")
	flags.BoolVar(&c.yes, "no-prompt", false, "the same as --yes")
	flags.BoolVar(&c.dryRun, "dry-run", false, "show the plan, and change nothing")
	flags.Var(duration{&c.wait}, "wait", "total time to wait for confirmation; 0 does not wait")
	c.output = addOutput(cmd, request.globals, formatTabular, formatJSON, formatYAML, formatMarkdown, formatShell)
	c.addVerbose(cmd)
	return c
}

// addBatch gives a changing command --batch. A size of zero takes all models at once.
func (c *changeFlags) addBatch(size int) {
	c.command.Flags().IntVar(&c.batch, "batch", size, "change `N` consuming models at a time")
}

// validate finds a mistake in the flags before any work is done. inputs are the files that the command reads.
func (c *changeFlags) validate(inputs ...string) error {
	switch {
	case c.wait < 0:
		return errors.New("--wait cannot be negative")
	case c.format == formatShell && !c.dryRun:
		return errors.New("--format shell goes only with --dry-run: its commands are for you to run")
	case c.command.Flags().Changed("batch") && c.batch < 1:
		return errors.New("--batch needs a number of models, 1 or more")
	case c.batch > 0 && c.wait == 0:
		return errors.New("--wait 0 does not go with batches: each one is confirmed before the next begins")
	}
	for _, flag := range []string{"yes", "no-prompt", "wait", "batch"} {
		if c.dryRun && c.command.Flags().Changed(flag) {
			c.noteNoEffect("--"+flag, "--dry-run stops after the plan")
		}
	}
	return c.check(inputs...)
}

// run takes an intent from its review to its report. saved is nil unless a saved plan is carried out.
func (c *changeFlags) run(ctx context.Context, intent engine.Intent, saved *report.Saved) error {
	if c.dryRun {
		return (&preview{output: c.output, saved: saved, reviewed: c.reviewed}).run(ctx, intent)
	}
	c.reportsChanges = true
	change := engine.Change{Intent: intent, Saved: saved, Yes: c.yes, Wait: c.wait, Batch: c.batch}
	result, err := inSession(ctx, c.globals, func(session *engine.Session) (engine.Result, error) {
		return session.Change(ctx, change, c)
	})
	if result.Review != nil {
		if err := c.report(result); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	if err := leftOutError(result.Review.Plan); err != nil && !result.Outcome.Interrupted {
		return err
	}
	return outcomeCode(result.Outcome)
}

// Show writes the plan at once if a person is reading. Any other output is written whole, at the end.
func (c *changeFlags) Show(review *engine.Review) error {
	c.reviewed(review)
	if !c.direct() {
		return nil
	}
	return c.text(render.Plan(c.resultScreen(), review.Plan, review.Findings))
}

// Ask makes sure that the plan is on the screen on which the question is.
func (c *changeFlags) Ask(ctx context.Context, review *engine.Review, question string) error {
	if !c.interactive || c.stdinTaken {
		return badInput(errors.New("there are changes to make, and no terminal to ask on: add --yes"))
	}
	if !c.direct() || c.outWidth == 0 {
		c.showOnStderr(review)
	}
	return c.ask(ctx, question)
}

// ShowRefusal writes to standard error, since the result already has a plan.
func (c *changeFlags) ShowRefusal(review *engine.Review) { c.showOnStderr(review) }

func (c *changeFlags) showOnStderr(review *engine.Review) {
	_, _ = io.WriteString(c.stderr, render.Plan(c.screen(c.errWidth), review.Plan, review.Findings))
}

// Begin sets a terminal's progress apart from the plan. A move first says how to finish it.
func (c *changeFlags) Begin(review *engine.Review) {
	if review.Plan.Pending() > 0 && c.errWidth > 0 {
		fmt.Fprintln(c.stderr)
	}
	if moving := review.Plan.Moving; moving != nil && review.Plan.Pending() > 0 {
		_, _ = io.WriteString(c.stderr, render.BeforeMove(c.screen(c.errWidth), moving))
	}
}

// report writes what has not been written yet.
func (c *changeFlags) report(result engine.Result) error {
	review, outcome := result.Review, result.Outcome
	var err error
	switch {
	case c.direct() && outcome == nil:
	case c.direct():
		err = c.text("\n" + render.Outcome(c.resultScreen(), review.Plan, outcome))
	case c.format == formatTabular || c.format == formatMarkdown:
		err = c.text(render.Change(c.resultScreen(), review.Plan, review.Findings, outcome))
	default:
		err = c.document(review.Document(outcome))
	}
	if err != nil && outcome != nil {
		// The operator must still learn what was changed.
		_, _ = io.WriteString(c.stderr, render.Outcome(c.screen(c.errWidth), review.Plan, outcome))
	}
	return err
}

func outcomeCode(outcome *apply.Outcome) error {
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
