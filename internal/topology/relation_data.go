package topology

import (
	"maps"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Juju shows an application what the other end wrote and, on 4.0, some of what it wrote itself.
// So what one end has written is gathered from what both ends are shown.

// Written is what one end is seen to have written to some relations.
type Written struct {
	Hosts                        []state.Published
	SharesSecret, AsksForSecrets bool
	// Seen says that the application's bag was read. Juju 4 shows it only in the writer's model, and Juju 3 only in the other.
	Seen bool
	// unitsSeen says that its units' bags were.
	unitsSeen bool
}

func (w *Written) add(more Written) {
	w.Hosts = append(w.Hosts, more.Hosts...)
	w.SharesSecret = w.SharesSecret || more.SharesSecret
	w.AsksForSecrets = w.AsksForSecrets || more.AsksForSecrets
	w.Seen = w.Seen || more.Seen
	w.unitsSeen = w.unitsSeen || more.unitsSeen
}

// Conduct is what an endpoint is seen to do, in one relation or in several.
type Conduct struct {
	Written
	// Settled says that a relation has settled and all that the endpoint wrote to it was read,
	// so that what is not seen is not there. RequestSettled says so of the application's bag alone.
	Settled, RequestSettled bool
	// GivenSecret says that the other end of one of the relations shares a secret.
	GivenSecret bool
}

// addRelation takes in one relation, of which each part is what somebody was shown.
func (c *Conduct) addRelation(settled bool, parts ...Written) {
	var w Written
	for _, part := range parts {
		w.add(part)
	}
	c.add(w)
	c.Settled = c.Settled || settled && w.Seen && w.unitsSeen
	c.RequestSettled = c.RequestSettled || settled && w.Seen
}

// dataPart is the part of an application's relation data that one end of one relation wrote.
type dataPart struct {
	shownTo    string
	relationID int
	own        bool
}

// dataIndex sorts a model's relation data by who wrote it.
type dataIndex struct {
	parts   map[dataPart]Written
	conduct map[state.RelationEnd]*Conduct
	busy    busyEnds
}

func (m *Model) buildDataIndex() *dataIndex {
	index := &dataIndex{parts: map[dataPart]Written{}, conduct: map[state.RelationEnd]*Conduct{}, busy: m.busyEnds()}
	// ownEndpoint has the relations of which an application was shown its own data.
	ownEndpoint := map[dataPart]string{}
	add := func(part dataPart, endpoint string, more Written) {
		written := index.parts[part]
		written.add(more)
		index.parts[part] = written
		if part.own {
			ownEndpoint[part] = endpoint
		}
	}
	for application, hosts := range m.Received {
		for i, host := range hosts.Value {
			add(dataPart{application, host.RelationID, host.Own}, host.Endpoint, Written{Hosts: hosts.Value[i : i+1]})
		}
	}
	for application, bags := range m.Bags {
		for _, bag := range bags.Value {
			add(dataPart{application, bag.RelationID, bag.Own}, bag.Endpoint, Written{
				SharesSecret: bag.SharesSecret, AsksForSecrets: bag.AsksForSecrets, Seen: !bag.OfUnits, unitsSeen: bag.OfUnits,
			})
		}
	}
	for _, relation := range m.Status.Value.Relations {
		if len(relation.Ends) != 2 {
			continue
		}
		for i, near := range relation.Ends {
			far := relation.Ends[1-i]
			own, shown := dataPart{near.Application, relation.ID, true}, dataPart{far.Application, relation.ID, false}
			index.conductOf(near).addRelation(index.isSettled(relation), index.parts[own], index.parts[shown])
			if index.parts[own].SharesSecret || index.parts[shown].SharesSecret {
				index.conductOf(far).GivenSecret = true
			}
			delete(ownEndpoint, own)
		}
	}
	// A status may leave out the relations that consumers of its offers have made.
	unlisted := lists.Sorted(maps.Keys(ownEndpoint), func(a, b dataPart) int { return a.relationID - b.relationID })
	for _, own := range unlisted {
		index.conductOf(state.RelationEnd{Application: own.shownTo, Endpoint: ownEndpoint[own]}).add(index.parts[own])
	}
	return index
}

func (x *dataIndex) conductOf(end state.RelationEnd) *Conduct {
	if x.conduct[end] == nil {
		x.conduct[end] = &Conduct{}
	}
	return x.conduct[end]
}

// busyEnds holds the endpoints that may have more to write. An end with no endpoint stands for all of its application's.
type busyEnds map[state.RelationEnd]bool

func (b busyEnds) has(end state.RelationEnd) bool {
	return b[end] || b[state.RelationEnd{Application: end.Application}]
}

func (m *Model) busyEnds() busyEnds {
	busy := busyEnds{}
	mark := func(application string, workload state.Workload) {
		if troubled(workload) || workload.Status == "maintenance" {
			busy[state.RelationEnd{Application: application}] = true
		}
	}
	for name, application := range m.Status.Value.Applications {
		mark(name, application.Workload)
		for _, unit := range application.Units {
			mark(name, unit.Workload)
			if unit.Hook.Endpoint != "" {
				busy[state.RelationEnd{Application: name, Endpoint: unit.Hook.Endpoint}] = true
			}
		}
	}
	// A SAAS mirrors the offered application, and is in error while nothing can arrive from there.
	for name, saas := range m.Status.Value.SAAS {
		mark(name, state.Workload{Status: saas.Status})
	}
	return busy
}

// isSettled reports whether both ends have written all that they are going to, as far as this model shows.
func (x *dataIndex) isSettled(relation state.Relation) bool {
	return relation.Status == state.Joined && !slices.ContainsFunc(relation.Ends, x.busy.has)
}

// isBusy reports whether the side is seen to have more to write.
func (s Side) isBusy() bool {
	return !s.Hidden && s.Model.index().data().busy.has(state.RelationEnd{Application: s.Name, Endpoint: s.Endpoint.Name})
}

// localConduct gives what the side's endpoint does in those of its relations that its own model shows.
func (s Side) localConduct() Conduct {
	conduct := s.Model.index().data().conduct[state.RelationEnd{Application: s.Name, Endpoint: s.Endpoint.Name}]
	if s.Hidden || conduct == nil {
		return Conduct{}
	}
	return *conduct
}

// shown gives what the side was shown of some relations: its own data, or the other end's.
func (s Side) shown(own bool, relationIDs ...int) (w Written) {
	if s.Hidden {
		return w
	}
	for _, id := range relationIDs {
		w.add(s.Model.index().data().parts[dataPart{s.Name, id, own}])
	}
	return w
}

// Conduct gives what each end has written to this relation.
func (l *Link) Conduct() (ofConsumer, ofOffered Conduct) {
	if !l.exists || len(l.Consuming.Received)+len(l.Offering.Received) == 0 {
		return ofConsumer, ofOffered
	}
	consumer, offered := SidesOf(l)
	connections := l.connectionIDs(consumer, offered)
	settled := l.Consuming.index().data().isSettled(l.relation) && !offered.isBusy()
	ofConsumer.addRelation(settled, offered.shown(false, connections...), consumer.shown(true, l.relation.ID))
	ofOffered.addRelation(settled, consumer.shown(false, l.relation.ID), offered.shown(true, connections...))
	return ofConsumer, ofOffered
}

// connectionIDs gives the offering model's numbers that may be this relation's. Juju does not say whose
// a connection is, so of several, those are kept whose data shows the consumer's own address, if any does.
func (l *Link) connectionIDs(consumer, offered Side) []int {
	if !l.ConnectionsListed() {
		return offered.consumersGivenTheSame()
	}
	all := lists.Map(l.Connections(), ConnectionID)
	application, _ := consumer.Application()
	isOwn := func(p state.Published) bool {
		return p.Host == application.Address || isUnitAddress(application, p.Host)
	}
	own := lists.Filter(all, func(id int) bool { return slices.ContainsFunc(offered.shown(false, id).Hosts, isOwn) })
	if len(own) == 0 {
		return all
	}
	return own
}

// consumersGivenTheSame gives the numbers of the relations that other models have with the side's endpoint, if it
// has written the same to them all. It then does not matter which of them is whose.
func (s Side) consumersGivenTheSame() []int {
	local := lists.Map(s.Model.RelationsOf(s.Name, s.Endpoint.Name), func(r state.Relation) int { return r.ID })
	var ids []int
	for _, bag := range s.Model.Bags[s.Name].Value {
		if bag.Own && !bag.OfUnits && bag.Endpoint == s.Endpoint.Name && !slices.Contains(local, bag.RelationID) {
			ids = append(ids, bag.RelationID)
		}
	}
	sameHost := func(a, b state.Published) bool { return a.Key == b.Key && a.Host == b.Host }
	for _, id := range ids {
		first, this := s.shown(true, ids[0]), s.shown(true, id)
		if first.SharesSecret != this.SharesSecret || !slices.EqualFunc(first.Hosts, this.Hosts, sameHost) {
			return nil
		}
	}
	return ids
}

// Works reports whether the relation exists and is healthy, which ends any guess that it would not be.
// In the forecast of a migration its health is today's, which proves nothing for a model that has moved.
func (l *Link) Works() bool {
	moved := l.graph.justMoved[l.Consuming.UUID] || l.graph.justMoved[l.Offering.UUID]
	return l.exists && !moved && l.health().Health == HealthOK
}
