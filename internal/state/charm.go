package state

import (
	"slices"

	"juju-xrel/internal/lists"
)

// Role is the part that an endpoint plays in a relation.
type Role string

// The roles.
const (
	Provider Role = "provider"
	Requirer Role = "requirer"
	Peer     Role = "peer"
)

// JujuInfo is the name and interface of the endpoint that every application
// provides without declaring it.
const JujuInfo = "juju-info"

// Endpoint is one endpoint of a charm, an offer or a SAAS.
type Endpoint struct {
	Name      string
	Role      Role
	Interface string
	// Limit is 0 for no limit. Before 4.0 only a charm's own metadata has it.
	Limit int
	// Container scope ties a relation to one machine, and so to one model.
	Container bool
}

// Counterpart gives the endpoint of that name which could be related to this one.
func (e Endpoint) Counterpart(name string) Endpoint {
	opposite := map[Role]Role{Provider: Requirer, Requirer: Provider}
	return Endpoint{Name: name, Interface: e.Interface, Role: opposite[e.Role]}
}

// Charm is the part of a charm's metadata that bears on relations.
type Charm struct {
	Endpoints []Endpoint // sorted by name, with the implicit juju-info
	// HasManifest says whether it has a manifest.yaml with a base. It is unread in an old snapshot.
	HasManifest Fact[bool]
}

// FindEndpoint looks an endpoint up by name.
func FindEndpoint(endpoints []Endpoint, name string) (Endpoint, bool) {
	return lists.Find(endpoints, func(e Endpoint) bool { return e.Name == name })
}

// MissingEndpoints lists the names that are not among the endpoints, sorted.
func MissingEndpoints(endpoints []Endpoint, names []string) []string {
	have := EndpointNames(endpoints)
	return slices.DeleteFunc(lists.Set(names), func(name string) bool { return slices.Contains(have, name) })
}

// EndpointNames gives the name of each endpoint.
func EndpointNames(endpoints []Endpoint) []string {
	return lists.Map(endpoints, func(e Endpoint) string { return e.Name })
}
