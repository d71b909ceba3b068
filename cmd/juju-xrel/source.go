package main

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/filekind"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/snapshot"
)

// addFrom gives a command --from. The store, the scope and the session then follow it.
func (g *globals) addFrom(cmd *cobra.Command) {
	g.addSnapshotFlag(cmd, "from", "read the snapshot `FILE` instead of the controllers; repeatable")
}

// addFacts gives a command --facts, which the session then follows.
func (g *globals) addFacts(cmd *cobra.Command) {
	g.addSnapshotFlag(cmd, "facts", "use the snapshot `FILE` for what you have no access to")
}

func (g *globals) addSnapshotFlag(cmd *cobra.Command, name, usage string) {
	cmd.Flags().StringArray(name, nil, usage)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return g.openSnapshots(cmd) }
}

func (g *globals) openSnapshots(cmd *cobra.Command) (err error) {
	flags := cmd.Flags()
	switch {
	case flags.Changed("facts") && flags.Changed("from"):
		return errors.New("give either --from or --facts, not both: --from can be repeated, and joins its files")
	case flags.Changed("from") && flags.Changed("watch"):
		return errors.New("--watch does not go with --from, since a snapshot does not change")
	case flags.Changed("facts"):
		g.snapshots.Facts, err = g.readSnapshots(cmd, "facts")
		g.snapshots.FactsUnused = sync.OnceFunc(func() {
			g.noteNoEffect("--facts", "the snapshot adds nothing here to what you can read yourself")
		})
		return err
	case !flags.Changed("from"):
		return nil
	}
	from, err := g.readSnapshots(cmd, "from")
	if err != nil {
		return err
	}
	g.snapshots.From, g.store = from, store.OfSnapshot(from.Store, from.Models(), soleController(from.Scopes))
	for _, name := range []string{"timeout", "call-timeout"} {
		if flags.Changed(name) {
			g.noteNoEffect("--"+name, "with --from no controller is contacted")
		}
	}
	switch probe := flags.Lookup("probe"); {
	case probe == nil:
	case probe.Changed && !from.HasProbes():
		g.noteNoEffect("--probe", "the snapshot holds no probe")
	case !probe.Changed && from.HasProbes():
		g.note("the snapshot holds probes: add --probe to use them")
	}
	return nil
}

// readSnapshots joins the files that a flag names.
func (g *globals) readSnapshots(cmd *cobra.Command, flag string) (*snapshot.Snapshot, error) {
	names, err := cmd.Flags().GetStringArray(flag)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("--%s needs a file", flag)
	}
	names = lists.Distinct(names)
	var snapshots []*snapshot.Snapshot
	for _, name := range names {
		if err := g.refuseOverwriting(cmd, name); err != nil {
			return nil, err
		}
		read, err := readInput(cmd.Context(), g.system, name, filekind.Snapshot, snapshot.Read)
		if err != nil {
			return nil, err
		}
		snapshots = append(snapshots, read)
	}
	joined, renamings := snapshot.Join(snapshots)
	for _, r := range renamings {
		// With --facts, controllers have the names that the client store gives them.
		if flag == "from" {
			const format = "controller %s of %s is called %s here, since another file has another of that name"
			g.note(fmt.Sprintf(format, r.From, r.File, r.To))
		}
	}
	return joined, nil
}

func (g *globals) refuseOverwriting(cmd *cobra.Command, input string) error {
	for _, name := range []string{"output", "save"} {
		flag := cmd.Flags().Lookup(name)
		if flag != nil && flag.Changed && input != "-" && g.sameFile(flag.Value.String(), input) {
			return badInput(fmt.Errorf("cannot write %s: this command also uses it as %s", flag.Value, input))
		}
	}
	return nil
}

// readAt is when what a command shows was true, so that metrics from an old snapshot count as stale.
func (g *globals) readAt() time.Time {
	if from := g.snapshots.From; from != nil {
		return from.Earliest
	}
	return g.clock.Now()
}

// soleController stands in for the current controller, which a snapshot does not record.
// It is empty if there are several.
func soleController(scopes []juju.Scope) string {
	names := lists.Set(lists.Map(scopes, func(scope juju.Scope) string { return scope.Model.Controller }))
	if len(names) != 1 {
		return ""
	}
	return names[0]
}
