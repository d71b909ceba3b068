package diagnose

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/topology"
)

// mayBeWithOtherOffer explains a relation that looks healthy, and may be with an offer that does not know it.
func mayBeWithOtherOffer(link *topology.Link, verdict topology.Assessment) finding.Finding {
	return finding.Finding{
		Why: "If it does, only the consuming side knows of the relation. " +
			"The SAAS's URL uses someone else's name for the controller.",
		Fixes: []command.Fix{command.Advise("If that is another controller, register it with this client. " +
			"If it is this one, this says more and changes nothing:").Run(planAgainst(link, verdict.MayBeWith))},
	}
}

// planAgainst checks a relation as if its SAAS stood for that offer.
func planAgainst(link *topology.Link, offer juju.OfferURL) command.Line {
	return command.Xrel("plan", offer.String()+":"+link.SAAS.Endpoint, link.Consumer.String(), "--saas", link.SAAS.Application)
}

// Leftover explains a connection for which the consuming model has no relation.
func Leftover(c topology.LooseConnection) finding.Finding {
	return finding.Finding{
		Status: finding.Fail,
		Detail: c.AssessLeftover().Detail,
		Why: "The consumer removed the relation, but the offering controller was not told. " +
			"While the connection stays, it counts towards the endpoint's limit, and the offer cannot be removed.",
		Fixes: command.ClearLeftoversFixes(c.Use),
	}.Printable()
}

// Orphan explains a SAAS that has no relation, and whose offer has been removed.
func Orphan(idle topology.IdleSAAS) finding.Finding {
	return finding.Finding{
		Status: finding.Fail,
		Detail: "its offer has been removed, and any relation with it",
		Fixes:  offerGoneFixes(idle.Consumption, idle.SAAS.Name, Wanted{}, topology.NothingNamed),
	}
}
