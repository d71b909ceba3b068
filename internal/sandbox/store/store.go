// Package store writes the Juju client store of an operator who knows the simulated controllers.
package store

import (
	"cmp"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/pki"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/world"
)

// RootsFile is the file in the store that holds the public CAs.
const RootsFile = "sandbox-roots.pem"

// ProxyConfig is how the store describes a tunnel to a Kubernetes controller.
type ProxyConfig struct {
	Type   string      `yaml:"type"`
	Config PortForward `yaml:"config"`
}

// PortForward says which Service the tunnel leads to, and through which Kubernetes API.
type PortForward struct {
	APIHost    string `yaml:"api-host"`
	CACert     string `yaml:"ca-cert"`
	Namespace  string `yaml:"namespace"`
	RemotePort string `yaml:"remote-port"`
	Service    string `yaml:"service"`
	Token      string `yaml:"service-account-token"`
}

// storeFile is the shape that all of the store's YAML files share.
type storeFile[T any] struct {
	Controllers map[string]T `yaml:"controllers"`
	Current     string       `yaml:"current-controller,omitempty"`
}

type storedController struct {
	UUID           string       `yaml:"uuid"`
	Endpoints      []string     `yaml:"api-endpoints,flow"`
	PublicHostname string       `yaml:"public-hostname,omitempty"`
	CACert         string       `yaml:"ca-cert"`
	Cloud          string       `yaml:"cloud"`
	Region         string       `yaml:"region,omitempty"`
	Type           string       `yaml:"type,omitempty"`
	AgentVersion   string       `yaml:"agent-version"`
	Machines       int          `yaml:"controller-machine-count"`
	ActiveMachines int          `yaml:"active-controller-machine-count"`
	Proxy          *ProxyConfig `yaml:"proxy-config,omitempty"`
	OIDCLogin      bool         `yaml:"oidc-login,omitempty"`
}

type storedAccount struct {
	Type     string           `yaml:"type,omitempty"`
	User     string           `yaml:"user"`
	Password string           `yaml:"password,omitempty"`
	Access   permission.Level `yaml:"last-known-access"`
	Token    string           `yaml:"access-token,omitempty"`
}

type storedModels struct {
	Models  map[string]storedModel `yaml:"models"`
	Current string                 `yaml:"current-model,omitempty"`
}

type storedModel struct {
	UUID string `yaml:"uuid"`
	Type string `yaml:"type"`
}

type storedBootstrap struct {
	ControllerConfig struct {
		APIPort int    `yaml:"api-port"`
		Name    string `yaml:"controller-name"`
	} `yaml:"controller-config"`
	ModelConfig    map[string]string `yaml:"model-config"`
	ModelUUID      string            `yaml:"controller-model-uuid"`
	Credential     string            `yaml:"credential"`
	Cloud          string            `yaml:"cloud"`
	Type           string            `yaml:"type"`
	Region         string            `yaml:"region,omitempty"`
	Endpoint       string            `yaml:"endpoint,omitempty"`
	CACertificates []string          `yaml:"ca-certificates,omitempty"`
}

// Listener is how a controller or JAAS is really reached.
type Listener struct {
	// Addr is its host:port on loopback.
	Addr string
	// Tunnel is nil unless a Kubernetes API stands in front of it.
	Tunnel *ProxyConfig
}

