package state

import (
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Status is the digest of one model's juju status.
type Status struct {
	Applications map[string]Application
	SAAS         map[string]SAAS
	// Relations is sorted by ID. It may omit those made by consumers of this
	// model's offers, which show as an Offer's Connections.
	Relations []Relation
	// Offers counts each offer's connections. It is empty unless the user is an admin.
	Offers map[string]int
	// UnitsInError names every unit that is, sorted, even of an application whose units are not kept.
	UnitsInError []string
}

// Application is a deployed application.
type Application struct {
	Name        string
	Charm       string // the charm's URL
	Dying       bool
	Subordinate bool
	Exposed     bool
	Address     string // a Kubernetes application's service address
	// Incomplete says that the controller failed to compile its status, so that units may be missing.
	Incomplete bool
	Units      []Unit // sorted; a subordinate's are gathered from its principals
	Workload   Workload
}

// Workload is the status that a charm has set, or Juju for a failed hook.
type Workload struct {
	Status  string // such as active, blocked, waiting, error or unknown
	Message string
}

// Unit is one unit of an application.
type Unit struct {
	Name     string
	Address  string   // the pod's address, or the machine's public one; may be empty
	Ports    []string // opened, such as 5432/tcp
	Hook     Hook     // the hook that is running or has failed; without a name if there is none
	Workload Workload
}

// Hook is a charm hook, as a unit's status tells of it.
type Hook struct {
	Name     string // such as db-relation-changed
	Endpoint string // db in that example; empty unless it is a relation hook
	Failed   bool   // otherwise it is running
	// RelationID is this model's number for the relation, where Juju gives it.
	RelationID Fact[int]
	// Remote is the application on the other side, where Juju gives it.
	Remote string
}

// SAASFault is what a SAAS's status says of the link to its offer.
type SAASFault int

// The faults. An error of the offered application itself is none of them.
const (
	SAASSound SAASFault = iota
	// SAASSilent: nothing has been heard from the offering controller yet.
	SAASSilent
	// SAASNoPath: the consuming controller cannot connect to the offering one.
	SAASNoPath
	// SAASRefused: the consuming user may no longer consume the offer.
	SAASRefused
	// SAASTerminated: the offer has been removed.
	SAASTerminated
)

// SAAS is a consumed offer, in the consuming model.
type SAAS struct {
	Name string
	// URL's controller is the nickname used by whichever client consumed it.
	// It is the zero value if the controller's text could not be read.
	URL       juju.OfferURL
	Endpoints []Endpoint
	Dying     bool
	Fault     SAASFault
	Status    string // such as active or error
	Message   string
	// Unset says that the status is unknown with no message. It is so until the
	// offering controller is heard from, and for good if the charm sets no status.
	Unset bool
}

// RelationStatus is Juju's word for the state of a relation at one end.
type RelationStatus string

// The states of a relation. Joined tells only of the local leader unit.
const (
	Joining       RelationStatus = "joining"
	Joined        RelationStatus = "joined"
	Suspending    RelationStatus = "suspending"
	Suspended     RelationStatus = "suspended"
	RelationError RelationStatus = "error"
)

// IsSuspended covers both suspending and suspended.
func (s RelationStatus) IsSuspended() bool { return s == Suspending || s == Suspended }

// Relation is a relation as one model sees it.
type Relation struct {
	ID        int
	Interface string
	Ends      []RelationEnd // two, or one for a peer relation
	Status    RelationStatus
	Message   string
}

// RelationEnd is one application's or SAAS's endpoint in a relation.
type RelationEnd struct {
	Application string
	Endpoint    string
}

func (e RelationEnd) String() string { return e.Application + ":" + e.Endpoint }

// From gives the relation's ends as seen from an application or SAAS. It is
// false if that takes no part, and for a peer relation.
func (r Relation) From(application string) (near, far RelationEnd, ok bool) {
	if len(r.Ends) == 2 {
		for i, end := range r.Ends {
			if end.Application == application {
				return end, r.Ends[1-i], true
			}
		}
	}
	return RelationEnd{}, RelationEnd{}, false
}

// RelationsOf lists the relations of an application or SAAS: on one endpoint,
// or on all if that is empty.
func (s Status) RelationsOf(application, endpoint string) []Relation {
	return lists.Filter(s.Relations, func(r Relation) bool { return r.Uses(application, endpoint) })
}

// NotFromCharmhub lists, sorted, the applications whose charms are local or came from the old charm store.
// Only those can lack a manifest.
func (s Status) NotFromCharmhub() []string {
	return lists.Filter(slices.Sorted(maps.Keys(s.Applications)), func(name string) bool {
		return !strings.HasPrefix(s.Applications[name].Charm, "ch:")
	})
}

// Uses reports whether an application or SAAS takes part: on one endpoint, or on any if that is empty.
func (r Relation) Uses(application, endpoint string) bool {
	near, _, ok := r.From(application)
	return ok && (endpoint == "" || near.Endpoint == endpoint)
}

// TakingPart gives the applications whose units bear on a cross-model relation. Only theirs
// are kept, so that a run's memory does not grow with the rest of the model. named lists
// those that are offered, or about to take part.
func (s Status) TakingPart(named []string) map[string]bool {
	isNamed := map[string]bool{}
	for _, name := range named {
		isNamed[name] = true
	}
	takingPart := maps.Clone(isNamed)
	for _, relation := range s.Relations {
		if len(relation.Ends) != 2 {
			continue
		}
		for i, end := range relation.Ends {
			if _, remote := s.SAAS[end.Application]; remote || isNamed[end.Application] {
				takingPart[relation.Ends[1-i].Application] = true
			}
		}
	}
	return takingPart
}
