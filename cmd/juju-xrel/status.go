package main

import (
	"context"
	"errors"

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

On a terminal, --watch redraws the table. In a pipe, it prints a line whenever a
relation's health changes. With -o, it replaces the file after each read. To set
the interval, write --watch=30s.

` + scopeHelp,
		Example: `  juju-xrel status
  juju-xrel status lxd:bench --exit-code
  juju-xrel status maas:web.backend
  juju-xrel status --format prometheus -o xrel.prom
  juju-xrel status --format dot -o relations.dot`,
		ValidArgsFunction: g.completeScope,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	o.manifestFlags = addManifestFlags(cmd, g)
	o.terraform = addTerraform(cmd, o.manifestFlags, terraform.State)
	o.addExitFlags(cmd, "a relation is not healthy", "a workload is blocked, waiting or in error")
	o.watch.add(cmd)
	g.addFrom(cmd)
	g.addFacts(cmd)
	o.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML,
		formatMarkdown, formatPrometheus, formatDot, formatMermaid)
	o.output.addVerbose(cmd)
	return cmd
}

func (o *statusOptions) run(ctx context.Context, args []string) error {
	watching := o.watch.every > 0
	if watching {
		if err := o.checkWatch(args); err != nil {
			return err
		}
	}
	if err := o.output.check(append(o.files, o.terraform.file)...); err != nil {
		return err
	}
	read, err := o.chooseSurvey(ctx, args)
	if err != nil {
		return err
	}
	if watching {
		return o.runWatch(ctx, read)
	}
	s, err := o.survey(ctx, read, false)
	if err != nil {
		return err
	}
	if err := o.show(s); err != nil {
		return err
	}
	if err := engine.Unread(s); err != nil {
		return failed(err)
	}
	return o.verdict(s.Unhealthy(), s.HasWorkloadTrouble() || s.Terraform.HasGaps())
}

func (o *statusOptions) show(s *survey.Survey) error {
	out := o.output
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

// surveyFunc reads what the command line asks about. again says that it has done so before.
type surveyFunc func(ctx context.Context, session *engine.Session, again bool) (*survey.Survey, error)

func (o *statusOptions) chooseSurvey(ctx context.Context, args []string) (surveyFunc, error) {
	if o.terraform.given() {
		state, err := o.terraform.read(ctx, args)
		return func(ctx context.Context, session *engine.Session, _ bool) (*survey.Survey, error) {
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
		return func(ctx context.Context, session *engine.Session, _ bool) (*survey.Survey, error) {
			return session.RequestStatus(ctx, request)
		}, err
	}
	scopes, err := o.parseScope(args)
	return func(ctx context.Context, session *engine.Session, again bool) (*survey.Survey, error) {
		if again {
			return session.StatusAgain(ctx, scopes)
		}
		return session.Status(ctx, scopes)
	}, err
}

// survey reads in a session of its own.
func (g *globals) survey(ctx context.Context, read surveyFunc, again bool) (*survey.Survey, error) {
	return inSession(ctx, g, func(session *engine.Session) (*survey.Survey, error) { return read(ctx, session, again) })
}
