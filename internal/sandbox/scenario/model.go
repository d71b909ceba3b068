package scenario

// Model is one model and what it holds at the start.
type Model struct {
	UUID  string `yaml:"uuid"`
	Cloud string `yaml:"cloud"` // default: the controller's
	// Access maps users to read, write or admin. The owner is an admin.
	Access map[string]string `yaml:"access"`
	Config map[string]string `yaml:"config"`
	// SecretBackend is auto (default), internal or one of the controller's.
	SecretBackend string `yaml:"secret-backend"`
	// IngressAllow is saas-ingress-allow or, before 3.2, the firewall rule.
	IngressAllow []string `yaml:"ingress-allow"`
	// NAT is the address that the units' traffic really comes from.
	NAT string `yaml:"nat"`
	// Blocks maps change, remove or destroy to the operator's message.
	Blocks    map[string]string `yaml:"blocks"`
	Dying     bool              `yaml:"dying"`
	Migrating bool              `yaml:"migrating"`
	// MigratedFrom is the controller that had the model, and now redirects.
	MigratedFrom string `yaml:"migrated-from"`
	// FormerOwner is the owner that it had there, before a move into JAAS. A SAAS that names that controller has it.
	FormerOwner  string                  `yaml:"former-owner"`
	Applications map[string]*Application `yaml:"applications"`
	Offers       map[string]*Offer       `yaml:"offers"`
	SAAS         map[string]*SAAS        `yaml:"saas"`
	Relations    []Relation              `yaml:"relations"`
	// Hangs lists the calls, as "Facade.Method", that the model never answers.
	Hangs []string `yaml:"hangs"`
}

// Application is a deployed charm. In YAML a bare string is its Charm.
type Application struct {
	Charm string `yaml:"charm"` // default: the application's name
	// Units defaults to 1. A subordinate gets its units from its principals.
	Units   *int `yaml:"units"`
	Dying   bool `yaml:"dying"`
	Exposed bool `yaml:"exposed"`
	// Ports replaces the charm's. Empty but not nil means none.
	Ports []string `yaml:"ports"`
	// Address is the first unit's; later units count up from it.
	Address string `yaml:"address"`
	// Publishes replaces what the charm's endpoints publish: see Endpoint.
	Publishes string `yaml:"publishes"`
	Status    string `yaml:"status"` // of the workload; default: active
	Message   string `yaml:"message"`
	// FailHook fails: a relation hook once that endpoint is related, any other at once.
	FailHook string `yaml:"fail-hook"`
	// BusyHook never finishes, under the same rule.
	BusyHook string `yaml:"busy-hook"`
	// NewRelations is what becomes of cross-model relations that are added later:
	// joining, one-sided or lost.
	NewRelations RelationState `yaml:"new-relations"`
	// ServiceAddress is the address of its Kubernetes Service, as status shows it.
	// It is a load balancer's, which answers from outside the cluster, unless it lies in 10.152.183.0/24.
	ServiceAddress string `yaml:"service-address"`
	// RelationData is what the charm writes to every relation, by endpoint.
	RelationData map[string]RelationData `yaml:"relation-data"`
	// UnitStates sets single units apart from the rest, by unit number.
	UnitStates map[int]UnitState `yaml:"unit-states"`
}

// RelationData is what an application writes to the relations of one endpoint.
type RelationData struct {
	// Application takes the place of the bag that the sandbox makes up.
	Application map[string]string `yaml:"application"`
	// Unit is added to each unit's bag, over the addresses that Juju writes.
	Unit map[string]string `yaml:"unit"`
	// Units is added after that, by unit number.
	Units map[int]map[string]string `yaml:"units"`
}

// UnitState is the state of one unit. What is left out is as for its application.
type UnitState struct {
	Status   string `yaml:"status"`
	Message  string `yaml:"message"`
	FailHook string `yaml:"fail-hook"`
	BusyHook string `yaml:"busy-hook"`
}

// Offer is an existing offer. In YAML a bare string is "application:endpoint,...".
type Offer struct {
	Application string            `yaml:"application"` // default: the offer's name
	Endpoints   []string          `yaml:"endpoints"`
	Owner       string            `yaml:"owner"` // default: the model's
	Grant       map[string]string `yaml:"grant"` // user to read, consume or admin
	// Connections have no consuming side in the scenario.
	Connections []Connection `yaml:"connections"`
	// Lingers keeps each connection after its consumer has removed the relation.
	Lingers bool `yaml:"lingers"`
}

