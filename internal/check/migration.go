package check

import (
	"juju-xrel/internal/finding"
	"juju-xrel/internal/state"
)

// Migration is the check on what a move to another controller would break, or has left undone.
const Migration finding.ID = "migration"

// migrationCheck has nothing to say of a request. Package doctor finds all that it reports.
var migrationCheck = Check{
	ID:        Migration,
	Question:  "Would the model, its users and its relations survive a move to another controller?",
	Judges:    Additions,
	Endpoints: NoEndpoint,
	Reads:     state.KindUsers | state.KindClouds | state.KindSecretBackends | state.KindRecords,
	InDoctor:  DoctorUse{Only: true, Reports: MigrationObstacles},
	Run:       func(*Input) []Finding { return nil },
}
