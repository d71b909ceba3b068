package render

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// explainCause names the relations that one cause affects, and then explains that cause once.
func explainCause[T any](p *printer, relations []T, diagnosisOf func(T) finding.Finding, name func(T)) {
	var symptoms [][]T
	for _, alike := range lists.GroupBy(relations, func(r T) string { return diagnosisOf(r).Detail }) {
		symptoms = append(symptoms, alike)
	}
	if p.shortens(len(relations)) {
		symptoms = [][]T{relations}
	}
	lead := diagnosisOf(relations[0])
	for i, alike := range symptoms {
		list(p, alike, name)
		said := finding.Finding{Detail: diagnosisOf(alike[0]).Detail}
		if i == len(symptoms)-1 && p.brevity < briefest {
			said.Why = lead.Why
		}
		p.prose(plain, indent, said.Explanation())
	}
	p.asOf(lead)
	p.fix(finding.Problem(lists.Map(relations, diagnosisOf)).Fixes()...)
	p.gap()
}

func diagnosisOf(r *survey.Relation) finding.Finding {
	diagnosis := r.Diagnosis
	diagnosis.Detail = cmp.Or(diagnosis.Detail, r.Detail)
	return diagnosis
}

// sortedRelations is a survey's relations as a report groups them. A fleet's are too large to copy.
type sortedRelations struct {
	// causes has the unhealthy ones, with the worst health first, and within that the cause that affects most.
	causes  [][]*survey.Relation
	healthy []*survey.Relation
	table   *table
	// oneSided says that some are confirmed on the consuming side only.
	oneSided bool
}

func sortRelations(relations []survey.Relation) sortedRelations {
	var sorted sortedRelations
	var unhealthy []*survey.Relation
	var rows [][]cell
	for i := range relations {
		r := &relations[i]
		rows = append(rows, describe(r).cells())
		sorted.oneSided = sorted.oneSided || isOneSided(r)
		if r.Health == topology.HealthOK {
			sorted.healthy = append(sorted.healthy, r)
		} else {
			unhealthy = append(unhealthy, r)
		}
	}
	sorted.table = newTable([]string{"Health", "Consumer", "Offer", "SAAS", "User", "Via"}, rows)
	sorted.causes = finding.ByCause(unhealthy, diagnosisOf)
	lists.Sort(sorted.causes, func(a, b []*survey.Relation) int {
		return cmp.Or(survey.WorseFirst(a[0].Health, b[0].Health), len(b)-len(a))
	})
	return sorted
}

func isOneSided(r *survey.Relation) bool { return r.Confirmed == topology.ConfirmedConsumer }

// relationTable gives each relation one line if the screen has room for all of
// them. Otherwise the names, which are never cut, go one under another.
func (p *printer) relationTable(relations sortedRelations) {
	anyUnhealthy := len(relations.causes) > 0
	counted := p.counts(len(relations.healthy)) || anyUnhealthy && p.shortens(len(relations.healthy))
	name := func(r *survey.Relation) { p.relationRow(relations.table, r) }
	p.byUrgency(func() {
		for _, same := range inScreenOrder(p, relations.causes) {
			explainCause(p, same, diagnosisOf, name)
		}
	}, func() {
		p.healthyRelations(relations.healthy, counted, name)
	})
	if relations.oneSided {
		p.prose(plain, "", "* Confirmed on the consuming side only: you cannot see the connections of that offer.")
	}
}

func (p *printer) relationRow(table *table, r *survey.Relation) {
	row, wide := describe(r), table.fits(p.Screen)
	// A Markdown table has no place for an explanation.
	needsList := p.Markdown && (r.Health != topology.HealthOK || r.HasComplaints())
	if wide && !needsList {
		p.tableRow(table, row.cells())
		return
	}
	detailed := !wide && !p.brief()
	if detailed && !p.tableBegun {
		p.tableBegun = true
		p.line(strong, "%-*sConsumer -> Offer", labelWidth, "Health")
	}
	p.arrow(row.health.look, row.health.text, row.consumer, row.offer)
	if detailed && r.Health != topology.HealthAbsent {
		p.prose(faint, labelMargin, fmt.Sprintf("SAAS %s, user %s, via %s", row.saas, row.user, row.via))
	}
}

// healthyRelations tells once of a complaint that several share, after them. If they are counted, it names only those.
func (p *printer) healthyRelations(healthy []*survey.Relation, counted bool, name func(*survey.Relation)) {
	complaintsKey := func(r *survey.Relation) string { return fmt.Sprint(complaints(r.Assessment)) }
	for _, same := range lists.GroupBy(healthy, complaintsKey) {
		switch {
		case !counted:
			for _, r := range same {
				name(r)
			}
		case same[0].HasComplaints():
			list(p, same, name)
		}
		for _, complaint := range complaints(same[0].Assessment) {
			p.prose(caution, indent, complaint)
		}
	}
	if counted {
		label := string(topology.HealthOK)
		if slices.ContainsFunc(healthy, isOneSided) {
			label += "*"
		}
		p.countLine(good, label, prose.Count(len(healthy), "relation"))
	}
}

// complaints lists what is wrong with a relation although Juju has done its part.
func complaints(a topology.Assessment) []string {
	return slices.Concat(
		lists.Map(a.Workload, func(trouble topology.Trouble) string { return "Workload: " + trouble.String() }),
		lists.Map(a.Addresses, func(address topology.UnusableAddress) string { return "Address: " + address.String() }),
	)
}

const (
	// hidden stands for what Juju does not show.
	hidden = "?"
	none   = "-"
)

// relationWords is a relation's row of the table.
type relationWords struct {
	health                           cell
	consumer, offer, saas, user, via string
}

func describe(r *survey.Relation) relationWords {
	w := relationWords{
		health:   cell{healthStyle(r.Health), string(r.Health)},
		consumer: r.ConsumerName(), offer: r.Offer.String() + after(":", r.SAAS.Endpoint),
		saas: cmp.Or(r.SAAS.Application, none), user: cmp.Or(r.User.Value, hidden), via: hidden,
	}
	if isOneSided(r) {
		w.health.text += "*"
	}
	if r.Via.Known() {
		w.via = cmp.Or(prose.Commas(lists.Strings(r.Via.Value)), none)
	}
	if r.Health == topology.HealthAbsent {
		w.user, w.via = none, none
	}
	return w
}

func (w relationWords) cells() []cell {
	return append([]cell{w.health}, plainCells(w.consumer, w.offer, w.saas, w.user, w.via)...)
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
