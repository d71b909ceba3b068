package survey

import (
	"slices"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Changes is how a survey differs from the one before it.
type Changes struct {
	// Lost lists the gaps that are new, and Regained those that have closed.
	Lost, Regained []Gap
	Healths        []HealthChange
}

// HealthChange is a relation with a new health.
type HealthChange struct {
	Relation
	// Previous is empty for a relation that is seen for the first time.
	Previous topology.Health
}

// Tracker compares each survey with the last. Its zero value has seen none.
type Tracker struct {
	// relations includes those that a gap hides.
	relations []Relation
	gaps      []Gap
}

// Next gives what has changed. A relation that has dropped out of
// the survey is absent only if nothing that is unread could hide it.
func (t *Tracker) Next(s *Survey) Changes {
	changes := Changes{Lost: gapsNotIn(s.Gaps, t.gaps), Regained: gapsNotIn(t.gaps, s.Gaps)}
	record := func(r Relation, previous topology.Health) {
		if r.Health != previous {
			changes.Healths = append(changes.Healths, HealthChange{r, previous})
		}
	}
	current := slices.Concat(s.Relations, lists.Map(s.Unseen, Connection.asRelation))
	previous, dropped := pairUp(t.relations, current)
	for i, r := range current {
		// When a consuming controller goes down, each of its relations turns up again as an unseen connection.
		repeat := i >= len(s.Relations) && previous[i] == "" && r.Health == topology.HealthUnknown
		if !repeat {
			record(r, previous[i])
		}
	}
	for _, r := range dropped {
		last := r.Health
		r.Assessment, r.Diagnosis = s.assessDropped(r), finding.Finding{}
		if r.unseenFrom != "" && (last == topology.HealthUnknown || s.shows(r.unseenFrom)) {
			continue
		}
		record(r, last)
		if r.Health == topology.HealthUnknown {
			current = append(current, r)
		}
	}
	t.relations, t.gaps = current, s.Gaps
	return changes
}

func gapsNotIn(gaps, others []Gap) []Gap {
	return lists.Filter(gaps, func(gap Gap) bool {
		return !slices.ContainsFunc(others, func(other Gap) bool { return other.Name == gap.Name })
	})
}

func (c Connection) asRelation() Relation {
	return Relation{
		Offer: c.Offer, Found: true, SAAS: state.RelationEnd{Endpoint: c.Endpoint}, User: state.Know(c.User),
		Assessment: topology.Unhealthy(c.Health, topology.CauseUnread, "%s", c.Detail),
		unseenFrom: c.Model,
	}
}

func (s *Survey) shows(uuid juju.UUID) bool {
	model := s.graph.Model(uuid)
	return model != nil && model.Status.Known()
}

func (s *Survey) assessDropped(r Relation) topology.Assessment {
	for _, gap := range s.Gaps {
		if gap.covers(r.Consumer.Model) || gap.covers(r.Offer.Model) {
			return topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread, "%s could not be read", gap.Name)
		}
	}
	return topology.Unhealthy(topology.HealthAbsent, topology.CauseAbsent, "it is no longer listed")
}

func (g Gap) covers(model juju.ModelRef) bool {
	return g.Model.Controller == model.Controller && (g.Model.Name == "" || g.Model.Name == model.Name)
}

// identity tells relations apart. It leaves out the offer's controller and owner,
// whose names depend on whether that controller answered.
type identity struct {
	consumer          juju.ApplicationRef
	unseenFrom        juju.UUID
	saas              state.RelationEnd
	offerModel, offer string
}

func exactIdentity(r Relation) identity {
	return identity{r.Consumer, r.unseenFrom, r.SAAS, r.Offer.Model.Name, r.Offer.Name}
}

// looseIdentity has only what a manifest must say, which is all that is known of a relation that is not found.
func looseIdentity(r Relation) identity {
	id := exactIdentity(r)
	id.consumer.Model.Owner, id.consumer.Endpoint, id.saas = "", "", state.RelationEnd{}
	return id
}

// pairUp gives the earlier health of each current relation, and the earlier relations that are left over.
func pairUp(earlier, current []Relation) (previous []topology.Health, dropped []Relation) {
	previous = make([]topology.Health, len(current))
	for _, identify := range []func(Relation) identity{exactIdentity, looseIdentity} {
		unpaired := map[identity][]int{}
		for i, r := range current {
			if previous[i] == "" {
				unpaired[identify(r)] = append(unpaired[identify(r)], i)
			}
		}
		dropped = nil
		for _, r := range earlier {
			id := identify(r)
			if len(unpaired[id]) == 0 {
				dropped = append(dropped, r)
				continue
			}
			previous[unpaired[id][0]], unpaired[id] = r.Health, unpaired[id][1:]
		}
		earlier = dropped
	}
	return previous, dropped
}
