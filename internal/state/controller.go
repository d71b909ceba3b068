package state

import (
	"time"

	"juju-xrel/internal/juju"
)

// Login is what a controller says when a user logs in.
type Login struct {
	UUID      juju.UUID
	Version   juju.Version // on JAAS, that of the oldest controller behind it
	JAAS      bool
	User      string
	Superuser bool
	Addresses []Address // the list for clients; empty on JAAS
	// CertificateExpiry is when the certificate that it presented, or that certificate's CA, ends.
	CertificateExpiry time.Time
}

// Controller is one controller, or one JAAS.
type Controller struct {
	Name string
	// InScope says that the controller, or one of its models, was asked about.
	InScope bool
	// Fault says why the controller could not be reached or logged in to. Only
	// Name, UUID, Provider, Tunnel and Redirects are filled in then.
	Fault Fault
	Login
	// Provider is the store's note of the cloud type; juju register leaves none.
	Provider string
	Tunnel   Tunnel // zero without proxy-config
	Config   Fact[ControllerConfig]
	// Models lists those that the user can see, sorted.
	Models Fact[[]ModelSummary]
	// Hosted holds those of its models that were read.
	Hosted map[ModelKey]Model
	// Redirects holds its answers to logins to models that are now on other controllers.
	// NotFound means that it does not redirect that one.
	Redirects map[juju.UUID]Fact[Destination]
	// OwnConfig is that of the controller's own model, where it was needed and the user can see it.
	OwnConfig      Fact[ModelConfig]
	Users          map[string]Fact[User] // those that the request or a connection names
	Clouds         map[string]Fact[Cloud]
	SecretBackends Fact[[]SecretBackend]
	// UsersListed says that Users has every local user, as in a superuser's snapshot.
	UsersListed bool
	// APIInfo is the controller's own account of the addresses and CA that it gives
	// to other controllers. It needs no offer. JAAS has none.
	APIInfo Fact[ExternalController]
	// Records holds, for an offering model on another controller, the addresses
	// that this controller has stored for it. NotFound means that it has none.
	Records map[juju.UUID]Fact[ExternalController]
	// Dials says how this controller's addresses answered the laptop.
	Dials map[string]Dial
	// Probes says how other controllers' addresses answered this one. Nil without --probe.
	Probes map[string]Fact[Dial]
}

// Err says why the controller could not be reached or logged in to; nil if it answered.
func (c *Controller) Err() error { return c.Fault.Err() }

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

// Configured reports whether the client store has a tunnel for the controller.
func (t Tunnel) Configured() bool { return t.APIHost != "" }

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
	// OwnModelAccess is their access to the controller's own model. It is read only where a relation may rest on it.
	OwnModelAccess Fact[juju.ModelAccess]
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
	// FailsPing says that the controller could not reach the backend when it listed it.
	FailsPing bool
}
