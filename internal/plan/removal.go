package plan

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// planRemoval plans taking down one offer's requested relations, then what
// only they were using.
func (p *planner) planRemoval(request *manifest.OfferRequest) {
	at := requestEntry{offer: request.URL}
	model := p.standIn(request)
	if model == nil {
		model = p.model(at, request.URL.Model)
	}
	if model == nil {
		return
	}
	offer := p.addExisting(request, model)
	offer.Leaving = true
	for i := range request.Consumers {
		want := &request.Consumers[i]
		at := requestEntry{offer: request.URL, consumer: want.Application}
		model := p.model(at, want.Application.Model)
		if model != nil && p.hasApplication(at, model, want.Application.Name) {
			p.removeRelation(at, offer, model, want)
		}
	}
	for _, saas := range offer.SAAS {
		p.removeSAAS(saas)
	}
	if p.Goal == RemoveOffers {
		p.removeOffer(offer)
	}
}

// standIn lets the consuming side be cleaned when the offering model is gone
// or its controller is down. It is nil if the model was found, or if nothing
// shows that the name ever meant anything.
func (p *planner) standIn(request *manifest.OfferRequest) *topology.Model {
	ref := request.URL.Model
	target, controller := p.graph.Targets[ref], p.graph.Controllers[ref.Controller]
	if p.graph.ModelNamed(ref) != nil || len(target.Candidates) > 1 || controller == nil {
		return nil
	}
	switch owners := p.ownersInSAASes(request); {
	case len(owners) == 1:
		request.URL.Model.Owner = owners[0]
	case len(owners) > 1 || controller.Err() == nil:
		return nil
	}
	return p.graph.NotFound(ref, request.URL.Model.Owner)
}

// ownersInSAASes lists the owners that the consumers' SAASes have for an offer's model, which was not found.
func (p *planner) ownersInSAASes(request *manifest.OfferRequest) []string {
	var owners []string
	for _, want := range request.Consumers {
		model := p.graph.ModelNamed(want.Application.Model)
		if model == nil {
			continue
		}
		for _, saas := range model.SAASesNamedLike(request.URL) {
			url := request.URL
			url.Model.Owner = cmp.Or(url.Model.Owner, saas.URL.Model.Owner)
			// A SAAS for another controller's offer shows only that the wrong one was named.
			if p.graph.Consumption(model, nil, url).Tie(saas.Name) != topology.TieOther {
				owners = append(owners, url.Model.Owner)
			}
		}
	}
	return lists.Set(owners)
}

