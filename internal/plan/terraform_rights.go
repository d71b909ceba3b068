package plan

import (
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

// findLostRights finds the relations whose users lose a right that no offer lists.
func (r *removals) findLostRights() {
	for _, address := range r.file.DestroyedControllers {
		r.cannotList(address, "a juju_controller is destroyed, and its models are not in the plan",
			"See who uses that controller's offers, with juju-xrel offers, before you apply.")
	}
	granted := r.file.Grantees()
	for _, w := range r.file.Withdrawals() {
		lost := LostRight{Cause: w}
		for _, used := range r.offersUnder(w) {
			lost.Consumers = append(lost.Consumers, lists.Filter(used.Consumers, func(c Consumer) bool {
				if c.Fate == Removed || c.Connection == nil {
					return false
				}
				return mayRestOn(w, used, c.Connection.User, granted(used.URL(), c.Connection.User))
			})...)
		}
		r.LostRights = append(r.LostRights, lost)
	}
}

// mayRestOn is for a relation of that user's. granted says that the plan gives them the offer by name.
func mayRestOn(w terraform.Withdrawal, used UsedOffer, user string, granted bool) bool {
	access := used.Offering.AccessTo(used.Offer, user)
	switch {
	case w.Kind == terraform.Account:
		return w.Names(user)
	case granted:
		return false
	case access.OnJAAS:
		// Its listings show neither a group's members, nor which grants come from one.
		return w.Names(user) || len(w.Groups) > 0 && !access.Superuser.Value
	}
	return w.Names(user) && access.RenewsWithoutGrant.Value && !access.Superuser.Value && !access.HoldsConsume()
}

// offersUnder lists the offers that stay, and on which a right bears.
func (r *removals) offersUnder(w terraform.Withdrawal) []UsedOffer {
	var offers []UsedOffer
	for _, model := range r.modelsUnder(w) {
		for _, listed := range model.Offers.Value {
			if offer := model.Offer(listed.URL.Name); !r.lost[nameInModel{model.UUID, listed.URL.Name}] {
				offers = append(offers, r.useByUsers(w.Address, model, offer))
			}
		}
	}
	return offers
}

func (r *removals) modelsUnder(w terraform.Withdrawal) []*topology.Model {
	refs, scope := []juju.ModelRef{w.Model.Ref}, w.Scope().Model
	if c := r.graph.Controllers[scope.Controller]; c != nil && scope.Name == "" && w.Unknown == "" {
		refs = lists.Map(c.Models.Value, func(m state.ModelSummary) juju.ModelRef { return m.Ref })
		if !c.ListsEveryModel() {
			r.cannotList(w.Address, fmt.Sprintf("only a superuser of %s is shown all its offers", c.Name),
				"Run this as a superuser.")
		}
	}
	models := lists.Map(refs, func(ref juju.ModelRef) *topology.Model {
		return r.offeringModel(w.Address, w.Doubt, terraform.Model{Ref: ref, Unplaced: w.Model.Unplaced})
	})
	return lists.Filter(models, func(model *topology.Model) bool { return model != nil })
}
