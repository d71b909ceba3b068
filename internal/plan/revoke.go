package plan

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// MakeRevocation plans to take all of some users' access to the one offer that a request names.
func MakeRevocation(named manifest.Request, users []string, graph *topology.Graph) *Plan {
	p := newPlanner(graph, Revoke)
	p.Request = p.resolveModels(named)
	if offer := p.existingOffer(&p.Request.Offers[0]); offer != nil {
		offer.Leaving = true
		// The operator's own grant goes last, since it may be what lets them revoke the others.
		isOther := func(user string) bool { return !juju.SameUser(user, offer.Model.Controller.User) }
		for _, user := range lists.PassingFirst(users, isOther) {
			p.addRevoke(offer, step.NewRevoke(offer.placeIn(offer.Model), user))
		}
	}
	return p.Plan
}

func (p *planner) addRevoke(offer *Offer, s *step.Revoke) {
	offer.Revokes = append(offer.Revokes, s)
	p.Steps = append(p.Steps, s)
}
