package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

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
	p.section("SAAS with no relation", len(s.Idle))
	for _, saas := range s.Idle {
		style, label := p.plain, "idle"
		if saas.Orphan {
			style, label = p.bad, "no offer"
		}
		p.entry(style, label, fmt.Sprintf("%s.%s -> %s: %s", saas.Model, saas.Name, saas.Offer, saas.Detail))
		p.fix(saas.Fix)
	}
	p.section("Offers that nobody uses", len(s.Unused))
	for _, offer := range s.Unused {
		p.entry(p.plain, "unused", offer.URL.String()+":"+strings.Join(state.EndpointNames(offer.Endpoints), ","))
	}
	p.section("Connections from models that cannot be seen", len(s.Unseen))
	for _, c := range s.Unseen {
		style, label := p.plain, string(c.Status)
		if c.Broken() {
			style, label = p.bad, string(c.Health())
		}
		p.entry(style, label, fmt.Sprintf("%s -> %s:%s%s%s", c.From, c.Offer, c.Endpoint, after(" as ", c.User), after(": ", c.Detail())))
	}
	p.section("Not read", len(s.Gaps))
	for _, gap := range s.Gaps {
		p.entry(p.caution, "unread", gap.Name+": "+gap.Err.Error())
	}
	p.gap()
	for _, limit := range s.Limits {
		p.prose(p.plain, "", limit)
	}
	p.gap()
	p.statusTotal(s)
	return p.String()
}

func (p *printer) section(title string, entries int) {
	if entries > 0 {
		p.gap()
		p.line(p.strong, "%s", title)
	}
}

// relationTable gives each relation one line if the screen has room for all of
// them. Otherwise the names, which are never cut, go one under another.
func (p *printer) relationTable(relations []survey.Relation) {
	if len(relations) == 0 {
		return
	}
	rows := [][]string{{"Health", "Consumer", "Offer", "SAAS", "User", "Via"}}
	for _, r := range relations {
		rows = append(rows, cells(r))
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(cell)+2)
		}
	}
	total := -2
	for _, width := range widths {
		total += width
	}
	wide := p.Width == 0 || total <= p.Width

	if wide {
		p.row(p.strong, p.strong, rows[0], widths)
	} else {
		p.line(p.strong, "%-*sConsumer -> Offer", labelWidth, rows[0][0])
	}
	explained := map[string]bool{}
	for i, r := range relations {
		row := rows[i+1]
		if wide {
			p.row(p.healthStyle(r.Health), p.plain, row, widths)
		} else {
			p.arrow(p.healthStyle(r.Health), row[0], row[1], row[2])
			p.prose(p.faint, strings.Repeat(" ", labelWidth), fmt.Sprintf("SAAS %s, user %s, via %s", row[3], row[4], row[5]))
		}
		if r.Health != topology.HealthOK {
			p.cause(r.Detail, r.Diagnosis, explained)
			p.gap()
		} else {
			p.workload(r.Workload)
		}
	}
	if slices.ContainsFunc(relations, func(r survey.Relation) bool { return r.Confirmed == topology.ConfirmedConsumer }) {
		p.gap()
		p.prose(p.plain, "", "* Confirmed on the consuming side only: you cannot see the connections of that offer.")
	}
}

// workload lists what the charms of a healthy relation complain of.
func (p *printer) workload(troubles []topology.Trouble) {
	for _, trouble := range troubles {
		p.prose(p.caution, indent, "Workload: "+trouble.String())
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
	row := []string{health, r.ConsumerName(), r.Offer.String() + after(":", r.SAAS.Endpoint), cmp.Or(r.SAAS.Application, "-"), user, via}
	for i := range row {
		row[i] = prose.Printable(row[i])
	}
	return row
}

func (p *printer) row(first, rest lipgloss.Style, cells []string, widths []int) {
	for i, cell := range cells {
		style := rest
		if i == 0 {
			style = first
		}
		p.WriteString(p.paint(style, cell))
		if i < len(cells)-1 {
			p.WriteString(strings.Repeat(" ", max(1, widths[i]-lipgloss.Width(cell))))
		}
	}
	p.WriteString("\n")
}

func (p *printer) statusTotal(s *survey.Survey) {
	var counts []string
	for health, group := range lists.GroupBy(s.Relations, func(r survey.Relation) topology.Health { return r.Health }) {
		counts = append(counts, fmt.Sprintf("%d %s", len(group), health))
	}
	text := prose.Count(len(s.Relations), "cross-model relation") + after(": ", strings.Join(counts, ", ")) + "."
	if len(s.Gaps) > 0 {
		text += " Not everything could be read."
	}
	p.prose(p.strong, "", text)
}
