package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/survey"
)

type offersOptions struct {
	*output
	application, interfaceName, user string
}

func newOffers(g *globals) *cobra.Command {
	o := &offersOptions{}
	cmd := &cobra.Command{
		Use:   "offers [SCOPE...]",
		Short: "List offers, what fits an application, and who may consume",
		Long: `List the offers of all your controllers, with their interfaces, limits,
consumers and grants. A ? stands for something that Juju does not show you.
Nothing is changed.

--for lists the offers that an application could relate to. Each comes with the
worst result of plan's checks, and with the apply command. With --for, -m and -c
say where the application is, and do not narrow the search.

APPLICATION is [[controller:][owner/]model.]application[:endpoint].

` + scopeHelp,
		Example: `  juju-xrel offers
  juju-xrel offers maas --interface http
  juju-xrel offers --for lxd:bench.sysbench
  juju-xrel offers --user bob`,
		ValidArgsFunction: g.completeScope,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.Var(once{&o.application}, "for", "only offers that fit `APPLICATION`, each checked")
	flags.Var(once{&o.interfaceName}, "interface", "only offers with the interface `NAME`")
	flags.Var(once{&o.user}, "user", "only offers that `USER` may consume, and why")
	g.addFrom(cmd)
	o.output = addOutput(cmd, g, formatTabular, formatJSON, formatYAML)
	o.addVerbose(cmd)
	return cmd
}

func (o *offersOptions) run(ctx context.Context, args []string) error {
	if err := o.check(); err != nil {
		return err
	}
	filter, err := o.filter()
	if err != nil {
		return badInput(err)
	}
	scopes, err := o.scopes(args)
	if err != nil {
		return err
	}
	list, err := inSession(ctx, o.globals, func(session *engine.Session) (*survey.OfferList, error) {
		return session.Offers(ctx, scopes, filter)
	})
	if err != nil {
		return err
	}
	if o.format == formatTabular {
		err = o.text(render.Offers(o.resultScreen(), list))
	} else {
		err = o.document(report.NewOffers(list))
	}
	if err != nil {
		return err
	}
	return withExitCode(render.Unread(o.screen(o.errWidth), list.Survey))
}

func (o *offersOptions) filter() (filter survey.OfferFilter, err error) {
	filter.Interface = o.interfaceName
	if o.user != "" {
		if filter.User, err = juju.ParseUser(o.user); err != nil {
			return filter, fmt.Errorf("cannot read --user: %w", err)
		}
	}
	if o.application != "" {
		filter.For, err = manifest.ParseApplication(o.application, o.current)
	}
	return filter, err
}

// scopes leaves -m and -c to an application that lacks its model or controller.
func (o *offersOptions) scopes(args []string) ([]juju.Scope, error) {
	if o.application == "" {
		return o.parseScope(args)
	}
	if typed, _ := juju.ParseApplicationRef(o.application); typed.Model.Controller != "" {
		o.noteUnusedScope("--for names its controller and model")
	}
	unscoped := *o.globals
	unscoped.model, unscoped.controller = "", ""
	return unscoped.parseScope(args)
}
