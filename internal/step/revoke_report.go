package step

import (
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// What a revocation has left: of the user's access, and of their relations.

func (s *Revoke) Wait(set *Set) Wait {
	everyoneToo := slices.ContainsFunc(ofOffer[*Revoke](set, s.URL), func(other *Revoke) bool {
		return juju.SameUser(other.User, juju.Everyone)
	})
	return Wait{Report: func(look Look) Report { return s.report(look, everyoneToo) }}
}

func (s *Revoke) report(look Look, everyoneToo bool) Report {
	model := look.Graph.Current(s.Model)
	offer := model.Offer(s.URL.Name)
	switch {
	case look.Delivery == Spared && !s.surplus:
		return Notef(Incomplete, "the access of %s to %s was not revoked", s.User, s.URL).report()
	case look.Delivery == Spared && s.Had > juju.OfferConsume:
		const why = "A relation has started to use their grant. Another run lowers it to consume."
		return Notef(Incomplete, "%s is still an admin of %s", s.User, s.URL).Because(why).report()
	case s.Pending() && look.Delivery == NotSent && !state.NoAnswer(model.Offers.Err()):
		return Notef(Slow, "the grant to %s stays on %s", s.User, s.URL).report()
	case look.Delivery != NotSent && !look.Delivery.Effective():
		return Report{}
	case !model.Offers.Known():
		const format = "cannot confirm the access of %s to %s: %s"
		return Notef(weightOfUnread(model.Offers.Err()), format, s.User, s.URL, model.Offers.Why()).report()
	case offer == nil:
		return Report{}
	}
	notes := s.remainingAccess(model, offer)
	if len(notes) == 0 && !s.surplus {
		notes = s.remainingRelations(look.Graph, offer, everyoneToo)
	}
	return Report{Notes: notes}
}

func (s *Revoke) remainingAccess(model *topology.Model, offer *state.Offer) []Note {
	access := model.AccessTo(offer, s.User)
	retained := Notef(Incomplete, "%s still has %s access to %s", s.User, s.retained, s.URL).
		Because("JAAS gives it by another route, such as a group or a role.")
	switch rights := lists.Map(access.OtherRights(), topology.Right.Means); {
	case !s.surplus && len(rights) > 0:
		return []Note{Notef(Incomplete, "%s can still consume %s, %s", s.User, s.URL, prose.List(rights))}
	case !s.surplus && s.retained >= juju.OfferConsume:
	case !s.surplus, s.retained <= s.To, access.Listed <= s.To:
		return nil
	case access.Stored.Known():
		// What was stored has gone, and the next plan spares the rest.
		retained.Weight = Doubt
	default:
		// The next plan would show the same step, so this must not pass for done.
		retained.Why += " Only its admins are shown that beforehand, so no prune of yours can take it or spare it."
		const advice = "List %s: %s under the offer's grant, or have an admin of the JAAS run the prune."
		retained.Fixes = []command.Fix{command.Advise(advice, s.User, s.retained)}
	}
	return []Note{retained}
}

// remainingRelations tells of the user's relations that are still up, unless Juju is sure to refuse their renewal.
func (s *Revoke) remainingRelations(g *topology.Graph, offer *state.Offer, everyoneToo bool) []Note {
	model := g.Current(s.Model)
	up := lists.Filter(offer.Connections.Value, func(c state.Connection) bool {
		return juju.SameUser(c.User, s.User) && !c.Status.IsSuspended() && !s.suspendedByConsumer(g, c)
	})
	// What has just been revoked has gone, whether or not Juju would show it.
	access, none := model.AccessTo(offer, s.User), state.Know(juju.OfferNone)
	access.Grant = none
	if everyoneToo && model.HidesEveryone() {
		access.ViaEveryone, access.MayHoldUnlisted = none, ""
	}
	note := Notef(Incomplete, "%s still has %s up on %s", s.User, prose.Count(len(up), "relation"), s.URL)
	switch renewal := access.Renewal(topology.RenewalSigns{}); {
	case len(up) == 0:
		return nil
	case renewal.Outcome == topology.RenewalUnknown:
		note.Why = "They may hold another right: " + renewal.Reason + ". If not, Juju suspends it within three minutes."
	case renewal.Outcome == topology.Renewed:
		note.Why = "Juju goes on renewing the relations of an admin of the controller's own model."
	default:
		return nil
	}
	return []Note{note}
}

// suspendedByConsumer finds a refused renewal, which only the consuming side shows.
func (s *Revoke) suspendedByConsumer(g *topology.Graph, c state.Connection) bool {
	consuming := g.Model(c.Model)
	if consuming == nil {
		return false
	}
	links := g.Consumption(consuming, s.Model, s.URL).Links
	return len(links) > 0 && !slices.ContainsFunc(links, func(link *topology.Link) bool {
		relation, _ := link.Relation()
		mayBeIts := func(other state.Connection) bool { return other.RelationID == c.RelationID }
		return slices.ContainsFunc(link.Connections(), mayBeIts) && !relation.Status.IsSuspended()
	})
}
