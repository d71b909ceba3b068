package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/survey"
)

type statusOptions struct {
	*manifestFlags
	exitFlags
	output *output
}

func newStatus(g *globals) *cobra.Command {
	o := &statusOptions{}
	cmd := &cobra.Command{
		Use:   "status [SCOPE... | -f FILE]",
		Short: "Show both ends of every cross-model relation",
		Long: `Show each relation with its health and, if that is not ok, its cause and fix.
With -f, just the manifest's relations are shown. Nothing is changed.

A ? in the table is something that Juju does not show. A controller in scope
that does not answer is exit 1, and the rest of the report stands.

` + scopeHelp,
		Example: `  juju-xrel status
  juju-xrel status lxd:bench --exit-code
  juju-xrel status maas:web.backend
  juju-xrel status --format dot -o relations.dot`,
		ValidArgsFunction: g.completeModel,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	o.manifestFlags = addManifestFlags(cmd, g)
	o.exitFlags.add(cmd, "a relation is not healthy", "a workload is listed")
	o.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML,
		formatMarkdown, formatPrometheus, formatDot, formatMermaid)
	return cmd
}

func (o *statusOptions) run(ctx context.Context, args []string) error {
	if err := o.output.check(o.files...); err != nil {
		return err
	}
	s, err := o.survey(ctx, args)
	if err != nil {
		return err
	}
	switch o.output.format {
	case formatTabular, formatMarkdown:
		err = o.output.text(render.Status(o.output.resultScreen(), s))
	case formatPrometheus:
		err = o.output.text(render.StatusMetrics(s, o.clock.Now()))
	case formatDot:
		err = o.output.text(render.Dot(s))
	case formatMermaid:
		err = o.output.text(render.Mermaid(s))
	default:
		err = o.output.document(report.NewStatus(s))
	}
	if err != nil {
		return err
	}
	if err := engine.Unread(s); err != nil {
		return failed(err)
	}
	return o.verdict(s.Unhealthy(), s.HasWorkloadTrouble())
}

func (o *statusOptions) survey(ctx context.Context, args []string) (*survey.Survey, error) {
	if err := o.checkHasFiles(); err != nil {
		return nil, err
	}
	if len(o.files) > 0 && len(args) > 0 {
		return nil, errors.New("give either scopes or -f, not both")
	}
	if len(o.files) > 0 {
		return o.surveyManifests(ctx)
	}
	scopes, err := o.parseScope(args)
	if err != nil {
		return nil, err
	}
	session, err := o.openSession(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	s, err := session.Status(ctx, scopes)
	return s, withExitCode(err)
}

func (o *statusOptions) surveyManifests(ctx context.Context) (*survey.Survey, error) {
	request, err := o.request(ctx, false)
	if err != nil {
		return nil, err
	}
	session, err := o.openSession(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	s, err := session.RequestStatus(ctx, request, o.asArguments())
	return s, withExitCode(err)
}
