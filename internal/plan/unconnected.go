package plan

// An offer may list no connection for a relation that uses it. Nothing is taken from under such a relation.

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// unplannedUsers lists the relations in view that may be with an offer, and that the plan has no step for.
func (p *planner) unplannedUsers(model *topology.Model, url juju.OfferURL) []topology.PossibleUser {
	return lists.Filter(p.graph.PossibleUsers(model, url), func(user topology.PossibleUser) bool {
		return !p.planned[relationID{user.Model, user.ID}]
	})
}

// noteUndecided keeps a move of all consumers, or a prune, from passing for done while it leaves a relation whose
// SAAS names the offer, and whose tie is undecided because a namesake has the only connection that could be its.
// So it does for one that only a redirect into JAAS ties to the offer.
// covers says which relations the command is for.
func (p *planner) noteUndecided(model *topology.Model, url juju.OfferURL, covers func(topology.PossibleUser) bool) {
	p.noteUnseen(model, url)
	for _, user := range lists.Filter(p.unplannedUsers(model, url), covers) {
		link := p.graph.Link(user.Model, user.Consumer, user.Offered, url, model)
		namesOffer := p.graph.Store.Same(user.SAAS.URL.Model.Controller, url.Model.Controller)
		onlyRedirected := link.Tie(user.SAAS.Name) == topology.TieLikely && len(link.Connections()) == 0
		if link.Proven() || !namesOffer && !onlyRedirected {
			continue
		}
		remove := append(RemoveCommands([]*topology.Link{link})[0], "--saas", user.SAAS.Name)
		fix := command.Advise("If it is to go:").Run(remove).Risking(command.LosesData)
		note := step.Notef(step.Incomplete, "%s stays: its SAAS names %s, which lists no connection for it", user, url)
		if onlyRedirected {
			const format = "%s stays: its SAAS names %s, which may now be %s, and that lists no connection for it"
			note = step.Notef(step.Incomplete, format, user, user.SAAS.URL, url)
		}
		p.Unmet = append(p.Unmet, note.Because("Without one, only a name says that the relation is with this offer.", fix))
	}
}

// noteUnseen does the same for relations that only the offered application shows.
// A run that is confined to some models does not answer for those.
func (p *planner) noteUnseen(model *topology.Model, url juju.OfferURL) {
	offer := model.Offer(url.Name)
	if offer == nil || len(p.Request.Only)+len(p.Request.MappedTo) > 0 {
		return
	}
	for _, users := range p.unseenUsers(model, offer) {
		const why = "No offer lists a connection for it, so only its own model can say which offer it uses."
		p.Unmet = append(p.Unmet, step.Notef(step.Incomplete, "%s may stay on %s", users, url).Because(why))
	}
}

// mayBeInUse says which relations that stay may be with an offer that lists no connection for them, if any.
func (p *planner) mayBeInUse(offer *Offer) string {
	staying := append(lists.Strings(p.unplannedUsers(offer.Model, offer.URL)), p.usersOutOfView(offer)...)
	if len(staying) == 0 {
		return ""
	}
	return "it lists no connection for " + prose.List(staying) + ", which may use it"
}

// unseenUsers describes the relations that only the offered application shows. It is empty if there are none.
func (p *planner) unseenUsers(model *topology.Model, offer *state.Offer) []string {
	count := p.graph.UnseenUsers(model, offer)
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s of %s from out of your sight", prose.Count(count, "relation"), offer.Application)}
}

// unconnectedUsers describes the relations that may stay on an offer, and whose users no connection names.
func (p *planner) unconnectedUsers(offer *Offer) []string {
	inView := lists.Filter(p.unplannedUsers(offer.Model, offer.URL), func(user topology.PossibleUser) bool {
		link := p.graph.Link(user.Model, user.Consumer, user.Offered, offer.URL, offer.Model)
		if len(link.Connections()) > 0 {
			return false
		}
		// With no connection, a SAAS that has a colleague's name for the controller is tied to no offer.
		located, _ := p.graph.Locate(user.Model, user.SAAS)
		return link.Proven() || located == nil
	})
	return append(lists.Strings(inView), p.usersOutOfView(offer)...)
}

// usersOutOfView adds to unseenUsers what a failed read may hide.
func (p *planner) usersOutOfView(offer *Offer) []string {
	users := p.unseenUsers(offer.Model, offer.Existing)
	if offer.Model.Received[offer.Existing.Application].Err() != nil && p.graph.HasUnreadModels() {
		// Neither side of such a relation would have been seen.
		users = append(users, "a model that could not be read")
	}
	return users
}

// keptForUnconnected tells of a grant that a prune leaves because it may be what renews such relations.
func keptForUnconnected(url juju.OfferURL, user string, relations []string) step.Note {
	revoke := command.Advise("If none of them is this user's:").Run(command.Xrel("revoke", url.String(), user))
	return step.Notef(step.Incomplete, "the grant to %s stays on %s, since %s may rely on it", user, url, prose.List(relations)).
		Because("Only a connection names the user behind a relation, and the offer lists none for it.", revoke.AsConditional())
}
