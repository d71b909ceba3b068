package doubt

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func consumerOfLink(link *topology.Link) string { return link.Consumer.String() }

func NoRelation(o plan.Obstacle, related []*topology.Link) finding.Finding {
	f := finding.Finding{
		Subject: o.Consumer.String(),
		Detail:  fmt.Sprintf("%s has no such relation with %s", o.Consumer.Local(), o.Offer),
		Why:     "Only a relation that exists can be suspended or resumed.",
		Fixes: []command.Fix{command.Advise("This lists the offer's relations:").
			Run(command.Xrel("status", o.Offer.String()))},
	}
	if len(related) > 0 {
		f.Detail += "; its model has " + prose.ListOf(related, func(link *topology.Link) string {
			return link.Consumer.Local() + " on " + link.SAAS.Endpoint
		})
	}
	return f
}

func NoConnection(link *topology.Link) finding.Finding {
	const why = "Juju suspends and resumes by the number of the connection in the offering model."
	offering := link.Offering
	f := finding.Finding{
		Subject: link.Consumer.String(),
		Detail:  fmt.Sprintf("%s lists no connection that certainly belongs to %s", link.URL, link.Consumer),
		Why:     why,
		Fixes:   []command.Fix{command.Advise("This says why:").Run(command.Xrel("status", link.Consuming.Ref.String()))},
	}
	switch {
	case !offering.ListsConnections():
		f.Subject = offering.Ref.String()
		f.Detail = fmt.Sprintf("Juju %s does not list an offer's connections", offering.Release())
		f.Fixes = []command.Fix{command.Advise("Later patch releases list them. Upgrade %s.", offering.Controller.Name)}
	case !offering.Administers(offering.Controller.User):
		f.Subject = offering.Ref.String()
		f.Detail = fmt.Sprintf("%s is not an admin of %s, and so is not shown its offers' connections",
			offering.Controller.User, offering.Ref)
		f.Fixes = []command.Fix{command.GrantSelfFix(offering.Controller, offering.Ref, juju.ModelAdmin)}
	case !link.Offer.Connections.Complete():
		f.Detail += ": " + link.Offer.Connections.Why()
	}
	return f
}

func AlikeConnections(link *topology.Link, unnamed []*topology.Link) finding.Finding {
	ids := lists.Map(link.Connections(), func(c state.Connection) string { return topology.RelationName(c.RelationID) })
	others := "a relation on a SAAS that may stand for the same offer"
	var fixes []command.Fix
	if len(unnamed) > 0 {
		others = prose.ListOf(unnamed, consumerOfLink)
		fixes = []command.Fix{command.Advise("To act on them all, also name %s.", others)}
	}
	byHand := command.Advise("If you know which number it has, use juju suspend-relation or resume-relation. This lists them:")
	return finding.Finding{
		Subject: link.Consumer.String(),
		Detail: fmt.Sprintf("cannot tell the connection of %s from that of %s: %s has %s from that model",
			link.Consumer.Local(), others, link.URL, prose.List(ids)),
		Why:   "A connection names its model, and not its application. A guess could act on the wrong relation.",
		Fixes: append(fixes, byHand.Run(command.InModel(link.Offering.Ref, "offers", link.URL.Name))),
	}
}
