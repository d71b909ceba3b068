package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
)

type removeOptions struct {
	*requestedChange
	offers bool
}

func newRemove(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove (OFFER [CONSUMER...] | -f FILE | --plan FILE)",
		Short: "Remove relations, and leave what others use",
		Long: `Remove each relation, and wait until it has gone on both sides. Then remove its
SAAS, if nothing else uses that. Nothing is forced. Anything that others use
stays. If a removal is not confirmed in time, the exit code is 5.

You can pass the arguments of the apply that you want to undo. --application,
--grant, --via and --consume-as are accepted, but have no effect. Grants stay,
unless --offers removes their offer. To take a grant away, use revoke.

OFFER is [controller:][owner/]model.offer[:endpoint].
CONSUMER is [[controller:][owner/]model.]application[:endpoint].`,
		Example: `  juju-xrel remove maas:db.postgresql lxd:bench.sysbench
  juju-xrel remove maas:db.postgresql lxd:bench.sysbench --offers`,
	}
	o := &removeOptions{requestedChange: addRequestedChange(cmd, g)}
	// The text above covers these, and their usage is about making relations.
	for _, unused := range unusedByRemoval {
		cmd.Flags().Lookup(unused.flag).Hidden = true
	}
	cmd.Flags().Lookup("saas").Usage = "the offer is called `NAME` in the consuming model"
	cmd.Flags().BoolVar(&o.offers, "offers", false, "also remove each offer that has no connection left")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) }
	return cmd
}

func (o *removeOptions) run(ctx context.Context, args []string) error {
	request, saved, err := o.read(ctx, args, o.accept)
	if err != nil {
		return err
	}
	intent := engine.Remove{Request: request, Offers: o.offers}
	if saved != nil {
		intent.Offers = saved.Goal == plan.RemoveOffers
	} else if err := checkRemoval(intent); err != nil {
		return err
	}
	o.request.noteUnusedByRemoval()
	return o.change.run(ctx, intent, saved)
}

func (o *removeOptions) accept(saved *report.Saved) error {
	switch {
	case saved.Goal == plan.Prune:
		return fmt.Errorf("%s is not a removal plan: carry it out with 'apply --prune --plan'", o.planFile)
	case !saved.Goal.Removes():
		return fmt.Errorf("%s is not a removal plan: carry it out with 'apply --plan'", o.planFile)
	case o.offers && saved.Goal != plan.RemoveOffers:
		return fmt.Errorf("%s was planned without --offers: make a new plan", o.planFile)
	}
	return nil
}

// checkRemoval refuses what could be taken to mean all of an offer's relations, and means none.
// It also refuses a pattern that nothing confines.
func checkRemoval(intent engine.Remove) error {
	const rule = "a removal takes one only from a manifest, and with --only"
	if err := intent.Request.RefusePatterns(rule); err != nil && len(intent.Request.Only) == 0 {
		return badInput(err)
	}
	if !intent.Offers && !intent.Request.FromManifest && intent.Request.Relations() == 0 {
		return errors.New("name the consumers whose relations to remove, or add --offers to remove an unused offer")
	}
	return nil
}
