package main

import "github.com/spf13/cobra"

func newRemove(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove (OFFER [CONSUMER...] | -f FILE | --plan FILE)",
		Short: "Take relations down without harming others",
		Long: `Remove each relation, wait until it has gone on both sides, then remove its SAAS
if nothing else uses it. Nothing is forced, and what is shared or someone else's
stays. A removal that is not confirmed complete is exit 5.

It takes the arguments of the apply that it undoes, but --grant, --via and
--consume-as have no effect. Grants go only with their offer, under --offers.

OFFER is [controller:][owner/]model.offer[:endpoint].
CONSUMER is [[controller:][owner/]model.]application[:endpoint].`,
		Example: `  juju-xrel remove maas:db.postgresql lxd:bench.sysbench
  juju-xrel remove maas:db.postgresql lxd:bench.sysbench --offers`,
	}
	c := addChange(cmd, g)
	c.removes = true
	cmd.Flags().BoolVar(&c.offers, "offers", false, "also remove each offer that has no connection left")
	return cmd
}
