// Package topology joins what was read into one graph. Which connection belongs
// to which relation, and how healthy that is, is worked out here and nowhere
// else, so that every command gives one answer. It does no I/O.
package topology

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Graph is an estate with its parts joined. It is never changed once made.
type Graph struct {
	// Time is when the estate was read.
	Time time.Time
	// Store maps every controller name in the operator's store to its UUID.
	Store juju.ControllerNames
	// OnlyInSAASes lists those of them that the environment describes and only a SAAS names. A * does not reach them.
	OnlyInSAASes []string
	// Controllers holds those that were read, by their names in the store.
	// Two names for one controller share an entry.
	Controllers map[string]*Controller
	// Models lists those that were read, once each, sorted by name.
	Models []*Model
	// Views also has the second reading of a model that both a JAAS and a controller behind it show. An offer is
	// made and consumed through the controller in its URL, where the user, their rights and its addresses differ.
	Views []*Model
	// Targets says what each model name in the request or the scope turned out to mean.
	Targets map[juju.ModelRef]Target

	// WithFacts is the graph with a snapshot's facts where the user may not read, or nil. Only checks may use it.
	// FactsTime is when that was taken.
	WithFacts *Graph
	FactsTime time.Time

	// justMoved holds, in the forecast of a migration, the models that have moved.
	justMoved map[juju.UUID]bool
	// first is the reading with which the run began; nil if this is it.
	first  *Graph
	byKey  map[modelKey]*Model
	byUUID map[juju.UUID]*Model
	// byName holds the models by name alone, which is all that a SAAS's URL is sure of.
	byName map[string][]*Model
	// consumers has the models with a SAAS of each path, once it has been asked for.
	consumers         map[offerPath][]*Model
	indexingConsumers sync.Once
	names             ModelNames
	naming            sync.Once
	consumptions      memo[consumptionKey, *Consumption]
	conducts          memo[conductKey, Conduct]
	connections       memo[RouteKey, bool]
}

// memo works out the answer for each key once, however many goroutines ask.
type memo[K comparable, V any] struct{ answers sync.Map }

func (m *memo[K, V]) get(key K, work func() V) V {
	answer, found := m.answers.Load(key)
	if !found {
		answer, _ = m.answers.LoadOrStore(key, sync.OnceValue(work))
	}
	return answer.(func() V)()
}

// modelKey has the controller too, since a JAAS and a controller behind it may both show a model.
type modelKey struct {
	controller string
	model      state.ModelKey
}

func keyOf(model state.Model) modelKey { return modelKey{model.Ref.Controller, model.Key()} }

// Target is the outcome of looking up one model name, with the model in place of its key.
type Target struct {
	state.Target
	Model *Model // nil unless exactly one fits
}

// Err says why the name could not be looked up; nil if it could.
func (t Target) Err() error { return t.Fault.Err() }

// New joins an estate.
func New(estate state.Estate) *Graph {
	g := &Graph{Store: estate.Store, Controllers: map[string]*Controller{}, Targets: map[juju.ModelRef]Target{}}
	g.Time = estate.Time
	controllers := map[juju.UUID]*Controller{}
	for uuid, read := range estate.Controllers {
		controllers[uuid] = g.addController(read)
	}
	for name, uuid := range estate.Store {
		if controller := controllers[uuid]; controller != nil {
			g.Controllers[name] = controller
		}
	}
	for name, described := range estate.Unregistered {
		g.Controllers[name] = g.addController(described)
	}
	lists.Sort(g.Views, func(a, b *Model) int { return a.Ref.Compare(b.Ref) })
	for ref, found := range estate.Targets {
		g.Targets[ref] = Target{Target: found}
	}
	g.indexViews()
	g.noteRedirects()
	if estate.WithFacts != nil {
		estate.Controllers, estate.WithFacts = estate.WithFacts, nil
		g.WithFacts, g.FactsTime = New(estate), estate.FactsTime
	}
	return g
}

