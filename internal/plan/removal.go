package plan

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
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
	offer := p.newOffer(request, model)
	offer.Request, offer.Leaving = *request, true
	if offer.Existing != nil {
		offer.Application, offer.Endpoints = offer.Existing.Application, offer.Existing.Endpoints
	}
	p.Offers = append(p.Offers, offer)

	for i := range request.Consumers {
		want := &request.Consumers[i]
		at := requestEntry{offer: request.URL, consumer: want.Application}
		if model := p.model(at, want.Application.Model); model != nil && p.hasApplication(at, model, want.Application.Name) {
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
	target, controller := p.snapshot.Targets[ref], p.snapshot.Controllers[ref.Controller]
	if p.models[ref] != nil || len(target.Candidates) > 1 || controller == nil {
		return nil
	}
	var owners []string
	for _, want := range request.Consumers {
		if model := p.models[want.Application.Model]; model != nil {
			for _, saas := range model.Status.Value.SAAS {
				url := request.URL
				url.Model.Owner = cmp.Or(ref.Owner, saas.URL.Model.Owner)
				// A SAAS for another controller's offer shows only that the wrong one was named.
				if saas.URL.SamePath(url) && p.mayConsume(model, url) {
					owners = append(owners, url.Model.Owner)
				}
			}
		}
	}
	switch owners = lists.Set(owners); {
	case len(owners) == 1:
		request.URL.Model.Owner = owners[0]
	case len(owners) > 1 || controller.Err() == nil:
		return nil
	}
	err := cmp.Or(controller.Err(), target.Err())
	model := topology.StandIn(controller, request.URL.Model, err)
	if err == nil {
		// The controller answered, and shows this user no such model.
		model.Offers = state.Know[[]state.Offer](nil)
	}
	return model
}

func (p *planner) mayConsume(model *topology.Model, url juju.OfferURL) bool {
	match := p.snapshot.MatchSAAS(model, url, nil)
	return len(match.Ours)+len(match.Undecided) > 0
}

func (p *planner) removeRelation(at requestEntry, offer *Offer, model *topology.Model, want *manifest.ConsumerRequest) {
	status := model.Status.Value
	match := p.snapshot.MatchSAAS(model, offer.URL, offer.Existing)
	type fit struct {
		relation  state.Relation
		near, far state.RelationEnd
	}
	fitsOn := func(candidates []string) []fit {
		var fits []fit
		for _, relation := range status.RelationsOf(want.Application.Name, want.Application.Endpoint) {
			near, far, _ := relation.From(want.Application.Name)
			if slices.Contains(candidates, far.Application) && (want.OfferEndpoint == "" || want.OfferEndpoint == far.Endpoint) {
				fits = append(fits, fit{relation, near, far})
			}
		}
		return fits
	}

	candidates, undecided := names(match.Ours), names(match.Undecided)
	switch {
	case slices.Contains(candidates, want.SAAS) || slices.Contains(undecided, want.SAAS):
		candidates = []string{want.SAAS}
	case want.SAAS != "" && len(fitsOn(candidates)) > 0:
		p.block(at, ConsumedAlready{Requested: want.SAAS, Names: candidates})
		return
	case want.SAAS != "":
		candidates = nil
	case len(undecided) > 0 && len(fitsOn(candidates)) == 0 && (len(candidates) == 0 || len(fitsOn(undecided)) > 0):
		p.block(at, Undecided{Names: undecided})
		return
	}

	relation := &Relation{Offer: offer, Model: model, Consumer: want.Application, ignore: want.Ignore}
	relation.Offered.Name = want.OfferEndpoint
	name := cmp.Or(want.SAAS, offer.URL.Name)
	switch fits := fitsOn(candidates); {
	case len(fits) > 1:
		var several SeveralRelations
		for _, f := range fits {
			several.Relations = append(several.Relations, f.near.String()+" "+f.far.String())
		}
		p.block(at, several)
		return
	case len(fits) == 1:
		name, relation.Existing = fits[0].far.Application, &fits[0].relation
		relation.Consumer.Endpoint, relation.Offered.Name = fits[0].near.Endpoint, fits[0].far.Endpoint
		// Once the relation has gone, only a saved plan can still tell which SAAS was its.
		want.Application.Endpoint, want.OfferEndpoint, want.SAAS = fits[0].near.Endpoint, fits[0].far.Endpoint, name
	case len(candidates) == 1:
		name = candidates[0]
	default:
		// With no relation to show which of several SAASes is meant, none is taken.
		candidates = nil
	}
	relation.Endpoint.Name = relation.Consumer.Endpoint
	if slices.ContainsFunc(offer.Relations, func(r *Relation) bool {
		return r.Model == model && r.Existing != nil && relation.Existing != nil && r.Existing.ID == relation.Existing.ID
	}) {
		return // named twice, with and without its endpoints
	}

	i := slices.IndexFunc(offer.SAAS, func(s *SAAS) bool { return s.Model == model && s.Name == name })
	if i < 0 {
		i, offer.SAAS = len(offer.SAAS), append(offer.SAAS, &SAAS{Name: name, Offer: offer, Model: model})
	}
	relation.SAAS = offer.SAAS[i]
	if existing := status.SAAS[name]; slices.Contains(candidates, name) {
		relation.SAAS.Existing = &existing
	}
	p.addRelateStep(relation)
	if relation.Existing != nil {
		relation.Step.Change = ChangeRemove
	}
}

func (p *planner) removeSAAS(saas *SAAS) {
	step := p.addStep(ActionConsume, saas.Model, saas.Offer)
	step.SAAS = saas.Name
	saas.Step = step
	if saas.Existing == nil {
		return
	}
	step.SAASURL = saas.Existing.URL
	if saas.findOthers(); len(saas.Others) > 0 {
		step.Kept = UsedBy(saas.Name, saas.Others)
		return
	}
	step.Change = ChangeRemove
}

// UsedBy says which relations keep a SAAS in place.
func UsedBy(saas string, relations []state.Relation) string {
	var users []string
	for _, relation := range relations {
		_, far, _ := relation.From(saas)
		users = append(users, far.String())
	}
	return "still used by " + prose.List(lists.Set(users))
}

func (p *planner) removeOffer(offer *Offer) {
	step := p.addStep(ActionOffer, offer.Model, offer)
	step.Application, step.Endpoints = offer.Application, offer.Endpoints
	offer.Step = step
	switch model := offer.Model; {
	case !model.Offers.Known():
		step.Kept = "its model cannot be read"
	case model.Omits(offer.URL.Name):
		step.Kept = errOmitted.Error()
	case offer.Existing == nil && !model.Administers(model.Controller.User):
		step.Kept = "only an admin of its model can see whether it exists"
	}
	if offer.Existing == nil {
		return
	}

	// A connection from one of the request's models is taken to be on its way
	// out, unless a relation that stays accounts for it, on whichever SAAS.
	staying := map[juju.UUID]int{}
	shared := false
	for _, saas := range offer.SAAS {
		if _, counted := staying[saas.Model.UUID]; !counted {
			staying[saas.Model.UUID] = p.staying(offer, saas.Model)
		}
		shared = shared || len(saas.Others) > 0 || staying[saas.Model.UUID] > 0
	}
	for _, connection := range offer.Existing.Connections.Value {
		if n, ours := staying[connection.Model]; !ours || n > 0 {
			offer.Others = append(offer.Others, connection)
			if ours {
				staying[connection.Model]--
			}
		}
	}
	switch want := offer.Request.Application; {
	case want != "" && offer.Application != "" && want != offer.Application:
		step.Kept = fmt.Sprintf("it offers %s, not %s", offer.Application, want)
	case len(offer.Others) > 0:
		step.Kept = "it has " + prose.Count(len(offer.Others), "other connection")
	case offer.Model.Status.Value.Unlisted(offer.Existing) > 0:
		step.Kept = "it has connections that Juju counts and does not list"
	case shared:
		step.Kept = "a SAAS that stays still uses it"
	default:
		step.Change = ChangeRemove
	}
}

// staying counts a model's relations to an offer that the request does not name.
func (p *planner) staying(offer *Offer, model *topology.Model) int {
	used := names(p.snapshot.MatchSAAS(model, offer.URL, offer.Existing).Ours)
	n := 0
	for _, saas := range offer.SAAS {
		if saas.Model == model && saas.Existing != nil {
			n += len(saas.Others)
			used = slices.DeleteFunc(used, func(name string) bool { return name == saas.Name })
		}
	}
	for _, name := range used {
		n += model.Status.Value.CountOf(name, "")
	}
	return n
}
