package world

import (
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/permission"
)

// IsGroupOrRole reports whether a grant is to the members of a JAAS's group, or the assignees of its role.
func IsGroupOrRole(grantee string) bool {
	return strings.HasSuffix(grantee, "#member") || strings.HasSuffix(grantee, "#assignee")
}

// Members lists the users of a group or a role, those of the groups that it holds included.
// It is false if the JAAS has no such group or role.
func (j *JAAS) Members(tag string) (users []string, exists bool) {
	seen := map[string]bool{}
	for pending := []string{tag}; len(pending) > 0; pending = pending[1:] {
		switch next := pending[0]; {
		case seen[next]:
		case IsGroupOrRole(next):
			members, found := j.directMembers(next)
			pending, exists = append(pending, members...), exists || found
		default:
			users = append(users, next)
		}
		seen[pending[0]] = true
	}
	return users, exists
}

func (j *JAAS) directMembers(tag string) (members []string, exists bool) {
	if name, isGroup := strings.CutPrefix(tag, "group-"); isGroup {
		members, exists = j.Groups[strings.TrimSuffix(name, "#member")]
	} else if name, isRole := strings.CutPrefix(tag, "role-"); isRole {
		members, exists = j.Roles[strings.TrimSuffix(name, "#assignee")]
	}
	return members, exists
}

// groupLevel is the highest level that the groups and roles of the offer's JAAS give a user.
func (o *Offer) groupLevel(user string) (level permission.Level) {
	front := o.Model.Controller.frontingJAAS
	if front == nil {
		return ""
	}
	for grantee, given := range o.Grants {
		members, isGroup := front.JAAS.Members(grantee)
		if isGroup && slices.Contains(members, user) && permission.OfferLevels.Covers(given, level) {
			level = given
		}
	}
	return level
}

// RemoveTuple takes away just that level of a user, a group or a role, and reports whether it was stored.
func (o *Offer) RemoveTuple(grantee string, level permission.Level) bool {
	if o.Grants[grantee] != level {
		return false
	}
	delete(o.Grants, grantee)
	o.scheduleRenewals()
	return true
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
	for grantee := range o.Grants {
		members, _ := jaas.JAAS.Members(grantee)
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
