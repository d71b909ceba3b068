package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/terraform"
)

type statusOptions struct {
	*manifestFlags
	exitFlags
	output    *output
	terraform *terraformFlag
	watch     interval
	// wait is how long to wait, if hasWait.
	wait    time.Duration
	hasWait bool
}

func newStatus(g *globals) *cobra.Command {
	o := &statusOptions{}
	cmd := &cobra.Command{
		Use:   "status [SCOPE... | -f FILE | --terraform FILE]",
		Short: "Show both ends of every cross-model relation",
		Long: `Show each relation and its health. One that is not ok comes with its cause and a
fix. With -f, only the manifest's relations are shown. Nothing is changed.

A ? stands for something that Juju does not show you. If a controller in scope
does not answer, the others are still shown and the exit code is 1.

On a terminal, --watch redraws the report. In a pipe, it prints a line when a
relation's health changes. With -o, it replaces the file after each read. To set
the interval, write --watch=30s.

` + scopeHelp,
		Example: `  juju-xrel status
  juju-xrel status lxd:bench --wait 5m
  juju-xrel status maas:web.backend
  juju-xrel status --format prometheus -o xrel.prom
  juju-xrel status --format dot -o relations.dot`,
		ValidArgsFunction: g.completeScope,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.hasWait = cmd.Flags().Changed("wait")
			return o.run(cmd.Context(), args)
		},
	}
	o.manifestFlags = addManifestFlags(cmd, g)
	o.terraform = addTerraform(cmd, o.manifestFlags, terraform.State)
	o.addExitFlags(cmd, "a relation is not healthy", "a workload is in trouble, or has published an address that cannot work")
	o.watch.add(cmd)
	cmd.Flags().Var(duration{&o.wait}, "wait", "read until all relations are ok, for up to this long; implies --exit-code")
	cmd.Flags().Lookup("wait").DefValue = ""
	g.addFrom(cmd)
	g.addFacts(cmd)
	o.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML,
		formatMarkdown, formatPrometheus, formatDot, formatMermaid)
	o.output.addVerbose(cmd)
	return cmd
}

func (o *statusOptions) run(ctx context.Context, args []string) error {
	if err := cmp.Or(o.checkWait(), o.watch.check(o.output, o.exitFlags, args)); err != nil {
		return err
	}
	if err := o.output.check(append(o.files, o.terraform.file)...); err != nil {
		return err
	}
	read, err := o.chooseSurvey(ctx, args)
	if err != nil {
		return err
	}
	if o.watch.every > 0 {
		return o.watch.run(ctx, o.output, func(session *engine.Session) (watched, error) {
			s, err := read(session)
			return watched{
				survey: s,
				write:  func() error { return o.show(s) },
				draw:   func(screen render.Screen) string { return render.Status(screen, s) },
			}, err
		})
	}
	s, err := inSession(ctx, o.globals, func(session *engine.Session) (*survey.Survey, error) {
		return session.Await(ctx, o.wait, func() (*survey.Survey, error) { return read(session) }, o.isReady)
	})
	if err != nil {
		return err
	}
	if err := o.show(s); err != nil {
		return err
	}
	if err := render.Unread(o.screen(o.errWidth), s); err != nil {
		return failed(err)
	}
	return o.verdict(s.Unhealthy(), s.HasComplaints() || s.Terraform.HasGaps())
}

func (o *statusOptions) checkWait() error {
	switch {
	case !o.hasWait:
		return nil
	case o.wait < 0:
		return errors.New("--wait cannot be negative")
	case o.watch.every > 0:
		return errors.New("give either --wait or --watch, not both")
	case o.snapshots.From != nil:
		return errors.New("--wait does not go with --from, since a snapshot does not change")
	}
	o.exitCode = true
	return nil
}

// isReady ends a wait. With --strict, the workloads are waited for too.
func (o *statusOptions) isReady(s *survey.Survey) bool {
	workloadsReady := !o.strict || !s.HasComplaints()
	return s.CountOK() == len(s.Relations) && engine.Unread(s) == nil && workloadsReady
}

func (o *statusOptions) show(s *survey.Survey) error {
	out := o.output
	if isGraph := out.format == formatDot || out.format == formatMermaid; isGraph && s.Terraform.HasGaps() {
		out.note("the graph shows only what was checked. " + s.Terraform.String())
	}
	switch out.format {
	case formatTabular, formatMarkdown:
		return out.text(render.Status(out.resultScreen(), s))
	case formatPrometheus:
		return out.text(render.StatusMetrics(s, o.readAt()))
	case formatDot:
		return out.text(render.Dot(s))
	case formatMermaid:
		return out.text(render.Mermaid(s))
	default:
		return out.document(report.NewStatus(s))
	}
}

// surveyFunc reads what the command line asks about.
type surveyFunc func(*engine.Session) (*survey.Survey, error)

func (o *statusOptions) chooseSurvey(ctx context.Context, args []string) (surveyFunc, error) {
	if o.terraform.given() {
		state, err := o.terraform.read(ctx, args)
		return func(session *engine.Session) (*survey.Survey, error) {
			return session.TerraformStatus(ctx, state)
		}, err
	}
	if err := o.checkHasFiles(); err != nil {
		return nil, err
	}
	if len(o.files) > 0 && len(args) > 0 {
		return nil, errors.New("give either scopes or -f, not both")
	}
	if len(o.files) > 0 {
		request, err := o.request(ctx, false)
		return func(session *engine.Session) (*survey.Survey, error) {
			return session.RequestStatus(ctx, request)
		}, err
	}
	scopes, err := o.parseScope(args)
	return func(session *engine.Session) (*survey.Survey, error) {
		return session.Status(ctx, scopes)
	}, err
}
