package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"juju-xrel/internal/filekind"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/report"
)

// requestedChange is a change that arguments, manifests or a saved plan spell out, as for apply and remove.
type requestedChange struct {
	request  *requestFlags
	change   *changeFlags
	planFile string
}

func addRequestedChange(cmd *cobra.Command, g *globals) *requestedChange {
	r := &requestedChange{request: addRequest(cmd, g)}
	cmd.Flags().Var(once{&r.planFile}, "plan", "carry out the plan saved in `FILE`, without asking")
	r.change = addChange(r.request)
	r.change.addBatch(0)
	return r
}

// read gives the request, and the saved plan if it came from one. accept may refuse that plan.
func (r *requestedChange) read(
	ctx context.Context, args []string, accept func(*report.Saved) error,
) (manifest.Request, *report.Saved, error) {
	if err := r.change.validate(append([]string{r.planFile}, r.request.files...)...); err != nil {
		return manifest.Request{}, nil, err
	}
	r.request.changes = !r.change.dryRun
	r.change.stdinTaken = slices.Contains(r.request.files, "-")
	if r.planFile == "" {
		request, err := r.request.read(args)
		return request, nil, err
	}
	saved, err := r.readSaved(ctx, args, accept)
	if err != nil {
		return manifest.Request{}, nil, err
	}
	request, err := r.request.ignoring(saved.Request)
	return request, saved, err
}

func (r *requestedChange) readSaved(
	ctx context.Context, args []string, accept func(*report.Saved) error,
) (*report.Saved, error) {
	if len(args) > 0 || len(r.request.files) > 0 {
		return nil, errors.New("--plan does not go with an offer or -f: the saved plan has its own request")
	}
	if err := r.request.checkHasFiles(); err != nil {
		return nil, err
	}
	if err := r.request.refuseArgumentFlags("--plan: make a new plan"); err != nil {
		return nil, err
	}
	saved, err := readInput(ctx, r.request.system, r.planFile, filekind.SavedPlan, report.Read)
	if err != nil {
		return nil, err
	}
	if err := accept(saved); err != nil {
		return nil, badInput(err)
	}
	if err := r.request.loadControllers(saved.Request, saved.Controllers()...); err != nil {
		return nil, err
	}
	return saved, r.request.checkSavedScope(saved.Request)
}
