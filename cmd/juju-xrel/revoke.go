package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/juju"
)

type revokeOptions struct {
	request *requestFlags
	change  *changeFlags
}

func newRevoke(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "revoke OFFER USER...",
		Short: "Take away users' access to an offer",
		Long: `Take away each user's grant on an offer, whatever its level. The plan lists the
relations that will stop working. If a user can still consume the offer, for
example as a superuser, the exit code is 5.

OFFER is [controller:][owner/]model.offer.
USER is a local user, an external one, or everyone@external.`,
		Example: `  juju-xrel revoke maas:web.ledger bob --dry-run
  juju-xrel revoke maas:web.ledger bob everyone@external`,
	}
	o := &revokeOptions{request: bareRequest(cmd, g).addIgnore()}
	o.change = addChange(o.request)
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return g.completeTarget(cmd, args, typed)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) }
	return cmd
}

func (o *revokeOptions) run(ctx context.Context, args []string) error {
	if len(args) < 2 {
		return errors.New("name an offer and at least one user, as in: revoke maas:web.ledger bob")
	}
	if err := o.change.validate(); err != nil {
		return err
	}
	if cmd := o.change.command; cmd.Flags().Changed("wait") && !o.change.dryRun {
		o.change.noteNoEffect("--wait", "revoke has nothing to wait for")
	}
	users, err := parseUsers(args[1:])
	if err != nil {
		return badInput(err)
	}
	request, err := o.request.readArguments(args[:1])
	if err != nil {
		return err
	}
	offer := request.Offers[0]
	if len(offer.Endpoints) > 0 {
		return badInput(fmt.Errorf("access is to a whole offer: leave the endpoint out of %q", args[0]))
	}
	return o.change.run(ctx, engine.Revoke{Request: request, Users: users}, nil)
}

// parseUsers gives each user once.
func parseUsers(args []string) ([]string, error) {
	var users []string
	for _, text := range args {
		name, _, hasLevel := strings.Cut(text, "=")
		// juju revoke takes a level after the user. Juju has a user called admin, but none by the other two names.
		if hasLevel || name == juju.OfferRead.String() || name == juju.OfferConsume.String() {
			const format = "%q names a level, and revoke takes all access: to lower a grant, use apply --prune. " +
				"For a user of that name, add @local"
			return nil, fmt.Errorf(format, text)
		}
		user, err := juju.ParseUser(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(users, func(other string) bool { return juju.SameUser(other, user) }) {
			users = append(users, user)
		}
	}
	return users, nil
}
