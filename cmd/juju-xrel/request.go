package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
)

const targetsHelp = `OFFER is [controller:][owner/]model.name[:endpoint]. If no offer has that name,
the application of that name is offered.
CONSUMER is [[controller:][owner/]model.]application[:endpoint].
If you leave out a controller or model, the current one is used, as in Juju.
A * in a consumer matches any text, as in 'lxd:*.grafana-agent'.`

// requestFlags are the ways to say which relations a command is about.
type requestFlags struct {
	*manifestFlags
	command   *cobra.Command
	arguments manifest.Arguments
	ignore    []string
	keepGoing bool
	// changes is set for a command that carries the request out.
	changes bool
}

// argumentFlags stand for manifest keys, and so go only with an OFFER.
var argumentFlags = []string{"application", "grant", "saas", "via", "consume-as"}

func addRequest(cmd *cobra.Command, g *globals) *requestFlags {
	flags := cmd.Flags()
	r := &requestFlags{manifestFlags: addManifestFlags(cmd, g), command: cmd}
	flags.Var(once{&r.arguments.Application}, "application",
		"offer the application `NAME`, if that differs from the offer's name")
	flags.StringArrayVar(&r.arguments.Grants, "grant", nil,
		"give access to `USER[=LEVEL]`; LEVEL is read, consume (default) or admin")
	flags.Var(once{&r.arguments.SAAS}, "saas", "call the offer `NAME` in the consuming model")
	flags.StringArrayVar(&r.arguments.Via, "via", nil, "the consumer's traffic comes from `CIDR,...`, as behind NAT")
	flags.Var(once{&r.arguments.ConsumeAs}, "consume-as", "consume as `USER`; needs superuser")
	r.addIgnore()
	flags.BoolVar(&r.keepGoing, "keep-going", false, "skip what cannot be done, do the rest, and exit 1")
	cmd.ValidArgsFunction = g.completeTarget
	return r
}

// bareRequest is for a command that takes none of a manifest's keys as flags, or words them itself.
func bareRequest(cmd *cobra.Command, g *globals) *requestFlags {
	return &requestFlags{manifestFlags: &manifestFlags{globals: g}, command: cmd}
}

func (r *requestFlags) addIgnore() *requestFlags {
	r.command.Flags().StringSliceVar(&r.ignore, "ignore", nil, "go on even if `CHECK,...` fail")
	return r
}

// read gives the request of the arguments or the manifests.
func (r *requestFlags) read(args []string) (manifest.Request, error) {
	if err := r.checkHasFiles(); err != nil {
		return manifest.Request{}, err
	}
	switch {
	case len(r.files) > 0 && len(args) > 0:
		return manifest.Request{}, fmt.Errorf("give either an offer or -f, not both (%q)", args[0])
	case len(r.files) > 0:
		return r.readFiles()
	case len(args) == 0:
		return manifest.Request{}, errors.New("name an offer, such as maas:db.postgresql, or a manifest with -f")
	case strings.HasSuffix(args[0], ".yaml") && r.exists(args[0]):
		return manifest.Request{}, fmt.Errorf("%s is a file: a manifest goes with -f", args[0])
	}
	return r.readArguments(args)
}

func (r *requestFlags) readFiles() (manifest.Request, error) {
	if err := r.refuseArgumentFlags("-f: put it in the manifest"); err != nil {
		return manifest.Request{}, err
	}
	request, err := r.request(r.command.Context(), r.changes)
	if err != nil {
		return manifest.Request{}, err
	}
	return r.ignoring(request)
}

func (r *requestFlags) readArguments(args []string) (manifest.Request, error) {
	r.arguments.Offer, r.arguments.Consumers = args[0], args[1:]
	r.arguments.Current = r.current
	request, err := r.arguments.Request()
	if err != nil {
		return manifest.Request{}, badInput(err)
	}
	request, err = r.withStarredNames(request)
	if err == nil {
		err = r.loadControllers(request)
	}
	if err != nil {
		return manifest.Request{}, err
	}
	r.noteUnusedDefaults(r.arguments)
	return r.ignoring(request)
}

func (r *requestFlags) refuseArgumentFlags(reason string) error {
	if i := slices.IndexFunc(argumentFlags, r.command.Flags().Changed); i >= 0 {
		return fmt.Errorf("--%s does not go with %s", argumentFlags[i], reason)
	}
	return nil
}

// ignoring adds --ignore and --keep-going to a request.
func (r *requestFlags) ignoring(request manifest.Request) (manifest.Request, error) {
	ignore, err := parseIgnore(r.ignore)
	request.Ignore = lists.Set(append(request.Ignore, ignore...))
	request.KeepGoing = request.KeepGoing || r.keepGoing
	return request, err
}

func parseIgnore(texts []string) ([]finding.ID, error) {
	ids := lists.Map(texts, func(text string) finding.ID { return finding.ID(strings.TrimSpace(text)) })
	return ids, badInput(cmp.Or(lists.Map(ids, check.ValidateIgnore)...))
}

// leftOutError is the exit 1 of --keep-going. It is nil if nothing was left out.
func leftOutError(planned *plan.Plan) error {
	if len(planned.LeftOut) == 0 {
		return nil
	}
	return failed(fmt.Errorf("--keep-going left out %s", prose.List(lists.Set(lists.Strings(planned.LeftOut)))))
}
