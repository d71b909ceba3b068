// Package topology joins what was read into one graph. Which connection belongs
// to which relation, and how healthy that is, is worked out here and nowhere
// else, so that every command gives one answer. It does no I/O.
package topology

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Graph is an estate with its parts joined. It is never changed once made.
type Graph struct {
	// Time is when the estate was read.
	Time time.Time
	// Store maps every controller name in the operator's store to its UUID.
	Store map[string]juju.UUID
	// Controllers holds those that were read, by their names in the store.
	// Two names for one controller share an entry.
	Controllers map[string]*Controller
	// Models lists those that were read, sorted by name.
	Models []*Model
	// Targets says what each model name in the request or the scope turned out to mean.
	Targets map[juju.ModelRef]Target

	// WithFacts is the graph with a snapshot's facts where the user may not read, or nil. Only checks may use it.
	// FactsTime is when that was taken.
	WithFacts *Graph
	FactsTime time.Time

	// first is the reading with which the run began; nil if this is it.
	first  *Graph
	byKey  map[modelKey]*Model
	byUUID map[juju.UUID]*Model
	// byName holds the models by name alone, which is all that a SAAS's URL is sure of.
	byName       map[string][]*Model
	consumptions sync.Map // consumptionKey to *Consumption
	connections  sync.Map // RouteKey to func() bool
}

// modelKey has the controller too, since a JAAS and a controller behind it may both show a model.
type modelKey struct {
	controller string
	uuid       juju.UUID
}

func keyOf(model state.Model) modelKey { return modelKey{model.Ref.Controller, model.UUID} }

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
	g.Time = estate.Time
	controllers := map[juju.UUID]*Controller{}
	hosted := map[juju.UUID]map[juju.UUID]*Model{}
	for uuid, read := range estate.Controllers {
		controller := newController(read)
		controllers[uuid], hosted[uuid] = controller, map[juju.UUID]*Model{}
		for _, model := range read.Hosted {
			joined := newModel(model, controller)
			hosted[uuid][model.UUID] = joined
			g.Models = append(g.Models, joined)
		}
	}
	slices.SortFunc(g.Models, func(a, b *Model) int { return a.Ref.Compare(b.Ref) })
	g.indexModels()
	for name, uuid := range estate.Store {
		if controller := controllers[uuid]; controller != nil {
			g.Controllers[name] = controller
		}
	}
	for ref, target := range estate.Targets {
		model := hosted[estate.Store[ref.Controller]][target.Model]
		g.Targets[ref] = Target{Model: model, Candidates: target.Candidates, Fault: target.Fault}
	}
	if estate.WithFacts != nil {
		estate.Controllers, estate.WithFacts = estate.WithFacts, nil
		g.WithFacts, g.FactsTime = New(estate), estate.FactsTime
	}
	return g
}

// With gives the graph after some of its models have been read again.
func (g *Graph) With(fresh ...state.Model) *Graph {
	next := &Graph{Store: g.Store, Controllers: g.Controllers, Models: slices.Clone(g.Models), first: cmp.Or(g.first, g)}
	next.Time = g.Time
	readings := make(map[modelKey]state.Model, len(fresh))
	for _, model := range fresh {
		readings[keyOf(model)] = model
	}
	for i, model := range next.Models {
		if reading, found := readings[keyOf(model.Model)]; found {
			next.Models[i] = newModel(reading, model.Controller)
		}
	}
	next.indexModels()
	next.Targets = make(map[juju.ModelRef]Target, len(g.Targets))
	for ref, target := range g.Targets {
		target.Model = next.Current(target.Model)
		next.Targets[ref] = target
	}
	return next
}

func (g *Graph) indexModels() {
	g.byKey = make(map[modelKey]*Model, len(g.Models))
	g.byUUID = make(map[juju.UUID]*Model, len(g.Models))
	g.byName = make(map[string][]*Model, len(g.Models))
	for _, model := range g.Models {
		g.byKey[keyOf(model.Model)] = model
		g.byName[model.Ref.Name] = append(g.byName[model.Ref.Name], model)
		if other := g.byUUID[model.UUID]; other == nil || model.InScope && !other.InScope {
			g.byUUID[model.UUID] = model
		}
	}
}

// Model finds a model that was read; nil if there is none. One that two entries
// of the store show is taken from the one in scope.
func (g *Graph) Model(uuid juju.UUID) *Model { return g.byUUID[uuid] }

// Current gives this graph's reading of a model from another. A stand-in, or nil, is given back.
func (g *Graph) Current(model *Model) *Model {
	if model == nil {
		return nil
	}
	return cmp.Or(g.byKey[keyOf(model.Model)], model)
}

func (g *Graph) holds(model *Model) bool { return g.byKey[keyOf(model.Model)] == model }

func (g *Graph) modelsCalled(name string) []*Model { return g.byName[name] }

func newController(read state.Controller) *Controller {
	c := &Controller{Controller: read}
	if own, found := c.OwnSummary(); found && read.OwnConfig.Read != state.Unread {
		c.Own = &Model{Model: state.Model{ModelSummary: own, Listed: true, Config: read.OwnConfig}, Controller: c}
	}
	return c
}
