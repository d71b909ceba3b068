package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Renaming says that a snapshot's name for a controller was taken by another controller.
type Renaming struct {
	// Index is the snapshot's place among those that were joined.
	Index    int
	From, To string
}

// Join makes one snapshot of several, by UUID. Where two hold one fact, the more complete
// reading counts, and then the later. The first to have logged in to a controller gives its user.
func Join(snapshots []*Snapshot) (*Snapshot, []Renaming) {
	joined := &Snapshot{
		Time: snapshots[0].Time, Earliest: snapshots[0].Earliest, Tool: snapshots[0].Tool,
		Store: map[string]juju.UUID{}, Controllers: map[juju.UUID]state.Controller{},
	}
	var renamings []Renaming
	readAt := map[juju.UUID]*Snapshot{}
	for i, s := range snapshots {
		names := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(s.Store)) {
			names[name] = joined.addName(name, s.Store[name])
			if names[name] != name {
				renamings = append(renamings, Renaming{Index: i, From: name, To: names[name]})
			}
		}
		for _, scope := range s.Scopes {
			scope.Model.Controller = names[scope.Model.Controller]
			joined.Scopes = append(joined.Scopes, scope)
		}
		for uuid, c := range s.Controllers {
			latest := readAt[uuid]
			isLater := latest == nil || s.Time.After(latest.Time)
			if isLater {
				readAt[uuid] = s
			}
			if latest == nil {
				joined.Controllers[uuid] = renamed(c, names[c.Name])
			} else {
				first := joined.Controllers[uuid]
				joined.Controllers[uuid] = joinControllers(first, renamed(c, first.Name), isLater)
			}
		}
		if s.Time.After(joined.Time) {
			joined.Time = s.Time
		}
		if s.Earliest.Before(joined.Earliest) {
			joined.Earliest = s.Earliest
		}
	}
	joined.Scopes = lists.Distinct(joined.Scopes)
	joined.recogniseConsumers()
	return joined, renamings
}

// addName gives the name under which a controller is added: its own, unless another controller has that.
func (s *Snapshot) addName(name string, uuid juju.UUID) string {
	free := name
	for n := 2; s.Store[free] != "" && s.Store[free] != uuid; n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	s.Store[free] = uuid
	return free
}

// recogniseConsumers ties the connections of an offer's own snapshot to the models that other files hold.
func (s *Snapshot) recogniseConsumers() {
	consuming := modelsWithStatus(s.Controllers)
	for uuid, c := range s.Controllers {
		c.Hosted = maps.Clone(c.Hosted)
		for _, model := range c.Hosted {
			if slices.ContainsFunc(model.Offers.Value, hasUnnamedConsumers) {
				model.Offers.Value = recognised(model, consuming)
				c.Hosted[model.UUID] = model
			}
		}
		s.Controllers[uuid] = c
	}
}

func hasUnnamedConsumers(offer state.Offer) bool {
	return !offer.Admin && len(offer.Connections.Value) > 0
}

// joinControllers keeps the user of a. bIsLater settles ties.
func joinControllers(a, b state.Controller, bIsLater bool) state.Controller {
	switch {
	case b.Err() != nil:
		return a
	case a.Err() != nil:
		return b
	}
	if !juju.SameUser(a.User, b.User) {
		b = withoutRights(b)
	}
	if bIsLater {
		a.Version, a.Addresses, a.CertificateExpiry = b.Version, b.Addresses, b.CertificateExpiry
	}
	a.Provider = cmp.Or(a.Provider, b.Provider)
	service := better(a.Tunnel.Service, b.Tunnel.Service, bIsLater)
	if !a.Tunnel.Configured() {
		a.Tunnel = b.Tunnel
	}
	a.Tunnel.Service = service
	a.Config = better(a.Config, b.Config, bIsLater)
	a.OwnConfig = better(a.OwnConfig, b.OwnConfig, bIsLater)
	a.APIInfo = better(a.APIInfo, b.APIInfo, bIsLater)
	a.Users = betterOfEach(a.Users, b.Users, bIsLater)
	a.UsersListed = a.UsersListed || b.UsersListed
	a.Clouds = betterOfEach(a.Clouds, b.Clouds, bIsLater)
	a.Records = betterOfEach(a.Records, b.Records, bIsLater)
	a.Probes = betterOfEach(a.Probes, b.Probes, bIsLater)
	a.Dials = union(a.Dials, b.Dials, func(x, y state.Dial) state.Dial { return later(x, y, bIsLater) })
	a.SecretBackends = joinLists(a.SecretBackends, b.SecretBackends, bIsLater,
		func(backend state.SecretBackend) string { return backend.Name }, first)
	a.Models = joinLists(a.Models, b.Models, false,
		func(summary state.ModelSummary) string { return summary.Ref.Local() }, first)
	a.Hosted = union(a.Hosted, b.Hosted, func(x, y state.Model) state.Model { return joinModels(x, y, bIsLater) })
	return a
}

