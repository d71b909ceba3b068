package plan

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/step"
)

// limitedEndpoint is an application's endpoint that takes only so many relations.
type limitedEndpoint struct {
	model                 juju.UUID
	application, endpoint string
}

func (r *Relation) consumerEndpoint() limitedEndpoint {
	return limitedEndpoint{r.Model.UUID, r.Consumer.Name, r.Consumer.Endpoint}
}

func (r *Relation) offeredEndpoint() limitedEndpoint {
	return limitedEndpoint{r.Offer.Model.UUID, r.Offer.Application, r.Offered.Name}
}

// makeRoom has each new relation on an endpoint with a limit follow the removals from that endpoint.
func (p *planner) makeRoom() {
	freed := map[limitedEndpoint][]step.Need{}
	relations := p.Relations()
	for _, r := range relations {
		if r.Offer.Leaving && r.Step.Pending() {
			need := step.Need{Step: r.Step, Unmet: "the relation that it replaces may still exist"}
			freed[r.consumerEndpoint()] = append(freed[r.consumerEndpoint()], need)
			freed[r.offeredEndpoint()] = append(freed[r.offeredEndpoint()], need)
		}
	}
	for _, r := range relations {
		if r.Offer.Leaving || !r.Step.Pending() {
			continue
		}
		if r.Endpoint.Limit > 0 {
			r.Step.Follow(freed[r.consumerEndpoint()]...)
		}
		if r.Offered.Limit > 0 {
			r.Step.Follow(freed[r.offeredEndpoint()]...)
		}
	}
}
