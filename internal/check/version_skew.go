package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var versionSkewCheck = Check{
	ID:          "version-skew",
	Question:    "Have these Juju releases been reported to fail together?",
	Judges:      Additions,
	Endpoints:   NoEndpoint,
	Reads:       state.KindCharms | state.KindSharedSecrets,
	MayUseFacts: true,
	InDoctor:    DoctorUse{Forecasts: true, Reports: ReleaseFaults},
	Run:         checkVersionSkew,
}

func checkVersionSkew(in *Input) []Finding {
	var findings []Finding
	for _, offer := range in.Offers {
		found := untriedRelease(offer.Model)
		findings = append(findings, finding.EachAffects(found, finding.AffectingOffer(offer))...)
	}
	for _, r := range in.Wanted {
		found := slices.Concat(untriedRelease(r.Offer.Model), untriedRelease(r.Model))
		if r.Offer.Model.Controller.JAAS && !r.Offer.Model.Listed {
			const why = "JAAS shows the Juju version only for the models that it lists."
			found = append(found, unread.Model(r.Offer.Model, "the offering controller's release", nil, juju.ModelRead,
				why))
		} else {
			found = append(found, releases.Faults(plan.OfferingSide(r), plan.ConsumingSide(r), r.Link())...)
		}
		findings = append(findings, finding.EachAffects(found, finding.Affecting(r))...)
	}
	if in.Doctor != nil {
		findings = append(findings, releases.LaterFaults(in.Wanted)...)
	}
	if len(in.Wanted) == 0 {
		return findings
	}
	return in.orPass(findings, "no trouble is known between these versions")
}

func untriedRelease(model *topology.Model) []Finding {
	if !model.Release().Untried() {
		return nil
	}
	return []Finding{{
		Status:  Warn,
		Subject: releases.ControllerOf(model),
		Detail: fmt.Sprintf("%s runs Juju %s, which is newer than any release that juju-xrel knows",
			releases.ControllerOf(model), model.Release()),
		Why:   "It is treated as 4.0. A check may miss something that has changed since.",
		Fixes: []Fix{command.Advise("Look for a newer juju-xrel, and read the plan with extra care.")},
	}}
}
