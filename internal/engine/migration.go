package engine

import (
	"cmp"
	"fmt"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Migration asks what would get worse if a model were on another controller. Juju's own dry run
// is never used: an older controller ignores that flag, and migrates the model.
type Migration struct {
	Model  juju.ModelRef
	Target string
	// Probe also tries the addresses from each consuming controller.
	Probe bool
}

// Examine implements Examiner. It reads twice, since the model's relations show which routes it would need.
func (m Migration) Examine(read ReadFunc) (*doctor.Examination, error) {
	query := Doctor{Scopes: []juju.Scope{{Model: m.Model}}}.Query(nil)
	query.MigrationTarget.Controller = m.Target
	graph, err := read(query)
	if err != nil {
		return nil, err
	}
	move, err := m.resolve(graph)
	if err != nil {
		return nil, err
	}

	query.MigrationTarget = observe.MigrationTarget{Controller: m.Target, Model: m.Model, Users: move.Users()}
	for _, route := range move.Routes(graph) {
		query.Routes = append(query.Routes, observe.Route{Consumer: route.Consumer.Name, Offerer: route.Offerer.Name})
	}
	if m.Probe {
		query.Kinds |= state.KindProbes
	}
	if graph, err = read(query); err != nil {
		return nil, err
	}
	if move, err = m.resolve(graph); err != nil {
		return nil, err
	}
	return doctor.ExamineMigration(graph, move), nil
}

// resolve fails unless both the model and the target could be read: with either missing there is nothing to say.
func (m Migration) resolve(graph *topology.Graph) (doctor.Migration, error) {
	err := cmp.Or(
		unanswered(graph, []string{m.Model.Controller, m.Target}),
		graph.Controllers[m.Model.Controller].Models.Err(),
		checkModelFound(graph, m.Model),
	)
	if err != nil {
		return doctor.Migration{}, err
	}
	move := doctor.Migration{Model: graph.Targets[m.Model].Model, Target: graph.Controllers[m.Target]}
	switch {
	case move.Model.Controller == move.Target:
		return move, InputError{fmt.Errorf("%s is on %s already", move.Model.Ref, m.Target)}
	case move.Model.IsController:
		return move, InputError{fmt.Errorf("%s is a controller's own model, which cannot be migrated", move.Model.Ref)}
	case !move.Model.Status.Known():
		return move, fmt.Errorf("cannot read %s: %s", move.Model.Ref, move.Model.Status.Why())
	}
	return move, nil
}
