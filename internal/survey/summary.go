package survey

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Ends names a relation by what both of its sides know.
type Ends struct{ Consumer, Offer, Endpoint string }

// WorstHealth is the worst health among the relations that have the same ends.
type WorstHealth struct {
	Ends
	Health topology.Health
	// WorkloadsReady is unread if no relation shows how its workloads are.
	WorkloadsReady state.Fact[bool]
}

// WorstHealths covers the relations and the unseen connections. Several have the same ends
// if a model has two SAASes for one offer, or if only the model of a connection is known.
func (s *Survey) WorstHealths() []WorstHealth {
	var all, worst []WorstHealth
	for _, r := range s.Relations {
		health := WorstHealth{Ends: Ends{r.ConsumerName(), r.Offer.String(), r.SAAS.Endpoint}, Health: r.Health}
		if len(r.Workload) > 0 || r.showsBothWorkloads() {
			health.WorkloadsReady = state.Know(len(r.Workload) == 0)
		}
		all = append(all, health)
	}
	for _, c := range s.Unseen {
		all = append(all, WorstHealth{Ends: Ends{c.From, c.Offer.String(), c.Endpoint}, Health: c.Health})
	}
	byHealth := func(a, b WorstHealth) int { return WorseFirst(a.Health, b.Health) }
	for _, same := range lists.GroupBy(all, func(h WorstHealth) Ends { return h.Ends }) {
		one := slices.MinFunc(same, byHealth)
		if slices.ContainsFunc(same, func(h WorstHealth) bool { return h.WorkloadsReady == state.Know(false) }) {
			one.WorkloadsReady = state.Know(false)
		}
		worst = append(worst, one)
	}
	return worst
}

// showsBothWorkloads also holds for a healthy relation whose offer was not read, since its SAAS mirrors that workload.
func (r Relation) showsBothWorkloads() bool {
	return r.Health == topology.HealthOK || r.Link != nil && r.Found && r.Health != topology.HealthUnknown
}

// Controller says how much of a controller answered.
type Controller struct {
	Up bool
	// UnreadModels counts its models that are fatal gaps.
	UnreadModels int
}

// Controllers gives those that were contacted, by name.
func (s *Survey) Controllers() map[string]Controller {
	byName := map[string]Controller{}
	for _, c := range s.graph.Controllers {
		byName[c.Name] = Controller{Up: true}
	}
	for _, gap := range s.Gaps {
		controller := byName[gap.Model.Controller]
		if gap.Model.Name == "" {
			controller.Up = false
		} else if gap.Fatal() {
			controller.UnreadModels++
		}
		byName[gap.Model.Controller] = controller
	}
	return byName
}
