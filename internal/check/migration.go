package check

import "juju-xrel/internal/state"

// migrationCheck has nothing to say of a request. Package doctor finds all that it reports.
func migrationCheck() Check {
	return Check{
		ID:               "migration",
		Question:         "Would the model, its users and its relations survive a move to another controller?",
		Judges:           Additions,
		WithoutEndpoints: true,
		Reads:            state.KindUsers | state.KindClouds | state.KindSecretBackends | state.KindRecords,
		InDoctor:         DoctorUse{Only: true, Reports: MigrationObstacles},
		Run:              func(*Input) []Finding { return nil },
	}
}
