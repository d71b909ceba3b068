package topology

import (
	"strings"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Side is one end of a relation, in the model where its application runs.
type Side struct {
	Model *Model
	// Name is the application's, or the offer's for a user who is not shown the application.
	Name     string
	Endpoint state.Endpoint
	// Hidden says that Name is the offer's. An application of that name may be another.
	Hidden bool
}

func (s Side) Application() (state.Application, bool) {
	if s.Hidden {
		return state.Application{}, false
	}
	application, found := s.Model.Status.Value.Applications[s.Name]
	return application, found
}

// AwaitsApplication reports whether an application is known not to be deployed. Terraform may be about to.
func (m *Model) AwaitsApplication(name string) bool {
	presence := m.ApplicationPresence(name)
	return presence == state.Absent || presence == state.Planned
}

// Undeployed reports whether the side's application is still to be deployed.
func (s Side) Undeployed() bool { return !s.Hidden && s.Model.AwaitsApplication(s.Name) }

// CharmFact looks in the catalogue for a trait of the side's own charm.
func (s Side) CharmFact(trait catalog.CharmTrait) (catalog.CharmFact, bool) {
	application, _ := s.Application()
	return catalog.FindCharmFact(juju.CharmName(application.Charm), s.Endpoint.Name, trait)
}

// Limit gives how many relations an offered endpoint takes, with 0 for any number.
// Before 4.0 only its charm shows that.
func (s Side) Limit() state.Fact[int] {
	declared, found := state.FindEndpoint(s.Model.Charms[s.Name].Value.Endpoints, s.Endpoint.Name)
	switch {
	case found && !s.Hidden:
		return state.Know(declared.Limit)
	case s.Endpoint.Limit > 0 || catalog.OffersShowLimits(s.Model.Release()):
		return state.Know(s.Endpoint.Limit)
	}
	return state.Fact[int]{}
}

// Local is application:endpoint. An application that is not deployed may have no name for its endpoint.
func (s Side) Local() string { return strings.TrimSuffix(s.Name+":"+s.Endpoint.Name, ":") }

// ApplicationName is controller:owner/model.application.
func (s Side) ApplicationName() string { return s.Model.Ref.String() + "." + s.Name }

func (s Side) String() string { return s.Model.Ref.String() + "." + s.Local() }

// SidesOf gives the consuming and the offering end of an existing relation.
func SidesOf(link *Link) (consumer, offered Side) {
	endpoint, _ := state.FindEndpoint(link.Consumed().Endpoints, link.SAAS.Endpoint)
	endpoint.Name = link.SAAS.Endpoint
	consumer = Side{Model: link.Consuming, Name: link.Consumer.Name, Endpoint: endpoint.Counterpart(link.Consumer.Endpoint)}
	offered = Side{Model: link.Offering, Name: link.URL.Name, Endpoint: endpoint, Hidden: true}
	if link.Offer != nil && link.Offer.Application != "" {
		offered.Name, offered.Hidden = link.Offer.Application, false
	}
	return consumer, offered
}
