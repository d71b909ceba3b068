package world

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
)

// Role is an endpoint's part in a relation.
type Role string

const (
	Provider Role = "provider"
	Requirer Role = "requirer"
	Peer     Role = "peer"
)

// Endpoint is a charm's endpoint under its name.
type Endpoint struct {
	scenario.Endpoint
	Name string
	Role Role
}

func (e Endpoint) EffectiveScope() string { return cmp.Or(e.Scope, "global") }

// Implicit reports whether e is the endpoint that every application has.
func (e Endpoint) Implicit() bool { return e.Name == jujuInfo && e.Role == Provider }

func findEndpoint(endpoints []Endpoint, name string) (Endpoint, bool) {
	if i := slices.IndexFunc(endpoints, func(e Endpoint) bool { return e.Name == name }); i >= 0 {
		return endpoints[i], true
	}
	return Endpoint{}, false
}

// Participant is what applications and SAASes have in common.
type Participant struct {
	Name      string
	Model     *Model
	Endpoints []Endpoint
	Relations []*Relation
	Dying     bool
}

// Application is a deployed charm.
type Application struct {
	Participant
	Spec        scenario.Application
	Charm       string
	Subordinate bool
	NoManifest  bool
	local       bool
	Ports       []string
	OwnUnits    []Unit
	// ServiceIP is its cluster IP, on Kubernetes.
	ServiceIP string
	// resolved holds the numbers of the units whose failed hook has been retried, and has passed.
	resolved map[int]bool
	// secretsLost means that it can no longer read other models' secrets.
	secretsLost bool
}

// CharmRevision is the revision of every charm.
const CharmRevision = 7

func (a *Application) CharmURL() string {
	if a.local {
		return fmt.Sprintf("local:%s-%d", a.Charm, CharmRevision)
	}
	if a.Model.Controller.Release.Major == 2 {
		return fmt.Sprintf("ch:amd64/jammy/%s-%d", a.Charm, CharmRevision)
	}
	return fmt.Sprintf("ch:amd64/%s-%d", a.Charm, CharmRevision)
}

// Unit is one unit of an application. Machine is empty on Kubernetes.
type Unit struct {
	Number                 int
	Name, Address, Machine string
	// Principal is the unit that a subordinate runs beside.
	Principal string
}

// Units gives a subordinate one unit beside each unit of its principals.
func (a *Application) Units() []Unit {
	if !a.Subordinate {
		return a.OwnUnits
	}
	var units []Unit
	for _, principal := range a.Principals() {
		for _, u := range principal.OwnUnits {
			name := a.Name + "/" + strconv.Itoa(len(units))
			units = append(units, Unit{
				Number: len(units), Name: name, Address: u.Address, Machine: u.Machine, Principal: u.Name,
			})
		}
	}
	return units
}

// addUnit deploys one more unit, on a machine of its own if the model has machines.
func (a *Application) addUnit() Unit {
	m, number := a.Model, len(a.OwnUnits)
	u := Unit{Number: number, Name: a.Name + "/" + strconv.Itoa(number), Address: m.nextAddress.String()}
	m.nextAddress = m.nextAddress.Next()
	if a.Spec.Address != "" {
		u.Address = netaddr.CountUp(a.Spec.Address, number)
	}
	if !m.Cloud.IsKubernetes() {
		u.Machine = strconv.Itoa(len(m.Machines))
		m.Machines = append(m.Machines, Machine{u.Machine, []string{u.Address}})
	}
	a.OwnUnits = append(a.OwnUnits, u)
	return u
}

func (a *Application) Principals() []*Application {
	var principals []*Application
	for _, r := range a.Relations {
		other := r.Other(&a.Participant).App
		if r.Scope() == params.ScopeContainer && other != nil && !other.Subordinate &&
			!slices.Contains(principals, other) {
			principals = append(principals, other)
		}
	}
	return principals
}

// Life is Juju's word for whether something is being removed.
func Life(dying bool) string {
	if dying {
		return "dying"
	}
	return "alive"
}

func (m *Model) FindApplication(name string) (*Application, error) {
	if m.Applications[name] == nil {
		return nil, params.Errorf(params.CodeNotFound, "application %q not found", name)
	}
	return m.Applications[name], nil
}

// FindUnit finds "application/N" or "application/leader". The first unit leads.
func (m *Model) FindUnit(name string) (*Application, Unit, error) {
	appName, number, _ := strings.Cut(name, "/")
	if a := m.Applications[appName]; a != nil {
		for i, u := range a.Units() {
			if u.Name == name || i == 0 && number == "leader" {
				return a, u, nil
			}
		}
	}
	return nil, Unit{}, params.Errorf(params.CodeNotFound, "unit %q not found", name)
}

// maxUnits keeps a mistyped count from filling the memory.
const maxUnits = 10000

// AddUnits deploys more units and names them.
func (a *Application) AddUnits(count int) ([]string, error) {
	switch {
	case a.Subordinate:
		return nil, fmt.Errorf("cannot add unit to application %q: application is a subordinate", a.Name)
	case a.Dying:
		return nil, fmt.Errorf("cannot add unit to application %q: application is not found or not alive", a.Name)
	case count > maxUnits-len(a.OwnUnits):
		return nil, fmt.Errorf("the sandbox holds at most %d units of an application", maxUnits)
	}
	var names []string
	for range count {
		names = append(names, a.addUnit().Name)
	}
	a.Model.AnnounceChanges()
	return names, nil
}

// Resolve retries a unit's failed hook, and reports whether it had one.
func (a *Application) Resolve(u Unit) bool {
	if hook, _ := a.FailedHook(u); hook == "" {
		return false
	}
	a.resolved[u.Number] = true
	return true
}
