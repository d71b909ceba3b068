package check

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// successorFixes make a copy of an offer that has more endpoints, and move consumers to it. They are for
// an offer or a SAAS that Juju never updates. With no consuming model, all the offer's consumers are moved.
func successorFixes(in *Input, url juju.OfferURL, missing []string, consuming *topology.Model) []Fix {
	offering := in.model(url.Model)
	offer := offering.Offer(url.Name)
	if offer == nil || offer.Application == "" {
		return nil
	}
	successor := freeOffer(in, url.Model, url.Name)
	move, connections := xrelCommand("move", url.String(), successor.String()), offer.Connections.Value
	if consuming != nil {
		use := in.Graph.Consumption(consuming, offering, url)
		if len(use.Links) == 0 {
			return nil
		}
		consumers := lists.Map(use.Links, func(link *topology.Link) string { return link.Consumer.String() })
		move, connections = append(move, lists.Set(consumers)...), use.Connections()
	} else if offer.Connections.Complete() && len(connections) == 0 {
		return nil
	}
	users := lists.Set(lists.Map(connections, func(c state.Connection) string { return c.User }))
	if len(users) == 1 && !juju.SameUser(users[0], offering.Controller.User) {
		move = append(move, "--consume-as", users[0])
	}

	names := lists.Set(slices.Concat(state.EndpointNames(offer.Endpoints), missing))
	endpoints := lists.Map(names, func(name string) state.Endpoint { return state.Endpoint{Name: name} })
	create := step.NewOffer(step.AtOffer(offering, successor), offer.Application, endpoints).Shell().Commands
	given := state.NewOffer(offering.Controller.User)
	for _, grant := range offer.Users {
		if grant.Access > given.GrantOf(grant.User) && !offering.Administers(grant.User) {
			create = append(create, grantOfferCommand(successor, grant.User, grant.Access))
		}
	}
	return []Fix{
		advise("To have one offer for all, make %s with every endpoint and the same grants:", successor).run(create...),
		advise("Then move the consumers to it, and use that name in your request. " +
			"Each relation is made anew, so a charm may delete its data:").run(move).risking(LosesData),
	}
}