// withoutRights drops what another user may do, which says nothing of the user that the joined snapshot keeps.
func withoutRights(c state.Controller) state.Controller {
	noRights := func(summary state.ModelSummary) state.ModelSummary {
		summary.Access, summary.Granted = juju.ModelNone, state.Fact[juju.ModelAccess]{}
		return summary
	}
	c.Models.Value = lists.Map(c.Models.Value, noRights)
	c.Hosted = maps.Clone(c.Hosted)
	for uuid, model := range c.Hosted {
		model.ModelSummary, model.Details = noRights(model.ModelSummary), nil
		c.Hosted[uuid] = model
	}
	return c
}

func joinModels(a, b state.Model, bIsLater bool) state.Model {
	if b.Listed && (!a.Listed || bIsLater) {
		access, granted := a.Access, a.Granted
		a.ModelSummary, a.Listed = b.ModelSummary, true
		a.Access, a.Granted = access, granted
	}
	a.Status = joinStatuses(a.Status, b.Status, bIsLater)
	a.Offers = joinOffers(a, b, bIsLater)
	a.Charms = betterOfEach(a.Charms, b.Charms, bIsLater)
	a.Received = betterOfEach(a.Received, b.Received, bIsLater)
	a.Details = betterOfEach(a.Details, b.Details, bIsLater)
	a.Config = better(a.Config, b.Config, bIsLater)
	a.Blocks = better(a.Blocks, b.Blocks, bIsLater)
	a.Members = better(a.Members, b.Members, bIsLater)
	a.SecretBackend = better(a.SecretBackend, b.SecretBackend, bIsLater)
	a.IngressAllow = better(a.IngressAllow, b.IngressAllow, bIsLater)
	return a
}

func joinStatuses(a, b state.Fact[state.Status], bIsLater bool) state.Fact[state.Status] {
	best, other := a, b
	if prefersSecond(a.Read, b.Read, bIsLater) {
		best, other = b, a
	}
	if best.IsExcerpt() && other.IsExcerpt() {
		best.Value.Applications = union(best.Value.Applications, other.Value.Applications, first)
		best.Value.Offers = union(best.Value.Offers, other.Value.Offers, first)
		relations := slices.Concat(best.Value.Relations, other.Value.Relations)
		slices.SortStableFunc(relations, func(x, y state.Relation) int { return cmp.Compare(x.ID, y.ID) })
		best.Value.Relations = slices.CompactFunc(relations, func(x, y state.Relation) bool { return x.ID == y.ID })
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

// joinOffers prefers an admin's list, which alone shows that an offer does not exist.
func joinOffers(a, b state.Model, bIsLater bool) state.Fact[[]state.Offer] {
	listsAll := func(m state.Model) bool { return m.Offers.Complete() && m.Access == juju.ModelAdmin }
	switch {
	case listsAll(a) && listsAll(b):
		return later(a.Offers, b.Offers, bIsLater)
	case listsAll(a):
		return a.Offers
	}
	x, y := a.Offers, b.Offers
	if x.Known() && y.Known() {
		x.Read, y.Read = state.Partial, state.Partial
	}
	nameOf := func(offer state.Offer) string { return offer.URL.Name }
	joined := joinLists(x, y, false, nameOf, func(own, other state.Offer) state.Offer {
		if !prefersSecond(own.Connections.Read, other.Connections.Read, bIsLater) {
			return own
		}
		if !other.Admin {
			other.Users, other.Admin = own.Users, own.Admin && !hasUnnamedConsumers(other)
		}
		return other
	})
	best := better(a.Offers, b.Offers, bIsLater)
	joined.Read, joined.Fault = best.Read, best.Fault
	return joined
}

func first[T any](a, _ T) T { return a }

func later[T any](a, b T, bIsLater bool) T {
	if bIsLater {
		return b
	}
	return a
}

func prefersSecond(a, b state.Completeness, bIsLater bool) bool { return b > a || b == a && bIsLater }

func better[T any](a, b state.Fact[T], bIsLater bool) state.Fact[T] {
	return later(a, b, prefersSecond(a.Read, b.Read, bIsLater))
}

func betterOfEach[K comparable, T any](a, b map[K]state.Fact[T], bIsLater bool) map[K]state.Fact[T] {
	return union(a, b, func(x, y state.Fact[T]) state.Fact[T] { return better(x, y, bIsLater) })
}

// union has every key of both maps. join settles one that both have.
func union[K comparable, V any](a, b map[K]V, join func(V, V) V) map[K]V {
	if len(a) == 0 {
		return b
	}
	joined := maps.Clone(a)
	for key, entry := range b {
		if own, found := joined[key]; found {
			entry = join(own, entry)
		}
		joined[key] = entry
	}
	return joined
}

// joinLists gives the better list, with the entries that only the other has, sorted by key.
func joinLists[T any](
	a, b state.Fact[[]T], bIsLater bool, key func(T) string, join func(T, T) T,
) state.Fact[[]T] {
	best := better(a, b, bIsLater)
	entries := slices.Concat(later(a, b, bIsLater).Value, later(b, a, bIsLater).Value)
	best.Value = nil
	for _, same := range lists.GroupBy(entries, key) {
		best.Value = append(best.Value, join(same[0], same[len(same)-1]))
	}
	slices.SortFunc(best.Value, func(x, y T) int { return cmp.Compare(key(x), key(y)) })
	return best
}
