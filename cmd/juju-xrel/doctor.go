package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/engine"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
)

type doctorOptions struct {
	*manifestFlags
	exitFlags
	output *output
	watch  interval
	ignore []string

	probe, allPairs bool
	migrate         []string
	to              string
}

func newDoctor(g *globals) *cobra.Command {
	o := &doctorOptions{}
	cmd := &cobra.Command{
		Use:   "doctor [SCOPE... | -f FILE | --migrate MODEL... --to NAME]",
		Short: "Find what is broken, or is going to break",
		Long: `Find what is broken and what is going to break, and give each cause with its
fix. Nothing is changed. If a controller in scope does not answer, the exit code
is 1.

With -f, only the manifest's relations are judged, and whatever differs from the
manifest is a finding too. --watch works as it does for status.

It checks that the controllers which share relations can reach each other. Name
a controller to check its routes to and from all the others too. That works for
a new controller, before anything is deployed.

--migrate shows what would get worse if models moved to another controller.
Repeat it for models that go together, or write CONTROLLER: for all of a
controller's models. It never starts a migration.

` + scopeHelp,
		Example: `  juju-xrel doctor
  juju-xrel doctor microk8s
  juju-xrel doctor --all-pairs --probe
  juju-xrel doctor --format prometheus -o xrel.prom
  juju-xrel doctor --migrate maas:web --to lxd`,
		ValidArgsFunction: g.completeScope,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), cmd, args) },
	}
	o.manifestFlags = addManifestFlags(cmd, g)
	flags := cmd.Flags()
	flags.StringSliceVar(&o.ignore, "ignore", nil,
		"show the findings of `CHECK,...`, but keep them out of the exit code and the metrics")
	o.watch.add(cmd)
	addProbe(cmd, &o.probe)
	flags.BoolVar(&o.allPairs, "all-pairs", false, "check the routes between all controllers")
	flags.StringArrayVar(&o.migrate, "migrate", nil, "check what migrating `MODEL` would break; repeatable")
	flags.StringVar(&o.to, "to", "", "with --migrate: the target `CONTROLLER`")
	o.addExitFlags(cmd, "a check fails", "a check warns")
	g.addFrom(cmd)
	g.addFacts(cmd)
	o.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML, formatMarkdown, formatPrometheus)
	o.output.addVerbose(cmd)
	return cmd
}

func (o *doctorOptions) run(ctx context.Context, cmd *cobra.Command, args []string) error {
	if err := cmp.Or(o.checkHasFiles(), o.watch.check(o.output, o.exitFlags, args), o.output.check(o.files...)); err != nil {
		return err
	}
	examine, err := o.chooseExamination(ctx, cmd, args)
	if err != nil {
		return err
	}
	if o.watch.every > 0 {
		return o.watch.run(ctx, o.output, func(session *engine.Session) (watched, error) {
			e, err := examine(session)
			if err != nil {
				return watched{}, err
			}
			write := func() error { return o.show(e) }
			draw := func(s render.Screen) string { return render.Doctor(s, e) }
			return watched{e.Survey, e.Findings, write, draw}, nil
		})
	}
	examination, err := inSession(ctx, o.globals, examine)
	if err != nil {
		return err
	}
	if o.probe && len(examination.Routes) == 0 && len(examination.Survey.Gaps) == 0 {
		o.noteNoEffect("--probe", "no route between controllers is judged")
	}
	if err := o.show(examination); err != nil {
		return err
	}
	if err := render.Unread(o.screen(o.errWidth), examination.Survey); err != nil {
		return failed(err)
	}
	return o.verdict(examination.Fails(), examination.Warns())
}

// examineFunc reads and judges what the command line asks about.
type examineFunc = func(*engine.Session) (*doctor.Examination, error)

func (o *doctorOptions) chooseExamination(ctx context.Context, cmd *cobra.Command, args []string) (examineFunc, error) {
	ignore, err := parseIgnore(o.ignore)
	// An empty value, as from a variable that is not set, must not pass for a check of the whole estate.
	migrating := cmd.Flags().Changed("migrate") || cmd.Flags().Changed("to")
	switch {
	case err != nil:
		return nil, err
	case migrating && (len(o.files) > 0 || len(ignore) > 0 || o.watch.every > 0):
		return nil, errors.New("--migrate does not go with -f, --ignore or --watch, which are for what exists")
	case migrating:
		migration, err := o.migration(args)
		return func(s *engine.Session) (*doctor.Examination, error) { return s.ExamineMigration(ctx, migration) }, err
	case len(o.files) > 0 && (len(args) > 0 || o.allPairs):
		return nil, errors.New("-f does not go with scopes or --all-pairs: --only selects a part of a manifest")
	case len(o.files) > 0:
		request, err := o.request(ctx, false)
		request.Ignore = append(request.Ignore, ignore...)
		return func(s *engine.Session) (*doctor.Examination, error) { return s.ExamineRequest(ctx, request, o.probe) }, err
	}
	scopes, err := o.parseScope(args)
	named := len(args) > 0 || o.controller != "" || o.model != ""
	wanted := engine.Doctor{Scopes: scopes, Named: named, AllPairs: o.allPairs, Probe: o.probe, Ignore: ignore}
	return func(s *engine.Session) (*doctor.Examination, error) { return s.ExamineScopes(ctx, wanted) }, err
}

func (o *doctorOptions) show(e *doctor.Examination) error {
	out := o.output
	switch {
	case out.format == formatPrometheus:
		return out.text(render.DoctorMetrics(e, e.Graph.Time))
	case out.format != formatTabular && out.format != formatMarkdown:
		return out.document(report.NewDoctor(e))
	case e.Migration != nil:
		return out.text(render.Migration(out.resultScreen(), e))
	}
	return out.text(render.Doctor(out.resultScreen(), e))
}
