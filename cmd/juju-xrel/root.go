package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/engine"
)

const description = "Check, plan, apply and confirm cross-model relations."

// globals are the flags of every command. Juju itself reads -m and -c and
// leaves them in the arguments, so each command must take them.
type globals struct {
	system
	model, controller string
	timeout           time.Duration
	callTimeout       time.Duration // zero if it is to follow from timeout
	debug             bool

	store     *store.Store // nil until openStore
	snapshots engine.Files
}

func run(ctx context.Context, sys system, args []string) exitCode {
	// For 'juju help xrel plan', Juju runs 'juju-xrel --help plan'.
	if len(args) > 1 && (args[0] == "--help" || args[0] == "-h") {
		args = slices.Concat([]string{"help"}, args[1:])
	}
	root := newRoot(&globals{system: sys})
	sys.noteLostValues(root)
	root.SetArgs(append([]string{}, args...))
	command, err := root.ExecuteContextC(ctx)
	return conclude(ctx, sys.stderr, command.CommandPath(), err)
}

func newRoot(g *globals) *cobra.Command {
	var describe, showVersion bool
	root := &cobra.Command{
		Use:   "juju-xrel",
		Short: description,
		Long: `A cross-model relation takes four juju commands, and all four can succeed for
one that will never work. juju-xrel checks both sides first, with your own Juju
credentials, shows the steps as a diff, carries them out and confirms them.`,
		Example: `  juju-xrel status
  juju-xrel plan  maas:db.postgresql:database lxd:bench.sysbench --grant bob
  juju-xrel apply maas:db.postgresql:database lxd:bench.sysbench --grant bob`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
		PersistentPreRun:  func(cmd *cobra.Command, _ []string) { g.noteUnusedGlobals(cmd) },
		RunE: func(cmd *cobra.Command, _ []string) error {
			if showVersion {
				fmt.Fprintln(g.stdout, currentVersion())
				return nil
			}
			if describe {
				fmt.Fprintln(g.stdout, description)
				return nil
			}
			return cmd.Help()
		},
	}
	root.SetIn(g.stdin)
	root.SetOut(g.stdout)
	root.SetErr(g.stderr)
	// Cobra's own flag needs a template to print the version alone. With any template in the
	// program, the linker keeps every unused method, which makes it 3 MB larger.
	root.Flags().BoolVarP(&showVersion, "version", "v", false, "version for juju-xrel")
	root.Flags().BoolVar(&describe, "description", false, "print one line for Juju's list of plugins")

	flags := root.PersistentFlags()
	flags.StringVarP(&g.model, "model", "m", "", "`MODEL` of a consumer that names none")
	flags.StringVarP(&g.controller, "controller", "c", "", "`CONTROLLER` of a model that names none")
	g.timeout = 10 * time.Second
	flags.Var(duration{&g.timeout}, "timeout", "bound on reaching a controller")
	flags.Var(positiveDuration{duration{&g.callTimeout}}, "call-timeout",
		"bound on each call (5m; follows --timeout)")
	flags.BoolVar(&g.debug, "debug", false, "show API calls and timings, without secrets")
	completeFlag(root, "model", g.completeModel)
	completeFlag(root, "controller", g.completeController)

	root.AddCommand(newPlan(g), newApply(g), newRemove(g), newMove(g), newStatus(g), newOffers(g), newExport(g))
	root.AddCommand(newValidate(g))
	root.AddCommand(newDoctor(g))
	root.AddCommand(newSnapshot(g))
	root.AddCommand(newRevoke(g))
	root.AddCommand(newRepair(g), newSuspend(g), newResume(g))
	root.AddCommand(newVersion(g), newCompletion(g), newMan(), checksTopic(), exitCodesTopic())
	root.SetHelpCommand(newHelp())
	return root
}
