package plan

import (
	"cmp"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// keepFirstSAASes keeps each SAAS whose successor would end another relation of an application that used it.
// It needs every other step of the plan.
func (p *planner) keepFirstSAASes() {
	leaving := map[relationID]bool{}
	for _, r := range lists.Filter(p.Relations(), (*Relation).isLost) {
		leaving[relationID{r.Model, r.Existing.ID}] = true
	}
	for _, saas := range p.SAAS() {
		removal, removes := saas.Step.(*step.RemoveSAAS)
		offerGoes := saas.Offer.Step.Change() == step.Remove
		if !removes || !removal.Pending() || offerGoes || saas.Existing.Fault == state.SAASTerminated {
			continue
		}
		exposed := p.graph.Consumption(saas.Model, saas.Offer.Model, saas.Offer.URL).ExposedToSecondSAAS()
		exposed = lists.Filter(exposed, func(other topology.CrossModelRelation) bool {
			used := slices.ContainsFunc(saas.Relations, func(r *Relation) bool {
				return r.Consumer.Name == other.Consumer.Application
			})
			// A move back removes the relations with the new offer first.
			moved := p.Goal == Move && p.claimed[claim{saas.Model, other.SAAS.Name}] != nil
			return used && !moved && !leaving[relationID{saas.Model, other.ID}]
		})
		if why := step.ExposedToSecondSAAS(exposed); why != "" {
			removal.Keep(why)
		}
	}
}

// mayBeInUse says which relations that stay may be with an offer that lists no connection for them, if any.
func (p *planner) mayBeInUse(offer *Offer) string {
	leaving := map[relationID]bool{}
	for _, r := range lists.Filter(offer.Relations, Exists) {
		// A JAAS and a controller behind it may both show the model.
		leaving[relationID{cmp.Or(p.graph.Model(r.Model.UUID), r.Model), r.Existing.ID}] = true
	}
	staying := lists.Filter(p.graph.PossibleUsers(offer.Model, offer.URL), func(user topology.PossibleUser) bool {
		return !leaving[relationID{user.Model, user.ID}]
	})
	if len(staying) == 0 {
		return ""
	}
	return "it lists no connection for " + prose.List(lists.Strings(staying)) + ", which may use it"
}
