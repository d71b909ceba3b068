package observe

import (
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
)

// consumerSample names the consuming models that could show what one offered endpoint writes.
type consumerSample struct {
	offers []juju.OfferURL
	models []juju.UUID
}

// readOtherConsumers asks an offered endpoint's present consumers whether it shares a secret, since Juju 3 shows
// that to nobody else. It makes no call where the catalogue decides, or a partner of the endpoint was read anyway.
func (r *Reading) readOtherConsumers(query Query) {
	if !query.Kinds.Has(state.KindSharedSecrets) {
		return
	}
	var samples []consumerSample
	for _, requested := range query.Request.Offers {
		c := r.controller(requested.URL.Model.Controller)
		if c == nil || len(requested.Consumers)+len(requested.Patterns) == 0 {
			continue
		}
		if offering := c.target(requested.URL.Model); offering != nil {
			samples = append(samples, unsampledEndpoints(offering, requested)...)
		}
	}
	// One model may serve several samples, and only one goroutine may read it.
	offersOf := map[*modelReader][]juju.OfferURL{}
	for _, sample := range samples {
		if slices.ContainsFunc(sample.models, r.hasRelationData) {
			continue
		}
		for _, m := range r.findConsumers(sample.models) {
			offersOf[m] = append(offersOf[m], sample.offers...)
		}
	}
	lists.InParallel(slices.Collect(maps.Keys(offersOf)), func(m *modelReader) {
		status := m.readStatus(func(state.Status) []string { return nil }).Value
		m.readReceived(receivers(query.Kinds, status, nil, saasEnds(status, offersOf[m]), nil))
	})
}

// unsampledEndpoints lists the requested endpoints of which only a consumer can say whether they share a secret.
func unsampledEndpoints(offering *modelReader, requested manifest.OfferRequest) []consumerSample {
	status, existing := offering.currentStatus().Value, offering.offer(requested.URL.Name)
	application := requested.OfferedApplication(existing)
	// With no name here, the new offer may get any endpoint.
	names := requested.Endpoints
	if existing != nil && len(names) == 0 {
		names = state.EndpointNames(existing.Endpoints)
	}
	byEndpoint := map[string]consumerSample{}
	for _, offer := range offering.currentOffers().Value {
		if offer.Application != application {
			continue
		}
		for _, endpoint := range offer.Endpoints {
			known := catalog.Lookup(endpoint.Interface)
			decided := known.Listed && known.SecretsOf(endpoint.Role) != catalog.Sometimes
			unwanted := len(names) > 0 && !slices.Contains(names, endpoint.Name)
			if decided || unwanted || hasLocalPartner(status, application, endpoint.Name) {
				continue
			}
			sample := byEndpoint[endpoint.Name]
			sample.offers = append(sample.offers, offer.URL)
			for _, connection := range offer.Connections.Value {
				if connection.Endpoint == endpoint.Name && connection.Status == state.Joined {
					sample.models = append(sample.models, connection.Model)
				}
			}
			byEndpoint[endpoint.Name] = sample
		}
	}
	return slices.Collect(maps.Values(byEndpoint))
}

func hasLocalPartner(status state.Status, application, endpoint string) bool {
	return slices.ContainsFunc(status.RelationsOf(application, endpoint), func(relation state.Relation) bool {
		_, far, _ := relation.From(application)
		return hasUnits(status, far.Application)
	})
}

func (r *Reading) hasRelationData(model juju.UUID) bool {
	for _, c := range r.controllers {
		if m := c.foundModel(model); m != nil && len(m.received.Hosts) > 0 {
			return true
		}
	}
	return false
}

// findConsumers gives a few of the models. It goes to a controller that is not in use already only if those that
// are have none of them, and the store's cache puts one there.
func (r *Reading) findConsumers(models []juju.UUID) []*modelReader {
	wanted := setOf(models)
	isWanted := func(summary state.ModelSummary) bool { return wanted[summary.UUID] }
	names := r.store.Sorted()
	candidates := lists.Filter(names, func(name string) bool {
		c := r.controller(name)
		return c != nil && c.login.wasNeeded()
	})
	cached := slices.IndexFunc(names, func(name string) bool {
		return slices.ContainsFunc(r.reader.Store.Models(name), isWanted)
	})
	if cached >= 0 {
		candidates = append(candidates, names[cached])
	}
	for _, name := range candidates {
		r.addController(name)
		c := r.controller(name)
		if c.listingError() != nil {
			continue
		}
		if found := lists.Filter(c.listed(), isWanted); len(found) > 0 {
			found = found[:min(len(found), samplesPerEndpoint)]
			return lists.Map(found, func(summary state.ModelSummary) *modelReader { return c.add(summary, true) })
		}
	}
	return nil
}
