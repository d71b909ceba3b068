package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/engine"
	"juju-xrel/internal/lists"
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
	verbose           bool // of the commands that have --verbose

	store      *store.Store // nil for a command that needs none
	snapshots  engine.Files
	passedOver passedOver
}

func run(ctx context.Context, sys system, args []string) exitCode {
	// For 'juju help xrel plan', Juju runs 'juju-xrel --help plan'.
	if len(args) > 1 && (args[0] == "--help" || args[0] == "-h") {
		args = slices.Concat([]string{"help"}, args[1:])
	}
	g := &globals{system: sys}
	root := newRoot(g)
	// Cobra keeps each flag that completes, with all that it refers to, until the process ends.
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		g.completeFlags(root)
	}
	sys.noteLostValues(root)
	root.SetArgs(append([]string{}, args...))
	command, err := root.ExecuteContextC(ctx)
	return conclude(ctx, sys.stderr, command.CommandPath(), err)
}

func newRoot(g *globals) *cobra.Command {
	var describe, showVersion bool
	var groups []commandGroup
	root := &cobra.Command{
		Use:   "juju-xrel",
		Short: description,
		Long: `Check, plan, apply and confirm relations between Juju models.

One model offers an application. Another model consumes that offer, which gives
it a SAAS: a local stand-in for the remote application. Its own applications,
the consumers, then relate to the SAAS.

That takes four juju commands, and all four can succeed for a relation that will
never work. juju-xrel checks both sides first, with your own Juju credentials.
Then it shows the steps, carries them out and confirms the result.`,
		Example: `  juju-xrel status
  juju-xrel plan  maas:db.postgresql:database lxd:bench.sysbench --grant bob
  juju-xrel apply maas:db.postgresql:database lxd:bench.sysbench --grant bob`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
		PersistentPreRunE: g.prepare,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case showVersion:
				fmt.Fprintln(g.stdout, currentVersion())
			case describe:
				fmt.Fprintln(g.stdout, description)
			default:
				fmt.Fprint(g.stdout, firstScreen(groups))
			}
			return nil
		},
	}
	root.SetFlagErrorFunc(explainTerraformFlag)
	root.SetIn(g.stdin)
	root.SetOut(g.stdout)
	root.SetErr(g.stderr)
	// Cobra's own flag needs a template to print the version alone. With any template in the
	// program, the linker keeps every unused method, which makes it 3 MB larger.
	root.Flags().BoolVarP(&showVersion, "version", "v", false, "print the version")
	root.Flags().BoolVar(&describe, "description", false, "print one line for Juju's list of plugins")

	flags := root.PersistentFlags()
	g.addModelFlags(flags, asGlobals)
	g.timeout = 10 * time.Second
	flags.Var(duration{&g.timeout}, "timeout", "how long to try to reach a controller")
	flags.Var(positiveDuration{duration{&g.callTimeout}}, "call-timeout",
		"how long to wait for each reply (default 5m; it grows and shrinks with --timeout)")
	flags.BoolVar(&g.debug, "debug", false, "show API calls and timings, without secrets")

	help := newHelp()
	root.SetHelpCommand(help)
	root.AddCommand(newMan())
	groups = []commandGroup{
		group("See what exists",
			g.withModelFlags(asScope, newStatus(g)),
			g.withModelFlags(asScope, newDoctor(g)),
			g.withModelFlags(asScope, newOffers(g))),
		group("Make and remove relations",
			g.withModelFlags(asDefaults, newPlan(g)),
			g.withModelFlags(asDefaults, newApply(g)),
			g.withModelFlags(asDefaults, newRemove(g))),
		group("Look after relations",
			g.withModelFlags(asScope, newRepair(g)),
			g.withModelFlags(asDefaults, newMove(g)),
			g.withModelFlags(asDefaults, newSuspend(g)),
			g.withModelFlags(asDefaults, newResume(g)),
			g.withModelFlags(asOfferDefaults, newRevoke(g))),
		group("Work with files",
			g.withModelFlags(asScope, newExport(g)),
			newValidate(g),
			g.withModelFlags(asScope, newSnapshot(g))),
		group("Other commands", help, newCompletion(g), newVersion(g)),
		group("Help topics", checksTopic(), manifestTopic(), exitCodesTopic()),
	}
	addGroups(root, groups...)
	return root
}

// firstScreen is what a run with no arguments shows. It fits a terminal, and ends on the commands to try.
func firstScreen(groups []commandGroup) string {
	var text strings.Builder
	text.WriteString(description + "\n\n")
	for _, g := range groups {
		names := lists.Map(g.commands, (*cobra.Command).Name)
		fmt.Fprintf(&text, "%-27s%s\n", g.title+":", strings.Join(names, ", "))
	}
	text.WriteString(`
'juju-xrel --help' says more, and 'juju-xrel help NAME' explains a command.

Try these, which change nothing:
  juju-xrel status    # every cross-model relation, and why one is not healthy
  juju-xrel doctor    # what is broken, or is going to break
  juju-xrel offers    # what can be consumed
  juju-xrel plan CONTROLLER:MODEL.OFFER CONTROLLER:MODEL.APPLICATION
`)
	return text.String()
}