// Write writes the store into dir, with the world's lock held. The listeners
// are by server name, and current is "controller[:model]" or empty.
func Write(dir string, w *world.World, listeners map[string]Listener, current string) error {
	controllers := storeFile[storedController]{Controllers: map[string]storedController{}}
	accounts := storeFile[storedAccount]{Controllers: map[string]storedAccount{}}
	models := storeFile[storedModels]{Controllers: map[string]storedModels{}}
	bootstraps := storeFile[storedBootstrap]{Controllers: map[string]storedBootstrap{}}
	files := map[string][]byte{RootsFile: []byte(w.Roots.PEM)}
	currentServer, currentModel, _ := strings.Cut(current, ":")
	for _, s := range generic.SortedValues(w.Servers) {
		if s.Client.Absent {
			continue
		}
		entry, err := controllerEntry(s, listeners[s.Name])
		if err != nil {
			return err
		}
		account, jar := credentials(s, cmp.Or(entry.PublicHostname, s.UUID))
		cached := cachedModels(s)
		currentServer = cmp.Or(currentServer, s.Name)
		if currentServer == s.Name {
			controllers.Current = s.Nickname()
			if currentModel != "" {
				cached.Current = s.FindModel(currentModel).Path()
			}
		}
		for _, name := range s.StoreNames() {
			controllers.Controllers[name], models.Controllers[name] = entry, cached
			files[filepath.Join("cookies", name+".json")] = generic.Must(json.Marshal(jar))
			if s.Client.Login != scenario.LoggedOut {
				accounts.Controllers[name] = account
			}
		}
		if s.Controller != nil && !s.Client.Registered {
			bootstraps.Controllers[s.Nickname()] = bootstrapEntry(s.Controller)
		}
	}
	files["controllers.yaml"] = generic.Must(yaml.Marshal(controllers))
	files["accounts.yaml"] = generic.Must(yaml.Marshal(accounts))
	files["models.yaml"] = generic.Must(yaml.Marshal(models))
	if len(bootstraps.Controllers) > 0 {
		files["bootstrap-config.yaml"] = generic.Must(yaml.Marshal(bootstraps))
	}
	if err := os.MkdirAll(filepath.Join(dir, "cookies"), 0o700); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func controllerEntry(s *world.Server, l Listener) (entry storedController, err error) {
	entry = storedController{
		UUID:         s.UUID,
		AgentVersion: cmp.Or(s.Client.AgentVersion, s.Release.String()),
		Endpoints:    apiEndpoints(s, l.Addr),
	}
	if c := s.Controller; c == nil {
		entry.PublicHostname, entry.OIDCLogin = s.Addresses[0].Host, s.IsJIMM() &&
			s.Client.Login != scenario.LoginOldToken
		if s.Client.Login == scenario.LoginOldToken {
			entry.PublicHostname = ""
		}
	} else {
		entry.CACert, entry.Machines = c.CA.PEM, c.Nodes()
		if !s.Client.Registered {
			entry.Cloud, entry.Region, entry.Type = c.Cloud.Name, c.Cloud.Region, c.Cloud.Type
		}
		entry.Proxy = l.Tunnel
	}
	if s.Client.WrongCA {
		other, err := pki.New("another juju-ca")
		if err != nil {
			return entry, err
		}
		entry.CACert = other.PEM
	}
	return entry, nil
}

// apiEndpoints are the store's api-endpoints. A client would dial a loopback
// address for real, so the listener's own takes the place of any such.
func apiEndpoints(s *world.Server, own string) []string {
	list := []string{s.Addresses[0].String()}
	switch {
	case s.Client.Direct:
		return []string{own}
	case s.Client.Endpoints != nil:
		return s.Client.Endpoints
	case s.Controller != nil:
		if known := generic.PutFirst(s.Controller.PublicDNS(), s.Controller.ClientAddresses()); len(known) > 0 {
			list = known
		}
	}
	for i, endpoint := range list {
		if host, _, _ := net.SplitHostPort(endpoint); netaddr.IsLoopback(host) {
			list[i] = own
		}
	}
	return slices.Compact(list)
}

// cachedModels is models.yaml for the server: what its user could see when last asked.
func cachedModels(s *world.Server) storedModels {
	cached := storedModels{Models: map[string]storedModel{}}
	for path, m := range s.Models {
		if m.Allows(s.Client.User, permission.Read) {
			cached.Models[path] = storedModel{m.UUID, m.Kind()}
		}
	}
	if s.Controller != nil {
		for uuid, departure := range s.Controller.MigratedModels {
			cached.Models[departure.Owner+"/"+departure.Model.Name] = storedModel{uuid, departure.Model.Kind()}
		}
	}
	for _, name := range s.Client.StaleModels {
		path, kind := naming.Qualify(name, s.Owner), "iaas"
		if m := s.FindModel(name); m != nil {
			path, kind = m.Path(), m.Kind()
		}
		cached.Models[path] = storedModel{naming.UUIDOf("stale", s.Name, path), kind}
	}
	for _, name := range s.Client.MissingModels {
		delete(cached.Models, s.FindModel(name).Path())
	}
	own := naming.AdminUser + "/controller"
	if others := generic.Without(generic.SortedKeys(cached.Models), own); len(others) > 0 {
		cached.Current = others[0]
	} else if len(cached.Models) > 0 {
		cached.Current = own
	}
	return cached
}

func bootstrapEntry(c *world.Controller) storedBootstrap {
	entry := storedBootstrap{
		ModelConfig: map[string]string{"name": "controller", "type": c.Cloud.Type}, ModelUUID: c.ControllerModel().UUID,
		Credential: c.Cloud.Name, Cloud: c.Cloud.Name, Type: c.Cloud.Type,
		Region: c.Cloud.Region, Endpoint: c.Cloud.Endpoint,
	}
	entry.ControllerConfig.APIPort, entry.ControllerConfig.Name = netaddr.APIPort, c.Name
	if c.Cloud.IsKubernetes() {
		entry.CACertificates = []string{c.Cloud.CA.PEM}
	}
	return entry
}
