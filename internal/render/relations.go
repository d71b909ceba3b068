package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// faulty is something that a report names on a line of its own, with what is wrong with it.
type faulty struct {
	diagnosis finding.Finding
	name      func()
}

// byCause names what each cause affects, and then explains that cause once.
func (p *printer) byCause(all []faulty) {
	diagnosis := func(f faulty) finding.Finding { return f.diagnosis }
	for _, same := range finding.ByCause(all, diagnosis) {
		var symptoms [][]faulty
		for _, alike := range lists.GroupBy(same, func(f faulty) string { return f.diagnosis.Detail }) {
			symptoms = append(symptoms, alike)
		}
		if p.shown(len(symptoms)) < len(symptoms) {
			symptoms = [][]faulty{same}
		}
		lead := same[0].diagnosis
		p.causes++
		for i, alike := range symptoms {
			list(p, alike, func(f faulty) { f.name() })
			said := finding.Finding{Detail: alike[0].diagnosis.Detail}
			if i == len(symptoms)-1 {
				said.Why = lead.Why
			}
			p.prose(plain, indent, said.Explanation())
		}
		p.asOf(lead)
		p.fix(finding.Problem(lists.Map(same, diagnosis)).Fixes()...)
		p.gap()
	}
}

func diagnosisOf(r survey.Relation) finding.Finding {
	r.Diagnosis.Detail = cmp.Or(r.Diagnosis.Detail, r.Detail)
	return r.Diagnosis
}

// relationTable gives each relation one line if the screen has room for all of
// them. Otherwise the names, which are never cut, go one under another.
func (p *printer) relationTable(relations []survey.Relation) {
	if len(relations) == 0 {
		return
	}
	// The relations are sorted by health, and a fleet's are too large to copy.
	isHealthy := func(r survey.Relation) bool { return r.Health == topology.HealthOK }
	healthy := relations[len(relations)-lists.Count(relations, isHealthy):]
	counted := p.folds() && len(healthy) > maxListed
	table := newTable([]string{"Health", "Consumer", "Offer", "SAAS", "User", "Via"}, lists.Map(relations, cells))
	wide := table.fits(p.Screen)
	if !wide && (!counted || len(healthy) < len(relations)) {
		p.line(strong, "%-*sConsumer -> Offer", labelWidth, table.header[0])
	}
	name := func(r survey.Relation) {
		row := cells(r)
		// A Markdown table has no place for an explanation.
		needsList := p.Markdown && (r.Health != topology.HealthOK || len(complaints(r)) > 0)
		if wide && !needsList {
			p.tableRow(table, row, healthStyle(r.Health))
		} else {
			p.arrow(healthStyle(r.Health), row[0], row[1], row[2])
		}
		if !wide && !p.brief {
			details := fmt.Sprintf("SAAS %s, user %s, via %s", row[3], row[4], row[5])
			p.prose(faint, strings.Repeat(" ", labelWidth), details)
		}
	}
	p.byCause(lists.Map(relations[:len(relations)-len(healthy)], func(r survey.Relation) faulty {
		return faulty{diagnosisOf(r), func() { name(r) }}
	}))
	// A workload that many relations share is told of once, after them.
	var rows []*survey.Relation
	for i := range healthy {
		rows = append(rows, &healthy[i])
	}
	nameRow := func(r *survey.Relation) { name(*r) }
	for _, same := range lists.GroupBy(rows, func(r *survey.Relation) string { return fmt.Sprint(complaints(*r)) }) {
		shared := complaints(*same[0])
		switch {
		case !counted:
			for _, r := range same {
				nameRow(r)
			}
		case len(shared) > 0:
			list(p, same, nameRow)
		}
		for _, complaint := range shared {
			p.prose(caution, indent, complaint)
		}
	}
	oneSided := func(r survey.Relation) bool { return r.Confirmed == topology.ConfirmedConsumer }
	if counted {
		label := string(topology.HealthOK)
		if slices.ContainsFunc(healthy, oneSided) {
			label += "*"
		}
		p.countLine(good, label, prose.Count(len(healthy), "relation"), "")
	}
	if slices.ContainsFunc(relations, oneSided) {
		p.gap()
		p.prose(plain, "", "* Confirmed on the consuming side only: you cannot see the connections of that offer.")
	}
}

func complaints(r survey.Relation) []string { return complaintsOf(r.Assessment) }

// complaintsOf lists what is wrong with a relation although Juju has done its part.
func complaintsOf(a topology.Assessment) []string {
	return slices.Concat(
		lists.Map(a.Workload, func(trouble topology.Trouble) string { return "Workload: " + trouble.String() }),
		lists.Map(a.Addresses, func(address topology.UnusableAddress) string { return "Address: " + address.String() }),
	)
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

// arrow names a relation, on two lines if one is too short.
func (p *printer) arrow(look style, label, consumer, offer string) {
	if text := consumer + " -> " + offer; len(p.wrap(text, max(labelWidth, len(label)+1))) == 1 {
		p.entry(look, label, text)
		return
	}
	p.entry(look, label, consumer)
	p.line(plain, "%*s%s", labelWidth, "-> ", offer)
}

func healthStyle(health topology.Health) style {
	switch health {
	case topology.HealthOK:
		return good
	case topology.HealthError, topology.HealthSuspended, topology.HealthAbsent:
		return bad
	default:
		return caution
	}
}
