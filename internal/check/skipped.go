package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/plan"
)

// orSkipped keeps a check from passing, or from saying nothing, when part of the request never reached it.
func (in *Input) orSkipped(c Check, findings []Finding) []Finding {
	unresolved := in.Plan.Obstacles
	// The names are judged before anything can be left out.
	if len(unresolved) == 0 || c.ID == "target" {
		return findings
	}
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Status != Pass }) {
		return findings
	}
	subject := listOf(unresolved, func(o plan.Obstacle) string { return o.Offer.String() })
	return []Finding{{
		Status:  Unknown,
		Skipped: true,
		Subject: subject,
		Detail:  fmt.Sprintf("not run in full, because the request for %s could not be resolved", subject),
		Why:     "The check needs to know which applications and endpoints are meant.",
		Fixes:   []Fix{advise("Put right what has failed, then run this again.")},
	}}
}
