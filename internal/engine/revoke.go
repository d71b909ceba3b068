package engine

import (
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

// Revoke is the Intent to take all of some users' access to an offer.
type Revoke struct {
	// Request names the one offer.
	Request manifest.Request
	Users   []string
}

// Plan needs only the offering controller. The consuming models are read to name the relations that are cut.
func (r Revoke) Plan(reading *Reading) (*plan.Plan, error) {
	kinds := state.KindUsers | state.KindBlocks | state.KindOfferedRelations
	if err := reading.read(observe.Query{Request: r.Request, Users: r.Users, Kinds: kinds, Reach: observe.FarEnds}); err != nil {
		return nil, err
	}
	if err := unanswered(reading.graph, r.Request.Controllers()); err != nil {
		return nil, err
	}
	return plan.MakeRevocation(r.Request, r.Users, reading.graph), nil
}

// Question needs no warning of its own, since the plan names each relation that is cut.
func (Revoke) Question() string { return "Revoke this access?" }
