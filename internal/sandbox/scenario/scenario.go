// Package scenario describes what a sandbox holds at the start, and reads that from YAML.
package scenario

import "time"

// Scenario describes the controllers to simulate and the operator's laptop.
// The zero value of every field is a healthy default, and a nil map entry
// counts as a zero value. Start never changes a Scenario.
type Scenario struct {
	// Current is the store's current "controller[:model]". Default: the first
	// controller by name.
	Current     string                 `yaml:"current"`
	Delays      Delays                 `yaml:"delays"`
	Clouds      map[string]Cloud       `yaml:"clouds"`
	Charms      map[string]Charm       `yaml:"charms"`
	Controllers map[string]*Controller `yaml:"controllers"` // by bootstrap name
	JAAS        map[string]*JAAS       `yaml:"jaas"`
}

// Delays says how long Juju's background work takes on the sandbox's clock.
type Delays struct {
	SAAS      time.Duration `yaml:"saas"`      // from Consume to the first SAAS status
	Join      time.Duration `yaml:"join"`      // from AddRelation to "joined" in that model
	Register  time.Duration `yaml:"register"`  // from AddRelation to the offer's connection
	Hook      time.Duration `yaml:"hook"`      // each of the joined and changed hooks
	Updater   time.Duration `yaml:"updater"`   // until the stored addresses are overwritten
	Remove    time.Duration `yaml:"remove"`    // for each side of a removal
	Retry     time.Duration `yaml:"retry"`     // until a failed worker notices a repair
	Action    time.Duration `yaml:"action"`    // until an action completes
	Migration time.Duration `yaml:"migration"` // from juju migrate to the model's arrival
	Redirect  time.Duration `yaml:"redirect"`  // from then until its consumers dial again
}

// Cloud is a place where controllers and models run.
type Cloud struct {
	Type     string `yaml:"type"`
	Endpoint string `yaml:"endpoint"`
	Region   string `yaml:"region"`
	// HostCloud is what a Kubernetes cluster runs on. It decides the default service type.
	HostCloud string `yaml:"host-cloud"`
	// Cluster names the Kubernetes cluster. Default: the cloud's name.
	Cluster string `yaml:"cluster"`
	// Unreachable hides an ordinary endpoint from units outside the cluster.
	Unreachable bool `yaml:"unreachable"`
}

// Controller is one Juju controller.
type Controller struct {
	// Version is a series ("3.6") or an exact release ("3.6.18"). Default: 3.6.14.
	Version string `yaml:"version"`
	UUID    string `yaml:"uuid"`
	Cloud   string `yaml:"cloud"` // default: lxd
	// Cluster tells apart two Kubernetes clusters that share a cloud name.
	Cluster     string      `yaml:"cluster"`
	ServiceType ServiceType `yaml:"service-type"`
	ClusterIP   Address     `yaml:"cluster-ip"`
	// Addresses are the machines' addresses or, on Kubernetes, the balancer's
	// addresses or the external name.
	Addresses        []Address                `yaml:"addresses"`
	PublicDNSAddress Address                  `yaml:"public-dns-address"`
	Users            map[string]User          `yaml:"users"`
	SecretBackends   map[string]SecretBackend `yaml:"secret-backends"`
	Models           map[string]*Model        `yaml:"models"` // by "[owner/]name"
	// Records replaces what this controller has stored about others, once the
	// scenario's SAASes have connected.
	Records map[string]Record `yaml:"records"`
	Client  Client            `yaml:"client"`
	Down    bool              `yaml:"down"`
	// CannotReach lists controllers to which this one has no route.
	CannotReach []string `yaml:"cannot-reach"`
	// ProxyAllows lets this controller's HTTP proxy, if it has one, pass Juju's API.
	ProxyAllows bool    `yaml:"proxy-allows"`
	Quirks      []Quirk `yaml:"quirks"`
	// CertificateLifetime is how long its server certificate has left at the
	// start. A negative one has expired. Default: decades.
	CertificateLifetime time.Duration `yaml:"certificate-lifetime"`
}

// ServiceType is a Kubernetes controller's controller-service-type.
type ServiceType string

// The service types.
const (
	ServiceCluster      ServiceType = "cluster"
	ServiceLoadBalancer ServiceType = "loadbalancer"
	ServiceExternal     ServiceType = "external"
)

// Quirk is behaviour that only some builds or installations have.
type Quirk string

// The quirks.
const (
	// StrictGrants lets only offer admins and superusers change an offer's grants.
	StrictGrants Quirk = "strict-grants"
	// AdvertisesPublicDNS puts public-dns-address first in the consume details.
	AdvertisesPublicDNS Quirk = "advertises-public-dns"
	// NoTimeoutCommand takes timeout(1) away from the controller's machines.
	NoTimeoutCommand Quirk = "no-timeout-command"
	// ForceBreaksSiblings makes a forced offer removal cut the application's other offers too.
	ForceBreaksSiblings Quirk = "force-breaks-siblings"
	// OfferRemovalDropsSecrets makes removing an offer cost the application of
	// that name the secrets that it consumes.
	OfferRemovalDropsSecrets Quirk = "offer-removal-drops-secrets"
	// PrivateConfig refuses ControllerConfig to all but superusers.
	PrivateConfig Quirk = "private-config"
)

// Address is one address of a controller. In YAML a bare string is its Value.
type Address struct {
	Value string `yaml:"value"` // host or host:port; the default port is 17070
	// Scope is Juju's: public, local-cloud or local-machine. Default: as Juju derives it.
	Scope string `yaml:"scope"`
	Node  int    `yaml:"node"` // the HA node that has it
	// Laptop is what the operator's machine finds there. Default: it answers,
	// except for a cluster IP.
	Laptop Reach `yaml:"laptop"`
	// Peers is what other controllers find there. Default: by the kind of address.
	Peers Reach `yaml:"peers"`
	// Near lists controllers for which it answers whatever Peers says.
	Near      []string  `yaml:"near"`
	Advertise Advertise `yaml:"advertise"`
}

