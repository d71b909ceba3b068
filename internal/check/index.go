package check

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// index answers questions about the snapshot without a scan for each.
type index struct {
	relations map[*topology.Model]map[string][]state.Relation
	models    map[juju.ModelRef]*topology.Model // by full name
}

func newIndex(graph *topology.Graph) index {
	x := index{
		relations: map[*topology.Model]map[string][]state.Relation{},
		models:    map[juju.ModelRef]*topology.Model{},
	}
	for _, model := range graph.Models {
		x.add(model)
	}
	for _, target := range graph.Targets {
		x.add(target.Model)
	}
	return x
}

func (x index) add(model *topology.Model) {
	if model == nil || x.relations[model] != nil {
		return
	}
	byApplication := map[string][]state.Relation{}
	for _, relation := range model.Status.Value.Relations {
		for _, end := range relation.Ends {
			byApplication[end.Application] = append(byApplication[end.Application], relation)
		}
	}
	x.models[model.Ref], x.relations[model] = model, byApplication
}

// relationsOf is Status.RelationsOf.
func (x index) relationsOf(model *topology.Model, application, endpoint string) []state.Relation {
	return state.Status{Relations: x.relations[model][application]}.RelationsOf(application, endpoint)
}

func offerOf(r *plan.Relation) *plan.Offer { return r.Offer }

func saasOf(r *plan.Relation) *plan.SAAS { return r.SAAS }

func offeringModel(r *plan.Relation) *topology.Model { return r.Offer.Model }

func consumingModel(r *plan.Relation) *topology.Model { return r.Model }

// origin is a consuming model's use of one endpoint of an offer. Juju tells
// connections apart no further than this.
type origin struct {
	model    juju.UUID
	endpoint string
}

func originOf(r *plan.Relation) origin { return origin{r.Model.UUID, r.Offered.Name} }

// connectionsByOrigin sorts an offer's connections. offer may be nil.
func connectionsByOrigin(offer *state.Offer) map[origin][]state.Connection {
	sorted := map[origin][]state.Connection{}
	if offer != nil {
		for _, c := range offer.Connections.Value {
			key := origin{c.Model, c.Endpoint}
			sorted[key] = append(sorted[key], c)
		}
	}
	return sorted
}

// modelNames names the models that the controllers list, by UUID.
type modelNames map[juju.UUID]juju.ModelRef

func nameModels(snapshot *topology.Graph) modelNames {
	names := modelNames{}
	for _, controller := range snapshot.Controllers {
		for _, model := range controller.Models.Value {
			// A JAAS and a controller behind it may both list a model.
			if have, found := names[model.UUID]; !found || model.Ref.Compare(have) < 0 {
				names[model.UUID] = model.Ref
			}
		}
	}
	return names
}

// describe says whose a connection is.
func (n modelNames) describe(c state.Connection) string {
	from := "model " + string(c.Model)
	if ref, found := n[c.Model]; found {
		from = ref.String()
	}
	return relationName(c.RelationID) + " from " + from + " (user " + c.User + ")"
}
