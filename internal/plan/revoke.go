package plan

import (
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
		for _, user := range users {
			p.addRevoke(offer, step.NewRevoke(offer.placeIn(offer.Model), user))
		}
	}
	return p.Plan
}

func (p *planner) addRevoke(offer *Offer, s *step.Revoke) {
	offer.Revokes = append(offer.Revokes, s)
	p.Steps = append(p.Steps, s)
}
