package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"juju-xrel/internal/check"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manual"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/render"
)

// newHelp differs from cobra's own in that it knows the checks, and that an unknown topic is an error.
func newHelp() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND | TOPIC | CHECK]",
		Short: "Explain a command, a topic or a check",
		Example: `  juju-xrel help apply
  juju-xrel help manifest
  juju-xrel help dns-reachability`,
		ValidArgsFunction: completeHelp,
		RunE: func(cmd *cobra.Command, args []string) error {
			// 'help checks ingress' means the same as 'help ingress'.
			if len(args) > 1 && args[0] == "checks" {
				args = args[1:]
			}
			if topic, _, err := cmd.Root().Find(args); err == nil {
				return topic.Help()
			}
			text, found := manual.CheckTopic(args[0])
			if !found {
				return badInput(noSuchTopic(cmd.Root(), args[0]))
			}
			fmt.Fprintln(cmd.OutOrStdout(), text)
			return nil
		},
	}
}

func noSuchTopic(root *cobra.Command, name string) error {
	names := slices.Concat(lists.Map(shownCommands(root), (*cobra.Command).Name), manual.CheckTopics())
	if nearest, found := prose.Nearest(name, names); found {
		return fmt.Errorf("there is no help on %q: did you mean %q?", name, nearest)
	}
	return fmt.Errorf("there is no help on %q: see 'juju-xrel --help' and 'juju-xrel help checks'", name)
}

func shownCommands(root *cobra.Command) []*cobra.Command {
	return lists.Filter(root.Commands(), func(cmd *cobra.Command) bool { return !cmd.Hidden })
}

// newTopic makes its text only when asked, so that no other command pays for reading the manual.
func newTopic(name, short string, text func() string) *cobra.Command {
	topic := &cobra.Command{Use: name, Short: short}
	topic.SetHelpFunc(func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), text()) })
	return topic
}

func checksTopic() *cobra.Command {
	return newTopic("checks", "What each check asks", func() string {
		text := "'juju-xrel help CHECK' explains one check. Those marked ! cannot be ignored.\n\n"
		for _, c := range check.All() {
			mark := ""
			if c.Mandatory {
				mark = " !"
			}
			text += fmt.Sprintf("%s%s\n%s", c.ID, mark, render.Paragraph(render.Screen{Width: helpWidth}, c.Question))
		}
		return text + "\n" + manual.ChecksIntroduction()
	})
}

func manifestTopic() *cobra.Command {
	return newTopic("manifest", "The format of the file that -f reads", manual.Manifest)
}

func exitCodesTopic() *cobra.Command {
	const text = `A run exits with the first code in this list that applies.

130  It was interrupted by a signal, such as Ctrl-C.
2    There is a mistake in the command line, a manifest, a saved plan or a
     snapshot. Or your Juju client does not know a controller that you named.
1    A connection, a login or a step failed. Or you answered no at the prompt,
     or --keep-going left something out.
3    Nothing was changed, because a check failed or a saved plan is out of date.
5    The changes were sent, but not all were confirmed in time. Or part of the
     job is left, such as a fault after repair. Or another relation broke.
4    Only with --exit-code or --strict: plan has changes to make, or status or
     doctor found a problem. With --strict, warnings count too. So does a
     workload that is not ready, or an address that cannot work.
0    Success. There may still have been warnings, or checks that are unknown.`
	return newTopic("exit-codes", "What each exit code means", func() string { return text })
}

// newMan is for packaging.
func newMan() *cobra.Command {
	return &cobra.Command{
		Use:     "man DIRECTORY",
		Short:   "Write the manual pages",
		Example: "  juju-xrel man ./man1",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := os.MkdirAll(args[0], 0o755)
			if err == nil {
				header := &doc.GenManHeader{Section: "1", Source: "juju-xrel " + currentVersion(), Manual: "juju-xrel"}
				err = doc.GenManTree(cmd.Root(), header, args[0])
			}
			if err != nil {
				return failed(fmt.Errorf("cannot write the manual pages: %w", err))
			}
			return nil
		},
	}
}
