package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/manifest"
)

type moveOptions struct {
	// request holds only the flags that a move shares with apply.
	request *requestFlags
	change  *changeFlags
	probe   bool
}

func newMove(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "move OLD NEW [CONSUMER...]",
		Short: "Point an offer's consumers at another offer",
		Long: `Check the offer NEW, then move the consumers of OLD to it, one model at a time.
In each model: consume NEW, remove the old relation, relate, confirm, and remove
the old SAAS. With no CONSUMER, all are moved. OLD and its grants stay.

No data is copied, and a charm may delete data when its old relation goes.

If a new relation is not confirmed in time, the run stops with exit code 5. It
then prints the commands to finish the move, and to undo it.

OLD and NEW are [controller:][owner/]model.offer[:endpoint].
CONSUMER is [[controller:][owner/]model.]application[:endpoint].`,
		Example: `  juju-xrel resume maas:web.ledger lxd:shop.till
  juju-xrel move maas:web.ledger maas:db.postgresql --dry-run
  juju-xrel move maas:web.ledger maas:db.postgresql lxd:shop.till --wait 10m`,
		ValidArgsFunction: g.completeTarget,
	}
	o := &moveOptions{request: bareRequest(cmd, g)}
	flags, arguments := cmd.Flags(), &o.request.arguments
	flags.Var(once{&arguments.SAAS}, "saas", "call the new offer `NAME` in each consuming model")
	flags.StringArrayVar(&arguments.Via, "via", nil, "the consumers' traffic comes from `CIDR,...`; 'none' for no via")
	flags.Var(once{&arguments.ConsumeAs}, "consume-as", "consume the new offer as `USER`")
	o.request.addIgnore()
	addProbe(cmd, &o.probe)
	o.change = addChange(o.request)
	o.change.addBatch(1)
	flags.Lookup("wait").Usage = "how long to wait for each batch"
	o.change.reviewed = func(review *engine.Review) {
		o.request.noteUnusedIgnores(review.Findings)
		o.request.noteUnusedProbe(review.Plan.Request)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) }
	return cmd
}

func (o *moveOptions) run(ctx context.Context, args []string) error {
	if len(args) < 2 {
		return errors.New("name the old offer and the new one, such as maas:web.ledger maas:db.postgresql")
	}
	if err := o.change.validate(); err != nil {
		return err
	}
	arguments := o.request.arguments
	arguments.Offer, arguments.Consumers = args[1], args[2:]
	arguments.Current = o.request.current
	move, err := arguments.Move(args[0])
	if err != nil {
		return badInput(err)
	}
	if oldIsIncomplete, _ := (manifest.Arguments{Offer: args[0]}).Incomplete(); !oldIsIncomplete {
		o.request.noteUnusedDefaults(arguments)
	}
	ignoring, err := o.request.ignoring(manifest.Request{})
	if err != nil {
		return err
	}
	move.Ignore = ignoring.Ignore
	return o.change.run(ctx, engine.Move{Request: move, Probe: o.probe, Flags: o.repeatedFlags(move)}, nil)
}

// repeatedFlags gives the flags without which a command that goes on with the move would act otherwise.
func (o *moveOptions) repeatedFlags(move manifest.Move) []string {
	var words []string
	for _, name := range []string{"batch", "wait"} {
		if flag := o.change.command.Flags().Lookup(name); flag.Changed {
			words = append(words, "--"+name, flag.Value.String())
		}
	}
	for _, id := range move.Ignore {
		words = append(words, "--ignore", string(id))
	}
	if o.probe {
		words = append(words, "--probe")
	}
	return words
}
