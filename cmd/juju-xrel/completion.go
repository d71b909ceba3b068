package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"juju-xrel/internal/check"
	"juju-xrel/internal/lists"
)

func newCompletion(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish",
		Short: "Print a shell's completion script",
		Long: `Print a script that completes commands, flags, check IDs and formats. It also
completes the controllers and models that your Juju client knows, without any
network call. Bash needs the bash-completion package.`,
		Example: `  source <(juju-xrel completion bash)
  juju-xrel completion zsh > "${fpath[1]}/_juju-xrel"
  juju-xrel completion fish > ~/.config/fish/completions/juju-xrel.fish`,
		ValidArgs: []string{"bash", "zsh", "fish"},
		RunE: func(cmd *cobra.Command, args []string) error {
			var err error
			switch shell := strings.Join(args, " "); shell {
			case "bash":
				err = cmd.Root().GenBashCompletionV2(g.stdout, true)
			case "zsh":
				err = cmd.Root().GenZshCompletion(g.stdout)
			case "fish":
				err = cmd.Root().GenFishCompletion(g.stdout, true)
			case "":
				return errors.New("name a shell: bash, zsh or fish")
			default:
				return fmt.Errorf("there is no completion for %q: use bash, zsh or fish", shell)
			}
			return failed(err)
		},
	}
}

// completeFlags tells cobra how to complete the flags of cmd, and of the commands below it.
func (g *globals) completeFlags(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		// It fails only for a flag that is missing or doubled, which any test would show.
		if err := cmd.RegisterFlagCompletionFunc(flag.Name, g.completionOf(flag)); err != nil {
			panic(err)
		}
	})
	for _, sub := range cmd.Commands() {
		g.completeFlags(sub)
	}
}

func (g *globals) completionOf(flag *pflag.Flag) cobra.CompletionFunc {
	if o, isFormat := flag.Value.(*output); isFormat {
		return cobra.FixedCompletions(o.formats, cobra.ShellCompDirectiveNoFileComp)
	}
	switch flag.Name {
	case "allow":
		return completeAllow
	case "ignore":
		return completeIgnore
	case "controller", "to":
		return g.completeController
	case "model", "migrate":
		return g.completeModel
	case "only":
		return g.completeScope
	case "for":
		return g.completeTarget
	case "file":
		return cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
	case "from", "facts", "terraform":
		return cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt)
	}
	if value, _ := pflag.UnquoteUsage(flag); value == "FILE" {
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.NoFileCompletions
}

// known lists the store's controllers and models, each with its ending.
func (g *globals) known(typed, afterController, afterModel string) []string {
	if g.store == nil {
		return nil
	}
	current, _ := g.current()
	var words []string
	for _, controller := range g.store.Names() {
		lead := controller + ":"
		if !strings.HasPrefix(typed, lead) {
			words = append(words, controller+afterController)
			if controller != current.Controller {
				continue
			}
			lead = ""
		}
		for _, model := range g.store.Models(controller) {
			name := model.Ref.Name
			// The owner is needed only once it has been begun.
			if rest := strings.TrimPrefix(typed, lead); !strings.HasPrefix(name+afterModel, rest) {
				name = model.Ref.Local()
			}
			words = append(words, lead+name+afterModel)
		}
	}
	return beginning(lists.Set(words), typed)
}

func beginning(words []string, typed string) []string {
	return lists.Filter(words, func(word string) bool { return strings.HasPrefix(word, typed) })
}

const partialWord = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace

// completeTarget completes an offer or consumer as far as its model. The rest only a controller knows.
func (g *globals) completeTarget(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return g.known(typed, ":", "."), partialWord
}

func (g *globals) completeModel(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return modelCompletions(g.known(typed, ":", ""))
}

// completeScope leaves out the current controller's bare model names, since a scope begins with its controller.
func (g *globals) completeScope(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	namesController := func(word string) bool { return strings.Contains(word, ":") }
	return modelCompletions(lists.Filter(g.known(typed, ":", ""), namesController))
}

func modelCompletions(words []string) ([]string, cobra.ShellCompDirective) {
	if len(words) == 1 && !strings.HasSuffix(words[0], ":") {
		return words, cobra.ShellCompDirectiveNoFileComp
	}
	return words, partialWord
}

func (g *globals) completeController(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	if g.store == nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return beginning(g.store.Names(), typed), cobra.ShellCompDirectiveNoFileComp
}

func completeHelp(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var words []string
	for _, topic := range shownCommands(cmd.Root()) {
		words = append(words, cobra.CompletionWithDesc(topic.Name(), topic.Short))
	}
	for _, c := range check.All() {
		words = append(words, cobra.CompletionWithDesc(string(c.ID), c.Question))
	}
	return beginning(words, typed), cobra.ShellCompDirectiveNoFileComp
}

// completeIgnore completes the last of a list of check IDs.
func completeIgnore(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	lead := typed[:strings.LastIndexByte(typed, ',')+1]
	var words []string
	for _, c := range check.All() {
		switch {
		case c.Mandatory:
		case lead == "":
			words = append(words, cobra.CompletionWithDesc(string(c.ID), c.Question))
		default:
			// Cobra's bash script drops a word that has both a comma and a description.
			words = append(words, lead+string(c.ID))
		}
	}
	return beginning(words, typed), cobra.ShellCompDirectiveNoFileComp
}
