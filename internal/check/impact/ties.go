package impact

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

const onlyLikely = "The controller in that URL is the name used by whoever consumed it. " +
	"A connection or a redirect points to this offer, but may be a leftover or another model's."

func likelyDetail(model *topology.Model, saas string, offer fmt.Stringer) string {
	const format = "SAAS %s in %s has the URL %s, and is only likely to stand for %s"
	return fmt.Sprintf(format, saas, model.Ref, model.Status.Value.SAAS[saas].URL, offer)
}

// OfLikelyTies warns of each removal that rests on a tie which is only likely.
func OfLikelyTies(p *plan.Plan) []finding.Finding {
	var findings []finding.Finding
	for _, saas := range p.SAAS() {
		leaving := lists.Filter(saas.Relations, func(r *plan.Relation) bool { return r.Step.Pending() })
		if saas.Removable.Tie() != topology.TieLikely || len(leaving) == 0 {
			continue
		}
		findings = append(findings, finding.Finding{
			Status:   finding.Warn,
			Subject:  finding.SAASSubject(saas.Model, saas.Name),
			Detail:   likelyDetail(saas.Model, saas.Name, saas.Offer.URL),
			Why:      onlyLikely,
			Fixes:    []command.Fix{command.Advise("Go on only if that name means %s.", saas.Offer.URL.Model.Controller)},
			Affected: finding.Affecting(leaving...),
		})
	}
	return findings
}

// leftOnLikelyTies tells of the relations that are left because nobody named them. naming gives the command that does.
func leftOnLikelyTies(links []*topology.Link, naming func([]*topology.Link) []command.Line) []finding.Finding {
	var findings []finding.Finding
	saasOf := func(link *topology.Link) string { return finding.SAASSubject(link.Consuming, link.SAAS.Application) }
	for subject, group := range lists.GroupBy(links, saasOf) {
		link := group[0]
		consumers := prose.ListOf(group, func(link *topology.Link) string { return link.Consumer.Local() })
		fix := command.Advise("If that name means %s, name the consumer:", link.URL.Model.Controller)
		findings = append(findings, finding.Finding{
			Status:  finding.Warn,
			Subject: subject,
			Detail:  consumers + " stays: " + likelyDetail(link.Consuming, link.SAAS.Application, link.URL),
			Why:     onlyLikely,
			Fixes:   []command.Fix{fix.Run(naming(group)...).Risking(command.LosesData)},
		})
	}
	return findings
}
