package plan

// Before 4.0, relating through a model's second SAAS for an offer ends the application's other relations to that model.

import (
	"maps"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// keepFirstSAASes holds on to each SAAS for as long as its successor would end another relation of an application
// that used it. So a run that is cut off leaves no trap either. It needs every other step of the plan.
func (p *planner) keepFirstSAASes() {
	removals := map[relationID]step.Step{}
	for _, r := range lists.Filter(p.Relations(), (*Relation).isLost) {
		removals[relationID{r.Model, r.Existing.ID}] = r.Step
	}
	gained := maps.Collect(lists.GroupBy(lists.Filter(p.Relations(), (*Relation).isGained), ConsumingModel))
	goes := map[*Offer]bool{}
	for _, offer := range p.Offers {
		goes[offer] = p.isSureToGo(offer)
	}
	for _, saas := range p.SAAS() {
		removal, removes := saas.Step.(*step.RemoveSAAS)
		if !removes || !removal.Pending() {
			continue
		}
		exposed := p.exposedToSuccessor(saas, gained[saas.Model])
		staying := lists.Filter(exposed, func(r topology.CrossModelRelation) bool {
			return removals[relationID{saas.Model, r.ID}] == nil
		})
		switch {
		case len(staying) == 0:
			for _, r := range exposed {
				unmet := step.ExposedToSecondSAAS([]topology.CrossModelRelation{r})
				removal.Follow(step.Need{Step: removals[relationID{saas.Model, r.ID}], Unmet: unmet})
			}
		case goes[saas.Offer]:
			removal.AfterOffer(step.ExposedToSecondSAAS(staying))
		default:
			removal.Keep(step.ExposedToSecondSAAS(staying))
		}
	}
}

// exposedToSuccessor lists the relations that Juju would end if a SAAS's applications were related through a new one.
// gained are those that the plan makes in its model.
func (p *planner) exposedToSuccessor(saas *SAAS, gained []*Relation) []topology.CrossModelRelation {
	consumption := p.graph.Consumption(saas.Model, saas.Offer.Model, saas.Offer.URL)
	if saas.Existing.Fault == state.SAASTerminated || !consumption.SecondSAASHarms() {
		return nil
	}
	exposed := consumption.ExposedToSecondSAAS(ConsumerNames(saas.Relations))
	beside := lists.Filter(gained, func(r *Relation) bool {
		return topology.SameModel(r.Offer.Model, saas.Offer.Model) && r.Offer.URL.Name != saas.Offer.URL.Name
	})
	for _, lost := range saas.Relations {
		own := lists.Filter(beside, func(r *Relation) bool { return r.Consumer.Name == lost.Consumer.Name })
		// As in a move, one that takes the lost relation's place would be removed before that is made again.
		if slices.ContainsFunc(own, lost.sharesEndpoint) {
			continue
		}
		for _, r := range own {
			consumer, _ := r.Ends()
			exposed = append(exposed, topology.PlannedRelation(consumer, r.SAAS.Name))
		}
	}
	return lists.Filter(exposed, func(other topology.CrossModelRelation) bool {
		// A move back removes the relations with the new offer first.
		return p.Goal != Move || p.claimed[saasName{saas.Model, other.SAAS.Name}] == nil
	})
}

// ConsumerNames gives the consuming application of each relation.
func ConsumerNames(relations []*Relation) []string {
	return lists.Map(relations, func(r *Relation) string { return r.Consumer.Name })
}

// isSureToGo reports whether an offer is removed with nothing to hold it up. Its removal waits for every
// connection, and one that has outlived its relation may never go. Those of other models keep it in the plan already.
func (p *planner) isSureToGo(offer *Offer) bool {
	removal, removes := offer.Step.(*step.RemoveOffer)
	return removes && removal.Pending() && !slices.ContainsFunc(offer.SAAS, func(saas *SAAS) bool {
		return p.consumptionOf(saas).CountLeftovers("") > 0
	})
}
