package juju

import (
	"cmp"
	"net/netip"
)

// Snapshot is everything that one run read. Plans and findings are pure
// functions of it and the request.
type Snapshot struct {
	// Store maps every controller name in the operator's store to its UUID.
	Store map[string]UUID
	// Controllers holds those that the run needed, by their name in the store.
	// Two names for one controller share an entry.
	Controllers map[string]*Controller
	// Targets says what each model name in the request turned out to mean.
	Targets map[ModelRef]Target
}

// Target is the outcome of looking up one model name.
type Target struct {
	Model *Model // nil unless exactly one fits
	// Candidates lists the models that fit, if several do.
	Candidates []ModelRef
	// Err is set if the name could not be looked up, or the model has migrated away.
	Err error
}

// Login is what a controller says when a user logs in.
type Login struct {
	UUID      UUID
	Version   Version // on JAAS, that of the oldest controller behind it
	JAAS      bool
	User      string
	Superuser bool
	Addresses []Address // the list for clients; empty on JAAS
}

// Controller is one controller, or one JAAS.
type Controller struct {
	Name string
	// Err says why the controller could not be reached or logged in to. Only
	// Name, UUID, Provider and Tunnel are filled in then.
	Err error
	Login
	// Provider is the store's note of the cloud type; juju register leaves none.
	Provider string
	Tunnel   *Tunnel // nil without proxy-config
	Config   Fact[ControllerConfig]
	// Models lists those that the user can see, sorted.
	Models Fact[[]ModelSummary]
	// Own is the controller's own model, where it was needed and the user can see it.
	Own            *Model
	Users          map[string]Fact[User] // those that the request or a connection names
	Clouds         map[string]Fact[Cloud]
	SecretBackends Fact[[]SecretBackend]
	// Records holds, for an offering model on another controller, the addresses
	// that this controller has stored for it. NotFound means that it has none.
	Records map[UUID]Fact[ExternalController]
	// Dials says how this controller's addresses answered the laptop.
	Dials map[string]Dial
	// Probes says how other controllers' addresses answered this one. Nil without --probe.
	Probes map[string]Fact[Dial]
}

// UpdatesOffers reports whether offering again changes an existing offer.
func (c *Controller) UpdatesOffers() bool { return !c.JAAS && !c.Version.AtLeast(4, 0) }

// OwnSummary finds the controller's own model among those that the user can see.
func (c *Controller) OwnSummary() (ModelSummary, bool) {
	for _, model := range c.Models.Value {
		if model.IsController && !c.JAAS {
			return model, true
		}
	}
	return ModelSummary{}, false
}

// Cluster identifies the Kubernetes cluster that the controller runs in; empty if unknown.
func (c *Controller) Cluster() ClusterID {
	var tunnel, cloud ClusterID
	if c.Tunnel != nil {
		tunnel = c.Tunnel.Cluster
	}
	if own, found := c.OwnSummary(); found && own.Kubernetes {
		cloud = c.Clouds[own.Cloud].Value.Cluster
	}
	return cmp.Or(tunnel, cloud)
}

// ClusterID is a fingerprint of a Kubernetes cluster's CA.
type ClusterID string

// ControllerConfig is the part of a controller's configuration that bears on its addresses.
type ControllerConfig struct {
	Name             string // given at bootstrap; the store's may differ
	APIPort          int
	PublicDNSAddress string // host:port, or empty
}

// Tunnel is the Kubernetes port-forward through which the laptop reaches a controller.
type Tunnel struct {
	APIHost   string // the Kubernetes API's URL
	Namespace string
	Cluster   ClusterID
	Service   Fact[Service]
}

// Service is a Kubernetes controller's Service.
type Service struct {
	Type      string // ClusterIP, LoadBalancer, ExternalName or NodePort
	ClusterIP string
	External  []string // balancer addresses, external IPs or the external name
}

// User is a controller's record of a user. A missing user is a NotFound Fact.
type User struct {
	Superuser bool
	Disabled  bool
}