// Connection is a relation that only the offering side knows.
type Connection struct {
	// From is the consuming "controller:[owner/]model". Default: one that is nowhere to be seen.
	From     string   `yaml:"from"`
	Endpoint string   `yaml:"endpoint"` // default: the offer's first
	User     string   `yaml:"user"`     // default: the offer's owner
	Status   string   `yaml:"status"`   // default: joined
	Subnets  []string `yaml:"subnets"`
	// Orphaned has lost its relation, which before 4.0 ends the offer's listing there.
	Orphaned bool `yaml:"orphaned"`
}

// SAAS is an offer that a model has consumed. In YAML a bare string is its Offer.
type SAAS struct {
	Offer string `yaml:"offer"` // "controller:[owner/]model.offer"
	// Nickname is the controller part of the stored URL; "-" leaves it out.
	// Default: the store's name for the offering controller.
	Nickname string `yaml:"nickname"`
	User     string `yaml:"user"` // who consumed; default: the offer's owner
	// Endpoints are those that the offer had at the time. Default: all that it has.
	Endpoints []string  `yaml:"endpoints"`
	State     SAASState `yaml:"state"`
}

// SAASState is an odd state of a SAAS. Empty means whatever follows from the rest.
type SAASState string

// The odd states of a SAAS.
const (
	// SAASDying is being removed, and never goes unless forced.
	SAASDying SAASState = "dying"
	// SAASTerminated is tied to an earlier offer of that name, and knows it.
	SAASTerminated SAASState = "terminated"
	// SAASStale is tied to an earlier offer of that name, and still looks active.
	SAASStale SAASState = "stale"
	// SAASHeld has a connection from before, whether or not a new one could be made.
	SAASHeld SAASState = "held"
	// SAASRenewed has a macaroon that is good for three minutes from the start, whatever its user's access.
	SAASRenewed SAASState = "renewed"
	// SAASQuiet never reports a status.
	SAASQuiet SAASState = "quiet"
	// SAASUnremovable has lost its controller's reference count.
	SAASUnremovable SAASState = "unremovable"
)

// Relation is an existing relation. In YAML a bare string is Between.
type Relation struct {
	Between string        `yaml:"between"` // "app[:endpoint] app-or-saas[:endpoint]"
	Via     []string      `yaml:"via"`
	State   RelationState `yaml:"state"`
	Message string        `yaml:"message"` // of a suspension or an error
}

// RelationState is an odd state of a relation. Empty means whatever follows from the rest.
type RelationState string

// The odd states of a relation.
const (
	RelationSuspended RelationState = "suspended"
	RelationDying     RelationState = "dying"     // never goes unless forced
	RelationJoining   RelationState = "joining"   // carries data, and never says joined
	RelationOneSided  RelationState = "one-sided" // never reaches the offering side
	RelationUnlisted  RelationState = "unlisted"  // works, and its offer lists no connection for it
	RelationError     RelationState = "error"
	RelationLost      RelationState = "lost" // accepted and never made; for NewRelations only
)

// Charm is a charm's metadata and the little of its behaviour that matters here.
type Charm struct {
	Subordinate bool                `yaml:"subordinate"`
	Provides    map[string]Endpoint `yaml:"provides"`
	Requires    map[string]Endpoint `yaml:"requires"`
	Peers       map[string]Endpoint `yaml:"peers"`
	Ports       []string            `yaml:"ports"` // such as 5432/tcp
	// Local is for a charm that was deployed from a file. One with NoManifest always was.
	Local      bool `yaml:"local"`
	NoManifest bool `yaml:"no-manifest"`
}

// Endpoint is a charm's endpoint. In YAML a bare string is its Interface.
type Endpoint struct {
	Interface string `yaml:"interface"`
	Limit     int    `yaml:"limit"`
	Scope     string `yaml:"scope"` // global (default) or container
	Optional  bool   `yaml:"optional"`
	// Secrets means that this side owns a secret and shares it over the relation.
	Secrets bool `yaml:"secrets"`
	// Publishes is the address put in relation data: unit-address, cluster-ip,
	// short-name, cluster-name or any literal host. Empty means none.
	Publishes string `yaml:"publishes"`
}
