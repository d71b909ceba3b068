package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"juju-xrel/internal/check"
	"juju-xrel/internal/engine"
	"juju-xrel/internal/filekind"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/terraform"
)

// terraformFlag is --terraform. It shares --map with -f.
type terraformFlag struct {
	manifests *manifestFlags
	command   *cobra.Command
	kind      terraform.Kind
	file      string
}

func addTerraform(cmd *cobra.Command, manifests *manifestFlags, kind terraform.Kind) *terraformFlag {
	t := &terraformFlag{manifests: manifests, command: cmd, kind: kind}
	usage := fmt.Sprintf("read a %s from 'terraform show -json' in `FILE`, or - for standard input", kind)
	cmd.Flags().Var(once{&t.file}, "terraform", usage)
	return t
}

func (t *terraformFlag) given() bool { return t.command.Flags().Changed("terraform") }

// notWithTerraform lists the flags that name another request, or that would act on this one.
var notWithTerraform = slices.Concat(argumentFlags,
	[]string{"file", "only", "save", "remove", "offers", "prune", "max-remove", "keep-going"})

func (t *terraformFlag) checkFlags(args []string) error {
	if i := slices.IndexFunc(notWithTerraform, t.command.Flags().Changed); i >= 0 {
		return fmt.Errorf("--%s does not go with --terraform, which only checks what its file holds", notWithTerraform[i])
	}
	switch {
	case len(args) > 0:
		return fmt.Errorf("give either --terraform or arguments, not both (%q)", args[0])
	case t.file == "":
		return errors.New("--terraform needs a file, or - for standard input")
	case t.manifests.model != "":
		t.manifests.noteNoEffect("-m", "Terraform's file names the models")
	}
	return nil
}

func (t *terraformFlag) read(ctx context.Context, args []string) (engine.Terraform, error) {
	g := t.manifests.globals
	if err := t.checkFlags(args); err != nil {
		return engine.Terraform{}, err
	}
	mapping, err := manifest.ParseMapping(t.manifests.mapping)
	if err != nil {
		return engine.Terraform{}, err
	}
	parse := func(name string, r io.Reader) (*terraform.File, error) { return terraform.Read(name, r, t.kind) }
	file, err := readInput(ctx, g.system, t.file, filekind.Terraform, parse)
	if err != nil {
		return engine.Terraform{}, err
	}
	keys := file.Keys()
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		if !slices.Contains(keys, key) {
			g.noteNoEffect("--map "+key+"="+mapping[key], "the file has no such offering_controller or alias")
			delete(mapping, key)
		}
	}
	read := engine.Terraform{File: file, Given: terraform.Controllers{Mapped: mapping, Default: g.controller}}
	return read, g.addKnownControllers(&read)
}

// addKnownControllers includes those that only the environment has. A file with no UUID needs none.
func (g *globals) addKnownControllers(t *engine.Terraform) (err error) {
	if len(t.File.UUIDs()) == 0 {
		return nil
	}
	g.store.Load(t.Given.Names()...)
	if _, err := g.store.LoadUnnamed(); err != nil {
		return badInput(err)
	}
	if t.Known, err = g.store.All(); err != nil {
		const format = "%w\nthe provider's own variables are read only with a controller's name after them, " +
			"as in JUJU_CONTROLLER_ADDRESSES_PROD"
		return badInput(fmt.Errorf(format, err))
	}
	for _, name := range t.Known {
		t.Cached = append(t.Cached, g.store.Models(name)...)
	}
	return nil
}

func (o *planOptions) runTerraform(ctx context.Context, args []string) error {
	out := o.preview.output
	if out.format == formatShell {
		return errors.New("--format shell does not go with --terraform: it is Terraform that makes the changes")
	}
	request, err := o.request.ignoring(manifest.Request{})
	if err == nil {
		err = out.check(o.terraform.file)
	}
	if err != nil {
		return err
	}
	intent, err := o.terraform.read(ctx, args)
	if err != nil {
		return err
	}
	intent.Ignore, intent.Probe = request.Ignore, o.probe
	review, err := inSession(ctx, out.globals, func(session *engine.Session) (*engine.Review, error) {
		return session.Review(ctx, intent)
	})
	if err != nil {
		return err
	}
	o.request.noteUnusedIgnores(review.Findings)
	coverage := check.CoverageOf(review.Plan, review.Findings)
	if formatters[out.format] != nil {
		err = out.document(report.OfTerraform(review.Document(nil), coverage))
	} else {
		err = out.text(render.Terraform(out.resultScreen(), review.Findings, coverage))
	}
	switch {
	case err != nil:
		return err
	case review.Refused():
		return exit(exitRefused)
	}
	changes := intent.File.ChangesAcrossModels() || review.Plan.Terraform.Any()
	return o.preview.verdict(changes, review.Warns() || coverage.HasGaps())
}

// explainTerraformFlag tells why a command that changes things has no --terraform.
func explainTerraformFlag(_ *cobra.Command, err error) error {
	if unknown, is := errors.AsType[*pflag.NotExistError](err); is && unknown.GetSpecifiedName() == "terraform" {
		return errors.New("--terraform only reads, and goes with plan or status")
	}
	return err
}
