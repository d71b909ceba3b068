package render

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Status gives the table of relations, problems first, and then what is left over.
func Status(screen Screen, s *survey.Survey) string {
	return onOneScreen(screen, func(p *printer) {
		p.relationTable(s.Relations)
		p.leftOver(s)
		p.uncheckedRelations(s.Terraform)
		p.beginVerdict()
		verdict := withCoverage(statusTotal(s), len(s.Relations), s.Terraform)
		if p.Markdown && s.HasOtherFaults() {
			verdict += " A SAAS or a connection is broken: see below."
		}
		p.prose(strong, "", verdict)
		p.worstOfSurvey(s)
	})
}

func (p *printer) worstOfSurvey(s *survey.Survey) {
	unhealthy := lists.Filter(s.Relations, func(r survey.Relation) bool { return r.Health != topology.HealthOK })
	troubles := lists.FlatMap(s.Relations, func(r survey.Relation) []topology.Trouble { return r.Workload })
	addresses := lists.FlatMap(s.Relations, func(r survey.Relation) []topology.UnusableAddress { return r.Addresses })
	fatal := lists.Filter(s.Gaps, survey.Gap.Fatal)
	switch {
	case len(unhealthy) > 0:
		same := widestOfWorst(finding.ByCause(unhealthy, diagnosisOf))
		who := same[0].ConsumerName()
		if len(same) > 1 {
			who = prose.Count(len(same), "relation")
		}
		p.worst(bad, who, diagnosisOf(same[0]).Detail)
	case len(fatal) > 0:
		p.worst(bad, fatal[0].Name, "it could not be read")
	case len(s.Idle) > 0 && s.Idle[0].Orphan:
		p.worst(bad, s.Idle[0].Model.String()+"."+s.Idle[0].Name, s.Idle[0].Detail)
	case len(s.Unseen) > 0 && s.Unseen[0].Broken():
		p.worst(bad, s.Unseen[0].Offer.String(), "a connection is "+string(s.Unseen[0].Status)+after(": ", s.Unseen[0].Detail))
	case len(addresses) > 0:
		p.worst(bad, "an address", addresses[0].String())
	case len(troubles) > 0:
		p.worst(caution, "a workload", troubles[0].String())
	}
}

// widestOfWorst picks, of the causes of the worst health, the one with the most relations. The worst come first.
func widestOfWorst(causes [][]survey.Relation) []survey.Relation {
	worst := lists.Filter(causes, func(same []survey.Relation) bool { return same[0].Health == causes[0][0].Health })
	return slices.MaxFunc(worst, func(a, b []survey.Relation) int { return len(a) - len(b) })
}

// leftOver lists all of a survey but its relations.
func (p *printer) leftOver(s *survey.Survey) {
	p.section("SAAS with no relation", len(s.Idle))
	ends := func(saas survey.SAAS) string { return fmt.Sprintf("%s.%s -> %s", saas.Model, saas.Name, saas.Offer) }
	orphans := lists.Filter(s.Idle, func(saas survey.SAAS) bool { return saas.Orphan })
	for _, same := range lists.GroupBy(orphans, func(saas survey.SAAS) juju.OfferURL { return saas.Offer }) {
		list(p, same, func(saas survey.SAAS) { p.entry(bad, "no offer", ends(saas)+": "+saas.Detail) })
		p.fix(lists.Map(same, func(saas survey.SAAS) []command.Fix { return saas.Fix })...)
	}
	list(p, s.Idle[len(orphans):], func(saas survey.SAAS) { p.entry(plain, "idle", ends(saas)+": "+saas.Detail) })

	p.section("Offers that nobody uses", len(s.Unused))
	list(p, s.Unused, func(offer *state.Offer) {
		p.entry(plain, "unused", offer.URL.String()+":"+strings.Join(state.EndpointNames(offer.Endpoints), ","))
	})

	p.section("Connections from models that cannot be seen", len(s.Unseen))
	for _, same := range lists.GroupBy(s.Unseen, func(c survey.Connection) topology.Health { return c.Health }) {
		list(p, same, func(c survey.Connection) {
			look, label := plain, string(c.Status)
			if c.Broken() {
				look, label = bad, string(c.Health)
			}
			ends := fmt.Sprintf("%s -> %s:%s", c.From, c.Offer, c.Endpoint)
			p.entry(look, label, ends+after(" as ", c.User)+after(": ", c.Detail))
		})
	}
	p.unread(s.Gaps, s.Limits)
}

// unread says what a report lacks.
func (p *printer) unread(gaps []survey.Gap, limits []string) {
	p.endsInError = slices.ContainsFunc(gaps, survey.Gap.Fatal)
	if p.brief {
		// The error that ends the run names these.
		gaps = lists.Filter(gaps, func(gap survey.Gap) bool { return !gap.Fatal() })
	}
	p.section("Not read", len(gaps))
	for _, same := range lists.GroupBy(gaps, func(gap survey.Gap) string { return gap.Model.Controller }) {
		list(p, same, func(gap survey.Gap) {
			look := caution
			if gap.Fatal() {
				look = bad
			}
			p.entry(look, "unread", gap.Name+": "+gap.Err.Error())
		})
	}
	p.part("Limits")
	list(p, limits, func(limit string) { p.prose(plain, "", limit) })
}

func statusTotal(s *survey.Survey) string {
	var counts []string
	healths := lists.Map(s.Relations, func(r survey.Relation) topology.Health { return r.Health })
	broken := lists.Filter(s.Unseen, survey.Connection.Broken)
	healths = append(healths, lists.Map(broken, func(c survey.Connection) topology.Health { return c.Health })...)
	for health, group := range lists.GroupBy(healths, func(h topology.Health) topology.Health { return h }) {
		counts = append(counts, fmt.Sprintf("%d %s", len(group), health))
	}
	if quiet := len(s.Unseen) - len(broken); quiet > 0 {
		counts = append(counts, fmt.Sprintf("%d with the consumer unseen", quiet))
	}
	text := prose.Count(len(s.Relations)+len(s.Unseen), "cross-model relation") + after(": ", strings.Join(counts, ", ")) + "."
	if len(s.Gaps) > 0 {
		text += " Not everything could be read."
	}
	return text
}
