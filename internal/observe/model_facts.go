package observe

import (
	"slices"
	"sync"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// readModel makes all the reads of one model together, so that one connection serves them.
func (q *queryReader) readModel(m *modelReader) {
	if m.currentStatus().Err() != nil {
		// It has failed an earlier query, and if it hangs it would cost another timeout.
		return
	}
	wanted, reads := q.wantedOfModel(m), &kindReads{kinds: q.query.Kinds}
	if len(wanted.offers)+len(wanted.consumers)+len(wanted.searches) == 0 {
		reads.kinds = q.kindsOfFarEnds()
	}
	defer reads.Wait()
	if m.listed {
		m.begin(reads.kinds)
		reads.start(state.KindModelConfig, m.config.need)
		reads.start(state.KindBlocks, m.blocks.need)
	}
	if m.summary.Cloud != "" {
		reads.start(state.KindClouds, m.controller.clouds.at(m.summary.Cloud).need)
	}
	if len(wanted.offers) > 0 || q.hasScopes() && len(m.currentOffers().Value) > 0 {
		q.readOfferingSide(m, wanted, reads)
	}
	if m.listed {
		q.readApplications(m, wanted, reads)
	}
}

// kindReads makes, side by side, those reads whose kinds are wanted.
type kindReads struct {
	sync.WaitGroup
	kinds state.Kind
}

func (r *kindReads) start(kind state.Kind, read func()) {
	if r.kinds.Has(kind) {
		r.Go(read)
	}
}

// readOfferingSide reads a model's offers, and starts on what bears on them alone.
func (q *queryReader) readOfferingSide(m *modelReader, wanted wantedOfModel, reads *kindReads) {
	c, login := m.controller, m.controller.login.get().Value
	if m.listed {
		reads.start(state.KindSecretBackends, m.secretBackend.need)
		reads.start(state.KindIngress, m.ingressAllow.need)
		reads.start(state.KindUsers, m.members.need)
	}
	reads.start(state.KindSecretBackends, c.secretBackends.need)
	offers := m.readOffers()
	reads.start(state.KindUsers, func() { c.users.need(q.usersOf(m, wanted)...) })
	if needsControllerModelMembers(login, offers, q.query.Users) {
		reads.start(state.KindUsers, c.ownMembers.need)
	}
	if login.JAAS && login.Superuser && q.query.Request.FromManifest {
		reads.start(state.KindUsers, func() { m.storedGrants.need(existingOffers(m, wanted)...) })
	}
	reads.start(state.KindAddresses, func() { m.details.need(existingOffers(m, wanted)...) })
}

// readApplications reads a model's status, and starts on the charms and relation data that it leads to.
func (q *queryReader) readApplications(m *modelReader, wanted wantedOfModel, reads *kindReads) {
	offers := m.currentOffers().Value
	status := m.readStatus(func(status state.Status) []string {
		return applicationsOf(namedEnds(m, wanted, status))
	}).Value
	q.addSearchedRoutes(m, wanted, status)
	named := namedEnds(m, wanted, status)
	var existing []string
	if q.hasScopes() {
		existing = crossModelApplications(status, offers)
		named = append(named, offeredEnds(offers)...)
	}
	reads.start(state.KindCharms, func() { m.charms.need(deployed(status, applicationsOf(named), existing)...) })
	reads.start(state.KindRelationData|state.KindSharedSecrets|state.KindOfferedRelations, func() {
		sampled := slices.Concat(named, saasEnds(status, wanted.consumed))
		m.readReceived(receivers(reads.kinds, status, offers, sampled, existing))
	})
	if len(status.Offers) > 0 {
		// Connections to a consumer's own offers count against its limits, and its status leaves them out.
		reads.start(state.KindCharms, func() { m.readOffers() })
	}
}

// namedEnds lists the ends that a model has in the request's relations. An end
// without an endpoint stands for all those of its application.
func namedEnds(m *modelReader, wanted wantedOfModel, status state.Status) []state.RelationEnd {
	var ends []state.RelationEnd
	for _, consumer := range wanted.consumers {
		ends = append(ends, state.RelationEnd{Application: consumer.Name, Endpoint: consumer.Endpoint})
	}
	for _, search := range wanted.searches {
		for _, name := range matches(search, status) {
			ends = append(ends, state.RelationEnd{Application: name})
		}
	}
	for _, offer := range wanted.offers {
		ends = append(ends, state.RelationEnd{Application: offer.OfferedApplication(m.offer(offer.URL.Name))})
	}
	return ends
}

func matches(search Search, status state.Status) []string {
	var names []string
	for name, application := range status.Applications {
		if search.Application(application) {
			names = append(names, name)
		}
	}
	return names
}

func offeredEnds(offers []state.Offer) []state.RelationEnd {
	return lists.Map(offers, func(offer state.Offer) state.RelationEnd {
		return state.RelationEnd{Application: offer.Application}
	})
}

func applicationsOf(ends []state.RelationEnd) []string {
	return lists.Map(ends, func(end state.RelationEnd) string { return end.Application })
}

// crossModelApplications lists those that are offered, or related to a SAAS.
func crossModelApplications(status state.Status, offers []state.Offer) []string {
	names := applicationsOf(offeredEnds(offers))
	for _, relation := range status.Relations {
		for _, end := range relation.Ends {
			_, isSAAS := status.SAAS[end.Application]
			if _, far, ok := relation.From(end.Application); ok && isSAAS {
				names = append(names, far.Application)
			}
		}
	}
	return lists.Set(names)
}

// deployed keeps the names that are those of applications.
func deployed(status state.Status, names ...[]string) []string {
	return lists.Filter(lists.Set(slices.Concat(names...)), func(name string) bool {
		_, exists := status.Applications[name]
		return exists
	})
}

func existingOffers(m *modelReader, wanted wantedOfModel) []string {
	names := lists.Map(wanted.offers, func(offer manifest.OfferRequest) string { return offer.URL.Name })
	return lists.Filter(lists.Set(names), func(name string) bool { return m.offer(name) != nil })
}

// usersOf lists the users that the query names for a model's offers, and those behind their connections.
func (q *queryReader) usersOf(m *modelReader, wanted wantedOfModel) []string {
	names := slices.Clone(q.query.Users)
	var offers []state.Offer
	if q.hasScopes() {
		offers = slices.Clone(m.currentOffers().Value)
	}
	for _, offer := range wanted.offers {
		for _, grant := range offer.Grants {
			names = append(names, grant.User)
		}
		for _, consumer := range offer.Consumers {
			names = append(names, consumer.ConsumeAs)
		}
		for _, pattern := range offer.Patterns {
			names = append(names, pattern.Consumer.ConsumeAs)
		}
		if existing := m.offer(offer.URL.Name); existing != nil {
			offers = append(offers, *existing)
			if q.query.Request.FromManifest {
				// A superuser's grant is no surplus, so those who have one are looked up too.
				names = append(names, otherGrantees(existing, m.controller.login.get().Value.User)...)
			}
		}
	}
	for _, offer := range offers {
		names = append(names, lists.Map(offer.Connections.Value, topology.ConnectionUser)...)
	}
	return lists.Filter(lists.Set(names), func(name string) bool { return name != "" && name != juju.Everyone })
}

func otherGrantees(offer *state.Offer, operator string) []string {
	grantees := lists.Map(offer.Users, func(grant juju.Grant) string { return grant.User })
	return lists.Filter(grantees, func(user string) bool { return !juju.SameUser(user, operator) })
}

// shareCharms gives a published charm that one of a controller's models has read to those that were refused it.
// The client shares such a read too, but only with the models that happen to ask after the first success.
func shareCharms(models []state.Model) {
	read := map[string]state.Fact[state.Charm]{}
	for _, model := range models {
		for name, charm := range model.Charms {
			if url := model.Status.Value.Applications[name].Charm; charm.Known() && clients.IsPublishedCharm(url) {
				read[url] = charm
			}
		}
	}
	for _, model := range models {
		for name := range model.Charms {
			if charm, found := read[model.Status.Value.Applications[name].Charm]; found {
				model.Charms[name] = charm
			}
		}
	}
}
