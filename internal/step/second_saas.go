package step

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ExposedToSecondSAAS says why a SAAS must stay for the sake of some relations, and is empty if there are none.
func ExposedToSecondSAAS(exposed []topology.CrossModelRelation) string {
	if len(exposed) == 0 {
		return ""
	}
	return "before Juju 4.0, relating to this offer through a new SAAS would end the relation of " +
		prose.ListOf(exposed, topology.CrossModelRelation.String)
}

// whyUndoHarms says why a SAAS that this run made in vain must stay. The next run would make a second one,
// and so end its applications' other relations to the offering model.
func (s *Consume) whyUndoHarms(g *topology.Graph, set *Set) string {
	consumption := g.Consumption(s.Model, s.Offering, s.URL)
	own := lists.Map(ofSAAS[*Relate](set, s.Model, s.SAAS), func(r *Relate) string { return r.Consumer.Application })
	exposed := consumption.ExposedToSecondSAAS(own)
	// Where the offering controller cannot be reached, the run's other SAASes go too, and their versions stay equal.
	if consumption.SecondSAASHarms() && consumption.Consuming.Status.Value.SAAS[s.SAAS].Fault != state.SAASNoPath {
		for _, other := range OfType[*Relate](set.steps) {
			if other.Pending() && other.Model == s.Model && other.Offering == s.Offering && other.URL != s.URL {
				exposed = append(exposed, topology.PlannedRelation(other.Consumer, other.SAAS.Application))
			}
		}
	}
	return ExposedToSecondSAAS(lists.Filter(exposed, func(r topology.CrossModelRelation) bool {
		related := slices.Contains(own, r.Consumer.Application)
		// The next run removes a relation that is replaced before it makes the new one.
		replaced := slices.ContainsFunc(ofSAAS[*RemoveRelation](set, s.Model, r.SAAS.Name), func(o *RemoveRelation) bool {
			return o.Consumer == r.Consumer
		})
		return related && !replaced
	}))
}
