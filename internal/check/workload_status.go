package check

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

func workloadStatusCheck() Check {
	return Check{
		ID:          "workload-status",
		Question:    "Is a workload at either end blocked, waiting or in error?",
		About:       OnRelations,
		Judges:      Additions,
		Needs:       ConsumingSideOnly,
		MayUseFacts: true,
		InDoctor:    DoctorUse{EveryRelation: true},
		Run:         checkWorkloadStatus,
	}
}

func checkWorkloadStatus(in *Input) []Finding {
	if len(in.Wanted) == 0 {
		return nil
	}
	var findings []Finding
	for _, r := range in.Wanted {
		for _, trouble := range troubleOf(r) {
			findings = append(findings, explainTrouble(trouble).Affects(finding.Affecting(r)...))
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
		f.Cause = finding.CauseOf("hook", ref.String())
	}
	return f
}
