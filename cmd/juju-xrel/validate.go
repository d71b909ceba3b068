package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/prose"
)

type validateOptions struct {
	*globals
	files []string
}

func newValidate(g *globals) *cobra.Command {
	o := &validateOptions{globals: g}
	cmd := &cobra.Command{
		Use:   "validate -f FILE",
		Short: "Check manifests for mistakes, offline",
		Long: `Check manifests for mistakes, without a Juju client or a network. A mistake is
shown with its file, line and cause, and the exit code is 2. To check that the
models and applications exist, use plan.

'juju-xrel help manifest' describes the format.`,
		Example: `  juju-xrel export -o fleet.yaml
  juju-xrel validate -f fleet.yaml
  juju-xrel validate -f .`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	addManifests(cmd, &o.files)
	return cmd
}

func (o *validateOptions) run(ctx context.Context, args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("a manifest goes with -f, as in -f %s", args[0])
	case len(o.files) == 0:
		return errors.New("name a manifest or a directory with -f")
	}
	request, err := o.readManifests(ctx, o.files)
	if err != nil {
		return err
	}
	if err := request.CheckExclusiveLists(); err != nil {
		o.note(fmt.Sprintf("%v. Until then --prune is refused.", err))
	}
	patterns := 0
	for _, offer := range request.Offers {
		patterns += len(offer.Patterns)
	}
	_, err = fmt.Fprintf(o.stdout, "Valid: %s, %s and %s.\n", prose.Count(len(request.Offers), "offer"),
		prose.Count(request.Relations(), "consumer"), prose.Count(patterns, "pattern"))
	if err != nil {
		return failed(fmt.Errorf("cannot write the result: %w", withoutPath(err)))
	}
	return nil
}