// With gives the graph after some of its models have been read again.
func (g *Graph) With(fresh ...state.Model) *Graph {
	next := &Graph{Store: g.Store, Controllers: g.Controllers, Views: slices.Clone(g.Views), first: cmp.Or(g.first, g)}
	next.Time, next.Targets = g.Time, maps.Clone(g.Targets)
	readings := make(map[modelKey]state.Model, len(fresh))
	for _, model := range fresh {
		readings[keyOf(model)] = model
	}
	for i, model := range next.Views {
		if reading, found := readings[keyOf(model.Model)]; found {
			next.Views[i] = newModel(reading, model.Controller)
		}
	}
	next.indexViews()
	return next
}

// indexViews fills in all that points to the views: the indexes, the targets' models, and Models.
func (g *Graph) indexViews() {
	g.byKey = make(map[modelKey]*Model, len(g.Views))
	g.byName = make(map[string][]*Model, len(g.Views))
	for _, view := range g.Views {
		g.byKey[keyOf(view.Model)] = view
		g.byName[view.Ref.Name] = append(g.byName[view.Ref.Name], view)
	}
	for ref, target := range g.Targets {
		if controller := g.Controllers[ref.Controller]; controller != nil {
			target.Model = g.byKey[modelKey{controller.Name, target.Target.Model}]
			g.Targets[ref] = target
		}
	}
	g.chooseMainViews()
}

// chooseMainViews fills in Models. Of two views it takes the one in scope, or else the one
// with a status, the one that the run has named, and the one in which the operator may write.
func (g *Graph) chooseMainViews() {
	named := map[*Model]bool{}
	for _, target := range g.Targets {
		named[target.Model] = true
	}
	merits := func(m *Model) []bool { return []bool{m.InScope, m.Status.Known(), named[m], m.MayWrite()} }
	outranks := func(view, other *Model) bool {
		theirs := merits(other)
		for i, ours := range merits(view) {
			if ours != theirs[i] {
				return ours
			}
		}
		return false
	}
	g.byUUID = make(map[juju.UUID]*Model, len(g.Views))
	for _, view := range g.Views {
		if other := g.byUUID[view.UUID]; view.UUID != "" && (other == nil || outranks(view, other)) {
			g.byUUID[view.UUID] = view
		}
	}
	g.Models = lists.Filter(g.Views, func(view *Model) bool { return g.mainView(view) == view })
}

// mainView gives the entry in Models for any view.
func (g *Graph) mainView(view *Model) *Model { return cmp.Or(g.byUUID[view.UUID], view) }

// MainName gives the name that a model has in Models, if that is on another controller than ref. Otherwise it gives ref.
func (g *Graph) MainName(ref juju.ModelRef) juju.ModelRef {
	if view := g.ModelNamed(ref); view != nil && view.Status.Known() && g.mainView(view) != view {
		return g.mainView(view).Ref
	}
	return ref
}

// Model finds one of Models; nil if there is none.
func (g *Graph) Model(uuid juju.UUID) *Model { return g.byUUID[uuid] }

// Current gives this graph's reading of a model from another. One that neither holds, or nil, is given back.
func (g *Graph) Current(model *Model) *Model {
	if model == nil {
		return nil
	}
	return cmp.Or(g.byKey[keyOf(model.Model)], model)
}

func (g *Graph) holds(model *Model) bool { return g.byKey[keyOf(model.Model)] == model }

func (g *Graph) modelsCalled(name string) []*Model { return g.byName[name] }

func (g *Graph) addController(read state.Controller) *Controller {
	c := &Controller{Controller: read}
	for _, model := range read.Hosted {
		g.Views = append(g.Views, newModel(model, c))
	}
	if own, found := c.OwnSummary(); found && read.OwnConfig.Read != state.Unread {
		model := state.Model{ModelSummary: own, Presence: state.Present, Listed: true, Config: read.OwnConfig}
		c.Own = &Model{Model: model, Controller: c}
	}
	return c
}
