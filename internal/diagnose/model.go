package diagnose

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/topology"
)

// BusyModel gives the failure for a model that is being migrated or destroyed, if it is.
func BusyModel(model *topology.Model) (finding.Finding, bool) {
	f := finding.Finding{Status: finding.Fail, Subject: model.Ref.String()}
	switch {
	case model.Migration != "":
		f.Detail = fmt.Sprintf("%s is being migrated to another controller (%s)", model.Ref, model.Migration)
		f.Why = "Juju refuses changes meanwhile, " +
			"and a SAAS made now would point at the controller that the model is leaving."
		wait := command.Advise("Wait for the migration to end, then name the model by its new controller.")
		f.Fixes = []command.Fix{wait.Run(command.Line{"juju", "show-model", model.Ref.String()})}
	case model.Dying:
		f.Detail = fmt.Sprintf("%s is being destroyed", model.Ref)
		f.Why = "Its applications, offers and relations are going with it."
		f.Fixes = []command.Fix{command.Advise("Use another model, or wait until this one has gone and make it again.")}
	default:
		return finding.Finding{}, false
	}
	return f, true
}
