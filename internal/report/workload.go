package report

import (
	"juju-xrel/internal/lists"
	"juju-xrel/internal/topology"
)

// Workload is an end of a relation whose charm says that it is blocked, waiting or in error.
type Workload struct {
	Application string   `json:"application" yaml:"application"`
	Units       []string `json:"units,omitempty" yaml:"units,omitempty"`
	Status      string   `json:"status" yaml:"status"`
	Message     string   `json:"message,omitempty" yaml:"message,omitempty"`
}

func newWorkload(troubles []topology.Trouble) []Workload {
	return lists.Map(troubles, func(t topology.Trouble) Workload {
		return Workload{Application: t.Application.String(), Units: t.Units, Status: t.Status, Message: t.Message}
	})
}
