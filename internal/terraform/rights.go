package terraform

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// RightKind is a right that is not on an offer, and on which a relation to one may rest all the same.
type RightKind int

// The kinds.
const (
	// Account is that of a local user, without which no relation of theirs is renewed.
	Account RightKind = iota + 1
	// Admin is of a model or of a JAAS.
	Admin
	// Membership is of a group or a role of a JAAS, and Group is the group or the role itself.
	Membership
	Group
)

var rightKinds = map[string]RightKind{
	"juju_user":                   Account,
	"juju_access_model":           Admin,
	"juju_jaas_access_model":      Admin,
	"juju_jaas_access_controller": Admin,
	"juju_jaas_access_group":      Membership,
	"juju_jaas_access_role":       Membership,
	"juju_jaas_group":             Group,
	"juju_jaas_role":              Group,
}

// Right is a resource of one of rightKinds, with those to whom it gives the right.
type Right struct {
	Doubt
	Kind RightKind
	// Model has only a controller, unless the right is on one model.
	Model Model
	Users []string
	// Groups identifies groups and roles. They are compared, and never shown.
	Groups []string
}

func (s side) right() *Right {
	r := &Right{Kind: rightKinds[s.in.resourceType], Model: Model{Provider: s.provider(s.in)}}
	if s.values.has(attrModelUUID) || s.values.has(attrModelName) {
		r.Model = s.model()
	}
	var holders Grants
	switch level := s.values.get(attrAccess).text; {
	case r.Kind == Account:
		holders.add(value{items: []string{s.values.get(attrName).text}}, juju.OfferConsume, "")
	case r.Kind == Group:
		holders.Groups = []string{"itself"}
	case r.Kind == Membership, level == "admin", level == "administrator":
		holders.addListed(s.values, juju.OfferConsume)
	}
	r.Users = lists.Set(lists.Map(holders.Users, func(g juju.Grant) string { return g.User }))
	r.Groups, r.Doubt = holders.Groups, *s.doubt
	return r
}

// Withdrawal is a Right with only those who lose it.
type Withdrawal struct {
	Right
	Address string
	// Successor is the address of a resource that makes an account of the same name, which may be this one.
	Successor string
}

// lostPart gives those who lose a right. found is false if nobody does.
func lostPart(c Change[Right]) (lost Right, found bool) {
	if c.Before == nil || !c.Action.Changes() {
		return Right{}, false
	}
	lost = *c.Before
	if c.Action == Update {
		lost.Users, lost.Groups = without(lost.Users, c.After.Users), without(lost.Groups, c.After.Groups)
	}
	return lost, len(lost.Users)+len(lost.Groups) > 0
}

func withdraws(c Change[Right]) bool {
	_, found := lostPart(c)
	return found
}

// Withdrawals lists the rights that a placed plan takes away.
func (f *File) Withdrawals() []Withdrawal {
	makers := f.plannedUsers()
	return lists.Map(lists.Filter(f.Rights, withdraws), func(c Change[Right]) Withdrawal {
		w := Withdrawal{Address: c.Address}
		if w.Right, _ = lostPart(c); w.Kind == Account {
			w.Successor = makers[juju.UserKey(w.Users[0])]
		}
		return w
	})
}

// plannedUsers gives the address of each user that the plan makes.
func (f *File) plannedUsers() map[string]string {
	planned := map[string]string{}
	for _, c := range Made(f.Rights) {
		if c.After.Kind == Account && len(c.After.Users) > 0 {
			planned[juju.UserKey(c.After.Users[0])] = c.Address
		}
	}
	return planned
}

// Names reports whether the user is one of those who lose the right by name.
func (w Withdrawal) Names(user string) bool {
	return slices.ContainsFunc(w.Users, func(named string) bool { return juju.SameUser(named, user) })
}

// Scope holds the offers on which the right bears. An admin of the controller model may consume any.
func (w Withdrawal) Scope() juju.Scope {
	if w.Model.Ref.Name == "" || w.Model.Ref.Name == "controller" {
		return juju.Scope{Model: juju.ModelRef{Controller: w.Model.Ref.Controller}}
	}
	return juju.Scope{Model: w.Model.Ref}
}
