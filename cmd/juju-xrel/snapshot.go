package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/render"
	"juju-xrel/internal/snapshot"
)

type snapshotOptions struct {
	*output
	probe bool
}

func newSnapshot(g *globals) *cobra.Command {
	o := &snapshotOptions{output: &output{globals: g, format: formatJSON}}
	cmd := &cobra.Command{
		Use:   "snapshot [SCOPE...]",
		Short: "Save what the checks read, to use offline or to share",
		Long: `Save what the checks read as a JSON file. With --from FILE, plan, status,
doctor, offers and export then work without a controller. The file holds names
and addresses, but no credentials or relation values. Nothing is changed.

A snapshot of an offer is for the team that consumes it, to use with --facts. It
names no other application, offer, user or consumer.

` + scopeHelp,
		Example: `  juju-xrel snapshot -o estate.json
  juju-xrel snapshot maas:web.ledger -o ledger.json`,
		ValidArgsFunction: g.completeScope,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	addProbe(cmd, &o.probe)
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write the snapshot to `FILE`")
	return cmd
}

func (o *snapshotOptions) run(ctx context.Context, args []string) error {
	if err := o.check(); err != nil {
		return err
	}
	scopes, err := o.parseScope(args)
	if err != nil {
		return err
	}
	offers := lists.Filter(scopes, func(scope juju.Scope) bool { return scope.Offer != "" })
	offersOnly := len(offers) > 0
	if offersOnly && len(offers) < len(scopes) {
		return errors.New("a snapshot of an offer is for its consumers, and one of a model or a controller " +
			"would show them more: take the two separately")
	}
	if offersOnly && o.probe {
		o.noteNoEffect("--probe", "a snapshot of an offer holds no consuming controller")
	}
	recording, err := inSession(ctx, o.globals, func(session *engine.Session) (*engine.Recording, error) {
		return session.Record(ctx, scopes, offersOnly, o.probe && !offersOnly)
	})
	if err != nil {
		return err
	}
	return o.save(recording, scopes)
}

func (o *snapshotOptions) save(recording *engine.Recording, scopes []juju.Scope) error {
	if err := o.checkComplete("snapshot", recording.Unread); err != nil {
		return err
	}
	content, err := snapshot.Of(recording.Estate, scopes, currentVersion()).Encode()
	if err != nil {
		return failed(err)
	}
	if err := o.write(content); err != nil {
		return err
	}
	for _, model := range recording.Foreign {
		o.note(fmt.Sprintf("you are not an admin of %s, so the snapshot adds little to what a consumer can read", model))
	}
	fmt.Fprint(o.stderr, render.Findings(o.screen(o.errWidth), recording.Unusable))
	return withExitCode(recording.Unread)
}
