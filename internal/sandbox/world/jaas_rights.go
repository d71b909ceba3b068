package world

import (
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/permission"
)

// IsGroup reports whether a grant is to the members of a JAAS's group.
func IsGroup(grantee string) bool { return strings.HasSuffix(grantee, "#member") }

// groupLevel is the highest level that the groups of the offer's JAAS give a user.
func (o *Offer) groupLevel(user string) (level permission.Level) {
	front := o.Model.Controller.frontingJAAS
	if front == nil {
		return ""
	}
	for name, members := range front.JAAS.Groups {
		given := o.Grants["group-"+name+"#member"]
		if slices.Contains(members, user) && permission.OfferLevels.Covers(given, level) {
			level = given
		}
	}
	return level
}

// held is a user's level by grants alone: their own, a group's, or that of all external users.
func (o *Offer) held(user string) permission.Level {
	level := permission.OfferLevels.Held(o.Grants, user)
	if byGroup := o.groupLevel(user); permission.OfferLevels.Covers(byGroup, level) {
		return byGroup
	}
	return level
}

// EffectiveRights is how JIMM lists an offer's users: each at their highest level, with no sign
// of the route. Everyone stands apart, and the backing controller's local users are left out.
func (o *Offer) EffectiveRights(jaas *Server) map[string]permission.Level {
	names := slices.Concat(generic.SortedKeys(o.Grants), generic.SortedKeys(o.Model.Access), generic.SortedKeys(jaas.Users))
	for members := range maps.Values(jaas.JAAS.Groups) {
		names = append(names, members...)
	}
	rights := map[string]permission.Level{}
	for _, name := range names {
		level := o.Grants[name]
		switch byGroup := o.groupLevel(name); {
		case !naming.IsExternalUser(name), slices.Contains(jaas.JAAS.UnlistedUsers, name):
			continue
		case o.Model.Allows(name, permission.Admin):
			level = permission.Admin
		case permission.OfferLevels.Covers(byGroup, level):
			level = byGroup
		}
		permission.SetLevel(rights, name, level)
	}
	return rights
}
