package check

// The checks on steps that stand for no request of relations, as those of suspend and repair.

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// runningAs gives a check of the registry with another way to run it.
func runningAs(c Check, run func(*Input) []Finding) Check {
	c.Judges, c.WithoutEndpoints, c.Run = Additions|Removals, true, run
	return c
}

// stepUses lists the models to which calls go on a connection of their own, which a grant's does not.
func stepUses(p *plan.Plan) []modelUse {
	sent := lists.Filter(p.Steps, func(s step.Step) bool { return s.Pending() && s.Kind().Action != step.ActionGrant })
	offers := offersByURL(p)
	var uses []modelUse
	for model, steps := range lists.GroupBy(sent, func(s step.Step) *topology.Model { return s.Where().Model }) {
		use := modelUse{model: model}
		for _, s := range steps {
			use.affected = append(use.affected, affectingOffer(offers[s.Where().URL], true))
			use.removal = use.removal || s.Change() == step.Remove
		}
		uses = append(uses, use)
	}
	return uses
}

func mayWriteTo(use modelUse) []Finding {
	return lists.Map(mayChangeRelations(use.model, nil), func(f Finding) Finding { return f.affects(use.affected...) })
}

func readyForSteps(use modelUse) []Finding {
	return slices.Concat(modelLife(use), consumingBlocks(use))
}

func offersByURL(p *plan.Plan) map[juju.OfferURL]*plan.Offer {
	offers := map[juju.OfferURL]*plan.Offer{}
	for _, offer := range p.Offers {
		offers[offer.URL] = offer
	}
	return offers
}
