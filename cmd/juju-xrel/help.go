package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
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
	for _, id := range juju.CheckIDs() {
		mark := ""
		if !id.Ignorable() {
			mark = " !"
		}
		fmt.Fprintf(&text, "\n%s%s\n%s", id, mark, render.Paragraph(render.Screen{Width: 80}, check.Question(id)))
	}
	return &cobra.Command{Use: "checks", Short: "What each check asks", Long: text.String()}
}

func exitCodesTopic() *cobra.Command {
	return &cobra.Command{Use: "exit-codes", Short: "What each exit code means", Long: `Where several hold, the first listed wins.

130  Interrupted.
2    Bad arguments, manifest, saved plan or client store, or a controller name
     that the store lacks.
1    A controller could not be reached or logged in to, a step failed, or you
     said no.
3    Refused with nothing changed: a check failed, or a saved plan is stale.
5    No step failed, but a relation is not confirmed healthy, or a removal not
     confirmed complete.
4    With --exit-code: changes are pending (plan), or a relation is unhealthy
     (status).
0    Done, or nothing to do. Warnings and unknowns do not change it.`}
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
				err = doc.GenManTree(cmd.Root(), &doc.GenManHeader{Section: "1", Source: "juju-xrel " + currentVersion(), Manual: "juju-xrel"}, args[0])
			}
			if err != nil {
				return failed(fmt.Errorf("cannot write the manual pages: %w", err))
			}
			return nil
		},
	}
}
