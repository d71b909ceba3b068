package catalog

import (
	_ "embed"
	"slices"
	"sync"

	"juju-xrel/internal/state"
)

//go:embed interfaces.yaml
var interfacesYAML string

var interfaces = sync.OnceValue(func() map[string]Interface {
	return embedded[map[string]Interface]("interfaces.yaml", interfacesYAML)
})

// SecretUse says how often relations of an interface pass a Juju secret.
type SecretUse string

// A secret that cannot arrive fails a relation for Always, warns for Sometimes, and is not mentioned for Never.
const (
	Always    SecretUse = "always"
	Sometimes SecretUse = "sometimes"
	Never     SecretUse = "never"
)

// Dialler says whose workload opens connections to the other's.
type Dialler string

// The diallers. With ThirdParty, the relation describes a service that is neither of its ends.
const (
	RequirerDials Dialler = "requirer"
	ProviderDials Dialler = "provider"
	BothDial      Dialler = "both"
	NobodyDials   Dialler = "nobody"
	ThirdParty    Dialler = "third-party"
)

// Exposure says how a dialled workload on Kubernetes comes to publish an address that works outside its cluster.
type Exposure string

// The kinds of exposure.
const (
	ExposureUnknown Exposure = ""
	// ByIngress is through an ingress that the application is related to.
	ByIngress Exposure = "ingress"
	// ByLoadBalancer is through a Service that the charm makes unasked, so there is nothing to warn of beforehand.
	ByLoadBalancer Exposure = "load-balancer"
	// ByOption is through a charm option. Only what is published, or the Service's address, shows that it is set.
	ByOption Exposure = "option"
	// NotExposed is for an interface that carries cluster addresses whatever the application is related to.
	NotExposed Exposure = "none"
)

// AddressKey is a key of application or unit data that holds an address.
type AddressKey struct {
	Key string     `yaml:"key"`
	By  state.Role `yaml:"by"`
	// Fields are the mapping keys, at any depth of a value in JSON or YAML, that hold the address. Empty means every string.
	Fields []string `yaml:"fields"`
	// Unused marks an address that the other workload does not connect to.
	Unused bool `yaml:"unused"`
}

// Holds reports whether a published host is this key's address, and not some other string in its value.
func (k AddressKey) Holds(p state.Published) bool {
	return p.Key == k.Key && (len(k.Fields) == 0 || p.Field == p.Key || slices.Contains(k.Fields, p.Field))
}

// Interface is what is known of one interface. Its slices are shared, and must not be changed.
type Interface struct {
	// Listed is false for an interface that the catalogue lacks.
	Listed  bool         `yaml:"-"`
	Secrets SecretUse    `yaml:"secrets"`
	Owners  []state.Role `yaml:"owners"`
	// OnRequest is whether the provider shares its secret only with a requirer that asks for secrets.
	OnRequest bool `yaml:"on-request"`
	// MayGoUnread is whether some charms ignore the secret that is shared with them.
	MayGoUnread bool    `yaml:"may-go-unread"`
	Dials       Dialler `yaml:"dials"`
	// OneCluster is whether both ends must run in one Kubernetes cluster, though neither need dial the other.
	OneCluster bool `yaml:"one-cluster"`
	// Ingress is whether the provider gives the requirer an address outside its cluster.
	Ingress  bool     `yaml:"ingress"`
	Exposure Exposure `yaml:"exposure"`
	// Advice is a sentence on how to reach the workload from outside its cluster. It may be empty.
	Advice    string       `yaml:"advice"`
	Addresses []AddressKey `yaml:"addresses"`
	// FirstKey is whether the reader takes the first of UsedKeys that is set, and ignores the rest.
	FirstKey bool `yaml:"first-key"`
	// Uncertain names the fields of the data file that were inferred rather than read.
	Uncertain []string `yaml:"uncertain"`
	Source    string   `yaml:"source"`
}

// Lookup gives what is known of an interface. One that is not listed is taken to
// follow the commonest pattern: its provider is dialled, and may own a secret.
func Lookup(name string) Interface {
	found, listed := interfaces()[name]
	if !listed {
		return Interface{Secrets: Sometimes, Owners: []state.Role{state.Provider}, Dials: RequirerDials}
	}
	found.Listed = true
	return found
}

// SecretsOf says how often the end with that role owns a secret that the other end reads.
func (i Interface) SecretsOf(owner state.Role) SecretUse {
	if !slices.Contains(i.Owners, owner) {
		return Never
	}
	return i.Secrets
}

// Dialled reports whether the other workload connects to the end with that role.
func (i Interface) Dialled(role state.Role) bool {
	switch i.Dials {
	case RequirerDials:
		return role == state.Provider
	case ProviderDials:
		return role == state.Requirer
	default:
		return i.Dials == BothDial
	}
}

// UsedKeys lists the keys, written by that role, whose addresses the other workload
// connects to. For a role that is Dialled, none means that the keys are not known.
func (i Interface) UsedKeys(by state.Role) []AddressKey {
	return slices.DeleteFunc(slices.Clone(i.Addresses), func(k AddressKey) bool { return k.By != by || k.Unused })
}

// WrittenByJuju reports whether Juju fills in a key of every unit's relation data, whether or not a charm uses it.
func WrittenByJuju(key string) bool {
	return slices.Contains([]string{"egress-subnets", "ingress-address", "private-address"}, key)
}
