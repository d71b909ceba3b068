package plan

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// NoRelation says that a consumer has no such relation with the offer.
type NoRelation struct {
	inNames
	// Related lists the relations that its model has with the offer.
	Related []*topology.Link
}

// NoConnection says that the offer lists no connection for a relation, and so no number to act by.
type NoConnection struct {
	inNames
	Link *topology.Link
}

// AlikeConnections says that a relation's connection may be that of a relation which was not named.
type AlikeConnections struct {
	inNames
	Link *topology.Link
	// Unnamed is empty if the others are on SAASes that may or may not stand for the offer.
	Unnamed []*topology.Link
}

// Suspensions plans to suspend, or to resume, the relations that a request names.
// goal is Suspend or Resume. Its errors are those of Make.
func Suspensions(request manifest.Request, graph *topology.Graph, goal Goal, message string) (*Plan, error) {
	p := newPlanner(graph, goal)
	request, err := p.resolveModels(request).Normalise()
	if err != nil {
		return nil, err
	}
	p.Request = request
	for i := range request.Offers {
		offer := p.existingOffer(&request.Offers[i])
		if offer == nil {
			continue
		}
		type endpointUse struct {
			consumption *topology.Consumption
			endpoint    string
		}
		useOf := func(link *topology.Link) endpointUse { return endpointUse{link.Consumption, link.SAAS.Endpoint} }
		for _, links := range lists.GroupBy(p.namedLinks(offer), useOf) {
			p.planSuspensions(offer, links, message)
		}
	}
	p.order()
	return p.Plan, nil
}

// namedLinks finds the one relation that each consumer means, or records why there is none.
func (p *planner) namedLinks(offer *Offer) []*topology.Link {
	var named []*topology.Link
	for _, want := range offer.Request.Consumers {
		ref := want.Application
		at := requestEntry{offer: offer.URL, consumer: ref}
		model := p.model(at, ref.Model)
		if model == nil || !p.hasApplication(at, model, ref.Name) {
			continue
		}
		related := p.graph.Consumption(model, offer.Model, offer.URL).Links
		fitting := lists.Filter(related, func(link *topology.Link) bool { return want.Fits(link.ConsumerEnd(), link.SAAS) })
		// One pair of endpoints may be related through two SAASes, which no argument tells apart.
		pairs := lists.Set(lists.Map(fitting, func(link *topology.Link) string {
			return link.Consumer.Local() + " " + link.SAAS.Endpoint
		}))
		switch len(pairs) {
		case 0:
			p.block(at, NoRelation{Related: related})
		case 1:
			named = append(named, fitting...)
		default:
			p.block(at, SeveralRelations{Relations: pairs})
		}
	}
	return lists.Distinct(named)
}

// planSuspensions is for one model's named relations on one endpoint of the offer.
func (p *planner) planSuspensions(offer *Offer, named []*topology.Link, message string) {
	at, taken := offer.placeIn(offer.Model), map[int]bool{}
	var spare []state.Connection
	for _, link := range named {
		if !p.connectionCanBeFound(offer, link, named) {
			continue
		}
		// Relations that cannot be told apart are all named, so it does not matter which gets which connection.
		candidates := link.Connections()
		connection := *claimFirst(taken, candidates)
		spare = append(spare, candidates...)

		consumer := link.Consumer.String()
		if len(candidates) > 1 {
			consumer = link.Consuming.Ref.String()
		}
		relation := p.existingRelation(offer, link)
		if p.Goal == Suspend {
			p.addRelation(relation, step.NewSuspend(at, connection, consumer, message, link))
			continue
		}
		p.Steps = append(p.Steps, step.NewResume(at, connection, consumer))
		confirm := step.NewRelate(p.graph, offer.placeIn(link.Consuming), relation.stepEnds(), nil)
		if slices.ContainsFunc(candidates, topology.IsSuspended) {
			confirm = step.NewRecovery(p.graph, offer.placeIn(link.Consuming), relation.stepEnds())
		}
		p.addRelation(relation, confirm)
	}

	// Beside connections that have outlived their relations, any one of them may be the live one.
	for _, connection := range spare {
		consumer := named[0].Consuming.Ref.String()
		switch {
		case taken[connection.RelationID]:
		case p.Goal == Suspend:
			p.Steps = append(p.Steps, step.NewSuspend(at, connection, consumer, message, nil))
		default:
			p.Steps = append(p.Steps, step.NewResume(at, connection, consumer))
		}
		taken[connection.RelationID] = true
	}
}

// connectionCanBeFound records an obstacle unless each connection that may be the link's is sure to be meant.
func (p *planner) connectionCanBeFound(offer *Offer, link *topology.Link, named []*topology.Link) bool {
	at := requestEntry{offer: offer.URL, consumer: link.Consumer}
	candidates := link.Connections()
	alike := lists.Filter(link.Links, func(other *topology.Link) bool {
		return slices.ContainsFunc(other.Connections(), func(c state.Connection) bool {
			return len(candidates) > 0 && c.RelationID == candidates[0].RelationID
		})
	})
	unnamed := lists.Filter(alike, func(other *topology.Link) bool { return !slices.Contains(named, other) })
	switch {
	case !link.Registered() || len(candidates) < max(1, len(alike)):
		p.block(at, NoConnection{Link: link})
	case len(unnamed) > 0, len(link.Undecided) > 0 && len(candidates) > len(alike):
		p.block(at, AlikeConnections{Link: link, Unnamed: unnamed})
	default:
		return true
	}
	return false
}
