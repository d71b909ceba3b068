package main

import (
	"context"

	"github.com/spf13/cobra"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/engine"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
)

type doctorOptions struct {
	*globals
	exitFlags
	output *output

	probe, allPairs bool
	migrate         []string
	to              string
}

func newDoctor(g *globals) *cobra.Command {
	o := &doctorOptions{globals: g}
	cmd := &cobra.Command{
		Use:   "doctor [SCOPE... | --migrate MODEL... --to CONTROLLER]",
		Short: "Find what is broken, or is going to break",
		Long: `Find what is broken and what is going to break. The worst problems come first,
then those that affect the most relations. Nothing is changed. If a controller
in scope does not answer, the exit code is 1.

A table shows whether the controllers that share relations can reach each other.
Name a controller to check its routes to and from all the others too. That works
for a new controller, before anything is deployed.

--migrate shows what would get worse if models moved to another controller. Repeat
it for models that go together, or write CONTROLLER: for all of that one's. It
never starts a migration.

` + scopeHelp,
		Example: `  juju-xrel doctor
  juju-xrel doctor microk8s
  juju-xrel doctor --all-pairs --probe
  juju-xrel doctor --migrate maas:web --to lxd`,
		ValidArgsFunction: g.completeScope,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), cmd, args) },
	}
	flags := cmd.Flags()
	addProbe(cmd, &o.probe)
	flags.BoolVar(&o.allPairs, "all-pairs", false, "check the routes between all controllers")
	flags.StringArrayVar(&o.migrate, "migrate", nil, "check what migrating `MODEL` would break; repeatable")
	flags.StringVar(&o.to, "to", "", "with --migrate: the target `CONTROLLER`")
	completeFlag(cmd, "migrate", g.completeModel)
	completeFlag(cmd, "to", g.completeController)
	o.addExitFlags(cmd, "a check fails", "a check warns")
	g.addFrom(cmd)
	g.addFacts(cmd)
	o.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML, formatMarkdown, formatPrometheus)
	o.output.addVerbose(cmd)
	return cmd
}

func (o *doctorOptions) run(ctx context.Context, cmd *cobra.Command, args []string) error {
	if err := o.output.check(); err != nil {
		return err
	}
	choose := o.estateExaminer
	// An empty value, as from a variable that is not set, must not pass for a check of the whole estate.
	if cmd.Flags().Changed("migrate") || cmd.Flags().Changed("to") {
		choose = o.migrationExaminer
	}
	examiner, err := choose(args)
	if err != nil {
		return err
	}
	examination, err := inSession(ctx, o.globals, func(session *engine.Session) (*doctor.Examination, error) {
		return session.Doctor(ctx, examiner)
	})
	if err != nil {
		return err
	}
	if o.probe && len(examination.Routes) == 0 && len(examination.Survey.Gaps) == 0 {
		o.noteNoEffect("--probe", "no route between controllers is judged")
	}
	if err := o.show(examination); err != nil {
		return err
	}
	if err := engine.Unread(examination.Survey); err != nil {
		return failed(err)
	}
	return o.verdict(examination.Fails(), examination.Warns())
}

func (o *doctorOptions) estateExaminer(args []string) (engine.Examiner, error) {
	scopes, err := o.parseScope(args)
	named := len(args) > 0 || o.controller != "" || o.model != ""
	return engine.Doctor{Scopes: scopes, Named: named, AllPairs: o.allPairs, Probe: o.probe}, err
}

func (o *doctorOptions) show(e *doctor.Examination) error {
	out := o.output
	switch {
	case out.format == formatPrometheus:
		return out.text(render.DoctorMetrics(e.Survey, e.Findings, e.Graph.Time))
	case out.format != formatTabular && out.format != formatMarkdown:
		return out.document(report.NewDoctor(e))
	case e.Migration != nil:
		return out.text(render.Migration(out.resultScreen(), e))
	}
	return out.text(render.Doctor(out.resultScreen(), e))
}
