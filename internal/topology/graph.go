// Package topology joins what was read into one graph. Which connection belongs
// to which relation, and how healthy that is, is worked out here and nowhere
// else, so that every command gives one answer. It does no I/O.
package topology

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Graph is an estate with its parts joined. It is never changed once made.
type Graph struct {
	// Store maps every controller name in the operator's store to its UUID.
	Store map[string]juju.UUID
	// Controllers holds those that were read, by their names in the store.
	// Two names for one controller share an entry.
	Controllers map[string]*Controller
	// Models lists those that were read, sorted by name.
	Models []*Model
	// Targets says what each model name in the request or the scope turned out to mean.
	Targets map[juju.ModelRef]Target
}

// Target is the outcome of looking up one model name.
type Target struct {
	Model *Model // nil unless exactly one fits
	// Candidates lists the models that fit, if several do.
	Candidates []juju.ModelRef
	// Fault is set if the name could not be looked up, or the model has migrated away.
	Fault state.Fault
}

// Err says why the name could not be looked up; nil if it could.
func (t Target) Err() error { return t.Fault.Err() }

// New joins an estate.
func New(estate state.Estate) *Graph {
	g := &Graph{Store: estate.Store, Controllers: map[string]*Controller{}, Targets: map[juju.ModelRef]Target{}}
	controllers := map[juju.UUID]*Controller{}
	hosted := map[juju.UUID]map[juju.UUID]*Model{}
	for uuid, read := range estate.Controllers {
		controller := newController(read)
		controllers[uuid], hosted[uuid] = controller, map[juju.UUID]*Model{}
		for _, model := range read.Hosted {
			joined := &Model{Model: model, Controller: controller}
			hosted[uuid][model.UUID] = joined
			g.Models = append(g.Models, joined)
		}
	}
	slices.SortFunc(g.Models, func(a, b *Model) int { return a.Ref.Compare(b.Ref) })
	for name, uuid := range estate.Store {
		if controller := controllers[uuid]; controller != nil {
			g.Controllers[name] = controller
		}
	}
	for ref, target := range estate.Targets {
		model := hosted[estate.Store[ref.Controller]][target.Model]
		g.Targets[ref] = Target{Model: model, Candidates: target.Candidates, Fault: target.Fault}
	}
	return g
}

func newController(read state.Controller) *Controller {
	c := &Controller{Controller: read}
	if own, found := c.OwnSummary(); found && read.OwnConfig.Read != state.Unread {
		c.Own = &Model{Model: state.Model{ModelSummary: own, Listed: true, Config: read.OwnConfig}, Controller: c}
	}
	return c
}
