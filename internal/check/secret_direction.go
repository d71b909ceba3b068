package check

import (
	"fmt"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

const onlyOfferingShares = "Juju shares secrets across models only from the offering side."

func secretDirection(j *judge) {
	carrying := lists.Filter(j.relations, func(r *plan.Relation) bool {
		return haveSecrets(r.Model, r.Offer.Model) && sharesSecrets(r.Offered.Interface)
	})
	for offered, relations := range lists.GroupBy(lists.Filter(carrying, func(r *plan.Relation) bool { return r.Offered.Role == state.Requirer }), offeringSide) {
		j.report(Finding{
			Status:  Warn,
			Subject: offered.String(),
			Detail: fmt.Sprintf("the offered endpoint %s requires %s, so the credentials belong to the consuming side, %s",
				offered.local(), offered.endpoint.Interface, listOf(relations, func(r *plan.Relation) string { return consumingSide(r).whole() })),
			Why: onlyOfferingShares + " A charm that hands them over as a secret will fail its hook with \"sharing consumer secrets across a cross model relation not supported\".",
			Fix: append([]string{swapAdvice}, capped(lists.Map(relations, func(r *plan.Relation) string {
				return xrel("plan", consumingSide(r).String(), offered.String())
			}))...),
		}, on(relations...)...)
	}
	j.otherwisePass(len(carrying) > 0, "the side that owns the credentials is the offering one")
}

const swapAdvice = "# Swap the sides, and offer the provider:"
