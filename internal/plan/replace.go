package plan

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Replace plans one request's relations to exist and another's to go, as one plan
// whose Request is the first. What both name stays. Its errors are those of Make.
func Replace(add, remove manifest.Request, graph *topology.Graph, goal Goal) (*Plan, error) {
	p := newPlanner(graph, goal)
	var err error
	p.Request, err = p.planAdditions(add)
	if err == nil {
		_, err = p.planRemovals(remove)
	}
	if err != nil {
		return nil, err
	}
	p.makeRoom()
	p.Order()
	return p.Plan, nil
}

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
