package doctor

import (
	"juju-xrel/internal/check"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/topology"
)

// faultsBeforeUse names the faults of each controller's release, if there is no relation to show which of them matter.
// That one model or offer has no relation says nothing of its controller.
func faultsBeforeUse(in *check.Input) []finding.Finding {
	if len(in.Plan.Relations()) > 0 {
		return nil
	}
	var inScope []*topology.Model
	controllerOf := func(model *topology.Model) *topology.Controller { return model.Controller }
	for controller, models := range lists.GroupBy(in.Graph.Models, controllerOf) {
		if in.Graph.WhollyInScope(controller) {
			inScope = append(inScope, models...)
		}
	}
	return releases.FaultsBeforeUse(inScope)
}
