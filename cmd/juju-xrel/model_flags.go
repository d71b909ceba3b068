package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// modelUsage is the help of -m and -c, which do different things in different commands.
type modelUsage struct{ model, controller string }

var (
	asGlobals = modelUsage{
		model:      "`MODEL` to use, or to narrow a report to",
		controller: "`CONTROLLER` to use, or to narrow a report to",
	}
	asDefaults = modelUsage{
		model:      "`MODEL` to use for consumers given without one",
		controller: "`CONTROLLER` to use for models given without one",
	}
	asOfferDefaults = modelUsage{
		model:      "use this `MODEL`'s controller if OFFER has none",
		controller: "`CONTROLLER` to use if OFFER has none",
	}
	asScope = modelUsage{
		model:      "with no SCOPE: cover only this `MODEL`",
		controller: "with no SCOPE: cover only this `CONTROLLER`",
	}
)

func (g *globals) addModelFlags(flags *pflag.FlagSet, usage modelUsage) {
	flags.StringVarP(&g.model, "model", "m", "", usage.model)
	flags.StringVarP(&g.controller, "controller", "c", "", usage.controller)
}

// withModelFlags gives a command its own -m and -c, in place of the global ones, so that its help can word them.
func (g *globals) withModelFlags(usage modelUsage, cmd *cobra.Command) *cobra.Command {
	cmd.Flags().SortFlags = false
	g.addModelFlags(cmd.Flags(), usage)
	return cmd
}
