package check

import (
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// Refusals lists the offers and consumers for whose sake the checks stop a plan, each with its first failure.
func Refusals(graph *topology.Graph, p *plan.Plan) []plan.LeftOut {
	in := newInput(graph, p)
	var refused []plan.LeftOut
	for _, f := range lists.Filter(runChecks(in, All()...), Finding.Blocks) {
		fix := f.FixLines()
		for _, part := range in.refusedBy(f) {
			part.Check, part.Reason, part.Fix = f.ID, f.Detail, fix
			refused = append(refused, part)
		}
	}
	var firsts []plan.LeftOut
	for _, same := range lists.GroupBy(refused, func(part plan.LeftOut) [2]string {
		return [2]string{part.String(), part.OfferEndpoint}
	}) {
		firsts = append(firsts, same[0])
	}
	return firsts
}

func (in *Input) refusedBy(f Finding) []plan.LeftOut {
	if len(f.entries) > 0 {
		return lists.Map(f.entries, func(entry requestEntry) plan.LeftOut {
			return plan.LeftOut{Offer: entry.offer, Consumer: entry.consumer}
		})
	}
	var parts []plan.LeftOut
	for _, a := range f.Affected {
		if a.Offer == nil || !a.Pending || in.ignores(a, f.ID) {
			continue
		}
		part := plan.LeftOut{Offer: a.Offer.URL}
		if a.Relation != nil {
			part.Consumer, part.OfferEndpoint = a.Relation.Consumer, a.Relation.Offered.Name
		}
		parts = append(parts, part)
	}
	return parts
}
