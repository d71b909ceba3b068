package check

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

func removalImpact(j *judge) {
	names := nameModels(j.snapshot)
	for _, offer := range j.plan.Offers {
		stakes := append(on(offer.Relations...), onStep(offer, offer.Step))
		j.cutOff(offer)
		if !offer.Model.Offers.Known() || offer.Model.Controller.Err() != nil {
			j.report(farSideLost(offer), stakes...)
			continue
		}
		if offer.Existing == nil {
			continue
		}
		j.leftovers(offer, names, stakes)
		if offer.Step.Pending() {
			j.report(offerGoes(offer), stakes...)
			j.namesake(offer, stakes)
		} else if len(offer.Others) > 0 {
			j.report(Finding{
				Status:  Warn,
				Subject: offer.URL.String(),
				Detail:  fmt.Sprintf("offer %s stays, because of %s", offer.URL.Name, prose.List(lists.Map(offer.Others, names.describe))),
				Why:     "Removing it would cut those consumers off. " + neverForce,
				Fix:     []string{advice("Have their owners remove those relations first. This shows them:"), inModel(offer.Model.Ref, "offers", offer.URL.Name)},
			}, stakes...)
		}
	}
	j.otherwisePass(len(j.plan.Offers) > 0, "nothing is removed that anyone else uses")
}

const neverForce = "juju remove-offer --force would end every consumer's relation, and has broken relations of the application's other offers too."

// cutOff warns of a relation that cannot finish leaving.
func (j *judge) cutOff(offer *plan.Offer) {
	for _, saas := range offer.SAAS {
		leaving := lists.Filter(saas.Relations, func(r *plan.Relation) bool { return exists(r) && !r.Existing.Status.IsSuspended() })
		if len(leaving) == 0 || saas.Existing == nil || !saas.Model.CutOff(*saas.Existing) {
			continue
		}
		j.report(Finding{
			Status:  Warn,
			Subject: saas.Model.Ref.String() + "." + saas.Name,
			Detail:  fmt.Sprintf("%s cannot reach %s, so the relations of SAAS %s may never finish leaving", saas.Model.Controller.Name, offer.URL.Model.Controller, saas.Name),
			Why:     "A relation that the offering side has registered goes only on word from there, or by force.",
			Fix: withheld("Mend the path first. If the offering controller is gone for good, this ends all the SAAS's relations:",
				inModel(saas.Model.Ref, "remove-saas", saas.Name, "--force")),
		}, on(leaving...)...)
	}
}

func farSideLost(offer *plan.Offer) Finding {
	f := Finding{
		Status:  Warn,
		Subject: offer.Model.Ref.String(),
		Detail:  cannotRead("the offering side", offer.Model.Offers.Err()),
		Why:     "The removal is sent to the consuming side all the same, but the offer may go on counting the connection.",
		Fix:     []string{advice("Once the model can be read, look for what is left:"), inModel(offer.Model.Ref, "offers")},
	}
	if c := offer.Model.Controller; c.Err() != nil {
		f.Subject, f.Detail = c.Name, fmt.Sprintf("the offering controller %s does not answer", c.Name)
		f.Why += " If the controller is gone for good, Juju may be unable to remove the SAAS."
		f.Fix = []string{advice("Run this again once %s is back. If a SAAS will not go, consume its successor under another name.", c.Name)}
	}
	return f
}

// offerGoes always warns: a model that has consumed an offer and not related to it cannot be seen.
func offerGoes(offer *plan.Offer) Finding {
	f := Finding{
		Status:  Warn,
		Subject: offer.URL.String(),
		Detail:  fmt.Sprintf("offer %s will be removed", offer.URL.Name),
		Why:     "A model that has consumed it but has no relation cannot be seen from here. Its SAAS would be terminated for good.",
		Fix:     []string{advice("Leave out --offers to keep the offer and its grants.")},
	}
	restored := state.NewOffer(offer.Model.Controller.User)
	lost := lists.Filter(offer.Existing.Users, func(g juju.Grant) bool { return g.Access > restored.GrantOf(g.User) })
	if len(lost) > 0 {
		// In full: afterwards there is no other record of them.
		f.Detail += ", and with it these grants: " + commas(lists.Map(lost, func(g juju.Grant) string { return g.User + "=" + g.Access.String() }))
	}
	return f
}

// namesake warns of a fault by which removing an offer deletes the records of whatever else has its name.
func (j *judge) namesake(offer *plan.Offer, stakes []stake) {
	status := offer.Model.Status.Value
	var consumed []string
	for _, relation := range j.index.relationsOf(offer.Model, offer.URL.Name, "") {
		if _, far, _ := relation.From(offer.URL.Name); status.SAAS[far.Application].Name != "" {
			consumed = append(consumed, far.Application)
		}
	}
	detail := fmt.Sprintf("the offer has the name of application %s, which itself consumes %s", offer.URL.Name, prose.List(lists.Set(consumed)))
	_, isSAAS := status.SAAS[offer.URL.Name]
	if isSAAS {
		detail = fmt.Sprintf("%s also has a SAAS called %s", offer.Model.Ref, offer.URL.Name)
	}
	if len(consumed) > 0 || isSAAS {
		j.report(Finding{
			Status:  Warn,
			Subject: offer.URL.String(),
			Detail:  detail,
			Why:     "Removing such an offer has been reported to cost the model secrets that other models share with it: https://github.com/juju/juju/pull/23034",
			Fix:     []string{advice("Leave out --offers, or upgrade %s to its latest patch release first.", offer.URL.Model.Controller)},
		}, stakes...)
	}
}

// leftovers finds connections from the request's models that no relation there accounts for.
func (j *judge) leftovers(offer *plan.Offer, names modelNames, stakes []stake) {
	spare := map[juju.UUID]int{}
	for _, saas := range offer.SAAS {
		spare[saas.Model.UUID] -= len(saas.Others) + len(lists.Filter(saas.Relations, exists))
	}
	connections := map[juju.UUID][]state.Connection{}
	for _, c := range offer.Existing.Connections.Value {
		if _, ours := spare[c.Model]; ours {
			spare[c.Model]++
			connections[c.Model] = append(connections[c.Model], c)
		}
	}
	for _, model := range slices.Sorted(maps.Keys(connections)) {
		if spare[model] <= 0 {
			continue
		}
		f := Finding{
			Status:  Warn,
			Subject: offer.URL.String(),
			Detail: fmt.Sprintf("offer %s counts %s more than %s has relations to it: %s", offer.URL.Name,
				prose.Count(spare[model], "connection"), names[model], prose.List(lists.Map(connections[model], names.describe))),
			Why: "A connection can outlive its consumer, and Juju will not remove an offer that has one. " + neverForce,
			Fix: []string{inModel(offer.Model.Ref, "offers", offer.URL.Name)},
		}
		if spare[model] == len(connections[model]) {
			f.Fix = append([]string{advice("If it lingers, remove it from the offering side:")},
				withheld(capped(lists.Map(connections[model], func(c state.Connection) string { return removeRelation(offer.Model.Ref, c.RelationID) }))...)...)
		}
		j.report(f, stakes...)
	}
}
