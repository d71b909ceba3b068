package check

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// side is one end of a requested relation, in the model where its application runs.
type side struct {
	model *topology.Model
	// name is the application's, or the offer's for a user who is not shown the application.
	name     string
	endpoint state.Endpoint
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
	if r.Offered.Role == state.Provider {
		return offeringSide(r)
	}
	return consumingSide(r)
}

func (s side) application() (state.Application, bool) {
	if s.hidden {
		return state.Application{}, false
	}
	application, found := s.model.Status.Value.Applications[s.name]
	return application, found
}

// unread gives the finding for a question about an application that could not be read.
func (s side) unread(what, why string) Finding {
	if s.hidden {
		return unreadModel(s.model, what, nil, juju.ModelAdmin, why)
	}
	return unreadModel(s.model, what, s.model.Status.Err(), juju.ModelRead, why)
}

// local is application:endpoint.
func (s side) local() string { return s.name + ":" + s.endpoint.Name }

// whole is controller:owner/model.application.
func (s side) whole() string { return s.model.Ref.String() + "." + s.name }

func (s side) String() string { return s.model.Ref.String() + "." + s.local() }
