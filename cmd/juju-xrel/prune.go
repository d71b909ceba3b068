package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
)

// pruneFlags are --prune and its limit, for plan and apply.
type pruneFlags struct {
	*globals
	command   *cobra.Command
	prune     bool
	maxRemove int
}

func addPrune(cmd *cobra.Command, g *globals) *pruneFlags {
	p := &pruneFlags{globals: g, command: cmd}
	flags := cmd.Flags()
	flags.BoolVar(&p.prune, "prune", false,
		"with -f: remove unlisted consumers and grants from offers marked exclusive")
	flags.IntVar(&p.maxRemove, "max-remove", plan.DefaultMaxRemove, "refuse to prune more than `N` relations")
	return p
}

func (p *pruneFlags) limitGiven() bool { return p.command.Flags().Changed("max-remove") }

// validate finds a mistake in the flags alone.
func (p *pruneFlags) validate() error {
	switch {
	case p.limitGiven() && !p.prune:
		return errors.New("--max-remove goes only with --prune")
	case p.maxRemove < 0:
		return errors.New("--max-remove cannot be negative")
	}
	return nil
}

// intent adds the pruning, if that is asked for. saved is nil unless the request is a saved plan's.
func (p *pruneFlags) intent(relate engine.Relate, saved *report.Saved) (engine.Intent, error) {
	switch {
	case !p.prune:
		return relate, nil
	case !relate.Request.FromManifest:
		return nil, errors.New("--prune goes only with -f: it removes what a manifest lacks")
	case relate.Request.KeepGoing:
		return nil, errors.New("--prune does not go with --keep-going: a skipped relation would look unlisted")
	}
	if err := relate.Request.CheckPrunable(); err != nil {
		return nil, badInput(err)
	}
	var err error
	if relate.Request, err = p.forPrune(relate.Request); err != nil {
		return nil, err
	}
	if err := p.checkPassedOver(p.command.Context()); err != nil {
		return nil, err
	}
	terms := plan.Pruning{MaxRemove: p.maxRemove}
	if saved != nil {
		terms = saved.Pruning
	}
	if p.limitGiven() {
		terms.MaxRemove = p.maxRemove
	}
	return engine.Prune{Relate: relate, Terms: terms}, nil
}

// accept requires the command line to agree with a saved plan, so that no file alone can start a removal.
func (p *pruneFlags) accept(file string, saved *report.Saved) error {
	switch {
	case saved.Goal == plan.Prune && !p.prune:
		return fmt.Errorf("%s was planned with --prune, and may remove things: add --prune to carry it out", file)
	case saved.Goal != plan.Prune && p.prune:
		return fmt.Errorf("%s was planned without --prune: make a new plan", file)
	}
	return nil
}
