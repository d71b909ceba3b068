package check

import (
	"slices"

	"juju-xrel/internal/check/impact"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

var removalImpactCheck = Check{
	ID:       "removal-impact",
	Question: "Does anyone else depend on what is to be removed?",
	Judges:   Removals | Suspensions,
	// A model's egress-subnets help to tell which connection is which relation's.
	Reads: state.KindModelConfig,
	Needs: ConsumingSideOnly,
	Run:   checkRemovalImpact,
}

func checkRemovalImpact(in *Input) []Finding {
	traps := impact.OfTraps(in.Leaving)
	switch goal := in.Plan.Goal; {
	case in.Plan.Terraform != nil:
		// Terraform would carry the removal out, so a failure bears on the whole run.
		return finding.EachAffects(impact.OfTerraform(in.Plan.Terraform), []finding.Affected{{Pending: true}})
	case in.Plan.Moving != nil:
		return slices.Concat(traps, impact.OfLikelyTies(in.Plan), impact.OfMove(in.Graph, in.Plan.Moving))
	case goal == plan.Suspend:
		return impact.OfSuspension(in.Plan)
	case len(in.LeavingOffers) == 0:
		return nil
	case goal == plan.Repair:
		return impact.OfRepair(in.Leaving, in.Wanted)
	case goal == plan.Prune:
		findings := slices.Concat(traps, impact.OfPrune(in.Graph, in.Plan, in.LeavingOffers))
		return in.orPass(findings, "the listings are whole, and the prune is within its limit")
	}
	findings := slices.Concat(traps, impact.OfLikelyTies(in.Plan), impact.OfRemoval(in.Graph, in.LeavingOffers))
	return in.orPass(findings, "nothing is removed that anyone else uses")
}
