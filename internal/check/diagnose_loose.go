package check

import (
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// DiagnoseNamesake explains a relation that looks healthy, and may be with an offer that does not know it.
func DiagnoseNamesake(link *topology.Link, offer *state.Offer, verdict topology.Assessment) Finding {
	offered := offer.URL.String() + ":" + link.SAAS.Endpoint
	replan := xrelCommand("plan", offered, link.Consumer.String(), "--saas", link.SAAS.Application)
	return Finding{
		Detail: verdict.Detail,
		Why: "If it does, only the consuming side knows of the relation. " +
			"The SAAS's URL uses someone else's name for the controller.",
		Fixes: []Fix{advise("If that is another controller, register it with this client. " +
			"If it is this one, this says more and changes nothing:").run(replan)},
	}.printable()
}

// DiagnoseLeftover explains a connection for which the consuming model has no relation.
func DiagnoseLeftover(c topology.LooseConnection) Finding {
	return Finding{
		Status: Fail,
		Detail: c.AssessLeftover().Detail,
		Why: "The consumer removed the relation, but the offering controller was not told. " +
			"While the connection stays, it counts towards the endpoint's limit, and the offer cannot be removed.",
		Fixes: []Fix{{Commands: []Command{
			modelCommand(c.Offering.Ref, "offers", c.Offer.URL.Name),
			debugLogCommand(c.Consuming.Ref),
		}}},
	}.printable()
}

// DiagnoseOrphan explains a SAAS that has no relation, and whose offer has been removed.
func DiagnoseOrphan(idle topology.IdleSAAS) Finding {
	fixes := renewSAASFixes(placeOf(idle.Consumption), idle.SAAS.Name, "")
	if fixes == nil {
		remove := modelCommand(idle.Consuming.Ref, "remove-saas", idle.SAAS.Name)
		fixes = []Fix{advise("Remove it; then apply again if the relation is still wanted.").run(remove)}
	}
	return Finding{
		Status: Fail,
		Detail: "its offer has been removed, and any relation with it",
		Fixes:  fixes,
	}
}
