package topology

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Projection is how another tool's plan changes the models of a graph before it relates anything.
type Projection struct {
	// Changed replaces the readings of those models, and Planned names the ones that do not exist yet.
	Changed []state.Model
	Planned []juju.ModelRef
}

// Projected gives the graph as a plan will find it. project is asked about the graph with facts too, if there is one.
func (g *Graph) Projected(project func(*Graph) Projection) *Graph {
	projection := project(g)
	next := g.With(projection.Changed...)
	next.first = nil
	for _, ref := range projection.Planned {
		next.Targets[ref] = Target{Target: state.Target{Presence: state.Planned}}
	}
	if g.WithFacts != nil {
		next.WithFacts, next.FactsTime = g.WithFacts.Projected(project), g.FactsTime
	}
	return next
}
