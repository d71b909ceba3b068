package check

import (
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func modelReady(j *judge) {
	removing := j.plan.Goal.Removes()
	for _, o := range lists.Filter(j.plan.Obstacles, j.migrating) {
		// With the model unread there is no step to send, so this cannot be waived.
		j.modelState(j.index.models[o.Model], []stake{{Pending: true}})
	}
	for model, offers := range lists.GroupBy(j.plan.Offers, func(o *plan.Offer) *topology.Model { return o.Model }) {
		var own, all []stake
		for _, offer := range offers {
			for _, step := range append([]*plan.Step{offer.Step}, offer.Grants...) {
				if step.Pending() {
					own = append(own, onStep(offer, step))
				}
			}
			all = append(all, onStep(offer, nil))
			// A removal cleans the consuming side whatever state the other is in.
			if !removing {
				all = append(all, on(offer.Relations...)...)
			}
		}
		if all = append(all, own...); removing && len(own) == 0 {
			continue
		}
		j.modelState(model, all)
		j.offeringBlocks(model, own)
	}
	for model, relations := range lists.GroupBy(j.relations, consumingModel) {
		j.modelState(model, on(relations...))
		j.consumingBlocks(model, on(relations...))
	}
	if !removing {
		j.dyingApplications()
		j.movedOffers()
	}
	j.otherwisePass(len(j.plan.Offers) > 0, "no model is blocked, migrating or dying")
}

func (j *judge) modelState(model *topology.Model, stakes []stake) {
	f := Finding{Status: Fail, Subject: model.Ref.String()}
	switch {
	case model.Migration != "":
		f.Detail = fmt.Sprintf("%s is being migrated to another controller (%s)", model.Ref, model.Migration)
		f.Why = "Juju refuses changes meanwhile, and a SAAS made now would point at the controller that the model is leaving."
		f.Fix = []string{advice("Wait for the migration to end, then name the model by its new controller."), shell.Command("juju", "show-model", model.Ref.String())}
	case model.Dying:
		f.Detail = fmt.Sprintf("%s is being destroyed", model.Ref)
		f.Why = "Its applications, offers and relations are going with it."
		f.Fix = []string{advice("Use another model, or wait until this one has gone and make it again.")}
		if j.plan.Goal.Removes() {
			f.Status, f.Fix = Warn, []string{advice("There may be nothing left to remove once it has gone.")}
		}
	case !model.Listed:
		j.unread(unreadModel(model, "the state of the model", model.Controller.Models.Err(), juju.ModelRead, "A model that is migrating or being destroyed cannot take a new relation."), stakes...)
		return
	default:
		return
	}
	j.report(f, stakes...)
}

// block finds the one that covers the plan's kind of change.
func (j *judge) block(model *topology.Model) (Finding, bool) {
	for _, block := range model.Blocks.Value {
		if block.Kind == state.BlockAll || block.Kind == state.BlockRemove && j.plan.Goal.Removes() {
			f := Finding{
				Subject: model.Ref.String(),
				Detail:  fmt.Sprintf("someone has run juju disable-command %s in %s", block.Kind, model.Ref),
				Fix:     unblock(model.Ref, block.Kind),
			}
			if block.Message != "" {
				f.Detail += ", saying: " + block.Message
			}
			return f, true
		}
	}
	return Finding{}, false
}

func unblock(model juju.ModelRef, kind state.BlockKind) []string {
	return []string{advice("Once whoever set the block agrees:"), inModel(model, "enable-command", string(kind))}
}

func (j *judge) consumingBlocks(model *topology.Model, stakes []stake) {
	const why = "Juju refuses to change a blocked model's SAASes and relations."
	if f, blocked := j.block(model); blocked {
		f.Status, f.Why = Fail, why
		j.report(f, stakes...)
	} else if !model.Blocks.Known() {
		j.unread(unreadModel(model, "the model's blocks", model.Blocks.Err(), juju.ModelRead, why), stakes...)
	}
}

func (j *judge) offeringBlocks(model *topology.Model, stakes []stake) {
	const why = "Juju does not apply blocks to offers and grants, so this plan would change a model that was meant to be left alone."
	if f, blocked := j.block(model); blocked && len(stakes) > 0 {
		f.Status, f.Why = Warn, why
		j.report(f, stakes...)
	} else if model.Listed && !model.Blocks.Known() {
		j.unread(unreadModel(model, "the model's blocks", model.Blocks.Err(), juju.ModelRead, why), stakes...)
	}
}

func (j *judge) dyingApplications() {
	dying := func(s side, stakes ...stake) {
		const why = "Juju relates only applications that are alive."
		if application, read := s.application(); !read && s.model.Listed {
			j.unread(s.unread("whether the offered application is being removed", why), stakes...)
		} else if application.Dying {
			j.report(Finding{
				Status:  Fail,
				Subject: s.whole(),
				Detail:  fmt.Sprintf("application %s is being removed", s.name),
				Why:     why,
				Fix:     []string{advice("Wait until it has gone, deploy it again, then run this again."), inModel(s.model.Ref, "status", s.name)},
			}, stakes...)
		}
	}
	for _, offer := range j.plan.Offers {
		dying(side{model: offer.Model, name: offer.Application, hidden: offer.Application == ""}, append(on(offer.Relations...), onStep(offer, offer.Step))...)
	}
	for _, r := range j.relations {
		dying(consumingSide(r), on(r)...)
	}
}

// movedOffers finds a SAAS that is connected to the offer and yet names another controller.
func (j *judge) movedOffers() {
	for saas, relations := range lists.GroupBy(j.relations, saasOf) {
		if saas.Existing == nil {
			continue
		}
		named, now := saas.Existing.URL.Model.Controller, saas.Offer.Model.Controller
		if old, known := j.snapshot.Store[named]; known && old != j.snapshot.Store[now.Name] && !now.JAAS {
			j.report(Finding{
				Status:  Warn,
				Subject: saas.Model.Ref.String() + "." + saas.Name,
				Detail:  fmt.Sprintf("SAAS %s names controller %s, but its offer is on %s", saas.Name, named, now.Name),
				Why:     "If the offering model was migrated, the consuming controller may still turn to the old one, for secrets above all. If that is only someone else's nickname, all is well.",
				Fix: append([]string{advice("If hooks fail with a redirection error, upgrade %s. Failing that:", saas.Model.Controller.Name)},
					withheld(replaceSAAS(saas.Model.Ref, saas.Name, j.index.relationsOf(saas.Model, saas.Name, ""))...)...),
			}, on(relations...)...)
		}
	}
}
