package plan

import (
	"net/netip"
	"slices"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
)

// moveTerms are all that one move command says besides its consumers.
type moveTerms struct{ from, to, saas, via, user string }

// Finish gives the commands that take consumers to the new offer from any point of their move.
// They spell out what cannot be read once the old relation has gone.
func (m *Moving) Finish(consumers []*MovedConsumer) []command.Line {
	return m.commands(consumers, func(c *MovedConsumer) moveTerms {
		return moveTerms{
			from: offerArgument(m.Request.Old, m.oldEndpoint(c)), to: offerArgument(m.Request.New, c.New.Offered.Name),
			saas: c.New.SAAS.Name, via: viaArgument(c.Via), user: m.Request.Given.ConsumeAs,
		}
	})
}

// Back gives the commands that return consumers to the old offer from any point of their move.
func (m *Moving) Back(consumers []*MovedConsumer) []command.Line {
	return m.commands(consumers, func(c *MovedConsumer) moveTerms {
		terms := moveTerms{
			from: offerArgument(m.Request.New, c.New.Offered.Name), to: offerArgument(m.Request.Old, m.oldEndpoint(c)),
			saas: c.OldSAAS, via: viaArgument(c.Via),
		}
		if c.OldLink == nil {
			return terms
		}
		if via := c.OldLink.Via(); via.Known() {
			terms.via = viaArgument(via)
		}
		user := c.OldLink.User().Value
		if !juju.SameUser(user, c.NewUser().Value) || !juju.SameUser(user, c.OldLink.Offering.Controller.User) {
			terms.user = user
		}
		return terms
	})
}

// commands gives one command for each set of consumers that have the same terms.
func (m *Moving) commands(consumers []*MovedConsumer, termsOf func(*MovedConsumer) moveTerms) []command.Line {
	var commands []command.Line
	planned := lists.Filter(consumers, func(c *MovedConsumer) bool { return c.New != nil })
	for terms, group := range lists.GroupBy(planned, termsOf) {
		names := lists.Map(group, func(c *MovedConsumer) string { return c.New.Consumer.String() })
		commands = append(commands, slices.Concat(terms.command(lists.Set(names)), m.Flags))
	}
	return commands
}

// Naming gives the command that was run, for just these consumers.
func (m *Moving) Naming(consumers []juju.ApplicationRef) command.Line {
	request := m.Request
	terms := moveTerms{
		from: offerArgument(request.Old, request.OldEndpoint), to: offerArgument(request.New, request.NewEndpoint),
		saas: request.Given.SAAS, user: request.Given.ConsumeAs,
	}
	if request.ViaGiven {
		terms.via = viaArgument(state.Know(request.Given.Via))
	}
	return slices.Concat(terms.command(lists.Strings(consumers)), m.Flags)
}

// Restoring gives the command that makes, with the new offer, a relation which an earlier move may have lost.
func (m *Moving) Restoring(missing MissingRelation) command.Line {
	narrowed := *m
	narrowed.Request.OldEndpoint, narrowed.Request.NewEndpoint = missing.Offered, missing.Offered
	return narrowed.Naming([]juju.ApplicationRef{missing.Consumer})
}

func (t moveTerms) command(consumers []string) command.Line {
	command := slices.Concat(command.Line{"juju-xrel", "move", t.from, t.to}, consumers)
	for _, flag := range [][2]string{{"--saas", t.saas}, {"--via", t.via}, {"--consume-as", t.user}} {
		if flag[1] != "" {
			command = append(command, flag[:]...)
		}
	}
	return command
}

func offerArgument(url juju.OfferURL, endpoint string) string {
	if endpoint == "" {
		return url.String()
	}
	return url.String() + ":" + endpoint
}

// viaArgument is empty if the via is not known.
func viaArgument(via state.Fact[[]netip.Prefix]) string {
	if via.Known() && len(via.Value) == 0 {
		return manifest.NoVia
	}
	return strings.Join(lists.Strings(via.Value), ",")
}
