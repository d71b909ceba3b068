package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"juju-xrel/internal/check"
	"juju-xrel/internal/render"
)

// newHelp differs from cobra's own in that an unknown topic is an error.
func newHelp() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Show help for a command or topic",
		Example: "  juju-xrel help apply\n  juju-xrel help checks",
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			var topics []string
			for _, topic := range cmd.Root().Commands() {
				if !topic.Hidden {
					topics = append(topics, cobra.CompletionWithDesc(topic.Name(), topic.Short))
				}
			}
			return topics, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, _, err := cmd.Root().Find(args)
			if err != nil {
				return badInput(err)
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

func checksTopic() *cobra.Command {
	var text strings.Builder
	text.WriteString(`A problem fails its check if a pending step depends on it, and else warns. What
could not be read is unknown, never a pass. --ignore CHECK goes on although a
check fails, except for those marked !.
`)
	for _, c := range check.All() {
		mark := ""
		if c.Mandatory {
			mark = " !"
		}
		fmt.Fprintf(&text, "\n%s%s\n%s", c.ID, mark, render.Paragraph(render.Screen{Width: 80}, c.Question))
	}
	return &cobra.Command{Use: "checks", Short: "What each check asks", Long: text.String()}
}

func exitCodesTopic() *cobra.Command {
	const text = `A run gives the first code in this list that applies.

130  A signal stopped it.
2    Your input is at fault: the command line, a manifest, a saved plan or the
     client store, which must know each controller that you name.
1    It could not go on: no connection or login to a controller, a step that
     failed, or a no at the prompt.
3    It changed nothing, because of a failed check or a stale saved plan.
5    Nothing failed, but it did not see every relation become healthy, or
     everything go that was to be removed.
4    Only with --exit-code or --strict: plan has steps to send, or status found
     a problem. With --strict, a warning or a listed workload counts too.
0    All is as you asked, whatever warnings and unknowns were shown.`
	return &cobra.Command{Use: "exit-codes", Short: "What each exit code means", Long: text}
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
