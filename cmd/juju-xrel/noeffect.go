package main

// A flag that is accepted and then ignored misleads. This file says so on standard error,
// and refuses where the mistake would change more than the operator meant.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
)

// note writes a remark that is no error to standard error.
func (s system) note(text string) { fmt.Fprintln(s.stderr, "NOTE", prose.Printable(text)) }

func (s system) noteNoEffect(flag, reason string) { s.note(flag + " has no effect: " + reason) }

// noteUnusedScope is for a run that reads neither -m nor -c.
func (g *globals) noteUnusedScope(reason string) {
	if g.model != "" {
		g.noteNoEffect("-m", reason)
	}
	if g.controller != "" {
		g.noteNoEffect("-c", reason)
	}
}

// noteUnusedDefaults tells of a -m or -c that no argument draws on.
func (g *globals) noteUnusedDefaults(arguments manifest.Arguments) {
	needsController, needsModel := arguments.Incomplete()
	modelNamesController := strings.Contains(g.model, ":")
	switch {
	case !needsController:
		g.noteUnusedScope("every argument names its controller and model")
	case g.model != "" && !needsModel && !modelNamesController:
		g.noteNoEffect("-m", "every argument names its model")
	}
}

// scopeMismatch describes the mistake of passing -m or -c to narrow a request that was read from a file.
// It gives "" if neither flag is given, or if narrowing would have left out nothing.
func (g *globals) scopeMismatch(request manifest.Request, source string) string {
	if g.model == "" && g.controller == "" {
		return ""
	}
	flag := "-m"
	if g.model == "" {
		flag = "-c"
	}
	scope, err := g.current()
	if err != nil {
		return fmt.Sprintf("%s does not narrow %s, and cannot be read: %v", flag, source, err)
	}
	if g.model == "" || strings.HasSuffix(g.model, ":") {
		scope = juju.ModelRef{Controller: scope.Controller}
	}
	outside := request.Outside(g.store.UUIDs(), scope)
	if len(outside) == 0 {
		return ""
	}
	const mismatch = "%s does not narrow %s, which also covers what is outside %s: %s"
	return fmt.Sprintf(mismatch, flag, source, strings.TrimSuffix(scope.String(), ":"), prose.List(outside))
}

// checkScope refuses a mismatch of scope if the command would act on it, and otherwise notes it.
func (g *globals) checkScope(request manifest.Request, source, advice string, changes bool) error {
	mismatch := g.scopeMismatch(request, source)
	if mismatch == "" {
		return nil
	}
	if changes {
		return badInput(fmt.Errorf("%s\n%s", mismatch, advice))
	}
	g.note(mismatch + ". " + advice)
	return nil
}

// checkManifestScope is for a request from -f. changes says that the command would carry it out.
func (g *globals) checkManifestScope(request manifest.Request, changes bool) error {
	const advice = "Use --only to select part of it, or --map to run it on other controllers."
	return g.checkScope(request, "a manifest", advice, changes)
}

func (g *globals) checkSavedScope(request manifest.Request) error {
	const advice = "Leave the flag out to carry out the whole plan, or make a new plan with --only."
	return g.checkScope(request, "a saved plan", advice, true)
}

// unusedByRemoval lists the flags that a removal takes only so that it can mirror an apply.
var unusedByRemoval = []struct{ flag, reason string }{
	{"application", "a removal finds the offer by its name"},
	{"grant", "a removal revokes no grant, except by removing its offer"},
	{"via", "a relation is removed whatever its CIDRs"},
	{"consume-as", "a relation is removed whoever consumed its offer"},
}

func (r *requestFlags) noteUnusedByRemoval() {
	for _, unused := range unusedByRemoval {
		if r.command.Flags().Changed(unused.flag) {
			r.noteNoEffect("--"+unused.flag, unused.reason)
		}
	}
}

// noteUnusedProbe tells of a --probe that has no route to test.
func (r *requestFlags) noteUnusedProbe(request manifest.Request) {
	if r.command.Flags().Changed("probe") && !request.CrossesControllers() {
		r.noteNoEffect("--probe", "no relation here crosses controllers")
	}
}

// noteUnusedIgnores tells of each check in --ignore that was not run.
func (r *requestFlags) noteUnusedIgnores(findings []finding.Finding) {
	for _, text := range r.ignore {
		id := strings.TrimSpace(text)
		if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return string(f.ID) == id }) {
			r.noteNoEffect("--ignore "+id, "that check does not apply here")
		}
	}
}

// localCommands contact no controller. They take the global flags only because Juju passes -m and -c on.
var localCommands = []string{"validate", "version", "completion", "man", "help"}

func (g *globals) noteUnusedGlobals(cmd *cobra.Command) {
	cmd.Root().PersistentFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			g.noteNoEffect("--"+flag.Name, cmd.Name()+" contacts no controller")
		}
	})
}

// noteLostValues makes each flag that holds one value, in cmd and below it, tell of a value that it drops.
func (s system) noteLostValues(cmd *cobra.Command) {
	watch := func(flag *pflag.Flag) {
		_, repeatable := flag.Value.(pflag.SliceValue)
		takesValue := flag.NoOptDefVal == ""
		if takesValue && !repeatable {
			flag.Value = &singleValue{Value: flag.Value, flag: flag, system: s}
		}
	}
	cmd.PersistentFlags().VisitAll(watch)
	cmd.LocalNonPersistentFlags().VisitAll(watch)
	for _, sub := range cmd.Commands() {
		s.noteLostValues(sub)
	}
}

// singleValue is a flag's value in which the last one given wins.
type singleValue struct {
	pflag.Value
	flag   *pflag.Flag
	system system
}

func (v *singleValue) Set(text string) error {
	earlier := v.String()
	if err := v.Value.Set(text); err != nil {
		return err
	}
	name := "--" + v.flag.Name
	switch {
	case v.flag.Changed && earlier != "" && earlier != v.String():
		v.system.noteNoEffect(name+" "+earlier, "the flag is given again, and the last value counts")
	case text == "": // as from a shell variable that is not set
		v.system.noteNoEffect(name, "its value is empty")
	}
	return nil
}
