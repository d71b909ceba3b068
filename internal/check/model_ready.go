package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func modelReadyCheck() Check {
	return Check{
		ID:               "model-ready",
		Question:         "Are both models and applications in a state to take a change?",
		Judges:           Additions | Removals,
		WithoutEndpoints: true,
		Reads:            state.KindBlocks,
		Run:              checkModelReady,
	}
}

// modelUse is what a plan needs of one model, in one of its two roles.
type modelUse struct {
	model    *topology.Model
	affected []Affected
	// removal says that these parts of the plan take something away.
	removal bool
}

func checkModelReady(in *Input) []Finding {
	var findings []Finding
	for _, o := range lists.Filter(in.Plan.Obstacles, in.dueToMigration) {
		// With the model unread there is no step to send, so this cannot be ignored.
		use := modelUse{model: in.model(o.Model()), affected: []Affected{{Pending: true}}}
		findings = append(findings, modelLife(use)...)
	}
	for _, use := range offeringUses(in) {
		findings = append(findings, modelLife(use)...)
		findings = append(findings, offeringBlocks(use)...)
	}
	for _, relations := range [][]*plan.Relation{in.wanted, in.leaving} {
		for model, group := range lists.GroupBy(relations, consumingModel) {
			use := modelUse{model: model, affected: affecting(group...), removal: group[0].Offer.Leaving}
			findings = append(findings, modelLife(use)...)
			findings = append(findings, consumingBlocks(use)...)
		}
	}
	findings = append(findings, dyingApplications(in)...)
	findings = append(findings, movedOffers(in)...)
	if len(in.Plan.Offers)+len(in.wanted) == 0 {
		return findings
	}
	return in.orPass(findings, "no model is blocked, migrating or dying")
}

func offeringUses(in *Input) []modelUse {
	var uses []modelUse
	for _, offer := range in.offers {
		affected := []Affected{affectingOffer(offer, changesOffer(offer))}
		uses = append(uses, modelUse{model: offer.Model, affected: affected})
	}
	for model, relations := range lists.GroupBy(in.wanted, offeringModel) {
		uses = append(uses, modelUse{model: model, affected: affecting(relations...)})
	}
	// A removal cleans the consuming side whatever state the other is in.
	for _, offer := range lists.Filter(in.leavingOffers, changesOffer) {
		affected := []Affected{affectingOffer(offer, true)}
		uses = append(uses, modelUse{model: offer.Model, affected: affected, removal: true})
	}
	return uses
}

// changesOffer reports whether a step is to be sent to the offering model.
func changesOffer(offer *plan.Offer) bool {
	return offer.Step.Pending() || len(pendingGrants(offer)) > 0 || len(pendingRevokes(offer)) > 0
}

func modelLife(use modelUse) []Finding {
	model := use.model
	var f Finding
	switch {
	case model.Migration != "":
		f = migrating(model)
		f.Status = failIfPending(use.affected)
	case model.Dying:
		f = Finding{
			Status:  Fail,
			Subject: model.Ref.String(),
			Detail:  fmt.Sprintf("%s is being destroyed", model.Ref),
			Why:     "Its applications, offers and relations are going with it.",
			Fixes:   []Fix{advise("Use another model, or wait until this one has gone and make it again.")},
		}
		if use.removal {
			f.Status = Warn
			f.Fixes = []Fix{advise("There may be nothing left to remove once it has gone.")}
		}
	case !model.Listed:
		const why = "A model that is migrating or being destroyed cannot take a new relation."
		f = unreadModel(model, "the state of the model", model.Controller.Models.Err(), juju.ModelRead, why)
	default:
		return nil
	}
	return []Finding{f.affects(use.affected...)}
}

// failIfPending is for what stops a change and harms nothing that exists.
func failIfPending(affected []Affected) Status {
	if anyPending(affected) {
		return Fail
	}
	return Warn
}

func migrating(model *topology.Model) Finding {
	wait := advise("Wait for the migration to end, then name the model by its new controller.")
	return Finding{
		Subject: model.Ref.String(),
		Detail:  fmt.Sprintf("%s is being migrated to another controller (%s)", model.Ref, model.Migration),
		Why: "Juju refuses changes meanwhile, " +
			"and a SAAS made now would point at the controller that the model is leaving.",
		Fixes: []Fix{wait.run(Command{"juju", "show-model", model.Ref.String()})},
	}
}

func consumingBlocks(use modelUse) []Finding {
	return blocks(use, failIfPending(use.affected), "Juju refuses to change a blocked model's SAASes and relations.")
}

