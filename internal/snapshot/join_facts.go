package snapshot

// Where two readings hold one fact, the more complete counts, and then the newer.
// A newer list that is sure to be whole also shows what has gone.

import (
	"cmp"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// joinControllers takes the zero value for no older reading.
func joinControllers(older, newer state.Controller) state.Controller {
	switch {
	case older.Name == "" || older.Err() != nil:
		return newer
	case newer.Err() != nil:
		return older
	}
	c := newer
	c.Provider = cmp.Or(newer.Provider, older.Provider)
	if !newer.Tunnel.Configured() {
		c.Tunnel = older.Tunnel
	}
	c.Tunnel.Service = better(older.Tunnel.Service, newer.Tunnel.Service)
	c.Config = better(older.Config, newer.Config)
	c.OwnConfig = better(older.OwnConfig, newer.OwnConfig)
	c.APIInfo = better(older.APIInfo, newer.APIInfo)
	if !newer.UsersListed {
		c.Users, c.UsersListed = union(older.Users, newer.Users, better), older.UsersListed
	}
	c.Clouds = union(older.Clouds, newer.Clouds, better)
	c.Redirects = union(older.Redirects, newer.Redirects, better)
	c.Records = union(older.Records, newer.Records, better)
	c.Probes = union(older.Probes, newer.Probes, better)
	c.Dials = union(older.Dials, newer.Dials, latest)
	if !newer.SecretBackends.Complete() {
		nameOf := func(backend state.SecretBackend) string { return backend.Name }
		c.SecretBackends = joinLists(older.SecretBackends, newer.SecretBackends, nameOf, latest)
	}
	if !newer.Models.Complete() || !newer.Superuser {
		nameOf := func(summary state.ModelSummary) string { return summary.Ref.Local() }
		c.Models = joinLists(older.Models, newer.Models, nameOf, latest)
	}
	c.Hosted = union(older.Hosted, newer.Hosted, joinModels)
	return c
}

func joinModels(older, newer state.Model) state.Model {
	m := newer
	if older.Listed && !newer.Listed {
		m.ModelSummary, m.Listed = older.ModelSummary, true
	}
	m.Status = joinStatuses(older.Status, newer.Status)
	// Only an admin's list shows that an offer does not exist.
	if !newer.Offers.Complete() || newer.Access != juju.ModelAdmin {
		nameOf := func(offer state.Offer) string { return offer.URL.Name }
		m.Offers = joinLists(older.Offers, newer.Offers, nameOf, joinOffers)
	}
	m.Charms = union(older.Charms, newer.Charms, better)
	m.Received = union(older.Received, newer.Received, better)
	m.Bags = union(older.Bags, newer.Bags, better)
	m.StoredGrants = union(older.StoredGrants, newer.StoredGrants, better)
	m.Details = union(older.Details, newer.Details, better)
	m.Config = better(older.Config, newer.Config)
	m.Blocks = better(older.Blocks, newer.Blocks)
	m.Members = better(older.Members, newer.Members)
	m.SecretBackend = better(older.SecretBackend, newer.SecretBackend)
	m.IngressAllow = better(older.IngressAllow, newer.IngressAllow)
	return m
}

func joinStatuses(older, newer state.Fact[state.Status]) state.Fact[state.Status] {
	best, other := newer, older
	if older.Read > newer.Read {
		best, other = older, newer
	}
	if best.IsExcerpt() && other.IsExcerpt() {
		best.Value.Applications = union(other.Value.Applications, best.Value.Applications, latest)
		best.Value.Offers = union(other.Value.Offers, best.Value.Offers, latest)
		idOf := func(relation state.Relation) int { return relation.ID }
		best.Value.Relations = unionByKey(other.Value.Relations, best.Value.Relations, idOf, latest)
		return best
	}
	// A model that was read as a far end keeps only the units that take part in a relation.
	best.Value.Applications = maps.Clone(best.Value.Applications)
	takingPart := best.Value.TakingPart(nil)
	for name, application := range best.Value.Applications {
		if len(application.Units) == 0 && !takingPart[name] {
			application.Units = other.Value.Applications[name].Units
			best.Value.Applications[name] = application
		}
	}
	return best
}

func joinOffers(older, newer state.Offer) state.Offer {
	if older.UUID != newer.UUID {
		return newer
	}
	best, other := newer, older
	if older.Connections.Read > newer.Connections.Read {
		best, other = older, newer
	}
	if !best.Admin {
		best.Users = unionByKey(older.Users, newer.Users, juju.Grantee, latest)
		best.Admin = other.Admin && !hasUnnamedConsumers(best)
	}
	return best
}

func latest[T any](_, newer T) T { return newer }

func better[T any](older, newer state.Fact[T]) state.Fact[T] {
	if older.Read > newer.Read {
		return older
	}
	return newer
}

// union has every key of both maps, and may be one of them. join settles a key that both have.
func union[K comparable, V any](older, newer map[K]V, join func(older, newer V) V) map[K]V {
	switch {
	case len(older) == 0:
		return newer
	case len(newer) == 0:
		return older
	}
	joined := maps.Clone(older)
	for key, entry := range newer {
		if earlier, found := joined[key]; found {
			entry = join(earlier, entry)
		}
		joined[key] = entry
	}
	return joined
}

// unionByKey is union for lists, and sorts them.
func unionByKey[K cmp.Ordered, T any](older, newer []T, key func(T) K, join func(older, newer T) T) []T {
	var joined []T
	for _, same := range lists.GroupBy(slices.Concat(older, newer), key) {
		joined = append(joined, join(same[0], same[len(same)-1]))
	}
	lists.Sort(joined, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return joined
}

// joinLists gives the better list, with the entries that only the other has.
func joinLists[T any](older, newer state.Fact[[]T], key func(T) string, join func(T, T) T) state.Fact[[]T] {
	joined := better(older, newer)
	joined.Value = unionByKey(older.Value, newer.Value, key, join)
	return joined
}
