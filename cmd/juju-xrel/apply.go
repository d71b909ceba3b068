package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/report"
)

type applyOptions struct {
	*requestedChange
	prune *pruneFlags
	probe bool
}

func newApply(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply (OFFER [CONSUMER...] | -f FILE | --plan FILE)",
		Short: "Check, then offer, grant, consume, relate and confirm",
		Long: `Show the plan, ask, and make the changes. Then wait until both sides confirm
each relation. What already exists is reused, so it is safe to run this again.

If a check fails, nothing is changed and the exit code is 3. If a relation is
not confirmed in time, the exit code is 5.

` + targetsHelp,
		Example: `  juju-xrel apply maas:db.postgresql:database lxd:bench.sysbench --grant bob
  juju-xrel apply -y maas:db.postgresql lxd:bench.sysbench --wait 10m`,
	}
	o := &applyOptions{requestedChange: addRequestedChange(cmd, g)}
	o.prune = addPrune(cmd, g)
	addProbe(cmd, &o.probe)
	g.addFacts(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) }
	return cmd
}

func (o *applyOptions) run(ctx context.Context, args []string) error {
	if err := o.prune.validate(); err != nil {
		return err
	}
	request, saved, err := o.read(ctx, args, o.accept)
	if err != nil {
		return err
	}
	o.request.noteUnusedProbe(request)
	intent, err := o.prune.intent(engine.Relate{Request: request, Probe: o.probe || saved != nil && saved.Probe}, saved)
	if err != nil {
		return err
	}
	return o.change.run(ctx, intent, saved)
}

func (o *applyOptions) accept(saved *report.Saved) error {
	if saved.Goal.Removes() {
		return fmt.Errorf("%s is a removal plan: carry it out with 'remove --plan'", o.planFile)
	}
	return o.prune.accept(o.planFile, saved)
}
