package main

import (
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"juju-xrel/internal/check"
)

// helpOutput runs a command with no store and no network.
func helpOutput(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	sys := system{stdout: &stdout, stderr: &stderr, getenv: func(string) string { return "" }}
	if code := run(t.Context(), sys, args); code != exitOK {
		t.Fatalf("%q exits %d: %s", args, code, stderr.String())
	}
	return stdout.String()
}

func TestHelpExplainsAndCompletesEveryCheck(t *testing.T) {
	completions := helpOutput(t, "__complete", "help", "")
	for _, c := range check.All() {
		text := strings.Join(strings.Fields(helpOutput(t, "help", string(c.ID))), " ")
		if !strings.Contains(text, c.Question) || strings.Count(text, "- Fix:") != 1 {
			t.Errorf("help %s is not that check's section:\n%s", c.ID, text)
		}
		if !strings.Contains(completions, "\n"+string(c.ID)+"\t") {
			t.Errorf("help does not complete %s", c.ID)
		}
	}
}

func TestHelpListsEveryCommandAndOnlyItsOwnFlags(t *testing.T) {
	overview := helpOutput(t, "--help")
	for _, command := range newRoot(&globals{}).Commands() {
		if !command.Hidden && !strings.Contains(overview, "\n  "+command.Name()+" ") {
			t.Errorf("no group has %s", command.Name())
		}
		help := helpOutput(t, "help", command.Name())
		if strings.Contains(help, "--call-timeout") {
			t.Errorf("the help of %s lists a global flag", command.Name())
		}
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !regexp.MustCompile(`(?m)^  (-., |    )--`+flag.Name+`\b`).MatchString(help) {
				t.Errorf("the help of %s lacks --%s", command.Name(), flag.Name)
			}
		})
	}
}

// A shell offers file names unless the last line of a completion tells it not to.
func TestOnlyFileFlagsCompleteFiles(t *testing.T) {
	root := newRoot(&globals{system: system{stdout: io.Discard}})
	for _, command := range append(root.Commands(), root) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.NoOptDefVal != "" {
				return
			}
			path := strings.Fields(command.CommandPath())[1:]
			answer := helpOutput(t, slices.Concat([]string{"__complete"}, path, []string{"--" + flag.Name, ""})...)
			directive, err := strconv.Atoi(strings.TrimSpace(answer[strings.LastIndex(answer, ":")+1:]))
			offersFiles := cobra.ShellCompDirective(directive)&cobra.ShellCompDirectiveNoFileComp == 0
			if placeholder, _ := pflag.UnquoteUsage(flag); err != nil || offersFiles != (placeholder == "FILE") {
				t.Errorf("%s --%s %s is completed with %q", command.Name(), flag.Name, placeholder, answer)
			}
		})
	}
}
