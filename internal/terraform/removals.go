package terraform

import (
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Thing is a kind of resource that takes offers with it when it is destroyed.
type Thing string

// The things, each of which holds the one before it.
const (
	AnOffer       Thing = "offer"
	AnApplication Thing = "application"
	AModel        Thing = "model"
)

// Removal is an offer, an application or a model that a plan destroys.
type Removal struct {
	Doubt
	Address string
	Thing   Thing
	Model   Model
	// Name is empty for a model.
	Name string
	// Replaced says that the same resource is made again, and CreateFirst that this comes first.
	Replaced, CreateFirst bool
	// Successor is the address of a resource that makes a thing of the same name, which may be this one.
	Successor string
	// Force and NewEndpoints are for an offer. The latter is set if the plan changes nothing else about it.
	Force        Force
	NewEndpoints []string
}

// Removals lists what a placed plan destroys: offers, then applications, then models.
func (f *File) Removals() []Removal {
	offers := removalsOf(f.Offers, func(c Change[Offer], o *Offer) Removal {
		return Removal{
			Thing: AnOffer, Doubt: o.Doubt, Model: o.Model, Name: o.Name, Force: o.Force, NewEndpoints: onlyAddedEndpoints(c),
		}
	})
	applications := removalsOf(f.Applications, func(_ Change[Application], a *Application) Removal {
		return Removal{Thing: AnApplication, Doubt: a.Doubt, Model: a.Model, Name: a.Name}
	})
	models := removalsOf(f.Models, func(_ Change[Model], m *Model) Removal { return Removal{Thing: AModel, Model: *m} })
	return slices.Concat(offers, applications, models)
}

// removalsOf is for the resources of one type. describe says which thing one side of a change is.
func removalsOf[T any](changes []Change[T], describe func(Change[T], *T) Removal) []Removal {
	makers := map[juju.ApplicationRef]string{}
	for _, c := range Made(changes) {
		makers[describe(c, c.After).key()] = c.Address
	}
	return lists.Map(Destroyed(changes), func(c Change[T]) Removal {
		r := describe(c, c.Before)
		r.Address, r.Replaced, r.CreateFirst = c.Address, c.Action == Replace, c.CreateFirst
		if r.Model.Placed() {
			r.Successor = makers[r.key()]
		}
		return r
	})
}

// key is the same for a thing and its successor.
func (r Removal) key() juju.ApplicationRef {
	key := juju.ApplicationRef{Model: r.Model.Ref, Name: r.Name}
	if r.Thing == AModel {
		key.Model.Owner = "" // a planned model has none
	}
	return key
}

func onlyAddedEndpoints(c Change[Offer]) []string {
	before, after := c.Before, c.After
	if before == nil || after == nil || after.URL() != before.URL() || after.Application != before.Application {
		return nil
	}
	added := without(after.Endpoints, before.Endpoints)
	if len(before.Endpoints)+len(added) != len(after.Endpoints) {
		return nil
	}
	return added
}

// without takes a sorted list out of another.
func without(items, sorted []string) []string {
	return lists.Filter(items, func(item string) bool {
		_, found := slices.BinarySearch(sorted, item)
		return !found
	})
}

// Revocation is the access that one resource of a plan takes away.
type Revocation struct {
	Doubt
	Address string
	Offer   OfferRef
	// Users lose their grant, or are left with less than consume. Groups counts the groups and roles that do.
	Users  []juju.Grant
	Groups int
	// Regranted lists those of the users whom the plan also grants access. CreateFirst says that it does that
	// first, and so in vain.
	Regranted   []string
	CreateFirst bool
	// GroupsRemain says that a group or a role may still consume the offer afterwards.
	GroupsRemain bool
	// Rewrite is set if the users are regranted because of the provider's age.
	Rewrite Rewrite

	after grantees
}

// LeavesGrantTo reports whether the plan lets a user consume the offer without a group.
func (r Revocation) LeavesGrantTo(user string) bool {
	return max(r.after.users[juju.UserKey(user)], r.after.users[juju.UserKey(juju.Everyone)]) >= juju.OfferConsume
}

// Revocations lists what a placed plan revokes.
func (f *File) Revocations() []Revocation {
	held := f.heldAfterwards()
	var revocations []Revocation
	for _, c := range f.Grants {
		if c.Before == nil || !c.Action.Changes() {
			continue
		}
		r := Revocation{Doubt: c.Before.Doubt, Address: c.Address, Offer: c.Before.Offer, CreateFirst: c.CreateFirst}
		after := held[r.Offer.URL()]
		r.after = after
		if c.Action == Update {
			r.Rewrite = c.Before.Rewrite
		}
		// The provider revokes what leaves a resource, whatever another resource lists.
		var own grantees
		if c.Action == Update && r.Rewrite == RewriteNever {
			own.add(c.After)
		}
		for _, grant := range c.Before.Users {
			if own.keep(grant) || c.Before.JAAS && after.doWithout(grant) {
				continue
			}
			r.Users = append(r.Users, grant)
			if after.keep(grant) {
				r.Regranted = append(r.Regranted, grant.User)
			}
		}
		r.Groups = lists.Count(c.Before.Groups, func(group string) bool { return !after.groups[group] })
		r.GroupsRemain = len(after.groups) > 0
		// One of those who are not known yet may be the same user.
		r.Traced = after.incomplete && (c.Before.JAAS || !c.Action.Destroys()) && r.Rewrite != RewriteAlways
		if len(r.Users)+r.Groups > 0 {
			revocations = append(revocations, r)
		}
	}
	return revocations
}

// grantees is who will have access to one offer.
type grantees struct {
	users  map[string]juju.OfferAccess
	groups map[string]bool
	// incomplete says that some are not known yet.
	incomplete bool
}

func (all *grantees) add(g *Grants) {
	if all.users == nil {
		all.users, all.groups = map[string]juju.OfferAccess{}, map[string]bool{}
	}
	all.incomplete = all.incomplete || g.Incomplete
	for _, grant := range g.Users {
		key := juju.UserKey(grant.User)
		all.users[key] = max(all.users[key], grant.Access)
	}
	for _, group := range g.Groups {
		all.groups[group] = true
	}
}

// keep reports whether a user has as much of a grant as matters to a relation.
func (all *grantees) keep(grant juju.Grant) bool {
	return all.users[juju.UserKey(grant.User)] >= min(grant.Access, juju.OfferConsume)
}

// doWithout reports whether no relation needs a grant on JAAS, which stores each level by itself.
func (all *grantees) doWithout(grant juju.Grant) bool {
	level := all.users[juju.UserKey(grant.User)]
	viaEveryone := !juju.SameUser(grant.User, juju.Everyone) && all.users[juju.UserKey(juju.Everyone)] >= juju.OfferConsume
	return grant.Access < juju.OfferConsume || level >= juju.OfferConsume && level != grant.Access || viaEveryone
}

// heldAfterwards unites the resources of each offer, since JAAS has one for each level.
func (f *File) heldAfterwards() map[juju.OfferURL]grantees {
	held := map[juju.OfferURL]grantees{}
	for _, c := range f.Grants {
		g := c.After
		if c.Action == Forget {
			g = c.Before
		}
		if g == nil {
			continue
		}
		all := held[g.Offer.URL()]
		all.add(g)
		held[g.Offer.URL()] = all
	}
	return held
}

// Grantees gives a test of whether a placed plan leaves a user with consume on an offer, by name.
func (f *File) Grantees() func(offer juju.OfferURL, user string) bool {
	held := f.heldAfterwards()
	return func(offer juju.OfferURL, user string) bool {
		return held[offer].users[juju.UserKey(user)] >= juju.OfferConsume
	}
}

// Block is how the other resources of its module refer to the one that is destroyed.
func (r Removal) Block() string {
	parts := splitAddress(r.Address)
	return strings.Join(parts[max(0, len(parts)-2):], ".")
}
