package check

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// modelsByName indexes the models that were read by their full names.
func modelsByName(graph *topology.Graph) map[juju.ModelRef]*topology.Model {
	models := map[juju.ModelRef]*topology.Model{}
	for _, model := range graph.Models {
		models[model.Ref] = model
	}
	return models
}

func offerOf(r *plan.Relation) *plan.Offer { return r.Offer }

func saasOf(r *plan.Relation) *plan.SAAS { return r.SAAS }

func offeringModel(r *plan.Relation) *topology.Model { return r.Offer.Model }

func consumingModel(r *plan.Relation) *topology.Model { return r.Model }

// modelNames names the models that the controllers list, by UUID.
type modelNames map[juju.UUID]juju.ModelRef

func nameModels(graph *topology.Graph) modelNames { return graph.ModelNames() }

// describe says whose a connection is.
func (n modelNames) describe(c state.Connection) string {
	from := "model " + string(c.Model)
	if ref, found := n[c.Model]; found {
		from = ref.String()
	}
	if namesUser(c) {
		from += " (user " + c.User + ")"
	}
	return relationName(c.RelationID) + " from " + from
}
