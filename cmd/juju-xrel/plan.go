package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/terraform"
)

type planOptions struct {
	request   *requestFlags
	prune     *pruneFlags
	preview   preview
	terraform *terraformFlag

	probe, remove, offers bool
}

func newPlan(g *globals) *cobra.Command {
	o := &planOptions{}
	cmd := &cobra.Command{
		Use:   "plan (OFFER [CONSUMER...] | -f FILE | --terraform FILE)",
		Short: "Check both sides and show what would change",
		Long: `Check both sides, and say what would break and how to fix it. Then show the
steps that apply would take. Nothing is changed. If a check fails, the exit code
is 3.

With --terraform, the checks judge a plan of Terraform's, and name the consumers
that it would cut. Models are found by their UUIDs; -c and --map place the rest.

` + targetsHelp,
		Example: `  juju-xrel plan maas:db.postgresql:database lxd:bench.sysbench --grant bob
  juju-xrel plan maas:db.postgresql lxd:bench.sysbench --save plan.json
  juju-xrel plan maas:db.postgresql lxd:bench.sysbench --format shell
  juju-xrel export -o relations.yaml
  juju-xrel plan -f relations.yaml --exit-code`,
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	o.request = addRequest(cmd, g)
	o.terraform = addTerraform(cmd, o.request.manifestFlags, terraform.Plan)
	flags := cmd.Flags()
	o.prune = addPrune(cmd, g)
	addProbe(cmd, &o.probe)
	flags.BoolVar(&o.remove, "remove", false, "plan what 'remove' would do")
	flags.BoolVar(&o.offers, "offers", false, "with --remove: also remove the offers left unused")
	flags.Var(once{&o.preview.save}, "save", "also save the plan in `FILE`, for apply --plan")
	o.preview.addExitFlags(cmd, "there are changes to make", "a check warns")
	g.addFrom(cmd)
	g.addFacts(cmd)
	o.preview.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML, formatMarkdown, formatShell)
	o.preview.addVerbose(cmd)
	o.preview.reviewed = func(review *engine.Review) { o.request.noteUnusedIgnores(review.Findings) }
	return cmd
}

func addProbe(cmd *cobra.Command, probe *bool) {
	const usage = "test addresses from the consuming controller too; this leaves an operation in its history"
	cmd.Flags().BoolVar(probe, "probe", false, usage)
}

func (o *planOptions) run(ctx context.Context, args []string) error {
	if o.terraform.given() {
		return o.runTerraform(ctx, args)
	}
	intent, err := o.intent(args)
	if err != nil {
		return err
	}
	if err := o.preview.checkFiles(o.request.files...); err != nil {
		return err
	}
	return o.preview.run(ctx, intent)
}

func (o *planOptions) intent(args []string) (engine.Intent, error) {
	switch {
	case o.offers && !o.remove:
		return nil, errors.New("--offers goes only with --remove")
	case o.remove && o.probe:
		return nil, errors.New("--probe does not go with --remove, which tests no address")
	case o.remove && o.prune.prune:
		return nil, errors.New("--prune does not go with --remove, which takes down what is listed")
	}
	if err := o.prune.validate(); err != nil {
		return nil, err
	}
	request, err := o.request.read(args)
	if err != nil {
		return nil, err
	}
	if !o.remove {
		o.request.noteUnusedProbe(request)
		return o.prune.intent(engine.Relate{Request: request, Probe: o.probe}, nil)
	}
	removal := engine.Remove{Request: request, Offers: o.offers}
	if err := checkRemoval(removal); err != nil {
		return nil, err
	}
	o.request.noteUnusedByRemoval()
	return removal, nil
}
