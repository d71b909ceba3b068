package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const helpWidth = 80

// commandGroup is a heading in the top-level help, and the commands under it in their order.
type commandGroup struct {
	title    string
	commands []*cobra.Command
}

func group(title string, commands ...*cobra.Command) commandGroup {
	return commandGroup{title, commands}
}

// addGroups adds the commands to the root, and has all help laid out by usage.
func addGroups(root *cobra.Command, groups ...commandGroup) {
	for _, g := range groups {
		root.AddCommand(g.commands...)
	}
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		_, err := io.WriteString(cmd.OutOrStderr(), usage(cmd, groups))
		return err
	})
}

// usage differs from cobra's own in that it keeps a group's order, and lists the global flags only for the root.
func usage(cmd *cobra.Command, groups []commandGroup) string {
	line := cmd.UseLine()
	if !cmd.HasParent() {
		line = cmd.Name() + " COMMAND [flags]"
	}
	parts := []string{"Usage:\n  " + line + "\n", "Examples:\n" + cmd.Example + "\n"}
	flags := ownFlags(cmd)
	if cmd.HasParent() {
		if flags != "" {
			parts = append(parts, "Flags:\n"+flags)
		}
		parts = append(parts, "For --timeout, --debug and the other global flags, see 'juju-xrel --help'.\n")
		return strings.Join(parts, "\n")
	}
	for _, g := range groups {
		text := g.title + ":\n"
		for _, command := range g.commands {
			text += fmt.Sprintf("  %-11s %s\n", command.Name(), command.Short)
		}
		parts = append(parts, text)
	}
	parts = append(parts, "Global flags:\n"+flags,
		"'juju-xrel help NAME' explains a command, a topic or a check.\n")
	return strings.Join(parts, "\n")
}

func ownFlags(cmd *cobra.Command) string {
	var shown pflag.FlagSet
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" {
			shown.AddFlag(flag)
		}
	})
	return shown.FlagUsagesWrapped(helpWidth)
}
