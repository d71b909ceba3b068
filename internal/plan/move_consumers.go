package plan

import (
	"maps"
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// HalfMoved is a model in which an earlier move may have been cut short.
type HalfMoved struct {
	Model *topology.Model
	// Related lists the endpoints that have a relation with either offer.
	Related []juju.ApplicationRef
	// Unrelated lists those that fit the old offer and have none. One of them may have lost its relation.
	Unrelated []juju.ApplicationRef
}

// MoveCandidates lists the applications whose charms a move of all consumers needs.
// The graph must have the status of every model.
func MoveCandidates(request manifest.Move, graph *topology.Graph) []juju.ApplicationRef {
	m := newMover(request, graph)
	var candidates []juju.ApplicationRef
	for _, use := range m.uses() {
		for _, link := range use.oldLinks {
			candidates = append(candidates, withoutEndpoint(link.Consumer))
		}
		if use.hasBoth() {
			candidates = append(candidates, applicationsOf(use.model)...)
		}
	}
	return lists.Distinct(candidates)
}

func applicationsOf(model *topology.Model) []juju.ApplicationRef {
	names := slices.Sorted(maps.Keys(model.Status.Value.Applications))
	return lists.Map(names, func(name string) juju.ApplicationRef {
		return juju.ApplicationRef{Model: model.Ref, Name: name}
	})
}

// modelUse is what one model has of the two offers.
type modelUse struct {
	model    *topology.Model
	old, new *topology.Consumption
	// oldLinks are those on the endpoint that is being moved.
	oldLinks []*topology.Link
}

func (u modelUse) hasBoth() bool { return len(u.old.Ours) > 0 && len(live(u.new.Ours)) > 0 }

func (m *mover) useIn(model *topology.Model) modelUse {
	use := modelUse{
		model: model,
		old:   m.graph.Consumption(model, m.Old, m.Request.Old),
		new:   m.graph.Consumption(model, m.next, m.Request.New),
	}
	use.oldLinks = lists.Filter(use.old.Links, func(link *topology.Link) bool { return m.movesEndpoint(link.SAAS.Endpoint) })
	return use
}

func (m *mover) movesEndpoint(name string) bool {
	return m.Request.OldEndpoint == "" || m.Request.OldEndpoint == name
}

// uses lists the models that have a SAAS for the old offer, each once.
func (m *mover) uses() []modelUse {
	if m.Old == nil {
		return nil
	}
	return lists.Filter(lists.Map(m.graph.Models, m.useIn), func(use modelUse) bool { return len(use.old.Ours) > 0 })
}

// findAll takes every relation of the old offer. A half-moved model is left whole,
// since to remove its old SAAS would remove the only sign of that.
func (m *mover) findAll() {
	seen := map[juju.UUID]int{}
	for _, use := range m.uses() {
		seen[use.model.UUID] = len(use.oldLinks)
		if half, found := m.halfMoved(use); found {
			m.HalfMoved = append(m.HalfMoved, half)
			continue
		}
		for _, link := range use.oldLinks {
			if _, ok := link.Removable(link.SAAS.Application, m.naming()); ok {
				m.addLinked(link)
			} else {
				m.Unproven = append(m.Unproven, link)
			}
		}
	}
	if m.Old == nil || m.Old.Offer(m.Request.Old.Name) == nil {
		return
	}
	// Juju does not say whose a connection is, so the newest of a model are taken for its relations'.
	for _, connection := range slices.Backward(m.Old.Offer(m.Request.Old.Name).Connections.Value) {
		switch {
		case !m.movesEndpoint(connection.Endpoint):
		case seen[connection.Model] > 0:
			seen[connection.Model]--
		default:
			m.Unseen = append(m.Unseen, connection)
		}
	}
}

func (m *mover) halfMoved(use modelUse) (HalfMoved, bool) {
	if !use.hasBoth() {
		return HalfMoved{}, false
	}
	consumerOf := func(link *topology.Link) juju.ApplicationRef { return link.Consumer }
	related := lists.Map(slices.Concat(use.oldLinks, use.new.Links), consumerOf)
	half := HalfMoved{Model: use.model, Related: lists.Distinct(related)}
	staying := lists.Map(use.old.Links, consumerOf)
	offered := only(use.old.Ours[0].Endpoints, m.Request.OldEndpoint)
	for _, application := range applicationsOf(use.model) {
		charm := use.model.Charms[application.Name]
		if !charm.Known() {
			half.Unrelated = append(half.Unrelated, application)
		}
		for _, pair := range fitting(charm.Value.Endpoints, offered) {
			application.Endpoint = pair.Consumer.Name
			if !slices.Contains(half.Related, application) && !slices.Contains(staying, application) {
				half.Unrelated = append(half.Unrelated, application)
			}
		}
	}
	half.Unrelated = lists.Distinct(half.Unrelated)
	return half, len(half.Unrelated) > 0 || len(use.old.Links) == 0 && len(use.new.Links) > 0
}

func (m *mover) addLinked(link *topology.Link) {
	m.models[link.Consuming.Ref] = link.Consuming
	known := func(c *MovedConsumer) bool { return c.OldLink == link }
	if len(m.Request.Consumers) > 0 && slices.ContainsFunc(m.Consumers, known) {
		return // named twice, with and without its endpoint
	}
	m.Consumers = append(m.Consumers, &MovedConsumer{
		Application: link.Consumer, OldLink: link, OldSAAS: link.SAAS.Application, Via: m.via(link.Via()),
	})
}

func (m *mover) via(found state.Fact[[]netip.Prefix]) state.Fact[[]netip.Prefix] {
	if m.Request.ViaGiven {
		return state.Know(m.Request.Given.Via)
	}
	return found
}

// findNamed takes a consumer's old relations. One that has none is still moved if
// its model has consumed the new offer, as it has wherever a move was cut short.
func (m *mover) findNamed(application juju.ApplicationRef) {
	at := requestEntry{offer: m.Request.New, consumer: application}
	model := m.graph.Targets[application.Model].Model
	if model == nil {
		m.model(at, application.Model)
		return
	}
	application.Model, at.consumer.Model, m.models[model.Ref] = model.Ref, model.Ref, model
	if !m.hasApplication(at, model, application.Name) {
		return
	}
	use := m.useIn(model)
	isNamed := func(link *topology.Link) bool {
		return link.Consumer == application || withoutEndpoint(link.Consumer) == application
	}
	old, moved := lists.Filter(use.oldLinks, isNamed), lists.Filter(use.new.Links, isNamed)
	for _, link := range old {
		m.addLinked(link)
	}
	undecided := lists.Filter(names(use.old.Undecided), func(name string) bool {
		return !slices.Contains(names(use.new.Ours), name) &&
			len(fits(model, &manifest.ConsumerRequest{Application: application}, []string{name})) > 0
	})
	switch {
	case len(old) > 0:
	case len(undecided) > 0:
		m.block(requestEntry{offer: m.Request.Old, consumer: application}, Undecided{Names: undecided})
	case len(moved) > 0:
		for _, link := range moved {
			m.addUnlinked(link.Consumer, use, link.Via())
		}
	case len(live(use.new.Ours)) > 0:
		m.addUnlinked(application, use, state.Fact[[]netip.Prefix]{})
	default:
		m.NotConsumers = append(m.NotConsumers, application)
	}
}

func (m *mover) addUnlinked(application juju.ApplicationRef, use modelUse, via state.Fact[[]netip.Prefix]) {
	consumer := &MovedConsumer{Application: application, Via: m.via(via)}
	if len(use.old.Ours) == 1 {
		consumer.OldSAAS = use.old.Ours[0].Name
	}
	m.Consumers = append(m.Consumers, consumer)
}
