package impact

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// OfSuspension warns of what the charms will see.
func OfSuspension(p *plan.Plan) []finding.Finding {
	if p.Pending() == 0 {
		return nil
	}
	var findings []finding.Finding
	for _, offer := range p.Offers {
		running := lists.Filter(offer.Relations, func(r *plan.Relation) bool {
			connections := r.Link().Connections()
			return lists.Count(connections, topology.IsSuspended) < len(connections)
		})
		consumers := prose.ListOf(running, func(r *plan.Relation) string { return r.Consumer.String() })
		findings = append(findings, finding.Finding{
			Status:  finding.Warn,
			Subject: offer.URL.String(),
			Detail:  "the charms on both sides will see the relation with " + consumers + " as broken",
			Why: "A suspension runs the same hooks as a removal. " +
				"A charm may drop the consumer's user or data, and resuming does not bring that back.",
			Fixes: []command.Fix{command.Advise("Check what the charms do in their relation-broken hook, " +
				"and keep a backup.")},
			Affected: finding.Affecting(running...),
		})
	}
	return findings
}
