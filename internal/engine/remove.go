package engine

import (
	"juju-xrel/internal/check"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

// Remove is the Intent to take a request's relations down.
type Remove struct {
	Request manifest.Request
	// Offers also removes each offer that is left unused.
	Offers bool
}

// Plan needs only the consuming controllers, so that their side can be cleaned when the offering one has gone.
func (r Remove) Plan(reading *Reading) (*plan.Plan, error) {
	query := observe.Query{Request: r.Request, Kinds: check.Reads(check.Removals)}
	query.OptionalOfferers = !r.Offers
	goal := plan.Remove
	if r.Offers {
		// Removing an offer terminates every SAAS of it, and one with no relation shows only in its own model.
		query.Reach, goal = observe.WholeStore, plan.RemoveOffers
		query.Kinds |= state.KindOfferedRelations
	}
	return reading.planRequest(query, goal, consumingControllers)
}

func consumingControllers(request manifest.Request) []string {
	var names []string
	for _, offer := range request.Offers {
		for _, consumer := range offer.Consumers {
			names = append(names, consumer.Application.Model.Controller)
		}
	}
	return names
}

// Question implements Intent.
func (Remove) Question() string { return "Remove these?" }
