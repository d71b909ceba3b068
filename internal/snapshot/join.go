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

// Renaming says that a file's name for a controller was taken by another controller.
type Renaming struct{ File, From, To string }

// Join makes one snapshot of several, by UUID. Their order makes no difference.
func Join(snapshots []*Snapshot) (*Snapshot, []Renaming) {
	oldestFirst := lists.Sorted(slices.Values(snapshots), func(a, b *Snapshot) int { return newerFirst(b, a) })
	newest := oldestFirst[len(oldestFirst)-1]
	joined := &Snapshot{
		Time: newest.Time, Earliest: oldestFirst[0].Earliest, Tool: newest.Tool,
		Store: map[string]juju.UUID{}, Controllers: map[juju.UUID]state.Controller{},
	}
	var renamings []Renaming
	// leading holds the reading that gives each controller its name and its user.
	leading := map[juju.UUID]state.Controller{}
	for _, s := range lists.Sorted(slices.Values(snapshots), ownFirst) {
		names := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(s.Store)) {
			names[name] = joined.addName(name, s.Store[name])
			if names[name] != name {
				renamings = append(renamings, Renaming{File: s.file, From: name, To: names[name]})
			}
		}
		for _, scope := range s.Scopes {
			scope.Model.Controller = names[scope.Model.Controller]
			joined.Scopes = append(joined.Scopes, scope)
		}
		for uuid, c := range s.Controllers {
			if leader, found := leading[uuid]; !found || leader.Err() != nil {
				c.Name = names[c.Name]
				leading[uuid] = c
			}
		}
	}
	for uuid, leader := range leading {
		joined.Controllers[uuid] = joinReadings(oldestFirst, uuid, leader)
	}
	joined.Scopes = lists.Distinct(joined.Scopes)
	joined.recogniseConsumers()
	return joined, renamings
}

// newerFirst goes by the files' names within one second.
func newerFirst(a, b *Snapshot) int {
	return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.file, b.file))
}

// ownFirst puts the snapshots of offers last, since they come from other teams.
func ownFirst(a, b *Snapshot) int {
	return cmp.Or(lists.TrueFirst(!a.isOfOffers(), !b.isOfOffers()), newerFirst(a, b))
}

func (s *Snapshot) isOfOffers() bool { return s.Scopes[0].Offer != "" }

// addName gives the name under which a controller is added: its own, unless another controller has that.
func (s *Snapshot) addName(name string, uuid juju.UUID) string {
	free := name
	for n := 2; s.Store[free] != "" && s.Store[free] != uuid; n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	s.Store[free] = uuid
	return free
}

// joinReadings takes the facts of a controller from every file, and the rights from those of the leader's user.
func joinReadings(oldestFirst []*Snapshot, uuid juju.UUID, leader state.Controller) state.Controller {
	var all, own state.Controller
	for _, s := range oldestFirst {
		if c, held := s.Controllers[uuid]; held {
			c = renamed(c, leader.Name)
			all = joinControllers(all, c)
			if juju.SameUser(c.User, leader.User) {
				own = joinControllers(own, c)
			}
		}
	}
	return withRightsOf(own, all)
}

// withRightsOf says of a controller only what one reading's user may do there, and not what others may.
func withRightsOf(own, c state.Controller) state.Controller {
	c.User, c.Superuser = own.User, own.Superuser
	ownSummaries := map[juju.UUID]state.ModelSummary{}
	for _, summary := range own.Models.Value {
		ownSummaries[summary.UUID] = summary
	}
	withRights := func(summary state.ModelSummary) state.ModelSummary {
		summary.Access, summary.Granted = ownSummaries[summary.UUID].Access, ownSummaries[summary.UUID].Granted
		return summary
	}
	c.Models.Value = lists.Map(c.Models.Value, withRights)
	c.Hosted = maps.Clone(c.Hosted)
	for key, model := range c.Hosted {
		model.ModelSummary, model.Details = withRights(model.ModelSummary), own.Hosted[key].Details
		c.Hosted[key] = model
	}
	return c
}

// recogniseConsumers ties the connections of an offer's own snapshot to the models that other files hold.
func (s *Snapshot) recogniseConsumers() {
	consuming := modelsWithStatus(s.Controllers)
	for _, c := range s.Controllers {
		for key, model := range c.Hosted {
			if slices.ContainsFunc(model.Offers.Value, hasUnnamedConsumers) {
				model.Offers.Value = recognised(model, consuming)
				c.Hosted[key] = model
			}
		}
	}
}

func hasUnnamedConsumers(offer state.Offer) bool {
	return !offer.Admin && len(offer.Connections.Value) > 0
}
