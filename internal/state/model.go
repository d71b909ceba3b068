package state

import (
	"net/netip"

	"juju-xrel/internal/juju"
)

// ModelSummary is a model as its controller lists it.
type ModelSummary struct {
	Ref          juju.ModelRef
	UUID         juju.UUID
	Kubernetes   bool
	IsController bool
	Cloud        string
	Region       string
	Provider     string       // the cloud's type
	Version      juju.Version // of its agents; zero if not given
	// Access is the user's level as Juju reports it at login: admin for any superuser.
	Access juju.ModelAccess
	// Granted is the level that the user really holds. Most calls on a model need it even of a superuser.
	Granted   Fact[juju.ModelAccess]
	Dying     bool
	Migration string // the status of a migration under way; otherwise empty
}

// Model is one model that the request names. For someone who may only consume
// its offers, just Ref, UUID, Offers and Details are filled in.
type Model struct {
	ModelSummary
	// Presence is Present unless the entry was made up. The UUID may be empty even so: see ModelKey.
	Presence Presence
	// PlannedApplications and PlannedOffers name those that another tool's plan will make.
	PlannedApplications, PlannedOffers []string
	// InScope says that the model was asked about, and not just read as the far end of a relation.
	InScope bool
	// OnlyOffers, unless it is empty, says that no more of the model was asked about than these offers.
	// A name that no offer has stands for the application of that name.
	OnlyOffers []string
	// Listed says that the controller lists the model for this user, and so that the summary is whole.
	Listed bool
	Status Fact[Status]
	Charms map[string]Fact[Charm] // by application, for those that the request names
	Config Fact[ModelConfig]
	Blocks Fact[[]Block]
	// Received holds, by application, the hosts in the relation data that it receives.
	Received map[string]Fact[[]Published]
	// Bags holds, by application, what that same data says of secrets. An older snapshot has none.
	Bags map[string]Fact[[]Bag]

	// The rest is read for offering models only.

	// Offers has those that the user can see, sorted by name.
	Offers Fact[[]Offer]
	// Details says, of each requested offer that exists, how its consume details describe the controller.
	Details map[string]Fact[ExternalController]
	// StoredGrants holds, by offer, the grants that JAAS keeps in users' own names, and not through a group or a role.
	// They are read for a manifest's offers, and only by an admin of the JAAS.
	StoredGrants map[string]Fact[[]juju.Grant]
	// Members gives each user's access to the model, where the request names other users.
	Members Fact[map[string]juju.ModelAccess]
	// SecretBackend is the model's setting: auto, internal or a backend's name.
	SecretBackend Fact[string]
	// IngressAllow is saas-ingress-allow, or before 3.2 the firewall rule. Empty allows all.
	IngressAllow Fact[[]netip.Prefix]
}

// ModelConfig is the part of a model's configuration that the checks read.
type ModelConfig struct {
	EgressSubnets []netip.Prefix
	// The proxy keys, each as set: juju-http-proxy, juju-https-proxy and
	// juju-no-proxy, then the older http-proxy, https-proxy and no-proxy.
	JujuProxy, LegacyProxy Proxy
	// FirewallMode is instance, global or none.
	FirewallMode string
	// FanKeys names the keys that ask for fan networking. It is unread in an old snapshot.
	FanKeys Fact[[]string]
}

// Proxy is one family of proxy settings, with any credentials removed.
type Proxy struct {
	HTTP, HTTPS, NoProxy string
}

// BlockKind says what juju disable-command has stopped.
type BlockKind string

// The blocks, named as juju enable-command takes them.
const (
	BlockAll     BlockKind = "all"
	BlockRemove  BlockKind = "remove-object"
	BlockDestroy BlockKind = "destroy-model"
)

// Block is one disabled set of commands.
type Block struct {
	Kind    BlockKind
	Message string
}
