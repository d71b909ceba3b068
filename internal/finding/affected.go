package finding

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// Affected is a relation, an offer or an unused route that a finding bears on.
type Affected struct {
	// Relation is nil if only the offer is affected, and Offer too if only a route is.
	Relation *plan.Relation
	Offer    *plan.Offer
	Route    topology.ControllerPair
	// Model is set in place of those for a model that is to be migrated.
	Model *topology.Model
	// Pending says that the fault spoils a step that is to be sent.
	Pending bool
}

// Affecting is for a fault that spoils the consume or the relate step of relations.
func Affecting(relations ...*plan.Relation) []Affected {
	return lists.Map(relations, func(r *plan.Relation) Affected {
		return Affected{Relation: r, Offer: r.Offer, Pending: r.Pending()}
	})
}

// AffectingRelate is for a fault that spoils only the making of relations.
func AffectingRelate(relations ...*plan.Relation) []Affected {
	return lists.Map(relations, func(r *plan.Relation) Affected {
		return Affected{Relation: r, Offer: r.Offer, Pending: r.Step.Pending()}
	})
}

// AffectingOffer is for a fault in an offer that spoils none of the offer's own steps.
func AffectingOffer(offer *plan.Offer) []Affected { return []Affected{{Offer: offer}} }

// AffectingOfferStep is for a fault that spoils a step on an offer, or on its grants.
func AffectingOfferStep(offer *plan.Offer) []Affected {
	return []Affected{{Offer: offer, Pending: true}}
}

// AffectingWholeOffer is for a fault that spoils an offer's own step, and its relations too.
func AffectingWholeOffer(offer *plan.Offer) []Affected {
	return append(Affecting(offer.Relations...), Affected{Offer: offer, Pending: offer.Step.Pending()})
}

// EachAffects gives the findings, each with more that it affects.
func EachAffects(findings []Finding, affected []Affected) []Finding {
	return lists.Map(findings, func(f Finding) Finding { return f.Affects(affected) })
}

// Models lists the models whose migration the finding bears on.
func (f Finding) Models() []*topology.Model {
	models := lists.Distinct(lists.Map(f.Affected, func(a Affected) *topology.Model { return a.Model }))
	return lists.Filter(models, func(model *topology.Model) bool { return model != nil })
}

func AnyPending(affected []Affected) bool {
	return slices.ContainsFunc(affected, func(a Affected) bool { return a.Pending })
}

// Routes lists the routes of which a route check's finding speaks.
func Routes(f Finding) []topology.ControllerPair {
	var pairs []topology.ControllerPair
	for _, affected := range f.Affected {
		pair := affected.Route
		if affected.Relation != nil {
			pair, _ = PairOf(affected.Relation.SAAS)
		}
		// What a user may not read is summed up in one finding, which affects more than its own routes.
		if pair.Consumer != nil && (f.Cause != LackOfAccess || !pair.Consumer.Superuser) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// PairOf gives the controllers of a SAAS and of its offer, and reports whether a route lies between them.
func PairOf(saas *plan.SAAS) (topology.ControllerPair, bool) {
	offering := saas.Offer.Model
	pair := topology.ControllerPair{Consumer: saas.Model.Controller, Offerer: offering.Controller}
	return pair, offering.Controller.UUID != "" && !topology.SameController(saas.Model, offering)
}
