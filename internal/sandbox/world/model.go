package world

import (
	"cmp"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/scenario"
)

// Model is one model and all that it holds.
type Model struct {
	*World
	Controller        *Controller
	Owner, Name, UUID string
	Spec              scenario.Model
	Cloud             *Cloud
	Created           time.Time
	Access            map[string]permission.Level
	// identities has, after a migration into JAAS, the external user that each local one was mapped to.
	identities map[string]string
	// Settings are the model config keys that have been set.
	Settings map[string]any
	// Blocks maps Juju's block types to messages.
	Blocks       map[string]string
	Applications map[string]*Application
	Offers       map[string]*Offer
	// Dangling are the offers that only JAAS knows of.
	Dangling  map[string]*Offer
	SAAS      map[string]*SAAS
	Relations []*Relation
	Machines  []Machine
	// consumeVersions is by offer UUID, and proxies by name.
	consumeVersions map[string]int
	proxies         map[string]*proxy
	// nextAddress is for the next unit that has none from the scenario.
	nextAddress  netip.Addr
	NextRelation int
	// Hangs are the calls that it never answers. They are fixed at the start, and read without the lock.
	Hangs []string
	// Relating counts the AddRelation calls in flight.
	Relating int
	Actions  map[string]*Action
	nextTask int
	// Aborted is set if its last migration failed.
	Aborted *AbortedMigration
	// migrations counts those that were started, and migrated says that one has succeeded.
	migrations int
	migrated   bool
}

// Machine is a machine of a model.
type Machine struct {
	ID        string
	Addresses []string
}

const (
	KeyIngressAllow  = "saas-ingress-allow"
	KeySecretBackend = "secret-backend"
	KeyEgress        = "egress-subnets"

	BlockChange  = "BlockChange"
	BlockRemove  = "BlockRemove"
	BlockDestroy = "BlockDestroy"
)

// ModelDefaults are the keys that bear on cross-model relations.
var ModelDefaults = map[string]string{
	KeyEgress: "", KeyIngressAllow: "0.0.0.0/0,::/0", KeySecretBackend: "auto", "firewall-mode": "instance",
	"http-proxy": "", "https-proxy": "", "no-proxy": "127.0.0.1,localhost,::1",
	"juju-http-proxy": "", "juju-https-proxy": "", "juju-no-proxy": "127.0.0.1,localhost,::1",
}

func (m *Model) Path() string { return m.Owner + "/" + m.Name }

func (m *Model) String() string { return m.Controller.Name + ":" + m.Path() }

func (m *Model) Tag() string { return "model-" + m.UUID }

func (m *Model) IsJuju4() bool { return m.Controller.Release.IsJuju4() }

func (m *Model) Kind() string {
	if m.Cloud.IsKubernetes() {
		return "caas"
	}
	return "iaas"
}

func (m *Model) Setting(key string) string {
	if value, ok := m.Settings[key]; ok {
		return fmt.Sprint(value)
	}
	return ModelDefaults[key]
}

func (m *Model) ListSetting(key string) []string { return SplitList(m.Setting(key)) }

func SplitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// Level is a user's access, which for a superuser is always admin.
func (m *Model) Level(user string) permission.Level {
	if m.Controller.isSuperuser(user) {
		return permission.Admin
	}
	return permission.ModelLevels.Held(m.Access, user)
}

func (m *Model) Allows(user string, wanted permission.Level) bool {
	return permission.ModelLevels.Covers(m.Level(user), wanted)
}

// CheckBlocks reports the first of the given blocks that is on.
func (m *Model) CheckBlocks(types ...string) error {
	for _, t := range types {
		if message, on := m.Blocks[t]; on {
			return params.Errorf(params.CodeBlocked, "%s", cmp.Or(message, "the operation has been blocked"))
		}
	}
	return nil
}

// checkAlive refuses additions to a model that is on its way out.
func (m *Model) checkAlive() error {
	if m.Spec.Dying {
		return fmt.Errorf("model %q is no longer alive", m.Name)
	}
	return nil
}

// jujuInfo is the endpoint, and the interface, that every application provides.
const jujuInfo = "juju-info"

// Action is one run of a script on one machine or unit.
type Action struct {
	params.Action
	Due    time.Time
	Result params.ActionResult
}

func (m *Model) NewTask() string {
	m.nextTask++
	return strconv.Itoa(m.nextTask)
}

func (m *Model) Status() (status, info string) {
	switch {
	case m.Spec.Dying:
		return "destroying", ""
	case m.Spec.Migrating:
		return "busy", "migrating: " + MigrationPhase
	case m.Aborted != nil:
		return "available", "migrating: " + m.Aborted.Message
	}
	return "available", ""
}

const MigrationPhase = "exporting model"
