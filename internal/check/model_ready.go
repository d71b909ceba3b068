package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var modelReadyCheck = Check{
	ID:        "model-ready",
	Question:  "Are both models and applications in a state to take a change?",
	Judges:    Additions | Removals | Suspensions | Resumptions,
	Endpoints: NoEndpoint,
	Reads:     state.KindBlocks,
	// A block or a migration in the consuming model stops the change all the same.
	Needs:       BothSidesToPass,
	MayUseFacts: true,
	Run:         checkModelReady,
	InTerraform: TerraformUse{
		Advice: "Wait until the model and the application can take a change, then plan again.",
	},
}

// modelUse is what a plan needs of one model, in one of its two roles.
type modelUse struct {
	model    *topology.Model
	affected []finding.Affected
	// removal says that these parts of the plan take something away.
	removal bool
}

const modelsAreReady = "no model is blocked, migrating or dying"

func checkModelReady(in *Input) []Finding {
	if in.suspendsOrResumes() || in.Plan.Goal == plan.Repair {
		return in.orPass(lists.FlatMap(stepUses(in.Plan), modelUse.readyForChange), modelsAreReady)
	}
	var findings []Finding
	for _, o := range lists.Filter(in.Plan.Obstacles, in.dueToMigration) {
		// With the model unread there is no step to send, so this cannot be ignored.
		f, _ := diagnose.BusyModel(in.Model(o.Model()))
		f.Unconditional = true
		findings = append(findings, f)
	}
	for _, use := range offeringUses(in) {
		findings = append(findings, use.migratingOrDying()...)
		findings = append(findings, offeringBlocks(use)...)
	}
	for _, relations := range [][]*plan.Relation{in.Wanted, in.Leaving} {
		for model, group := range lists.GroupBy(relations, plan.ConsumingModel) {
			use := modelUse{model: model, affected: finding.Affecting(group...), removal: group[0].Offer.Leaving}
			findings = append(findings, use.readyForChange()...)
		}
	}
	findings = append(findings, dyingApplications(in)...)
	findings = append(findings, movedOffers(in)...)
	if len(in.Plan.Offers)+len(in.Wanted) == 0 {
		return findings
	}
	return in.orPass(findings, modelsAreReady)
}

func offeringUses(in *Input) []modelUse {
	var uses []modelUse
	for _, offer := range in.Offers {
		affected := []finding.Affected{{Offer: offer, Pending: changesOffer(offer)}}
		uses = append(uses, modelUse{model: offer.Model, affected: affected})
	}
	for model, relations := range lists.GroupBy(in.Wanted, plan.OfferingModel) {
		uses = append(uses, modelUse{model: model, affected: finding.Affecting(relations...)})
	}
	// A removal cleans the consuming side whatever state the other is in.
	for _, offer := range lists.Filter(in.LeavingOffers, changesOffer) {
		uses = append(uses, modelUse{model: offer.Model, affected: finding.AffectingOfferStep(offer), removal: true})
	}
	return uses
}

// changesOffer reports whether a step is to be sent to the offering model.
func changesOffer(offer *plan.Offer) bool {
	return offer.Step.Pending() || len(plan.PendingGrants(offer)) > 0 || len(plan.PendingRevokes(offer)) > 0
}

func (use modelUse) migratingOrDying() []Finding {
	model := use.model
	f, busy := diagnose.BusyModel(model)
	switch {
	case model.Migration != "":
		f.Status = failIfPending(use.affected)
	case busy && use.removal:
		f.Status, f.Fixes = Warn, []Fix{command.Advise("There may be nothing left to remove once it has gone.")}
	case busy:
	case !model.Listed:
		const why = "A model that is migrating or being destroyed cannot take a new relation."
		f = unread.Model(model, "the state of the model", model.Controller.Models.Err(), juju.ModelRead, why)
	default:
		return nil
	}
	return []Finding{f.Affects(use.affected)}
}

// failIfPending is for what stops a change and harms nothing that exists.
func failIfPending(affected []finding.Affected) finding.Status {
	if finding.AnyPending(affected) {
		return Fail
	}
	return Warn
}

func consumingBlocks(use modelUse) []Finding {
	return blocks(use, failIfPending(use.affected), "Juju refuses to change a blocked model's SAASes and relations.")
}

func offeringBlocks(use modelUse) []Finding {
	use.affected = lists.Filter(use.affected, func(a finding.Affected) bool { return a.Relation == nil && a.Pending })
	if len(use.affected) == 0 || !use.model.Listed {
		return nil
	}
	return blocks(use, Warn, "Juju does not apply blocks to offers and grants, "+
		"so this plan would change a model that was meant to be left alone.")
}