// Reach is the outcome of dialling an address.
type Reach string

// The outcomes of a dial.
const (
	Answers    Reach = "answers"
	Refused    Reach = "refused"
	Silent     Reach = "silent"
	Unresolved Reach = "unresolved"
)

// Advertise narrows who is told of an address. Empty means Juju's own rules.
type Advertise string

// The audiences of an address.
const (
	ToAgents  Advertise = "agents"
	ToClients Advertise = "clients" // as outside juju-mgmt-space
	ToNobody  Advertise = "nobody"  // a NAT address or a forwarder that Juju does not know
)

// Record is what a consuming controller has stored about an offering one.
type Record struct {
	Addresses []string `yaml:"addresses"` // default: those in the consume details
	Models    []string `yaml:"models"`    // "controller:[owner/]model", added to those consumed
	// WrongCA stores a CA certificate that is not the offering controller's.
	WrongCA bool `yaml:"wrong-ca"`
}

// User is an account. In YAML a bare string is its Access.
type User struct {
	Access   string   `yaml:"access"`   // login (default) or superuser
	Password string   `yaml:"password"` // default: random
	Disabled bool     `yaml:"disabled"`
	Clouds   []string `yaml:"clouds"` // where the user holds add-model
}

// SecretBackend is an external secret store.
type SecretBackend struct {
	Type     string `yaml:"type"` // vault (default) or kubernetes
	Endpoint string `yaml:"endpoint"`
	// Unreachable hides an ordinary endpoint from other models' units.
	Unreachable bool `yaml:"unreachable"`
	// Stopped makes it refuse everyone, its own controller too.
	Stopped bool `yaml:"stopped"`
}

// Client is how a controller appears in the operator's client store.
type Client struct {
	Name    string   `yaml:"name"`    // default: the bootstrap name
	Aliases []string `yaml:"aliases"` // further entries for the same controller
	Absent  bool     `yaml:"absent"`  // left out of the store
	// User is who is logged in. Default: admin, or alice@example.test on JAAS.
	User       string     `yaml:"user"`
	Login      Login      `yaml:"login"`
	Credential Credential `yaml:"credential"`
	// Registered leaves out what only bootstrap writes: cloud, type and bootstrap-config.yaml.
	Registered bool `yaml:"registered"`
	// AgentVersion is the cached version. Default: the true one.
	AgentVersion string `yaml:"agent-version"`
	// Endpoints replaces api-endpoints.
	Endpoints []string `yaml:"endpoints"`
	// Direct writes the listener's own address as the only endpoint, for
	// clients that use neither the sandbox's proxy nor its dialler.
	Direct        bool     `yaml:"direct"`
	WrongCA       bool     `yaml:"wrong-ca"`
	Tunnel        Tunnel   `yaml:"tunnel"`
	StaleModels   []string `yaml:"stale-models"`   // cached under a UUID that is gone
	MissingModels []string `yaml:"missing-models"` // not cached
}

// Login is the kind of credential in the store.
type Login string

// The kinds of login. The default is a password, or a token on JAAS.
const (
	LoginPassword          Login = "password"
	LoginCookie            Login = "cookie"
	LoginToken             Login = "token"
	LoginOldToken          Login = "old-token" // as 3.5 clients stored it
	LoginClientCredentials Login = "client-credentials"
	LoggedOut              Login = "none"
)

// Credential is what is amiss with the stored credential. Empty means nothing.
type Credential string

// The faults of a credential.
const (
	CredentialWrong   Credential = "wrong"   // looks fine, and is refused
	CredentialExpired Credential = "expired" // a cookie or token past its time
)

// Tunnel is the state of a Kubernetes controller's proxy-config. Empty means
// a working one if, and only if, the service type is cluster.
type Tunnel string

// The states of a tunnel.
const (
	TunnelWorks    Tunnel = "works"
	TunnelNone     Tunnel = "none"
	TunnelBadToken Tunnel = "bad-token"
	TunnelNoPod    Tunnel = "no-pod"
	TunnelDown     Tunnel = "down"
)

// JAAS is a JIMM in front of some of the scenario's controllers, which are
// then left out of the store unless their Client has a Name.
type JAAS struct {
	Hostname    string   `yaml:"hostname"` // default: NAME.example.test, on port 443
	Controllers []string `yaml:"controllers"`
	// PublicAddresses, by backing controller, replace its addresses in the
	// consume details, which then carry no CA certificate.
	PublicAddresses map[string]Address `yaml:"public-addresses"`
	Users           map[string]User    `yaml:"users"`
	// Groups lists each group's members. An offer grants to one as group-NAME#member.
	Groups map[string][]string `yaml:"groups"`
	// Roles lists each role's assignees, for role-NAME#assignee. Either list may hold a group too.
	Roles map[string][]string `yaml:"roles"`
	// UnlistedUsers are left out of every offer's users, as when OpenFGA cuts its answer short.
	UnlistedUsers []string `yaml:"unlisted-users"`
	// DanglingOffers ("owner/model.offer") are known to JIMM and not to the model.
	DanglingOffers []string `yaml:"dangling-offers"`
	// Redirects makes this an older JAAS, with cookie logins, that sends model
	// connections on to the backing controller.
	Redirects bool   `yaml:"redirects"`
	Client    Client `yaml:"client"`
	Down      bool   `yaml:"down"`
}
