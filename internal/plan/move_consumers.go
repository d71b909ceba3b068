package plan

import (
	"maps"
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// MoveDoubt is a model that had consumed both offers, so that an earlier move may have been cut short in it.
type MoveDoubt struct {
	Model *topology.Model
	// Idle lists the unused SAASes that may stand for the old offer, if the model has none that is known to.
	Idle []IdleSAAS
	// Unrelated lists the endpoints that fit the old offer and have a relation with neither. One may have lost its own.
	Unrelated []juju.ApplicationRef
	// Partial lists the same for endpoints that have some relations with the offers, and room for another.
	Partial []MissingRelation
}

// IdleSAAS is a SAAS with no relation, which a move does not remove since nothing ties it to the old offer.
type IdleSAAS struct {
	state.SAAS
	// Offer is the URL by which a removal can name it.
	Offer juju.OfferURL
}

// MissingRelation is one that a consumer's endpoint could have had with an endpoint of the old offer.
type MissingRelation struct {
	Consumer juju.ApplicationRef
	Offered  string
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
	// oldSAASes and newSAASes are those that an earlier move may have used.
	oldSAASes, newSAASes []state.SAAS
	// offered and newOffered are the endpoints that the move is from and to, and the links are the relations on those.
	offered, newOffered []state.Endpoint
	oldLinks, newLinks  []*topology.Link
}

func (u modelUse) hasBoth() bool { return len(u.oldSAASes) > 0 && len(u.newSAASes) > 0 }

func (m *mover) useIn(model *topology.Model) modelUse {
	use := modelUse{
		model: model,
		old:   m.graph.Consumption(model, m.Old, m.Request.Old),
		new:   m.graph.Consumption(model, m.next, m.Request.New),
	}
	use.oldLinks = lists.Filter(use.old.Links, func(link *topology.Link) bool { return m.movesEndpoint(link.SAAS.Endpoint) })
	use.newLinks = lists.Filter(use.new.Links, func(link *topology.Link) bool {
		return juju.MayAgree(m.Request.NewEndpoint, link.SAAS.Endpoint)
	})
	given := lists.Filter(use.new.Undecided, func(saas state.SAAS) bool { return saas.Name == m.Request.Given.SAAS })
	use.oldSAASes, use.newSAASes = use.old.Ours, notTerminated(slices.Concat(use.new.Ours, given))
	if len(use.oldSAASes) == 0 {
		use.oldSAASes = lists.Filter(use.old.IdleCandidates(), func(saas state.SAAS) bool {
			return !slices.Contains(namesOf(slices.Concat(use.new.Ours, given)), saas.Name)
		})
	}
	if len(use.oldSAASes) > 0 {
		use.offered = narrowedTo(use.oldSAASes[0].Endpoints, m.Request.OldEndpoint)
	}
	if len(use.newSAASes) > 0 {
		use.newOffered = narrowedTo(use.newSAASes[0].Endpoints, m.Request.NewEndpoint)
	}
	return use
}

func (u modelUse) idle() []IdleSAAS {
	if len(u.old.Ours) > 0 {
		return nil
	}
	return lists.Map(u.oldSAASes, func(saas state.SAAS) IdleSAAS {
		if u.old.Tie(saas.Name) == topology.TieOther {
			return IdleSAAS{saas, saas.URL}
		}
		return IdleSAAS{saas, u.old.URL}
	})
}

func (m *mover) movesEndpoint(name string) bool { return juju.MayAgree(m.Request.OldEndpoint, name) }

// uses lists the models that have or may have a SAAS for the old offer, each once.
func (m *mover) uses() []modelUse {
	if m.Old == nil {
		return nil
	}
	return lists.Filter(lists.Map(m.graph.Models, m.useIn), func(use modelUse) bool { return len(use.oldSAASes) > 0 })
}

// findAll takes every relation that is proven to be the old offer's.
func (m *mover) findAll() {
	seen := map[juju.UUID]int{}
	for _, use := range m.uses() {
		seen[use.model.UUID] = len(use.oldLinks)
		for _, link := range use.oldLinks {
			if _, ok := link.Removable(link.SAAS.Application, m.naming()); ok {
				m.addLinked(link, use)
			} else {
				m.Unproven = append(m.Unproven, link)
			}
		}
		if len(use.old.Ours) > 0 {
			m.addMovedAlready(use, use.newLinks)
		}
		m.covered = append(m.covered, applicationsOf(use.model)...)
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

// findDoubts looks, among the covered applications, for an endpoint that an earlier move may have left with no relation.
func (m *mover) findDoubts() {
	modelOf := func(application juju.ApplicationRef) juju.ModelRef { return application.Model }
	accounted := map[juju.ApplicationRef]bool{}
	for _, consumer := range m.Consumers {
		accounted[consumer.Application] = true
	}
	for ref, applications := range lists.GroupBy(m.covered, modelOf) {
		use := m.useIn(m.graph.ModelNamed(ref))
		if !use.hasBoth() {
			continue
		}
		for _, link := range slices.Concat(use.old.Links, use.new.Links) {
			accounted[link.Consumer] = true
		}
		endpoints := lists.Distinct(lists.FlatMap(applications, use.fittingEndpoints))
		doubt := MoveDoubt{Model: use.model, Idle: use.idle(), Partial: lists.FlatMap(endpoints, use.missingRelations)}
		doubt.Unrelated = lists.Filter(endpoints, func(a juju.ApplicationRef) bool {
			return !accounted[a] && !accounted[withoutEndpoint(a)]
		})
		if len(doubt.Unrelated)+len(doubt.Partial) > 0 {
			m.Doubts = append(m.Doubts, doubt)
		}
	}
}

// missingRelations is for an endpoint that has relations with the offers, but fewer than either offer has endpoints for it.
func (u modelUse) missingRelations(consumer juju.ApplicationRef) []MissingRelation {
	charm := u.model.Charms[consumer.Name].Value.Endpoints
	endpoint, _ := state.FindEndpoint(charm, consumer.Endpoint)
	related := map[string]bool{}
	for _, link := range slices.Concat(u.oldLinks, u.newLinks) {
		if link.Consumer == consumer {
			related[link.SAAS.Endpoint] = true
		}
	}
	before, after := Pairs(charm, consumer.Endpoint, u.offered), Pairs(charm, consumer.Endpoint, u.newOffered)
	isFull := endpoint.Limit > 0 && len(u.model.RelationsOf(consumer.Name, consumer.Endpoint)) >= endpoint.Limit
	if len(related) == 0 || len(related) >= min(len(before), len(after)) || isFull {
		return nil
	}
	unrelated := lists.Filter(before, func(pair Pair) bool { return !related[pair.Offered.Name] })
	return lists.Map(unrelated, func(pair Pair) MissingRelation { return MissingRelation{consumer, pair.Offered.Name} })
}

// fittingEndpoints gives the application itself if its charm cannot be read.
func (u modelUse) fittingEndpoints(application juju.ApplicationRef) []juju.ApplicationRef {
	charm := u.model.Charms[application.Name]
	if !charm.Known() {
		return []juju.ApplicationRef{application}
	}
	return lists.Map(Pairs(charm.Value.Endpoints, application.Endpoint, u.offered), func(pair Pair) juju.ApplicationRef {
		return juju.ApplicationRef{Model: application.Model, Name: application.Name, Endpoint: pair.Consumer.Name}
	})
}

// keepSAASesInDoubt keeps the only sign that a move may have been cut short.
func (m *mover) keepSAASesInDoubt() {
	for _, removal := range step.OfType[*step.RemoveSAAS](m.Steps) {
		if removal.Pending() && slices.ContainsFunc(m.Doubts, func(d MoveDoubt) bool { return d.Model == removal.Model }) {
			removal.Keep("an earlier move may have been cut short")
		}
	}
}

func (m *mover) addLinked(link *topology.Link, use modelUse) {
	known := func(c *MovedConsumer) bool { return c.OldLink == link }
	if len(m.Request.Consumers) > 0 && slices.ContainsFunc(m.Consumers, known) {
		return // named twice, with and without its endpoint
	}
	m.Consumers = append(m.Consumers, &MovedConsumer{
		Application: link.Consumer, OldLink: link, OldSAAS: link.SAAS.Application, Via: m.via(link.Via()),
		OnNewAlready: slices.ContainsFunc(use.newLinks, sameConsumerAs(link)),
	})
}

func sameConsumerAs(link *topology.Link) func(*topology.Link) bool {
	return func(other *topology.Link) bool { return other.Consumer == link.Consumer }
}

// addMovedAlready has relations with the new offer confirmed before the old SAAS goes, as an earlier run may not have.
func (m *mover) addMovedAlready(use modelUse, links []*topology.Link) {
	for _, link := range links {
		if !slices.ContainsFunc(use.oldLinks, sameConsumerAs(link)) {
			consumer := m.addUnlinked(link.Consumer, use, link.Via())
			consumer.newEndpoint, consumer.OnNewAlready = link.SAAS.Endpoint, len(m.Request.Consumers) == 0
		}
	}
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
	model := m.model(at, application.Model)
	if model == nil {
		return
	}
	application.Model, at.consumer.Model = model.Ref, model.Ref
	if !m.hasApplication(at, model, application.Name) {
		return
	}
	use := m.useIn(model)
	isNamed := func(link *topology.Link) bool {
		return link.Consumer == application || withoutEndpoint(link.Consumer) == application
	}
	old, moved := lists.Filter(use.oldLinks, isNamed), lists.Filter(use.newLinks, isNamed)
	for _, link := range old {
		m.addLinked(link, use)
	}
	m.covered = append(m.covered, application)
	undecided := lists.Filter(namesOf(use.old.Undecided), func(name string) bool {
		return !slices.Contains(namesOf(use.new.Ours), name) &&
			len(relationsMeant(model, &manifest.ConsumerRequest{Application: application}, []string{name})) > 0
	})
	switch {
	case len(old) == 0 && len(undecided) > 0:
		m.block(requestEntry{offer: m.Request.Old, consumer: application}, Undecided{Names: undecided})
	case len(old)+len(moved) > 0:
		m.addMovedAlready(use, moved)
	case len(notTerminated(use.new.Ours)) > 0:
		m.addUnlinked(application, use, state.Fact[[]netip.Prefix]{})
	default:
		m.NotConsumers = append(m.NotConsumers, application)
	}
}

func (m *mover) addUnlinked(application juju.ApplicationRef, use modelUse, via state.Fact[[]netip.Prefix]) *MovedConsumer {
	consumer := &MovedConsumer{Application: application, Via: m.via(via)}
	if len(use.old.Ours) == 1 {
		consumer.OldSAAS = use.old.Ours[0].Name
	}
	m.Consumers = append(m.Consumers, consumer)
	return consumer
}