// blocks reports those that cover this kind of change. Lifting one leaves the others, so one finding names them all.
func blocks(use modelUse, status finding.Status, why string) []Finding {
	model := use.model
	if !model.Blocks.Known() && finding.AnyPending(use.affected) {
		f := unread.Model(model, "the model's blocks", model.Blocks.Err(), juju.ModelRead, why)
		return []Finding{f.Affects(use.affected)}
	}
	covering := lists.Filter(model.Blocks.Value, func(b state.Block) bool {
		return b.Kind == state.BlockAll || b.Kind == state.BlockRemove && use.removal
	})
	if len(covering) == 0 {
		return nil
	}
	kinds := lists.Map(covering, func(b state.Block) state.BlockKind { return b.Kind })
	named := prose.ListOf(kinds, func(kind state.BlockKind) string { return string(kind) })
	f := Finding{
		Status:   status,
		Subject:  model.Ref.String(),
		Detail:   fmt.Sprintf("someone has run juju disable-command %s in %s", named, model.Ref),
		Why:      why,
		Fixes:    []Fix{command.UnblockFix(model.Ref, kinds...)},
		Affected: use.affected,
	}
	if explained := lists.Filter(covering, func(b state.Block) bool { return b.Message != "" }); len(explained) > 0 {
		f.Detail += ", saying: " + prose.ListOf(explained, func(b state.Block) string { return b.Message })
	}
	return []Finding{f}
}

func dyingApplications(in *Input) []Finding {
	var findings []Finding
	for _, offer := range in.Offers {
		offered := topology.Side{Model: offer.Model, Name: offer.Application, Hidden: offer.Application == ""}
		findings = append(findings, dyingApplication(offered, finding.AffectingWholeOffer(offer))...)
	}
	for _, r := range in.Wanted {
		// An application that was not found is for the target check.
		if _, found := plan.ConsumingSide(r).Application(); found {
			findings = append(findings, dyingApplication(plan.ConsumingSide(r), finding.Affecting(r))...)
		}
	}
	return findings
}

func dyingApplication(s topology.Side, affected []finding.Affected) []Finding {
	const why = "Juju relates only applications that are alive."
	application, read := s.Application()
	switch {
	case !read && (s.Hidden || !s.Model.Status.Known()):
		return []Finding{unread.Application(s, "whether the offered application is being removed", why).Affects(affected)}
	case !application.Dying:
		return nil
	}
	// The status has no selector, which the first releases of 4.0 refuse.
	wait := command.Advise("Wait until it has gone, deploy it again, then run this again.")
	return []Finding{{
		Status:   Fail,
		Subject:  s.ApplicationName(),
		Detail:   fmt.Sprintf("application %s is being removed", s.Name),
		Why:      why,
		Fixes:    []Fix{wait.Run(command.InModel(s.Model.Ref, "status"))},
		Affected: affected,
	}}
}

// movedOffers finds a SAAS that is connected to the offer and yet names another controller, which does not redirect it.
func movedOffers(in *Input) []Finding {
	var findings []Finding
	for saas, relations := range lists.GroupBy(in.Wanted, plan.SAASOf) {
		if saas.Existing == nil {
			continue
		}
		named, host := saas.Existing.URL.Model.Controller, saas.Offer.Model.Controller
		uuid, inStore := in.Graph.Store[named]
		if !inStore || uuid == in.Graph.Store[host.Name] || host.JAAS || saas.Offer.Model.FormerHost() != nil {
			continue
		}
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: finding.SAASSubject(saas.Model, saas.Name),
			Detail:  fmt.Sprintf("SAAS %s names controller %s, but its offer is on %s", saas.Name, named, host.Name),
			Why: "If the offering model was migrated, the consuming controller may still turn to the old one, " +
				"for secrets above all. If that is only someone else's nickname, all is well.",
			Fixes: []Fix{
				command.Advise("If hooks fail with a redirection error, upgrade %s. Failing that:", saas.Model.Controller.Name),
				diagnose.ReplaceSAASFix(saas.Model, saas.Name),
			},
			Affected: finding.Affecting(relations...),
		})
	}
	return findings
}

// stepUses lists the models that a plan changes, where no request of relations says which those are.
func stepUses(p *plan.Plan) []modelUse {
	return lists.Map(p.ChangedModels(), func(changed plan.ChangedModel) modelUse {
		affected := lists.FlatMap(changed.Offers, finding.AffectingOfferStep)
		return modelUse{model: changed.Model, affected: affected, removal: changed.Removes}
	})
}

func (use modelUse) readyForChange() []Finding {
	return slices.Concat(use.migratingOrDying(), consumingBlocks(use))
}
