package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/plan"
)

const suspensionHelp = `You need admin access to the offering model. If one model has several relations
to the same endpoint, Juju may not show which is which. You must then name all
of their consumers.

OFFER is [controller:][owner/]model.offer[:endpoint].
CONSUMER is [[controller:][owner/]model.]application[:endpoint].`

// suspensionOptions serve both suspend and resume.
type suspensionOptions struct {
	request *requestFlags
	change  *changeFlags
	intent  engine.Suspension
}

func newSuspend(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suspend OFFER CONSUMER...",
		Short: "Suspend relations to an offer",
		Long: `Suspend each consumer's relation to the offer. Wait until both sides show that.
The charms see a suspended relation as broken, and may drop the consumer's data.
If a suspension is not confirmed in time, the exit code is 5.

` + suspensionHelp,
		Example: `  juju-xrel suspend maas:web.backend lxd:shop.frontend --dry-run
  juju-xrel suspend maas:web.backend lxd:shop.frontend --message maintenance`,
	}
	o := addSuspension(cmd, g, plan.Suspend)
	cmd.Flags().Var(once{&o.intent.Message}, "message", "`TEXT` that both sides show as the reason")
	return cmd
}

func newResume(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume OFFER CONSUMER...",
		Short: "Resume suspended relations",
		Long: `Resume each consumer's relation to the offer, and wait until both sides confirm
that it works. It refuses if the consuming user has lost access to the offer.
If a relation is not confirmed in time, the exit code is 5.

` + suspensionHelp,
		Example: `  juju-xrel resume maas:web.ledger lxd:shop.till`,
	}
	addSuspension(cmd, g, plan.Resume)
	return cmd
}

func addSuspension(cmd *cobra.Command, g *globals, goal plan.Goal) *suspensionOptions {
	o := &suspensionOptions{request: bareRequest(cmd, g).addIgnore(), intent: engine.Suspension{Goal: goal}}
	o.change = addChange(o.request)
	cmd.ValidArgsFunction = g.completeTarget
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) }
	return o
}

func (o *suspensionOptions) run(ctx context.Context, args []string) error {
	if len(args) < 2 {
		return errors.New("name an offer and its consumers, such as maas:db.postgresql lxd:bench.sysbench")
	}
	if err := o.change.validate(); err != nil {
		return err
	}
	request, err := o.request.readArguments(args)
	if err != nil {
		return err
	}
	if err := request.RefusePatterns(o.request.command.Name() + " takes each consumer by its name"); err != nil {
		return badInput(err)
	}
	o.intent.Request = request
	return o.change.run(ctx, o.intent, nil)
}
