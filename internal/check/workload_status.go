package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var workloadStatusCheck = Check{
	ID:          "workload-status",
	Question:    "Is a workload at either end blocked, waiting or in error?",
	About:       OnRelations,
	Judges:      Additions,
	Needs:       ConsumingSideOnly,
	MayUseFacts: true,
	InDoctor:    DoctorUse{EveryRelation: true},
	Run:         checkWorkloadStatus,
}

func checkWorkloadStatus(in *Input) []Finding {
	if len(in.Wanted) == 0 {
		return nil
	}
	var findings []Finding
	for _, r := range in.Wanted {
		for _, trouble := range troubleOf(r) {
			findings = append(findings, explainTrouble(trouble).Affects(finding.Affecting(r)))
		}
	}
	for offered, relations := range lists.GroupBy(lists.Filter(in.Wanted, plan.IsNew), plan.OfferingSide) {
		if fact, found := offered.CharmFact(catalog.RefusesOffer); found && !servesConsumers(offered) {
			findings = append(findings, refusesOffer(offered, fact, relations))
		}
	}
	return in.orPass(findings, "no related workload is blocked, waiting or in error")
}

func troubleOf(r *plan.Relation) []topology.Trouble {
	if plan.Exists(r) {
		return r.Link().Workload()
	}
	// A charm is often blocked for want of the very relation that is planned, so only an error counts.
	var all []topology.Trouble
	for _, s := range []topology.Side{plan.ConsumingSide(r), plan.OfferingSide(r)} {
		application, _ := s.Application()
		all = append(all, topology.End{Application: application, Model: s.Model}.Trouble()...)
	}
	return lists.Filter(all, topology.Trouble.InError)
}

// servesConsumers reports whether an application has a consumer already, and is none the worse for it.
func servesConsumers(offered topology.Side) bool {
	application, _ := offered.Application()
	joined := func(c state.Connection) bool { return c.Status == state.Joined }
	inUse := func(offer *state.Offer) bool { return slices.ContainsFunc(offer.Connections.Value, joined) }
	troubles := topology.End{Application: application, Model: offered.Model}.Trouble()
	return len(troubles) == 0 && slices.ContainsFunc(offered.Model.OffersOf(offered.Name), inUse)
}

func refusesOffer(offered topology.Side, fact catalog.CharmFact, relations []*plan.Relation) Finding {
	swapped := lists.Map(relations, func(r *plan.Relation) command.Line {
		return command.Xrel("plan", plan.ConsumingSide(r).String(), offered.String())
	})
	f := Finding{
		Status:   Warn,
		Subject:  offered.ApplicationName(),
		Detail:   offered.Name + " " + fact.Effect,
		Why:      "That is the charm's own rule. Juju makes the relation all the same.",
		Fixes:    []Fix{command.Advise("Swap the sides:").Run(swapped...)},
		Affected: finding.Affecting(relations...),
	}
	if fact.Option != "" {
		allow := command.InModel(offered.Model.Ref, "config", offered.Name, fact.Option)
		f.Fixes = append(f.Fixes, command.Advise("Or lift the rule, unless you have already:").Run(allow).AsConditional())
	}
	return f
}

func explainTrouble(trouble topology.Trouble) Finding {
	ref := trouble.Application
	f := Finding{
		Status:  Warn,
		Subject: ref.String(),
		Detail:  trouble.String(),
		Why: "Juju has done its part, but the charm says that its workload is not ready. " +
			"That may have nothing to do with this relation.",
		Fixes: []Fix{command.Advise("The charm's message says what it needs. Its log may say more:").
			Run(command.DebugLog(ref.Model))},
	}
	switch {
	case trouble.Mirrored:
		f.Fixes = []Fix{command.Advise("Ask an admin of %s to look at the offered application.", ref.Model)}
	case trouble.InError() && len(trouble.Units) > 0:
		f.Why = fmt.Sprintf("A unit in error runs no other hook. Any other unit of %s can still take part.", ref.Name)
		f.Fixes = command.HookLogFixes(ref.Model, trouble.Units[0])
		f.Cause = diagnose.HookCause(ref.Model, ref.Name)
	}
	return f
}
