package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// judge is what the checks read, and where the running one puts its findings.
type judge struct {
	snapshot  *topology.Graph
	plan      *plan.Plan
	relations []*plan.Relation
	routes    []*route
	index     index

	id    manifest.CheckID
	found map[cause]*tally
	// unsure says that the running check cannot vouch for something, and has no finding for it either.
	unsure bool
}

// cause makes two reports one finding. Without the status, a failure could hide in a warning of the same words.
type cause struct {
	status          Status
	subject, detail string
}

func (c cause) compare(o cause) int {
	return cmp.Or(cmp.Compare(c.subject, o.subject), cmp.Compare(c.detail, o.detail), cmp.Compare(o.status, c.status))
}

type tally struct {
	Finding
	stakes []stake
}

// stake is one offer's or relation's part in a finding.
type stake struct {
	// pending says that the finding bears on a step to be sent.
	pending bool
	ignores func(manifest.CheckID) bool
}

func (j *judge) run(id manifest.CheckID, test func(*judge)) []Finding {
	j.id, j.found, j.unsure = id, map[cause]*tally{}, false
	test(j)
	var findings []Finding
	for _, key := range slices.SortedFunc(maps.Keys(j.found), cause.compare) {
		findings = append(findings, j.found[key].settle())
	}
	return findings
}

// report records a finding, or adds to the stakes of an equal one.
func (j *judge) report(f Finding, stakes ...stake) {
	f.ID = j.id
	key := cause{f.Status, f.Subject, f.Detail}
	if j.found[key] == nil {
		j.found[key] = &tally{Finding: f}
	}
	j.found[key].stakes = append(j.found[key].stakes, stakes...)
}

// otherwisePass gives one pass for the whole plan if the check had something
// to look at and has said nothing.
func (j *judge) otherwisePass(applies bool, detail string) {
	// What this check or an earlier one could not resolve has not been looked at.
	order := manifest.CheckIDs()
	looked := order[:slices.Index(order, j.id)+1]
	unresolved := slices.ContainsFunc(j.plan.Obstacles, func(o plan.Obstacle) bool { return slices.Contains(looked, o.Kind.Check()) })
	if !applies || unresolved || j.unsure || len(j.found) > 0 {
		return
	}
	var offers []string
	for _, offer := range j.plan.Offers {
		offers = append(offers, offer.URL.String())
	}
	j.report(Finding{Status: Pass, Subject: prose.List(offers), Detail: detail})
}

// settle applies the two rules that all checks share: a failure that bears on
// no step is a warning, and a waiver counts only if all that is touched has it.
func (t *tally) settle() Finding {
	f, stakes := t.Finding, t.stakes
	if f.Status == Fail && f.ID.Ignorable() {
		if pending := lists.Filter(stakes, func(s stake) bool { return s.pending }); len(pending) > 0 {
			stakes = pending
		} else {
			f.Status = Warn
		}
	}
	f.Ignored = (f.Status == Fail || f.Status == Warn) && f.ID.Ignorable() && len(stakes) > 0 &&
		!slices.ContainsFunc(stakes, func(s stake) bool { return !s.ignores(f.ID) })
	return f.printable()
}

// printable makes safe whatever a charm or a controller put into the words.
func (f Finding) printable() Finding {
	f.Subject, f.Detail, f.Why = prose.Printable(f.Subject), prose.Printable(f.Detail), prose.Printable(f.Why)
	f.Fix = lists.Map(f.Fix, prose.Printable)
	return f
}

// on gives the stakes of relations in a fault that spoils their consume or relate step.
func on(relations ...*plan.Relation) []stake {
	return lists.Map(relations, func(r *plan.Relation) stake { return stake{r.Pending(), r.Ignores} })
}

// onRelate gives the stakes of relations in a fault that spoils only the making of a relation.
func onRelate(relations ...*plan.Relation) []stake {
	return lists.Map(relations, func(r *plan.Relation) stake { return stake{r.Step.Pending(), r.Ignores} })
}

// onStep gives an offer's stake in a fault that spoils one of its own steps.
func onStep(offer *plan.Offer, step *plan.Step) stake { return stake{step.Pending(), offer.Ignores} }

// unread reports what could not be read, if a step to be sent is at stake. Otherwise it only forbids a pass.
func (j *judge) unread(f Finding, stakes ...stake) {
	if j.unsure = true; anyPending(stakes) {
		j.report(f, stakes...)
	}
}

func anyPending(stakes []stake) bool {
	return slices.ContainsFunc(stakes, func(s stake) bool { return s.pending })
}

func isNew(r *plan.Relation) bool { return r.Existing == nil }

func exists(r *plan.Relation) bool { return r.Existing != nil }

// listOf names each item once, as "a, b and c".
func listOf[T any](items []T, name func(T) string) string {
	return prose.List(lists.Set(lists.Map(items, name)))
}

func commas(items []string) string { return strings.Join(items, ",") }
