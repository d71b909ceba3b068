package check

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
)

// index answers questions about the snapshot without a scan for each.
type index struct {
	relations map[*juju.Model]map[string][]juju.Relation
	models    map[juju.ModelRef]*juju.Model // by full name
}

func newIndex(snapshot *juju.Snapshot) index {
	x := index{relations: map[*juju.Model]map[string][]juju.Relation{}, models: map[juju.ModelRef]*juju.Model{}}
	for _, target := range snapshot.Targets {
		if target.Model != nil {
			x.models[target.Model.Ref] = target.Model
		}
	}
	return x
}

// relationsOf is Status.RelationsOf.
func (x index) relationsOf(model *juju.Model, application, endpoint string) []juju.Relation {
	if x.relations[model] == nil {
		x.relations[model] = map[string][]juju.Relation{}
		for _, relation := range model.Status.Value.Relations {
			for _, end := range relation.Ends {
				x.relations[model][end.Application] = append(x.relations[model][end.Application], relation)
			}
		}
	}
	return juju.Status{Relations: x.relations[model][application]}.RelationsOf(application, endpoint)
}

// side is one end of a requested relation, in the model where its application runs.
type side struct {
	model *juju.Model
	// name is the application's, or the offer's for a user who is not shown the application.
	name     string
	endpoint juju.Endpoint
	// hidden says that name is the offer's. An application of that name may be another.
	hidden bool
}

func consumingSide(r *plan.Relation) side {
	return side{model: r.Model, name: r.Consumer.Name, endpoint: r.Endpoint}
}

func offeringSide(r *plan.Relation) side {
	if r.Offer.Application == "" {
		return side{r.Offer.Model, r.Offer.URL.Name, r.Offered, true}
	}
	return side{r.Offer.Model, r.Offer.Application, r.Offered, false}
}

// provider gives the end that serves, and so opens a port and publishes its address.
func provider(r *plan.Relation) side {
	if r.Offered.Role == juju.Provider {
		return offeringSide(r)
	}
	return consumingSide(r)
}

func requirer(r *plan.Relation) side {
	if r.Offered.Role == juju.Provider {
		return consumingSide(r)
	}
	return offeringSide(r)
}

func (s side) application() (juju.Application, bool) {
	if s.hidden {
		return juju.Application{}, false
	}
	application, found := s.model.Status.Value.Applications[s.name]
	return application, found
}

// unread gives the finding for a question about an application that could not be read.
func (s side) unread(what, why string) Finding {
	if s.hidden {
		return unreadModel(s.model, what, nil, juju.ModelAdmin, why)
	}
	return unreadModel(s.model, what, s.model.Status.Err, juju.ModelRead, why)
}

// local is application:endpoint.
func (s side) local() string { return s.name + ":" + s.endpoint.Name }

// whole is controller:owner/model.application.
func (s side) whole() string { return s.model.Ref.String() + "." + s.name }

func (s side) String() string { return s.model.Ref.String() + "." + s.local() }

func offerOf(r *plan.Relation) *plan.Offer { return r.Offer }

func saasOf(r *plan.Relation) *plan.SAAS { return r.SAAS }

func offeringModel(r *plan.Relation) *juju.Model { return r.Offer.Model }

func consumingModel(r *plan.Relation) *juju.Model { return r.Model }

// origin is a consuming model's use of one endpoint of an offer. Juju tells
// connections apart no further than this.
type origin struct {
	model    juju.UUID
	endpoint string
}

func originOf(r *plan.Relation) origin { return origin{r.Model.UUID, r.Offered.Name} }

// connectionsByOrigin sorts an offer's connections. offer may be nil.
func connectionsByOrigin(offer *juju.Offer) map[origin][]juju.Connection {
	sorted := map[origin][]juju.Connection{}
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

func nameModels(snapshot *juju.Snapshot) modelNames {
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
func (n modelNames) describe(c juju.Connection) string {
	from := "model " + string(c.Model)
	if ref, found := n[c.Model]; found {
		from = ref.String()
	}
	return relationName(c.RelationID) + " from " + from + " (user " + c.User + ")"
}
