package render

import (
	"fmt"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Status gives the table of relations, problems first, and then what is left over.
func Status(screen Screen, s *survey.Survey) string {
	relations := sortRelations(s.Relations)
	return onOneScreen(screen, briefest, func(p *printer) {
		p.byUrgency(
			func() { p.relationTable(relations) },
			func() { p.leftOver(s) },
			func() { p.uncheckedRelations(s.Terraform) },
		)
		p.beginVerdict()
		verdict := withCoverage(statusTotal(s), len(s.Relations), s.Terraform)
		if p.Markdown && s.HasOtherFaults() {
			verdict += " A SAAS or a connection is broken: see below."
		}
		p.prose(strong, "", verdict)
		if len(relations.causes) > 0 {
			p.worstOfRelations(relations.causes[0])
		} else {
			p.worstOfTheRest(s)
		}
	})
}

func (p *printer) worstOfRelations(ofOneCause []*survey.Relation) {
	consumers := lists.Map(ofOneCause, func(r *survey.Relation) juju.ApplicationRef { return r.Consumer })
	p.worst(bad, nameConsumers(consumers), diagnosisOf(ofOneCause[0]).Detail)
}

// worstOfTheRest is for a survey whose relations are all healthy.
func (p *printer) worstOfTheRest(s *survey.Survey) {
	troubles := lists.FlatMap(s.Relations, func(r survey.Relation) []topology.Trouble { return r.Workload })
	addresses := lists.FlatMap(s.Relations, func(r survey.Relation) []topology.UnusableAddress { return r.Addresses })
	fatal := lists.Filter(s.Gaps, survey.Gap.Fatal)
	switch {
	case len(fatal) > 0:
		p.worst(bad, "", fatal[0].Name+" could not be read")
	case len(s.Idle) > 0 && s.Idle[0].Orphan:
		p.worst(bad, s.Idle[0].Model.String()+"."+s.Idle[0].Name, s.Idle[0].Detail)
	case len(s.Unseen) > 0 && s.Unseen[0].Broken():
		p.worst(bad, s.Unseen[0].Offer.String(), "a connection is "+string(s.Unseen[0].Status)+after(": ", s.Unseen[0].Detail))
	case len(addresses) > 0:
		p.worst(bad, addresses[0].Server.ApplicationName(), addresses[0].String())
	case len(troubles) > 0:
		p.worst(caution, troubles[0].Application.String(), troubles[0].String())
	}
}

// leftOver lists all of a survey but its relations. In brief, what is only unused is a count.
func (p *printer) leftOver(s *survey.Survey) {
	orphans := lists.Filter(s.Idle, func(saas survey.SAAS) bool { return saas.Orphan })
	idle := s.Idle[len(orphans):]
	name := func(saas survey.SAAS) string { return fmt.Sprintf("%s.%s -> %s", saas.Model, saas.Name, saas.Offer) }

	p.section("SAAS that has lost its offer", len(orphans))
	for _, same := range lists.GroupBy(orphans, func(saas survey.SAAS) juju.OfferURL { return saas.Offer }) {
		list(p, same, func(saas survey.SAAS) { p.entry(bad, "no offer", name(saas)+": "+saas.Detail) })
		p.fix(lists.Map(same, func(saas survey.SAAS) []command.Fix { return saas.Fix })...)
	}
	if p.brief() {
		p.countUnused(len(idle), len(s.Unused))
	} else {
		p.section("SAAS with no relation", len(idle))
		list(p, idle, func(saas survey.SAAS) { p.entry(plain, "idle", name(saas)+after(": ", saas.Remark())) })
		p.section("Offers that nobody uses", len(s.Unused))
		list(p, s.Unused, func(offer *state.Offer) {
			p.entry(plain, "unused", offer.URL.String()+":"+strings.Join(state.EndpointNames(offer.Endpoints), ","))
		})
	}
	p.unseenConnections(s.Unseen)
	p.unread(s.Gaps, s.Limits)
}

func (p *printer) countUnused(saases, offers int) {
	if saases > 0 {
		p.countLine(plain, "idle", fmt.Sprintf("%d SAAS with no relation", saases))
	}
	if offers > 0 {
		p.countLine(plain, "unused", prose.Count(offers, "offer"))
	}
}

func (p *printer) unseenConnections(unseen []survey.Connection) {
	p.section("Connections from models that cannot be seen", len(unseen))
	for _, same := range lists.GroupBy(unseen, func(c survey.Connection) topology.Health { return c.Health }) {
		list(p, same, func(c survey.Connection) {
			look, label := plain, string(c.Status)
			if c.Broken() {
				look, label = bad, string(c.Health)
			}
			ends := fmt.Sprintf("%s -> %s:%s", c.From, c.Offer, c.Endpoint)
			p.entry(look, label, ends+after(" as ", c.User)+after(": ", c.Detail))
		})
	}
}

// countEach gives such as "2 error" for each distinct value, in the order in which they first appear.
func countEach[T comparable](values []T) []string {
	var counts []string
	for value, same := range lists.GroupBy(values, func(value T) T { return value }) {
		counts = append(counts, fmt.Sprintf("%d %v", len(same), value))
	}
	return counts
}

func statusTotal(s *survey.Survey) string {
	if len(s.Gaps) > 0 {
		return countRelations(s) + " Not everything could be read."
	}
	return countRelations(s)
}

func countRelations(s *survey.Survey) string {
	healths := lists.Map(s.Relations, func(r survey.Relation) topology.Health { return r.Health })
	broken := lists.Filter(s.Unseen, survey.Connection.Broken)
	healths = append(healths, lists.Map(broken, func(c survey.Connection) topology.Health { return c.Health })...)
	counts := countEach(healths)
	if quiet := len(s.Unseen) - len(broken); quiet > 0 {
		counts = append(counts, fmt.Sprintf("%d with the consumer unseen", quiet))
	}
	total := prose.Count(len(s.Relations)+len(s.Unseen), "cross-model relation")
	return total + after(": ", strings.Join(counts, ", ")) + "."
}
