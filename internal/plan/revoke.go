package plan

import (
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// MakeRevocation plans to take all of some users' access to the one offer that a request names.
func MakeRevocation(named manifest.Request, users []string, graph *topology.Graph) *Plan {
	p := newPlanner(graph, Revoke)
	p.Request = p.resolveModels(named)
	p.ignore = named.Ignore
	request := &p.Request.Offers[0]
	url := request.URL
	at := requestEntry{offer: request.URL}
	model := p.model(at, request.URL.Model)
	if model == nil {
		return p.Plan
	}
	offer := p.newOffer(request, model)
	switch {
	case !model.Offers.Known():
		p.block(at, Unreadable{What: "the model's offers", Err: model.Offers.Err()})
	case model.OfferExistsUnlisted(url.Name):
		p.block(at, Unreadable{What: "offer " + url.Name, Err: step.ErrOfferUnlisted})
	case offer.Existing == nil:
		p.block(at, NoOffer{Visible: lists.Map(model.Offers.Value, func(o state.Offer) string { return o.URL.Name })})
	default:
		offer.Request, offer.Leaving = *request, true
		p.Offers = append(p.Offers, offer)
		for _, user := range users {
			p.addRevoke(offer, step.NewRevoke(offer.placeIn(model), user))
		}
	}
	return p.Plan
}

func (p *planner) addRevoke(offer *Offer, s *step.Revoke) {
	offer.Revokes = append(offer.Revokes, s)
	p.Steps = append(p.Steps, s)
}
