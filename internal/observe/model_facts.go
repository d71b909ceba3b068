package observe

import (
	"slices"
	"sync"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// readModel makes all the reads of one model together, so that one connection serves them.
func (q *queryReader) readModel(m *modelReader) {
	if m.currentStatus().Err() != nil {
		// It has failed an earlier query, and if it hangs it would cost another timeout.
		return
	}
	wanted, kinds := q.wantedOfModel(m), q.query.Kinds
	if len(wanted.offers)+len(wanted.consumers)+len(wanted.searches) == 0 {
		kinds = q.kindsOfFarEnds()
	}
	var reads sync.WaitGroup
	defer reads.Wait()
	read := func(kind state.Kind, do func()) {
		if kinds.Has(kind) {
			reads.Go(do)
		}
	}

	c := m.controller
	offering := len(wanted.offers) > 0 || q.hasScopes() && len(m.currentOffers().Value) > 0
	if m.listed {
		m.begin(kinds)
		read(state.KindModelConfig, m.config.need)
		read(state.KindBlocks, m.blocks.need)
	}
	if m.summary.Cloud != "" {
		read(state.KindClouds, c.clouds.at(m.summary.Cloud).need)
	}
	if offering && m.listed {
		read(state.KindSecretBackends, m.secretBackend.need)
		read(state.KindIngress, m.ingressAllow.need)
		read(state.KindUsers, m.members.need)
	}
	if offering {
		read(state.KindSecretBackends, c.secretBackends.need)
		m.readOffers()
		read(state.KindUsers, func() { c.users.need(q.usersOf(m, wanted)...) })
		if needsControllerModelMembers(c.login.get().Value, m.currentOffers().Value, q.query.Users) {
			read(state.KindUsers, c.ownMembers.need)
		}
		if login := c.login.get().Value; login.JAAS && login.Superuser && q.query.Request.FromManifest {
			read(state.KindUsers, func() { m.storedGrants.need(existingOffers(m, wanted)...) })
		}
		read(state.KindAddresses, func() { m.details.need(existingOffers(m, wanted)...) })
	}
	if !m.listed {
		return
	}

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
	read(state.KindCharms, func() { m.charms.need(deployed(status, applicationsOf(named), existing)...) })
	read(state.KindRelationData|state.KindSharedSecrets|state.KindOfferedRelations, func() {
		sampled := slices.Concat(named, saasEnds(status, wanted.consumed))
		m.readReceived(receivers(kinds, status, offers, sampled, existing))
	})
	if len(status.Offers) > 0 {
		// Connections to a consumer's own offers count against its limits, and its status leaves them out.
		read(state.KindCharms, func() { m.readOffers() })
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
	var names []string
	for _, offer := range wanted.offers {
		if m.offer(offer.URL.Name) != nil {
			names = append(names, offer.URL.Name)
		}
	}
	return lists.Set(names)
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
			names = append(names, q.grantees(m, existing)...)
		}
	}
	for _, offer := range offers {
		for _, connection := range offer.Connections.Value {
			names = append(names, connection.User)
		}
	}
	return lists.Filter(lists.Set(names), func(name string) bool { return name != "" && name != juju.Everyone })
}

// grantees lists the other users of a manifest's offer, since a superuser's grant is no surplus.
func (q *queryReader) grantees(m *modelReader, existing *state.Offer) []string {
	if !q.query.Request.FromManifest {
		return nil
	}
	grantees := lists.Map(existing.Users, func(grant juju.Grant) string { return grant.User })
	caller := m.controller.login.get().Value.User
	return lists.Filter(grantees, func(user string) bool { return !juju.SameUser(user, caller) })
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
