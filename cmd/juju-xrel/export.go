package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	"gopkg.in/yaml.v3"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/render"
	"juju-xrel/internal/survey"
)

func newExport(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [SCOPE...]",
		Short: "Write the offers and relations that exist as a manifest",
		Long: `Write a manifest of the offers, grants and relations that exist. Running
'plan -f' on it finds nothing to do. Nothing is changed.

Comments name anything that had to be left out. If the manifest goes to a file,
they are repeated on standard error.

` + scopeHelp,
		Example: `  juju-xrel export -o relations.yaml
  juju-xrel export lxd:bench`,
		ValidArgsFunction: g.completeScope,
	}
	g.addFrom(cmd)
	out := addOutput(cmd, g, formatYAML, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return export(cmd.Context(), out, args) }
	return cmd
}

func export(ctx context.Context, out *output, args []string) error {
	if err := out.check(); err != nil {
		return err
	}
	scopes, err := out.parseScope(args)
	if err != nil {
		return err
	}
	s, err := inSession(ctx, out.globals, func(session *engine.Session) (*survey.Survey, error) {
		return session.Survey(ctx, scopes)
	})
	if err != nil {
		return err
	}
	unread := engine.Unread(s)
	if err := out.checkComplete("export", unread); err != nil {
		return err
	}
	request, notes := s.Export()
	if taken := out.asOf(); !taken.IsZero() {
		notes = append(notes, manifest.Note{Text: render.AsOf(taken)})
	}
	if err := writeManifest(out, request, notes); err != nil {
		return err
	}
	// A log that gets both streams has the comments already.
	redirected := !out.toStdout() || out.outWidth == 0 && out.errWidth > 0
	if out.format != formatYAML || redirected {
		repeatComments(out, notes, s.Gaps)
	}
	return withExitCode(unread)
}

// repeatComments writes to standard error what would otherwise go unread in a file.
func repeatComments(out *output, notes []manifest.Note, gaps []survey.Gap) {
	for _, note := range notes {
		saidByError := func(gap survey.Gap) bool { return gap.Fatal() && note.Text == gap.Note() }
		if slices.ContainsFunc(gaps, saidByError) {
			continue
		}
		subject := ""
		if note.Offer != (juju.OfferURL{}) {
			subject = note.Offer.String() + ": "
		}
		out.note(subject + note.Text)
	}
}

// writeManifest gives JSON the manifest's own keys, so that -f reads either. It has no place for the notes.
func writeManifest(out *output, request manifest.Request, notes []manifest.Note) error {
	text, err := manifest.Encode(request, notes)
	if err != nil {
		return failed(err)
	}
	if out.format == formatYAML {
		return out.write(text)
	}
	var document map[string]any
	if err := yaml.Unmarshal(text, &document); err != nil {
		return failed(err)
	}
	return out.document(document)
}
