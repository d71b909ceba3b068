package check

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
)

// Run gives the findings of every check that applies.
func Run(snapshot *juju.Snapshot, p *plan.Plan) []Finding { return nil }

// Question gives the one line that says what a check asks.
func Question(id juju.CheckID) string { return "" }

// Rejudge judges the real consume details.
func Rejudge(snapshot *juju.Snapshot, saas *plan.SAAS, real juju.Advertised, dials map[string]juju.Dial) []Finding {
	return nil
}

// SAASError is a consume that Juju accepted and whose SAAS then reported a fault.
type SAASError struct{ SAAS juju.SAAS }

func (e SAASError) Error() string { return e.SAAS.Message }

// DiagnoseStep explains a failed step.
func DiagnoseStep(snapshot *juju.Snapshot, step *plan.Step, err error) Diagnosis {
	return Diagnosis{Cause: err.Error()}
}

// DiagnoseLink explains an unhealthy relation.
func DiagnoseLink(consuming, offering *juju.Model, link juju.Link, verdict juju.Assessment) Diagnosis {
	return Diagnosis{Cause: verdict.Detail}
}

// Published finds hosts in relation data that the other side cannot use.
func Published(consuming, offering *juju.Model, link juju.Link) []Finding { return nil }
