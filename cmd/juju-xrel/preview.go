package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/shell"
)

// exitFlags ask for exit 4 where a command that changes nothing would give 0.
type exitFlags struct{ exitCode, strict bool }

// add takes what each flag exits 4 for.
func (f *exitFlags) addExitFlags(cmd *cobra.Command, problem, doubt string) {
	cmd.Flags().BoolVar(&f.exitCode, "exit-code", false, "exit 4 if "+problem)
	cmd.Flags().BoolVar(&f.strict, "strict", false, "like --exit-code, but also if "+doubt)
}

func (f *exitFlags) verdict(problem, doubt bool) error {
	if f.exitCode && problem || f.strict && (problem || doubt) {
		return exit(exitPending)
	}
	return nil
}

// preview shows a plan and stops: the plan command, and --dry-run.
type preview struct {
	*output
	exitFlags
	// save is the file for the plan, or empty.
	save string
	// saved is a plan that must not be stale, or nil.
	saved *report.Saved
	// reviewed hears of the review before it is shown.
	reviewed func(*engine.Review)
}

// checkFiles finds a bad -o or --save before any work is done.
func (p *preview) checkFiles(inputs ...string) error {
	if p.save == "-" {
		return errors.New("--save needs a file: --format json gives the same document on standard output")
	}
	if p.save != "" {
		if err := p.checkWritable(p.save, append([]string{p.file}, inputs...)); err != nil {
			return err
		}
	}
	return p.check(inputs...)
}

func (p *preview) run(ctx context.Context, intent engine.Intent) error {
	review, err := inSession(ctx, p.globals, func(session *engine.Session) (*engine.Review, error) {
		return session.Review(ctx, intent)
	})
	if err != nil {
		return err
	}
	p.reviewed(review)
	if err := p.show(review); err != nil {
		return err
	}
	if p.save != "" {
		if err := p.savePlan(review); err != nil {
			return err
		}
	}
	if err := review.CheckFresh(p.saved); err != nil {
		return withExitCode(err)
	}
	if review.Refused() {
		return exit(exitRefused)
	}
	if err := leftOutError(review.Plan); err != nil {
		return err
	}
	return p.verdict(review.Plan.Pending() > 0 || review.Plan.HasSurplus(), review.Warns())
}

func (p *preview) show(review *engine.Review) error {
	switch p.format {
	case formatTabular, formatMarkdown:
		return p.text(render.Plan(p.resultScreen(), review.Plan, review.Findings))
	case formatShell:
		return p.text(render.Shell(review.Plan, review.Findings))
	default:
		return p.document(review.Document(nil))
	}
}

func (p *preview) savePlan(review *engine.Review) error {
	var encoded bytes.Buffer
	if err := report.WriteJSON(&encoded, review.Document(nil)); err != nil {
		return failed(err)
	}
	if err := p.writeFile(p.save, encoded.Bytes()); err != nil {
		return err
	}
	command := []string{"juju-xrel", "apply", "--plan", p.save}
	switch goal := review.Plan.Goal; {
	case goal.Removes():
		command[1] = "remove"
	case goal == plan.Prune:
		command = append(command, "--prune")
	}
	if !review.Refused() {
		fmt.Fprintf(p.stderr, "Saved. To carry it out: %s\n", shell.Command(command...))
	}
	return nil
}
