package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Status gives the table of relations, problems first, and then what is left over.
func Status(screen Screen, s *survey.Survey) string {
	p := newPrinter(screen)
	p.relationTable(s.Relations)
	p.leftOver(s)
	p.uncheckedRelations(s.Terraform)
	p.beginVerdict()
	verdict := withCoverage(statusTotal(s), len(s.Relations), s.Terraform)
	if p.Markdown && s.HasOtherFaults() {
		verdict += " A SAAS or a connection is broken: see below."
	}
	p.prose(strong, "", verdict)
	return p.String()
}

// leftOver lists all of a survey but its relations.
func (p *printer) leftOver(s *survey.Survey) {
	p.section("SAAS with no relation", len(s.Idle))
	for _, saas := range s.Idle {
		look, label := plain, "idle"
		if saas.Orphan {
			look, label = bad, "no offer"
		}
		p.entry(look, label, fmt.Sprintf("%s.%s -> %s: %s", saas.Model, saas.Name, saas.Offer, saas.Detail))
		p.fix(saas.Fix)
	}
	p.section("Offers that nobody uses", len(s.Unused))
	for _, offer := range s.Unused {
		p.entry(plain, "unused", offer.URL.String()+":"+strings.Join(state.EndpointNames(offer.Endpoints), ","))
	}
	p.section("Connections from models that cannot be seen", len(s.Unseen))
	for _, c := range s.Unseen {
		look, label := plain, string(c.Status)
		if c.Broken() {
			look, label = bad, string(c.Health)
		}
		ends := fmt.Sprintf("%s -> %s:%s", c.From, c.Offer, c.Endpoint)
		p.entry(look, label, ends+after(" as ", c.User)+after(": ", c.Detail))
	}
	p.unread(s.Gaps, s.Limits)
}

// unread says what a report lacks.
func (p *printer) unread(gaps []survey.Gap, limits []string) {
	p.section("Not read", len(gaps))
	for _, gap := range gaps {
		look := caution
		if gap.Fatal() {
			look = bad
		}
		p.entry(look, "unread", gap.Name+": "+gap.Err.Error())
	}
	p.part("Limits")
	for _, limit := range limits {
		p.prose(plain, "", limit)
	}
}

// relationTable gives each relation one line if the screen has room for all of
// them. Otherwise the names, which are never cut, go one under another.
func (p *printer) relationTable(relations []survey.Relation) {
	if len(relations) == 0 {
		return
	}
	table := newTable([]string{"Health", "Consumer", "Offer", "SAAS", "User", "Via"}, lists.Map(relations, cells))
	wide := table.fits(p.Screen)
	if !wide {
		p.line(strong, "%-*sConsumer -> Offer", labelWidth, table.header[0])
	}
	explained := map[string]bool{}
	for i, r := range relations {
		row := table.rows[i]
		// A Markdown table has no place for an explanation.
		needsList := p.Markdown && (r.Health != topology.HealthOK || len(r.Workload) > 0)
		if wide && !needsList {
			p.tableRow(table, i, healthStyle(r.Health))
		} else {
			p.arrow(healthStyle(r.Health), row[0], row[1], row[2])
		}
		if !wide {
			details := fmt.Sprintf("SAAS %s, user %s, via %s", row[3], row[4], row[5])
			p.prose(faint, strings.Repeat(" ", labelWidth), details)
		}
		if r.Health != topology.HealthOK {
			p.cause(r.Detail, r.Diagnosis, explained)
			p.gap()
		} else {
			p.workload(r.Workload)
		}
	}
	oneSided := func(r survey.Relation) bool { return r.Confirmed == topology.ConfirmedConsumer }
	if slices.ContainsFunc(relations, oneSided) {
		p.gap()
		p.prose(plain, "", "* Confirmed on the consuming side only: you cannot see the connections of that offer.")
	}
}

// workload lists what the charms of a healthy relation complain of.
func (p *printer) workload(troubles []topology.Trouble) {
	for _, trouble := range troubles {
		p.prose(caution, indent, "Workload: "+trouble.String())
	}
}

// hidden stands for what Juju does not show.
const hidden = "?"

func cells(r survey.Relation) []string {
	health, user, via := string(r.Health), cmp.Or(r.User.Value, hidden), hidden
	if r.Confirmed == topology.ConfirmedConsumer {
		health += "*"
	}
	if r.Via.Known() {
		via = cmp.Or(strings.Join(lists.Strings(r.Via.Value), ","), "-")
	}
	if r.Health == topology.HealthAbsent {
		user, via = "-", "-"
	}
	offer := r.Offer.String() + after(":", r.SAAS.Endpoint)
	return []string{health, r.ConsumerName(), offer, cmp.Or(r.SAAS.Application, "-"), user, via}
}

func statusTotal(s *survey.Survey) string {
	var counts []string
	healths := lists.Map(s.Relations, func(r survey.Relation) topology.Health { return r.Health })
	for health, group := range lists.GroupBy(healths, func(h topology.Health) topology.Health { return h }) {
		counts = append(counts, fmt.Sprintf("%d %s", len(group), health))
	}
	text := prose.Count(len(s.Relations), "cross-model relation") + after(": ", strings.Join(counts, ", ")) + "."
	if len(s.Gaps) > 0 {
		text += " Not everything could be read."
	}
	return text
}
