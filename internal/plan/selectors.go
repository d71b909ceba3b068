package plan

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// PendingGrants lists the grants that the plan is to send.
func PendingGrants(offer *Offer) []juju.Grant {
	pending := lists.Filter(offer.Grants, (*step.Grant).Pending)
	return lists.Map(pending, func(s *step.Grant) juju.Grant { return s.Grant })
}

// These are for grouping and filtering relations.

func OfferOf(r *Relation) *Offer { return r.Offer }

func SAASOf(r *Relation) *SAAS { return r.SAAS }

func OfferingModel(r *Relation) *topology.Model { return r.Offer.Model }

func ConsumingModel(r *Relation) *topology.Model { return r.Model }

func IsNew(r *Relation) bool { return r.Existing == nil }

func Exists(r *Relation) bool { return r.Existing != nil }

// IsYetToWork reports whether a relation has yet to show that it works.
func IsYetToWork(r *Relation) bool { return IsNew(r) || !r.Link().Works() }

func PendingRevokes(offer *Offer) []*step.Revoke {
	return lists.Filter(offer.Revokes, (*step.Revoke).Pending)
}

func ConsumingSide(r *Relation) topology.Side {
	return topology.Side{Model: r.Model, Name: r.Consumer.Name, Endpoint: r.Endpoint}
}

func OfferingSide(r *Relation) topology.Side {
	if r.Offer.Application == "" {
		return topology.Side{Model: r.Offer.Model, Name: r.Offer.URL.Name, Endpoint: r.Offered, Hidden: true}
	}
	return topology.Side{Model: r.Offer.Model, Name: r.Offer.Application, Endpoint: r.Offered}
}

// ProvidingSide gives the end that serves, and so opens a port and publishes its address.
func ProvidingSide(r *Relation) topology.Side {
	if r.Offered.Role == state.Provider {
		return OfferingSide(r)
	}
	return ConsumingSide(r)
}
