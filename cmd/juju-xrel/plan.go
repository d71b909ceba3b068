package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/shell"
)

type planOptions struct {
	request *requestFlags
	output  *output

	probe, remove, offers, exitCode bool
	save                            string
}

func newPlan(g *globals) *cobra.Command {
	o := &planOptions{}
	cmd := &cobra.Command{
		Use:   "plan (OFFER [CONSUMER...] | -f FILE)",
		Short: "Check both sides and show what would change",
		Long: `Read both sides, say what would break and how to fix it, and show the steps as
a diff. Nothing is changed. If a check fails, the exit code is 3.

` + targetsHelp,
		Example: `  juju-xrel plan maas:db.postgresql:database lxd:bench.sysbench --grant bob
  juju-xrel plan maas:db.postgresql lxd:bench.sysbench --save plan.json
  juju-xrel plan maas:db.postgresql lxd:bench.sysbench --format shell`,
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), g, args) },
	}
	o.request = addRequest(cmd, g)
	flags := cmd.Flags()
	addProbe(cmd, &o.probe)
	flags.BoolVar(&o.remove, "remove", false, "plan what 'remove' would do")
	flags.BoolVar(&o.offers, "offers", false, "with --remove: also the offers left unused")
	flags.Var(once{&o.save}, "save", "also write the plan to `FILE`, for --plan")
	flags.BoolVar(&o.exitCode, "exit-code", false, "exit 4 if changes are pending")
	o.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML, formatShell)
	return cmd
}

func addProbe(cmd *cobra.Command, probe *bool) {
	cmd.Flags().BoolVar(probe, "probe", false, "also test addresses from the consuming controller,\nwhich leaves an operation in its history")
}

func (o *planOptions) run(ctx context.Context, g *globals, args []string) error {
	in, err := o.intent(g, args)
	if err != nil {
		return err
	}
	s, err := g.connect(ctx, in.request.Controllers())
	if err != nil {
		return err
	}
	defer s.close()
	r, err := s.review(ctx, in, nil)
	if err != nil {
		return err
	}
	o.request.noteUnusedIgnores(r.findings)

	switch o.output.format {
	case formatTabular:
		err = o.output.text(render.Plan(o.output.resultScreen(), r.plan, r.findings))
	case formatShell:
		err = o.output.text(render.Shell(r.plan, r.findings))
	default:
		err = o.output.document(r.document(nil))
	}
	if err == nil && o.save != "" {
		err = o.write(g, r)
	}
	switch {
	case err != nil:
		return err
	case r.refused():
		return exit(exitRefused)
	case o.exitCode && r.plan.Pending() > 0:
		return exit(exitPending)
	}
	return nil
}

func (o *planOptions) intent(g *globals, args []string) (intent, error) {
	in := intent{probe: o.probe}
	switch {
	case o.offers && !o.remove:
		return in, errors.New("--offers goes only with --remove")
	case o.remove && o.probe:
		return in, errors.New("--probe does not go with --remove, which tests no address")
	case o.save == "-":
		return in, errors.New("--save needs a file: --format json gives the same document on standard output")
	case o.remove:
		in.goal = removal(o.offers)
	}
	var err error
	if in.request, err = o.request.read(args); err != nil {
		return in, err
	}
	if err := in.checkRemoval(); err != nil {
		return in, err
	}
	if o.remove {
		o.request.noteUnusedByRemoval()
	}
	o.request.noteUnusedProbe(in.request)
	if o.save != "" {
		if err := g.checkWritable(o.save, append([]string{o.output.file}, o.request.files...)); err != nil {
			return in, err
		}
	}
	return in, o.output.check(o.request.files...)
}

func (o *planOptions) write(g *globals, r *review) error {
	var encoded bytes.Buffer
	if err := report.WriteJSON(&encoded, r.document(nil)); err != nil {
		return failed(err)
	}
	if err := g.writeFile(o.save, encoded.Bytes()); err != nil {
		return err
	}
	command := "apply"
	if r.goal.Removes() {
		command = "remove"
	}
	if !r.refused() {
		fmt.Fprintf(g.stderr, "Saved. To carry it out: %s\n", shell.Command("juju-xrel", command, "--plan", o.save))
	}
	return nil
}
