package main

import (
	"strings"
	"testing"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/render"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// With one cause, a terminal gets no more lines for 500 models than for 20, and they fit its screen.
func TestOneCauseIsAsShortForAnyFleet(t *testing.T) {
	t.Parallel()
	editSAAS := func(fault state.SAASFault, message string) func(*state.Estate) {
		return func(estate *state.Estate) {
			for _, model := range estate.Controllers["south"].Hosted {
				saas := model.Status.Value.SAAS["server"]
				saas.Fault, saas.Status, saas.Message = fault, "error", message
				model.Status.Value.SAAS["server"] = saas
			}
		}
	}
	for cause, spoil := range map[string]func(*state.Estate){
		"a cut route":    editSAAS(state.SAASNoPath, "unable to connect to API: i/o timeout"),
		"a remade offer": editSAAS(state.SAASTerminated, "offer has been removed"),
		"a suspension": func(estate *state.Estate) {
			for _, model := range estate.Controllers["north"].Hosted {
				for i := range model.Offers.Value[0].Connections.Value {
					model.Offers.Value[0].Connections.Value[i].Status = state.Suspended
				}
			}
		},
	} {
		reports := func(models int) (status, examined string) {
			estate := fleetEstate(models, 1)
			for key, model := range estate.Controllers["south"].Hosted {
				model.InScope = true
				estate.Controllers["south"].Hosted[key] = model
			}
			spoil(&estate)
			e, screen := doctor.Examine(topology.New(estate), nil), render.Screen{Width: 80}
			// This estate has few facts, which the other checks would each complain of.
			e.Findings = lists.Filter(e.Findings, finding.Finding.Blocks)
			return render.Status(screen, e.Survey), render.Doctor(screen, e)
		}
		smallStatus, smallDoctor := reports(20)
		largeStatus, largeDoctor := reports(500)
		for small, large := range map[string]string{smallStatus: largeStatus, smallDoctor: largeDoctor} {
			rows := strings.Count(large, "\n")
			if rows > strings.Count(small, "\n") || rows > 23 || !strings.Contains(large, "\nWorst: 500 relations: ") {
				t.Errorf("%s: with 20 models\n%s\nand with 500\n%s", cause, small, large)
			}
		}
	}
}