func offeringBlocks(use modelUse) []Finding {
	use.affected = lists.Filter(use.affected, func(a Affected) bool { return a.Relation == nil && a.Pending })
	if len(use.affected) == 0 || !use.model.Listed {
		return nil
	}
	return blocks(use, Warn, "Juju does not apply blocks to offers and grants, "+
		"so this plan would change a model that was meant to be left alone.")
}

// blocks reports those that cover this kind of change. Lifting one leaves the others, so one finding names them all.
func blocks(use modelUse, status Status, why string) []Finding {
	model := use.model
	if !model.Blocks.Known() && anyPending(use.affected) {
		f := unreadModel(model, "the model's blocks", model.Blocks.Err(), juju.ModelRead, why)
		return []Finding{f.affects(use.affected...)}
	}
	covering := lists.Filter(model.Blocks.Value, func(b state.Block) bool {
		return b.Kind == state.BlockAll || b.Kind == state.BlockRemove && use.removal
	})
	if len(covering) == 0 {
		return nil
	}
	kinds := lists.Map(covering, func(b state.Block) state.BlockKind { return b.Kind })
	named := listOf(kinds, func(kind state.BlockKind) string { return string(kind) })
	f := Finding{
		Status:   status,
		Subject:  model.Ref.String(),
		Detail:   fmt.Sprintf("someone has run juju disable-command %s in %s", named, model.Ref),
		Why:      why,
		Fixes:    []Fix{unblockFix(model.Ref, kinds...)},
		Affected: use.affected,
	}
	if explained := lists.Filter(covering, func(b state.Block) bool { return b.Message != "" }); len(explained) > 0 {
		f.Detail += ", saying: " + listOf(explained, func(b state.Block) string { return b.Message })
	}
	return []Finding{f}
}

func unblockFix(model juju.ModelRef, kinds ...state.BlockKind) Fix {
	fix := advise("Once whoever set the block agrees:")
	for _, kind := range slices.Sorted(slices.Values(kinds)) {
		fix = fix.run(modelCommand(model, "enable-command", string(kind)))
	}
	return fix
}

func dyingApplications(in *Input) []Finding {
	var findings []Finding
	for _, offer := range in.offers {
		offered := side{model: offer.Model, name: offer.Application, hidden: offer.Application == ""}
		affected := append(affecting(offer.Relations...), affectingOffer(offer, offer.Step.Pending()))
		findings = append(findings, dyingApplication(offered, affected)...)
	}
	for _, r := range in.wanted {
		// An application that was not found is for the target check.
		if _, found := consumingSide(r).application(); found {
			findings = append(findings, dyingApplication(consumingSide(r), affecting(r))...)
		}
	}
	return findings
}

func dyingApplication(s side, affected []Affected) []Finding {
	const why = "Juju relates only applications that are alive."
	application, read := s.application()
	switch {
	case !read && (s.hidden || !s.model.Status.Known()):
		return []Finding{s.unread("whether the offered application is being removed", why).affects(affected...)}
	case !application.Dying:
		return nil
	}
	// The status has no selector, which the first releases of 4.0 refuse.
	wait := advise("Wait until it has gone, deploy it again, then run this again.")
	return []Finding{{
		Status:   Fail,
		Subject:  s.whole(),
		Detail:   fmt.Sprintf("application %s is being removed", s.name),
		Why:      why,
		Fixes:    []Fix{wait.run(modelCommand(s.model.Ref, "status"))},
		Affected: affected,
	}}
}

// movedOffers finds a SAAS that is connected to the offer and yet names another controller.
func movedOffers(in *Input) []Finding {
	var findings []Finding
	for saas, relations := range lists.GroupBy(in.wanted, saasOf) {
		if saas.Existing == nil {
			continue
		}
		named, host := saas.Existing.URL.Model.Controller, saas.Offer.Model.Controller
		uuid, inStore := in.Graph.Store[named]
		if !inStore || uuid == in.Graph.Store[host.Name] || host.JAAS {
			continue
		}
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: saasSubject(saas.Model, saas.Name),
			Detail:  fmt.Sprintf("SAAS %s names controller %s, but its offer is on %s", saas.Name, named, host.Name),
			Why: "If the offering model was migrated, the consuming controller may still turn to the old one, " +
				"for secrets above all. If that is only someone else's nickname, all is well.",
			Fixes: []Fix{
				advise("If hooks fail with a redirection error, upgrade %s. Failing that:", saas.Model.Controller.Name),
				replaceSAASFix(saas.Model, saas.Name),
			},
			Affected: affecting(relations...),
		})
	}
	return findings
}