// relationsMeant lists a consumer's relations with any of some SAASes, oldest first.
func relationsMeant(model *topology.Model, want *manifest.ConsumerRequest, saases []string) []topology.CrossModelRelation {
	var found []topology.CrossModelRelation
	for _, name := range saases {
		for _, r := range model.RelationsThrough(model.Status.Value.SAAS[name]) {
			if want.Fits(r.Consumer, r.Offered) {
				found = append(found, r)
			}
		}
	}
	lists.Sort(found, func(a, b topology.CrossModelRelation) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

// saasesMeant lists the SAASes through which a consumer's relation may be removed, or says why that is in doubt.
func saasesMeant(model *topology.Model, want *manifest.ConsumerRequest, ties topology.Ties, naming topology.Naming) ([]string, Reason) {
	if _, isNamed := ties.Removable(want.SAAS, naming); isNamed {
		return []string{want.SAAS}, nil
	}
	var sure, undecided []string
	for _, name := range namesOf(slices.Concat(ties.Ours, ties.Undecided)) {
		if _, ok := ties.Removable(name, min(naming, topology.ConsumerNamed)); ok {
			sure = append(sure, name)
		} else {
			undecided = append(undecided, name)
		}
	}
	isRelated := func(saases []string) bool { return len(relationsMeant(model, want, saases)) > 0 }
	switch {
	case want.SAAS != "" && isRelated(sure):
		return nil, ConsumedAlready{Requested: want.SAAS, Names: sure}
	case want.SAAS != "":
		return nil, nil
	case len(undecided) == 0, isRelated(sure), len(sure) > 0 && !isRelated(undecided):
		return sure, nil
	}
	return nil, Undecided{Names: undecided}
}

func (p *planner) removeRelation(at requestEntry, offer *Offer, model *topology.Model, want *manifest.ConsumerRequest) {
	ties, naming := p.ties(model, offer), p.namingOf(offer, want)
	saases, doubt := saasesMeant(model, want, ties, naming)
	found := relationsMeant(model, want, saases)
	if len(found) > 1 {
		ends := func(r topology.CrossModelRelation) string { return r.Consumer.String() + " " + r.Offered.String() }
		doubt = SeveralRelations{Relations: lists.Map(found, ends)}
	}
	if doubt != nil {
		p.block(at, doubt)
		return
	}

	relation := &Relation{Offer: offer, Model: model, ignore: want.Ignore}
	if len(found) == 0 {
		p.noteUnverified(offer, model, want)
	} else {
		// Once the relation has gone, only a saved plan can still tell which SAAS was its.
		meant := found[0]
		want.Application.Endpoint, want.OfferEndpoint, want.SAAS = meant.Consumer.Endpoint, meant.Offered.Endpoint, meant.SAAS.Name
		if p.planned[relationID{model, meant.ID}] {
			return // named twice, with and without its endpoints, or also named as one that stays
		}
		existing, _ := model.Between(meant.Consumer, meant.Offered)
		relation.Existing, saases = &existing, []string{want.SAAS}
	}
	relation.Consumer, relation.Endpoint.Name, relation.Offered.Name = want.Application, want.Application.Endpoint, want.OfferEndpoint

	// With no relation to show which of several SAASes is meant, none is taken.
	var through topology.Removable
	if len(saases) == 1 {
		through, _ = ties.Removable(saases[0], naming)
		relation.SAAS = p.describeSAAS(offer, model, saases[0], new(through.SAAS()))
		relation.SAAS.Removable = through
	} else {
		relation.SAAS = p.describeSAAS(offer, model, cmp.Or(want.SAAS, offer.URL.Name), nil)
	}
	p.addRelation(relation, step.NewRemoveRelation(p.graph, offer.placeIn(model), relation.stepEnds(), through))
}

// noteUnverified keeps a removal from passing for done while the consumer has a relation that may be the one meant.
func (p *planner) noteUnverified(offer *Offer, model *topology.Model, want *manifest.ConsumerRequest) {
	for _, saas := range p.graph.Consumption(model, offer.Model, offer.URL).MayExplainConnections() {
		for _, found := range relationsMeant(model, want, []string{saas.Name}) {
			byHand := command.Advise("If that name means %s:", offer.URL.Model.Controller).
				Run(command.RemoveRelation(model.Ref, found.ID)).Risking(command.LosesData).AsConditional()
			note := step.Notef(step.Incomplete, "%s.%s stays related to SAAS %s, which has the URL %s",
				model.Ref, found.Consumer, saas.Name, saas.URL)
			why := fmt.Sprintf("%s has a connection from that model, and %s could not show whether the SAAS is its own.",
				offer.URL, saas.URL.Model.Controller)
			p.Unmet = append(p.Unmet, note.Because(why, byHand))
		}
	}
}

// namingOf says how closely the operator has named a relation that is to go.
func (p *planner) namingOf(offer *Offer, want *manifest.ConsumerRequest) topology.Naming {
	matched := slices.ContainsFunc(offer.Request.Patterns, func(pattern manifest.Pattern) bool {
		return pattern.Consumer.Origin == want.Origin && slices.Contains(pattern.Matches, withoutEndpoint(want.Application))
	})
	switch {
	case p.Moving != nil:
		return p.Moving.naming()
	case want.SAAS != "":
		return topology.SAASNamed
	case matched:
		return topology.NothingNamed
	}
	return topology.ConsumerNamed
}

// RemoveCommands gives the commands that remove relations by naming their consumers.
func RemoveCommands(links []*topology.Link) []command.Line {
	return lists.Map(links, func(link *topology.Link) command.Line {
		return command.Xrel("remove", offerArgument(link.URL, link.SAAS.Endpoint), link.Consumer.String())
	})
}

func (p *planner) removeSAAS(saas *SAAS) {
	s := step.NewRemoveSAAS(saas.Offer.placeIn(saas.Model), saas.Name, saas.Removable)
	saas.Step = s
	p.Steps = append(p.Steps, s)
	if saas.Existing == nil {
		return
	}
	saas.findOthers()
	switch {
	case len(saas.Others) > 0:
		s.Keep(step.UsedBy(saas.Name, saas.Others))
	case p.claimed[saasName{saas.Model, saas.Name}] != nil:
		s.Keep("a new relation is to use it")
	}
}

func (p *planner) removeOffer(offer *Offer) {
	s := step.NewRemoveOffer(offer.placeIn(offer.Model))
	offer.Step = s
	p.Steps = append(p.Steps, s)
	if why := p.whyOfferStays(offer); why != "" {
		s.Keep(why)
	}
}

// whyOfferStays is empty if the offer can go, or has gone. It fills in the offer's other connections.
func (p *planner) whyOfferStays(offer *Offer) string {
	switch model := offer.Model; {
	case !model.Offers.Known():
		return "its model cannot be read"
	case model.OfferExistsUnlisted(offer.URL.Name):
		return step.ErrOfferUnlisted.Error()
	case offer.Existing == nil && !model.Administers(model.Controller.User):
		return "only an admin of its model can see whether it exists"
	case offer.Existing == nil:
		return ""
	}
	shared := p.findOtherConnections(offer)
	switch want := offer.Request.Application; {
	case want != "" && offer.Application != "" && want != offer.Application:
		return fmt.Sprintf("it offers %s, not %s", offer.Application, want)
	case len(offer.Others) > 0:
		return "it has " + prose.Count(len(offer.Others), "other connection")
	case offer.Model.Unlisted(offer.Existing) > 0:
		return "it has connections that Juju counts and does not list"
	case shared:
		return "a SAAS that stays still uses it"
	}
	return p.mayBeInUse(offer)
}

// consumptionOf joins the model of a SAAS in a removal to its offer.
func (p *planner) consumptionOf(saas *SAAS) *topology.Consumption {
	if saas.Existing != nil {
		// This one also covers a SAAS that only the request ties to the offer.
		return saas.Relations[0].Link().Consumption
	}
	return p.graph.Consumption(saas.Model, saas.Offer.Model, saas.Offer.URL)
}

// findOtherConnections takes a connection from one of the request's models to be on its way out,
// unless a relation that stays accounts for it. It reports whether any relation of those models stays.
func (p *planner) findOtherConnections(offer *Offer) (shared bool) {
	leaving := func(link *topology.Link) bool { return p.planned[relationID{link.Consuming, link.Key().ID}] }
	named, staying := map[juju.UUID]bool{}, map[int]bool{}
	for _, saas := range offer.SAAS {
		named[saas.Model.UUID] = true
		consumption := p.consumptionOf(saas)
		shared = shared || slices.ContainsFunc(consumption.Links, func(l *topology.Link) bool { return !leaving(l) })
		for _, connection := range consumption.Staying(leaving) {
			staying[connection.RelationID] = true
		}
	}
	offer.Others = lists.Filter(offer.Existing.Connections.Value, func(c state.Connection) bool {
		return !named[c.Model] || staying[c.RelationID]
	})
	return shared
}
