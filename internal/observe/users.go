package observe

import (
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// needsControllerModelMembers reports whether another user is behind a connection without a grant, or may soon be, on a
// release that lets an admin of the controller's own model do so. Only a superuser can look them up.
func needsControllerModelMembers(login state.Login, offers []state.Offer, askedAbout []string) bool {
	if !login.Superuser || login.JAAS || !catalog.ControllerModelAdminPassesRenewal(login.Version) {
		return false
	}
	return slices.ContainsFunc(offers, func(offer state.Offer) bool {
		return slices.ContainsFunc(offer.Connections.Value, func(c state.Connection) bool {
			mayLoseGrant := slices.ContainsFunc(askedAbout, func(user string) bool { return juju.SameUser(user, c.User) })
			return !juju.SameUser(c.User, login.User) && (mayLoseGrant || offer.ListedAccess(c.User) < juju.OfferConsume)
		})
	})
}

// usersResult gives the users, each with their access to the controller's own model if its members were read.
func (c *controllerReader) usersResult() map[string]state.Fact[state.User] {
	users, members := map[string]state.Fact[state.User]{}, c.ownMembers.result()
	for name, user := range c.allUsers.result().Value {
		users[name] = state.Know(user)
	}
	for name, user := range c.users.results() {
		if user.Known() && members.Known() {
			user.Value.OwnModelAccess = state.Know(juju.ModelNone)
			for member, access := range members.Value {
				if juju.SameUser(member, name) {
					user.Value.OwnModelAccess = state.Know(access)
				}
			}
		}
		users[name] = user
	}
	return users
}
