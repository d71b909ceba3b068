package sandbox

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

type model struct {
	*world
	host              *controller
	owner, name, uuid string
	spec              Model
	cloud             *cloud
	created           time.Time
	access            map[string]level
	// settings are the model config keys that have been set.
	settings map[string]any
	// blocks maps Juju's block types to messages.
	blocks       map[string]string
	applications map[string]*application
	offers       map[string]*offer
	// dangling are the offers that only JAAS knows of.
	dangling  map[string]*offer
	saas      map[string]*saas
	relations []*relation
	machines  []machine
	// nextAddress is for the next unit that has none from the scenario.
	nextAddress  netip.Addr
	nextRelation int
	// hangs are the calls that it never answers. They are fixed at the start, and read without the lock.
	hangs []string
	// relating counts the AddRelation calls in flight.
	relating int
	actions  map[string]*action
	nextTask int
}

type machine struct {
	id        string
	addresses []string
}

const (
	keyIngressAllow  = "saas-ingress-allow"
	keySecretBackend = "secret-backend"
	keyEgress        = "egress-subnets"

	blockChange  = "BlockChange"
	blockRemove  = "BlockRemove"
	blockDestroy = "BlockDestroy"
)

// modelDefaults are the keys that bear on cross-model relations.
var modelDefaults = map[string]string{
	keyEgress: "", keyIngressAllow: "0.0.0.0/0,::/0", keySecretBackend: "auto", "firewall-mode": "instance",
	"http-proxy": "", "https-proxy": "", "no-proxy": "127.0.0.1,localhost,::1",
	"juju-http-proxy": "", "juju-https-proxy": "", "juju-no-proxy": "127.0.0.1,localhost,::1",
}

func (m *model) path() string   { return m.owner + "/" + m.name }
func (m *model) String() string { return m.host.name + ":" + m.path() }
func (m *model) tag() string    { return "model-" + m.uuid }
func (m *model) dqlite() bool   { return m.host.release.dqlite() }

func (m *model) kind() string {
	if m.cloud.kubernetes() {
		return "caas"
	}
	return "iaas"
}

func (m *model) setting(key string) string {
	if value, ok := m.settings[key]; ok {
		return fmt.Sprint(value)
	}
	return modelDefaults[key]
}

func (m *model) list(key string) []string { return splitList(m.setting(key)) }

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// level is a user's access, which for a superuser is always admin.
func (m *model) level(user string) level {
	if m.host.superuser(user) {
		return levelAdmin
	}
	return modelLevels.held(m.access, user)
}

func (m *model) allows(user string, wanted level) bool {
	return modelLevels.covers(m.level(user), wanted)
}

// blocked reports the first of the given blocks that is on.
func (m *model) blocked(types ...string) error {
	for _, t := range types {
		if message, on := m.blocks[t]; on {
			return coded(codeBlocked, "%s", cmp.Or(message, "the operation has been blocked"))
		}
	}
	return nil
}

// active refuses additions to a model that is on its way out.
func (m *model) active() error {
	if m.spec.Dying {
		return fmt.Errorf("model %q is no longer alive", m.name)
	}
	return nil
}

type role string

const (
	provider role = "provider"
	requirer role = "requirer"
	peer     role = "peer"

	jujuInfo       = "juju-info"
	scopeContainer = "container"
)

// endpoint is a charm's endpoint under its name.
type endpoint struct {
	Endpoint
	name string
	role role
}

func (e endpoint) scope() string { return cmp.Or(e.Scope, "global") }

// implicit reports whether e is the endpoint that every application has.
func (e endpoint) implicit() bool { return e.name == jujuInfo && e.role == provider }

func named(endpoints []endpoint, name string) (endpoint, bool) {
	if i := slices.IndexFunc(endpoints, func(e endpoint) bool { return e.name == name }); i >= 0 {
		return endpoints[i], true
	}
	return endpoint{}, false
}

// party is what applications and SAASes have in common.
type party struct {
	name      string
	model     *model
	endpoints []endpoint
	relations []*relation
	dying     bool
}

type application struct {
	party
	spec        Application
	charm       string
	subordinate bool
	ports       []string
	ownUnits    []unit
	// serviceIP is its cluster IP, on Kubernetes.
	serviceIP string
	// resolved holds the numbers of the units whose failed hook has been retried, and has passed.
	resolved map[int]bool
	// secretsLost means that it can no longer read other models' secrets.
	secretsLost bool
}

const charmRevision = 7

func (a *application) charmURL() string {
	if a.model.host.release.major == 2 {
		return fmt.Sprintf("ch:amd64/jammy/%s-%d", a.charm, charmRevision)
	}
	return fmt.Sprintf("ch:amd64/%s-%d", a.charm, charmRevision)
}

type unit struct {
	number                 int
	name, address, machine string
	// principal is the unit that a subordinate runs beside.
	principal string
}

// units gives a subordinate one unit beside each unit of its principals.
func (a *application) units() []unit {
	if !a.subordinate {
		return a.ownUnits
	}
	var units []unit
	for _, principal := range a.principals() {
		for _, u := range principal.ownUnits {
			units = append(units, unit{len(units), a.name + "/" + strconv.Itoa(len(units)), u.address, u.machine, u.name})
		}
	}
	return units
}

// addUnit deploys one more unit, on a machine of its own if the model has machines.
func (a *application) addUnit() unit {
	m, number := a.model, len(a.ownUnits)
	u := unit{number: number, name: a.name + "/" + strconv.Itoa(number), address: m.nextAddress.String()}
	m.nextAddress = m.nextAddress.Next()
	if a.spec.Address != "" {
		u.address = countUp(a.spec.Address, number)
	}
	if !m.cloud.kubernetes() {
		u.machine = strconv.Itoa(len(m.machines))
		m.machines = append(m.machines, machine{u.machine, []string{u.address}})
	}
	a.ownUnits = append(a.ownUnits, u)
	return u
}

func (a *application) principals() []*application {
	var principals []*application
	for _, r := range a.relations {
		other := r.other(&a.party).app
		if r.scope() == scopeContainer && other != nil && !other.subordinate && !slices.Contains(principals, other) {
			principals = append(principals, other)
		}
	}
	return principals
}

func life(dying bool) string {
	if dying {
		return "dying"
	}
	return "alive"
}
