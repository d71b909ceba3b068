package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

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

// A shell offers file names for any flag that has no completion of its own.
func TestOnlyFileFlagsCompleteFiles(t *testing.T) {
	root := newRoot(&globals{system: system{stdout: io.Discard}})
	for _, command := range append(root.Commands(), root) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			placeholder, _ := pflag.UnquoteUsage(flag)
			_, completed := command.GetFlagCompletionFunc(flag.Name)
			if flag.NoOptDefVal == "" && placeholder != "FILE" && !completed {
				t.Errorf("%s --%s completes file names", command.Name(), flag.Name)
			}
		})
	}
}
