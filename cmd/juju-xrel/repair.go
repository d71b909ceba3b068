package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"juju-xrel/internal/command"
	"juju-xrel/internal/engine"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/shell"
)

type repairOptions struct {
	request *requestFlags
	change  *changeFlags
	allow   []string
	intent  engine.Repair
}

func newRepair(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repair [SCOPE... | -f FILE]",
		Short: "Fix the problems that doctor finds, where possible",
		Long: `Plan the fixes for what doctor finds, ask, carry them out, and check again. If
anything in scope is still broken, the exit code is 5 and its fix is shown.
Nothing is forced.

Some repairs undo what somebody may have done on purpose. Those need --allow,
even with -y.

  KIND    Does                                  Needs --allow KIND
  record  consumes again, to refresh the CA     if a stored address would be
          and addresses of another controller   lost; --probe can settle that
  saas    replaces a terminated SAAS; with -f,  without -f; with it, if a
          makes its listed relations too        relation is still on it
  grant   gives a consuming user access back    always
  resume  resumes a suspended relation          always

` + scopeHelp,
		Example: `  juju-xrel repair --dry-run
  juju-xrel repair maas:web.ledger --allow resume`,
		ValidArgsFunction: g.completeScope,
	}
	o := &repairOptions{request: bareRequest(cmd, g).addIgnore()}
	o.request.manifestFlags = addManifestFlags(cmd, g)
	cmd.Flags().StringSliceVar(&o.allow, "allow", nil, "allow the repairs `KIND,...` from the table above")
	addProbe(cmd, &o.intent.Probe)
	o.change = addChange(o.request)
	o.change.reviewed = o.reviewed
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) }
	return cmd
}

func repairKinds() []string {
	return lists.Map(command.Repairs(), func(kind command.Repair) string { return string(kind) })
}

func completeAllow(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	lead := typed[:strings.LastIndexByte(typed, ',')+1]
	words := lists.Map(repairKinds(), func(kind string) string { return lead + kind })
	return beginning(words, typed), cobra.ShellCompDirectiveNoFileComp
}

func (o *repairOptions) run(ctx context.Context, args []string) error {
	for _, text := range o.allow {
		kind := command.Repair(strings.TrimSpace(text))
		if !slices.Contains(command.Repairs(), kind) {
			return fmt.Errorf("--allow has no kind %q: the kinds are %s", text, prose.List(repairKinds()))
		}
		o.intent.Allow = append(o.intent.Allow, kind)
	}
	if err := o.change.validate(o.request.files...); err != nil {
		return err
	}
	if err := o.readTargets(ctx, args); err != nil {
		return err
	}
	o.intent.NoWait = o.change.wait == 0 && !o.change.dryRun
	o.change.stdinTaken = slices.Contains(o.request.files, "-")
	return o.change.run(ctx, &o.intent, nil)
}

func (o *repairOptions) readTargets(ctx context.Context, args []string) error {
	r, intent := o.request, &o.intent
	err := r.checkHasFiles()
	switch {
	case err != nil:
	case len(r.files) > 0 && len(args) > 0:
		err = fmt.Errorf("give either scopes or -f, not both (%q): --only narrows a manifest", args[0])
	case len(r.files) > 0:
		intent.Apply = slices.Concat([]string{"juju-xrel", "apply"}, r.flags().Words())
		intent.Request, err = r.request(ctx, !o.change.dryRun)
	default:
		intent.Scopes, err = r.parseScope(args)
	}
	if err == nil {
		intent.Request, err = r.ignoring(intent.Request)
	}
	return err
}

func (o *repairOptions) reviewed(review *engine.Review) {
	for _, kind := range lists.Distinct(o.intent.Allow) {
		if !slices.Contains(o.intent.Needed(), kind) {
			o.request.noteNoEffect("--allow "+string(kind), "no repair here needs it")
		}
	}
	o.request.noteUnusedIgnores(slices.Concat(review.Findings, o.intent.Findings()))
	for _, limit := range o.intent.Limits() {
		o.request.note(limit)
	}
	finish := o.intent.Finish(review.Plan.Replacements())
	if len(finish) == 0 || o.change.dryRun || review.Refused() {
		return
	}
	o.request.note("If this run is cut off after it has removed a SAAS, finish it with:")
	for _, command := range finish {
		fmt.Fprintln(o.request.stderr, "    ", prose.Printable(shell.Command(command...)))
	}
}