// Cloud is a cloud as a controller knows it.
type Cloud struct {
	Type     string // such as lxd, maas, ec2 or kubernetes
	Endpoint string
	// RegionEndpoints holds the regions whose endpoint is set.
	RegionEndpoints map[string]string
	Cluster         ClusterID // Kubernetes only
}

// SecretBackend is a place where a controller's models can keep secrets.
type SecretBackend struct {
	Name     string
	Type     string // controller, kubernetes or vault
	Endpoint string // without credentials; empty if the backend has none or hides it
}

// ModelSummary is a model as its controller lists it.
type ModelSummary struct {
	Ref          ModelRef
	UUID         UUID
	Kubernetes   bool
	IsController bool
	Cloud        string
	Region       string
	Provider     string  // the cloud's type
	Version      Version // of its agents; zero if not given
	Access       ModelAccess
	Dying        bool
	Migration    string // the status of a migration under way; otherwise empty
}

// Model is one model that the request names. For someone who may only consume
// its offers, just Ref, UUID, Offers and Details are filled in.
type Model struct {
	ModelSummary
	Controller *Controller
	// Listed says that the controller lists the model for this user, and so that the summary is whole.
	Listed bool
	Status Fact[Status]
	Charms map[string]Fact[Charm] // by application, for those that the request names
	Config Fact[ModelConfig]
	Blocks Fact[[]Block]
	// Received holds, by application, the hosts in the relation data that it receives.
	Received map[string]Fact[[]Published]

	// The rest is read for offering models only.

	// Offers has those that the user can see, sorted by name.
	Offers Fact[[]Offer]
	// Details has the consume details of each requested offer that exists, without the ticket.
	Details map[string]Fact[ConsumeDetails]
	// Members gives each user's access to the model, where the request names other users.
	Members Fact[map[string]ModelAccess]
	// SecretBackend is the model's setting: auto, internal or a backend's name.
	SecretBackend Fact[string]
	// IngressAllow is saas-ingress-allow, or before 3.2 the firewall rule. Empty allows all.
	IngressAllow Fact[[]netip.Prefix]
}

// Offer gives the offer of that exact name, or nil.
func (m *Model) Offer(name string) *Offer { return FindOffer(m.Offers.Value, name) }

// Omits reports whether an offer exists although an admin's Offers lacks it.
func (m *Model) Omits(offer string) bool {
	return m.Access == ModelAdmin && m.Status.Value.omits(m.Offers, offer)
}

// Lacks reports whether the model is sure to have no such offer. Only an admin is listed them all.
func (m *Model) Lacks(offer string) bool {
	return m.Offers.Known && m.Access == ModelAdmin && m.Offer(offer) == nil && !m.Omits(offer)
}

// Release gives the Juju that serves the model. Behind one JAAS there may be several.
func (m *Model) Release() Version {
	if m.Controller.JAAS && m.Version != (Version{}) {
		return m.Version
	}
	return m.Controller.Version
}

// HidesEveryone reports whether the model's offers never list what all external users may do.
func (m *Model) HidesEveryone() bool { return m.Release().AtLeast(4, 0) }

// CutOff reports whether a SAAS's relations may be unable to leave the model. Before
// 4.0 their remote units go only on word from the offering side.
func (m *Model) CutOff(saas SAAS) bool { return saas.Fault == SAASNoPath && !m.Release().AtLeast(4, 0) }

// Administers reports whether the user is known to be an admin of the model or
// a superuser, either of whom may consume its offers without a grant.
func (m *Model) Administers(user string) bool {
	if SameUser(user, m.Controller.User) {
		return m.Controller.Superuser || m.Access == ModelAdmin
	}
	for member, access := range m.Members.Value {
		if SameUser(member, user) && access == ModelAdmin {
			return true
		}
	}
	return m.Controller.Users[user].Value.Superuser
}

// SameController reports whether two models share a controller. One JAAS
// fronts many, so there it cannot be assumed.
func SameController(a, b *Model) bool {
	return a.Controller.UUID == b.Controller.UUID && !a.Controller.JAAS
}
