package engine

import (
	"juju-xrel/internal/check"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

// Relate is the Intent to bring about a request's offers, grants and relations.
type Relate struct {
	Request manifest.Request
	// Probe also tries the addresses from each consuming controller.
	Probe bool
}

// Plan needs every controller that the request names.
func (r Relate) Plan(read ReadFunc) (*plan.Plan, error) {
	return planRequest(read, r.query(), plan.Create, manifest.Request.Controllers)
}

func (r Relate) query() observe.Query {
	query := observe.Query{Request: r.Request, OptionalOfferers: true, Kinds: check.Reads(check.Additions)}
	if r.Probe {
		query.Kinds |= state.KindProbes
	}
	return query
}

// Question is the plain one, since nothing is lost.
func (Relate) Question() string { return "Make these changes?" }
