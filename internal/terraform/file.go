// Package terraform reads what 'terraform show -json' writes, and says what a plan asks of Juju: a request, the
// things that are only planned, and what would be taken away. Such a file holds passwords in the clear. So only
// names are decoded, a name is kept only if Juju would take it, and no error quotes the file.
package terraform

import (
	"net/netip"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Kind tells the two documents of 'terraform show -json' apart.
type Kind string

// The kinds.
const (
	Plan  Kind = "plan"
	State Kind = "state"
)

// File is the part of a plan or a state that bears on cross-model relations. Each list is sorted by address.
type File struct {
	Kind Kind
	// Resources counts the instances of all Juju resources, whatever their type.
	Resources int
	// Providers lists the configurations of the Juju provider. A state has none.
	Providers []Provider

	Relations      []Change[Relation]
	LocalRelations []Change[LocalRelation]
	Offers         []Change[Offer]
	Grants         []Change[Grants]
	Applications   []Change[Application]
	Models         []Change[Model]
	Rights         []Change[Right]
	// DestroyedControllers has the address of each juju_controller that the plan destroys.
	DestroyedControllers []string
}

// Action is what a plan does to a resource. One that is moved or imported has the action that follows.
type Action string

// The actions.
const (
	NoOp    Action = "no-op"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	// Forget takes a resource out of the state, and leaves it in Juju.
	Forget Action = "forget"
	// Exists is the action of everything in a state.
	Exists Action = "exists"
)

// Makes reports whether something new comes to exist.
func (a Action) Makes() bool { return a == Create || a == Replace }

// Destroys reports whether what exists now is removed from Juju.
func (a Action) Destroys() bool { return a == Delete || a == Replace }

// Changes reports whether Juju is asked to do anything.
func (a Action) Changes() bool { return a.Makes() || a.Destroys() || a == Update }

// Change is one instance of a resource.
type Change[T any] struct {
	Address string
	Action  Action
	// CreateFirst says that a replacement is made before the old one is destroyed.
	CreateFirst bool
	// Before is nil for a creation, for no change and in a state. After is nil if the resource is deleted or forgotten.
	Before, After *T
}

// Latest gives the values after the change, or those before it if there are none.
func (c Change[T]) Latest() *T {
	if c.After != nil {
		return c.After
	}
	return c.Before
}

// Doubt says how far a resource's values can be relied on. The zero value is for those that the file states.
type Doubt struct {
	// Traced says that a value was found by following references. An expression may alter what it refers to.
	Traced bool
	// Unknown is a clause on the first needed value that could not be found, such as "its offer_url is behind a local".
	Unknown string
	// Invalid says that the file has that value, and that Juju would not take it.
	Invalid bool
}

// Provider is one configuration of the Juju provider, and so one controller.
type Provider struct {
	// Key is unique in the file. It is empty in a state, and for a deleted block where there are several providers.
	Key   string
	Alias string
	// OwnAddresses says that the block sets controller_addresses, so that it may lead elsewhere than the others.
	OwnAddresses bool
	// OwnUser says that the block names a user, who may have other rights than the one who runs the checks.
	OwnUser bool
}

// Model is what the file says of a model. It has a UUID, a name or both, unless it is unknown.
type Model struct {
	UUID        juju.UUID
	Owner, Name string
	// Planned says that the plan makes it. It has no UUID or owner then.
	Planned bool
	// Changing is set for a juju_model after an update.
	Changing Settings
	// Provider leads to the model's controller, unless OfferingController is set.
	Provider Provider
	// OfferingController is a key of the provider's offering_controllers, and no name in a client store.
	OfferingController string

	// Ref is the model on one of the operator's controllers, once Place has found that. If not, Unplaced says why.
	Ref      juju.ModelRef
	Unplaced Unplaced
}

// Settings is a set of those settings of a model that the checks read.
type Settings int

// The settings.
const (
	EgressSubnets Settings = 1 << iota
	IngressAllow
	SecretBackend
)

// Placed reports whether the model's controller has been found.
func (m Model) Placed() bool { return m.Ref.Name != "" }

// Known reports whether the file says which model is meant.
func (m Model) Known() bool { return m.UUID != "" || m.Name != "" }

// OfferRef names an offer.
type OfferRef struct {
	Model Model
	Name  string
}

// Known reports whether the file says which offer is meant.
func (o OfferRef) Known() bool { return o.Model.Known() && o.Name != "" }

// URL is the offer on one of the operator's controllers. Its model must have been placed.
func (o OfferRef) URL() juju.OfferURL { return juju.OfferURL{Model: o.Model.Ref, Name: o.Name} }

// String gives as much of the URL as is known, and nothing if that lacks a name.
func (o OfferRef) String() string {
	switch {
	case o.Name != "" && o.Model.Placed():
		return o.URL().String()
	case o.Name == "", o.Model.Name == "":
		return ""
	}
	return juju.OfferURL{Model: juju.ModelRef{Owner: o.Model.Owner, Name: o.Model.Name}, Name: o.Name}.String()
}

// Relation is a juju_integration that has, or may have, an offer_url.
type Relation struct {
	Doubt
	Model    Model
	Consumer state.RelationEnd // without an endpoint if Juju is to infer it
	Offer    OfferRef
	// SAAS is the far end in the consuming model. The provider always names a new SAAS after its offer.
	SAAS state.RelationEnd
	Via  []netip.Prefix
	// ViaUnknown says that via is set, to something that is not known yet or that Via cannot hold.
	// ViaRefused says that it is known, and that Juju would refuse it.
	ViaUnknown, ViaRefused bool
	// LosesSAAS says that the SAAS goes with the relation. Before 0.23 the provider did that to change an offer_url.
	LosesSAAS bool
}

// LocalRelation is a juju_integration within one model. It matters for the limits of its endpoints.
type LocalRelation struct {
	Model Model
	Ends  [2]state.RelationEnd
}

// Offer is a juju_offer.
type Offer struct {
	Doubt
	OfferRef
	Application string
	Endpoints   []string
	Force       Force
}

// Force says what the provider does about an offer that still has connections when it is to be destroyed.
type Force int

// The values of Force.
const (
	// ForceAlways is a provider before 2.1, which waits five minutes and then removes the offer by force.
	ForceAlways Force = iota
	// ForceAllowed is allow_force_destroy = true.
	ForceAllowed
	// ForceNever fails the apply once its timeout has passed.
	ForceNever
)

// Grants is a juju_access_offer or a juju_jaas_access_offer.
type Grants struct {
	Doubt
	Offer OfferRef
	JAAS  bool
	// Users has service accounts too, under their domain.
	Users []juju.Grant
	// Groups identifies the groups and roles that may consume the offer. They are compared, and never shown.
	Groups []string
	// Incomplete says that some grantees are not known yet.
	Incomplete bool
	// Rewrite says whether the provider, to update the resource, first revokes every grant in it.
	Rewrite Rewrite
}

// Rewrite is what providers before 0.21.1 do to a juju_access_offer. A plan shows the version only roughly.
type Rewrite int

// The values of Rewrite.
const (
	RewriteNever Rewrite = iota
	RewritePerhaps
	RewriteAlways
)

// Application is a juju_application.
type Application struct {
	Doubt
	Model Model
	Name  string
	Charm Charm
	// Endpoints is set if a data.juju_charm describes that very revision. It lacks their limits and scopes.
	Endpoints []state.Endpoint
}

// Charm identifies a charm. Revision is empty if it is not known yet.
type Charm struct{ Name, Revision string }
