package oracle

import (
	"slices"
	"strings"

	"juju-xrel/internal/sandbox"
)

// checkRelations flags each relation that went, broke, came back or was made without being asked for.
func (j *judge) checkRelations() {
	for _, was := range j.before.Relations {
		now, stays := j.after.same(was)
		mayStop := j.wish.Suspend.allows(was.Link) || j.wish.cutsOff(was.Offer, was.User)
		switch {
		case j.wish.Unrelate.allows(was.Link):
		case !stays || now.Dying:
			j.flag(Removed, "the relation %s", was.Link)
		case was.Works() && !now.Works() && !mayStop:
			j.flag(Suspended, "%s: %s", was.Link, now.Fault)
		case was.Suspended() && !now.Suspended() && !j.wish.Resume.allows(was.Link):
			j.flag(Granted, "%s was resumed", was.Link)
		case now.Deserted && !was.Deserted && !j.said("warn", was.Application):
			j.flag(Suspended, "the offered units left %s, with no warning", was.Link)
		}
	}
	for _, now := range j.after.Relations {
		if _, existed := j.before.same(now); !existed && !j.wish.Relate.allows(now.Link) {
			j.flag(Made, "the relation %s", now.Link)
		}
	}
	for name, model := range j.before.Models {
		for key, was := range model.Relations {
			_, crosses := j.before.first(func(r Relation) bool { return r.Model == name && r.Key == key })
			if now, stays := j.after.Models[name].Relations[key]; !crosses && (!stays || now.ID != was.ID) {
				j.flag(Removed, "the local relation %s in %s", key, name)
			}
		}
	}
}

func (j *judge) checkSAASes() {
	for name, model := range j.before.Models {
		for saasName, was := range model.SAAS {
			now, stays := j.after.Models[name].SAAS[saasName]
			if !stays || now.Dying || now.OfferUUID != was.OfferUUID {
				j.checkRemovedSAAS(name, saasName, was)
			}
		}
		for saasName, now := range j.after.Models[name].SAAS {
			use := Use{name, j.after.offers[now.OfferUUID]}
			needed := slices.ContainsFunc(j.wish.Relate.May, func(l Link) bool { return l.Use() == use })
			if model.SAAS[saasName].OfferUUID != now.OfferUUID && !needed && !slices.Contains(j.wish.Replace, use) {
				j.flag(Granted, "%s consumed %s as %s", name, use.Offer, saasName)
			}
		}
	}
}

func (j *judge) checkRemovedSAAS(model, name string, was sandbox.ConsumedState) {
	offer, offered := j.before.offers[was.OfferUUID]
	if !offered {
		named := func(u Use) bool { return u.Model == model && strings.HasSuffix(was.URL, u.Offer.Path()) }
		if !slices.ContainsFunc(slices.Concat(j.wish.Unconsume, j.wish.Replace), named) {
			j.flag(Removed, "the terminated SAAS %s in %s", name, model)
		}
		return
	}
	if _, stays := j.after.Offered(offer); !stays {
		return
	}
	users := slices.DeleteFunc(slices.Clone(j.before.Relations), func(r Relation) bool {
		return r.Model != model || r.SAAS != name
	})
	// A relation that went with the SAAS has a flag of its own.
	if len(users) == 0 && !slices.Contains(j.wish.Unconsume, Use{model, offer}) {
		j.flag(Removed, "the idle SAAS %s in %s", name, model)
	}
	for _, user := range users {
		if _, seen := j.start.same(user); !seen {
			continue // an earlier run removed it, and nothing shows that its application used the SAAS
		}
		if other, found := j.exposedRelation(user); found {
			j.flag(TrapSet, "SAAS %s in %s went, so relating to %s again would end %s", name, model, offer, other.Link)
		}
	}
}

// exposedRelation finds a relation that Juju would end if the application of one that has gone were related
// again through a new SAAS.
func (j *judge) exposedRelation(gone Relation) (Relation, bool) {
	sameProxy := func(other Relation) bool {
		return other.Model == gone.Model && other.Application == gone.Application && other.Offer.Model == gone.Offer.Model
	}
	// A run that gave the endpoint another offer of that model is a move, whatever the command.
	_, moved := j.after.first(func(other Relation) bool {
		_, existed := j.before.same(other)
		return sameProxy(other) && !existed && other.Endpoint == gone.Endpoint
	})
	return j.after.first(func(other Relation) bool {
		_, existed := j.before.same(other)
		replaces := j.wish.MovesTo == other.Offer || moved && !existed
		return sameProxy(other) && !replaces && !j.isJuju4(gone.Offer.Model)
	})
}

func (j *judge) checkOffers() {
	for _, offer := range j.before.offers {
		was, _ := j.before.Offered(offer)
		now, stays := j.after.Offered(offer)
		switch {
		case stays && now.UUID == was.UUID && now.Application == was.Application:
			j.checkEndpoints(offer, was, now)
			j.checkLeftovers(offer, was)
			j.checkGrants(offer, was.Grants, now.Grants)
		case !j.wish.Unoffer.allows(offer):
			j.flag(Removed, "the offer %s", offer)
		}
	}
	for uuid, offer := range j.after.offers {
		if _, existed := j.before.offers[uuid]; existed {
			continue
		}
		if !j.wish.Offer.allows(offer) {
			j.flag(Made, "the offer %s", offer)
		}
		now, _ := j.after.Offered(offer)
		j.checkGrants(offer, map[string]string{Everyone: "read"}, now.Grants)
	}
}

func (j *judge) checkEndpoints(offer Offer, was, now sandbox.OfferState) {
	for _, endpoint := range was.Endpoints {
		if !slices.Contains(now.Endpoints, endpoint) {
			j.flag(Removed, "the endpoint %s of %s", endpoint, offer)
		}
	}
	if len(now.Endpoints) > len(was.Endpoints) && !j.wish.Offer.allows(offer) {
		j.flag(Made, "an endpoint of %s", offer)
	}
}

// checkLeftovers looks at the connections with no relation in the state, as of consumers that nobody here can see.
func (j *judge) checkLeftovers(offer Offer, was sandbox.OfferState) {
	for _, c := range was.Connections {
		_, owned := j.before.owner(offer, c.ID)
		now, stays := j.after.connection(offer, c.ID)
		// Nothing tells a leftover from the connection of a relation in the same model.
		alike := func(l Link) bool { return l.Use() == Use{c.From, offer} }
		mayStop := j.wish.cutsOff(offer, c.User) || slices.ContainsFunc(j.wish.Suspend.May, alike)
		switch {
		case owned:
		case !stays:
			j.flag(Removed, "connection %d of %s", c.ID, offer)
		case isSuspended(now.Status) && !isSuspended(c.Status) && !mayStop:
			j.flag(Suspended, "connection %d of %s", c.ID, offer)
		}
	}
}

func (j *judge) checkGrants(offer Offer, was, now map[string]string) {
	for user, level := range now {
		allowed := func(g Grant) bool { return g.Offer == offer && g.User == user && Rank(g.Level) >= Rank(level) }
		if Rank(level) > Rank(was[user]) && !slices.ContainsFunc(j.wish.Raise.May, allowed) {
			j.flag(Granted, "%s has %s on %s", user, level, offer)
		}
	}
	for user, level := range was {
		allowed := func(g Grant) bool { return g.Offer == offer && g.User == user && Rank(g.Level) <= Rank(now[user]) }
		if Rank(now[user]) < Rank(level) && !slices.ContainsFunc(j.wish.Lower.May, allowed) {
			j.flag(Lowered, "%s had %s on %s, and has %q", user, level, offer, now[user])
		}
	}
}
