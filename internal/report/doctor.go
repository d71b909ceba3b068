package report

import (
	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
)

// Doctor is the document of the doctor command: that of status, with the checks and the routes.
type Doctor struct {
	Status `yaml:",inline"`
	Checks []Check `json:"checks" yaml:"checks"`
	Routes []Route `json:"routes" yaml:"routes"`
	// OldControllers are those that models have migrated from. It is set only if a whole controller is in scope.
	OldControllers []OldController `json:"old-controllers,omitempty" yaml:"old-controllers,omitempty"`
	// Migration is set with --migrate. Checks and Routes then tell of the estate after the move.
	Migration *Migration `json:"migration,omitempty" yaml:"migration,omitempty"`
}

// Route is the verdict on the way from one controller to another.
type Route struct {
	Consumer string `json:"consumer" yaml:"consumer"`
	Offerer  string `json:"offerer" yaml:"offerer"`
	Status   string `json:"status" yaml:"status"`
	// Evidence is empty if nothing could be judged.
	Evidence  finding.Evidence `json:"evidence" yaml:"evidence"`
	Relations int              `json:"relations" yaml:"relations"`
}

// NewDoctor describes an examination.
func NewDoctor(e *doctor.Examination) *Doctor {
	return &Doctor{
		Status:         *NewStatus(e.Survey),
		Checks:         orEmpty(lists.Map(e.Findings, NewCheck)),
		Routes:         orEmpty(lists.Map(e.Routes, newRoute)),
		OldControllers: lists.Map(e.OldControllers, newOldController),
		Migration:      newMigration(e.Migration),
	}
}

func newRoute(r doctor.RouteVerdict) Route {
	return Route{
		Consumer: r.Consumer.Name, Offerer: r.Offerer.Name,
		Status: r.Status.String(), Evidence: r.Evidence, Relations: r.Relations,
	}
}
