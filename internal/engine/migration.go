package engine

import (
	"cmp"
	"context"
	"fmt"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Migration asks what would get worse if some models were all on another controller. Juju's own dry run
// is never used: an older controller ignores that flag, and migrates the model.
type Migration struct {
	// Models has an entry with no name for all the models of a controller but its own.
	Models []juju.ModelRef
	Target string
	// Probe also tries the addresses from each consuming controller.
	Probe bool
}

// ExamineMigration reads twice, since the models' relations show which routes they would need.
func (s *Session) ExamineMigration(ctx context.Context, m Migration) (*doctor.Examination, error) {
	r := s.begin(ctx)
	defer r.close()
	query := doctorQuery(lists.Map(m.Models, func(ref juju.ModelRef) juju.Scope { return juju.Scope{Model: ref} }), false)
	query.MigrationTarget.Controller = m.Target
	migration, err := m.resolve(r, query)
	if err != nil {
		return nil, err
	}

	query.MigrationTarget.Users = migration.Users()
	for _, route := range migration.Routes(r.graph) {
		query.Routes = append(query.Routes, observe.Route{Consumer: route.Consumer.Name, Offerer: route.Offerer.Name})
	}
	query.Kinds |= probing(m.Probe)
	if migration, err = m.resolve(r, query); err != nil {
		return nil, err
	}
	return doctor.ExamineMigration(r.graph, migration), nil
}

// resolve answers a query. It fails unless the target and all that was named could be read:
// with either missing there is nothing to say.
func (m Migration) resolve(r *Reading, query observe.Query) (doctor.Migration, error) {
	if err := r.read(query); err != nil {
		return doctor.Migration{}, err
	}
	graph := r.graph
	migration := doctor.Migration{Target: graph.Controllers[m.Target]}
	named := map[*topology.Model]bool{}
	for _, ref := range m.Models {
		models, err := m.modelsNamed(graph, ref)
		if err != nil {
			return migration, err
		}
		for _, model := range models {
			named[model] = true
		}
		if ref.Name == "" {
			migration.Emptied = append(migration.Emptied, graph.Controllers[ref.Controller])
		}
	}
	migration.Models = lists.Filter(graph.Views, func(model *topology.Model) bool { return named[model] })
	return migration, nil
}

func (m Migration) modelsNamed(graph *topology.Graph, ref juju.ModelRef) ([]*topology.Model, error) {
	if err := unanswered(graph, []string{ref.Controller, m.Target}); err != nil {
		return nil, err
	}
	source := graph.Controllers[ref.Controller]
	if graph.Targets[ref].Presence == state.Absent && graph.Store.Has(ref.Name) {
		return nil, InputError{fmt.Errorf("there is no model %s: for all the models of %s, write '%[2]s:'", ref, ref.Name)}
	}
	if err := cmp.Or(source.Models.Err(), checkModelFound(graph, ref)); err != nil {
		return nil, err
	}
	if source == graph.Controllers[m.Target] {
		return nil, InputError{fmt.Errorf("%s is on %s already", ref, m.Target)}
	}
	if ref.Name == "" {
		hosted := lists.Filter(graph.Views, func(model *topology.Model) bool {
			return model.Controller == source && model.Listed && !model.IsController
		})
		if len(hosted) == 0 {
			const format = "you can see no model to migrate on %[1]s: 'juju-xrel doctor %[1]s' says whether it can go"
			return nil, InputError{fmt.Errorf(format, ref.Controller)}
		}
		return hosted, nil
	}
	switch model := graph.Targets[ref].Model; {
	case model.IsController:
		return nil, InputError{fmt.Errorf("%s is a controller's own model, which cannot be migrated", model.Ref)}
	case !model.Status.Known():
		return nil, fmt.Errorf("cannot read %s: %s", model.Ref, model.Status.Why())
	default:
		return []*topology.Model{model}, nil
	}
}
