package main

import "github.com/spf13/cobra"

func newApply(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply (OFFER [CONSUMER...] | -f FILE | --plan FILE)",
		Short: "Check, then offer, grant, consume, relate and confirm",
		Long: `Show the plan, ask, make the change, and wait until both sides confirm each
relation. What exists is adopted, so any run can be repeated. If a check fails,
nothing is changed (exit 3). A relation that is not confirmed is exit 5.

` + targetsHelp,
		Example: `  juju-xrel apply maas:db.postgresql:database lxd:bench.sysbench --grant bob
  juju-xrel apply -y maas:db.postgresql lxd:bench.sysbench --wait 10m`,
	}
	c := addChange(cmd, g)
	addProbe(cmd, &c.probe)
	return cmd
}
