package doctor

import (
	"juju-xrel/internal/check"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/topology"
)

// awaitingFaults names the faults of each release in scope, if there is no relation to show which of them matter.
func awaitingFaults(in *check.Input) []finding.Finding {
	if len(in.Plan.Relations()) > 0 {
		return nil
	}
	inScope := lists.Filter(in.Graph.Models, func(model *topology.Model) bool { return model.InScope })
	return releases.Awaiting(inScope)
}
