package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

func (c *surplusFinder) compareGrants() {
	model, surplus := c.offer.Model, &c.offer.Surplus
	allowed, consumers := c.listedGrants(), c.stayingUsers()
	for _, grant := range c.offer.Existing.Users {
		key := juju.UserKey(grant.User)
		level := max(allowed[key], c.lines.grants[key])
		if grant.Access <= level || juju.SameUser(grant.User, model.Controller.User) || model.Administers(grant.User) {
			continue
		}
		relies := func(user string) bool { return model.Relies(c.offer.Existing, user, grant.User) }
		mayBeReliedOn := !c.offer.Existing.Connections.Complete() || slices.ContainsFunc(consumers, relies)
		if grant.Access >= juju.OfferConsume && mayBeReliedOn {
			level = max(level, juju.OfferConsume)
		}
		switch stored := model.AccessTo(c.offer.Existing, grant.User).Stored; {
		case grant.Access <= level:
		case stored.Known() && stored.Value <= level:
			c.spare(Spared{User: grant.User, Reason: "it comes from a JAAS group or role"})
		case !c.request.MayPruneIn(c.graph.Store, c.graph.NamesOf(model)):
			c.spare(Spared{User: grant.User, Reason: "it is outside " + mapTargets})
		case level < juju.OfferConsume && mayBeReliedOn && model.RevokingSuspendsAtOnce(grant.User):
			c.spare(Spared{User: grant.User, Reason: "Juju would suspend that user's relations, which stay"})
		case c.request.Prunes && c.lines.doubtfulGrants[key] > level:
			c.spare(Spared{User: grant.User, Reason: "an entry that may be for the same offer lists it", InDoubt: true})
		case !model.Members.Known():
			surplus.AdminsUnread = true
		default:
			surplus.Grants = append(surplus.Grants, SurplusGrant{Grant: grant, Allowed: level})
		}
	}
}

// listedGrants gives, by user key, the levels that the manifest asks for or implies, and Juju's own default.
func (c *surplusFinder) listedGrants() map[string]juju.OfferAccess {
	levels := map[string]juju.OfferAccess{juju.Everyone: juju.OfferRead}
	for _, entry := range c.entries {
		for _, grant := range entry.Grants {
			key := juju.UserKey(grant.User)
			levels[key] = max(levels[key], grant.Access)
		}
	}
	return levels
}

// stayingUsers lists those behind the connections that stay, and behind the relations that are to be made.
func (c *surplusFinder) stayingUsers() []string {
	var users []string
	for _, connection := range c.offer.Existing.Connections.Value {
		if !c.leaving[connection.RelationID] {
			users = append(users, connection.User)
		}
	}
	for _, entry := range c.entries {
		for _, saas := range entry.SAAS {
			if saas.Step.Pending() || saas.ConsumeAs != "" {
				users = append(users, saas.ActingUser())
			}
			// A SAAS keeps its user, even if all the relations that show who that is are to go.
			if slices.ContainsFunc(saas.Relations, (*Relation).Pending) {
				users = append(users, saas.Relations[0].Link().Users()...)
			}
		}
	}
	return lists.Set(users)
}
