package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// ChangedModel is a model that a plan writes to, with the offers for whose sake it does.
type ChangedModel struct {
	Model   *topology.Model
	Offers  []*Offer
	Removes bool
}

// ChangedModels lists the models to which calls go on a connection of their own, which a grant's does not.
func (p *Plan) ChangedModels() []ChangedModel {
	sent := lists.Filter(p.Steps, func(s step.Step) bool { return s.Pending() && s.Kind().Action != step.ActionGrant })
	offers := p.offersByURL()
	var changed []ChangedModel
	for model, steps := range lists.GroupBy(sent, func(s step.Step) *topology.Model { return s.Where().Model }) {
		changed = append(changed, ChangedModel{
			Model:   model,
			Offers:  lists.Map(steps, func(s step.Step) *Offer { return offers[s.Where().URL] }),
			Removes: slices.ContainsFunc(steps, func(s step.Step) bool { return s.Change() == step.Remove }),
		})
	}
	return changed
}

// OfferUser is a user for whom a plan uses an offer. An empty name is the operator's own.
type OfferUser struct {
	Offer *Offer
	Name  string
}

// ConsumingUsers lists those in whose name the plan consumes an offer, anew or again.
func (p *Plan) ConsumingUsers() []OfferUser {
	return p.usersOf(func(s step.Step) (string, bool) {
		if consume, ok := s.(*step.Consume); ok {
			return consume.User, true
		}
		_, refreshes := s.(*step.Refresh)
		return "", refreshes
	})
}

// ResumedUsers lists those whose relations the plan resumes.
func (p *Plan) ResumedUsers() []OfferUser {
	return p.usersOf(func(s step.Step) (string, bool) {
		if resume, ok := s.(*step.Resume); ok {
			return resume.Connection.User, true
		}
		return "", false
	})
}

func (p *Plan) usersOf(userOf func(step.Step) (string, bool)) []OfferUser {
	offers := p.offersByURL()
	var users []OfferUser
	for _, s := range p.Steps {
		if name, has := userOf(s); has && s.Pending() {
			users = append(users, OfferUser{offers[s.Where().URL], name})
		}
	}
	return lists.Distinct(users)
}

func (p *Plan) offersByURL() map[juju.OfferURL]*Offer {
	offers := map[juju.OfferURL]*Offer{}
	for _, offer := range p.Offers {
		offers[offer.URL] = offer
	}
	return offers
}
