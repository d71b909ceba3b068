package topology

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// LinksTo finds an application's relations with the offer at url, by the ties that a plan goes by. An empty
// part of either end fits any. offering is nil if the model was not found, and url may then lack its owner.
// Relations whose tie is undecided are given only if there is no other, and are never ok unless saas names theirs.
func (g *Graph) LinksTo(consuming, offering *Model, url juju.OfferURL, consumer, saas state.RelationEnd) []*Link {
	fits := func(wanted, have string) bool { return wanted == "" || wanted == have }
	var ours, undecided []*Link
	for _, relation := range consuming.RelationsOf(consumer.Application, consumer.Endpoint) {
		near, far, _ := relation.From(consumer.Application)
		consumed, isSAAS := consuming.Status.Value.SAAS[far.Application]
		if !isSAAS || !fits(saas.Application, far.Application) || !fits(saas.Endpoint, far.Endpoint) {
			continue
		}
		url := url
		if url.Model.Owner == "" {
			url.Model.Owner = consumed.URL.Model.Owner
		}
		switch tie := g.Consumption(consuming, offering, url).Tie(consumed.Name); {
		case tie == TieOther:
		case offering != nil && (tie >= TieLikely || saas.Application != ""):
			ours = append(ours, g.Link(consuming, near, far, url, offering))
		case tie >= TieLikely:
			ours = append(ours, g.locatedLink(consuming, near, far))
		default:
			link := *g.locatedLink(consuming, near, far)
			link.askedAs = url
			undecided = append(undecided, &link)
		}
	}
	if len(ours) > 0 {
		return ours
	}
	return undecided
}

// LinksOf lists the cross-model relations of an application or a SAAS, with whichever offers they are.
func (g *Graph) LinksOf(consuming *Model, name string) []*Link {
	var links []*Link
	for _, relation := range consuming.RelationsOf(name, "") {
		for i, end := range relation.Ends {
			if _, isSAAS := consuming.Status.Value.SAAS[end.Application]; isSAAS {
				links = append(links, g.locatedLink(consuming, relation.Ends[1-i], end))
			}
		}
	}
	return links
}

// locatedLink joins a relation to whichever offer its SAAS stands for.
func (g *Graph) locatedLink(consuming *Model, consumer, saas state.RelationEnd) *Link {
	offering, url := g.Locate(consuming, consuming.Status.Value.SAAS[saas.Application])
	return g.Link(consuming, consumer, saas, url, offering)
}

// inDoubtOfOffer finds a relation that looks well, and may be with an offer that does not know of it.
func (l *Link) inDoubtOfOffer() Assessment {
	var assessment Assessment
	if l.askedAs != (juju.OfferURL{}) {
		assessment = unknown("SAAS %s stands for %s, which may or may not be %s", l.SAAS.Application, l.URL, l.askedAs)
		assessment.MayBeWith = l.askedAs
	} else if namesake := l.namesake(); namesake != nil {
		const format = "SAAS %s may stand for %s, which lists too few connections from %s"
		assessment = unknown(format, l.SAAS.Application, namesake.URL, l.Consumer.Model)
		assessment.MayBeWith = namesake.URL
	}
	return assessment
}

// namesake is for a relation whose offer was not located. It finds an offer of the same path that lists too
// few connections from the model. If the relation is with that one, it may be dead.
func (l *Link) namesake() *state.Offer {
	consuming, saas := l.Consuming, l.Consumed()
	if l.Offering.Present() {
		return nil
	}
	for _, model := range l.graph.modelsCalled(saas.URL.Model.Name) {
		offer := model.Offer(saas.URL.Name)
		neverConsumed := state.KindOf(consuming.Controller.Records[model.UUID].Err()) == state.NotFound
		if offer == nil || !offer.Connections.Known() || !model.ListsConnections() || neverConsumed {
			continue
		}
		// A model rarely consumes one offer twice, so beside a SAAS known to be this offer's, ours is another's.
		c := l.graph.Consumption(consuming, model, offer.URL)
		if len(c.Ours) == 0 && c.Tie(saas.Name) == TieUndecided && len(c.Connections()) < c.undecidedRelations("") {
			return offer
		}
	}
	return nil
}
