package sandbox

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/pki"
)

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
	Proxy          *proxyConfig `yaml:"proxy-config,omitempty"`
	OIDCLogin      bool         `yaml:"oidc-login,omitempty"`
}

type storedAccount struct {
	Type     string `yaml:"type,omitempty"`
	User     string `yaml:"user"`
	Password string `yaml:"password,omitempty"`
	Access   level  `yaml:"last-known-access"`
	Token    string `yaml:"access-token,omitempty"`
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

type cookie struct {
	Name, Value, Domain, Path              string
	Secure, HttpOnly, Persistent, HostOnly bool
	Expires, Creation, LastAccess, Updated time.Time
	CanonicalHost                          string
}

// storeNames are the site's entries in the client store.
func (s *site) storeNames() []string {
	if s.client.Absent {
		return nil
	}
	return append([]string{s.nickname()}, s.client.Aliases...)
}

// spoil turns a credential into one that is refused, if the scenario says so.
func (c Client) spoil(credential string) string {
	if c.Credential != "" {
		return credential + "0"
	}
	return credential
}

func (sb *Sandbox) writeStore(current string) error {
	controllers := storeFile[storedController]{Controllers: map[string]storedController{}}
	accounts := storeFile[storedAccount]{Controllers: map[string]storedAccount{}}
	models := storeFile[storedModels]{Controllers: map[string]storedModels{}}
	bootstraps := storeFile[storedBootstrap]{Controllers: map[string]storedBootstrap{}}
	files := map[string][]byte{rootsFile: []byte(sb.world.roots.PEM)}
	currentSite, currentModel, _ := strings.Cut(current, ":")
	for _, s := range sortedValues(sb.world.sites) {
		if s.client.Absent {
			continue
		}
		entry, err := sb.controllerEntry(s)
		if err != nil {
			return err
		}
		account, jar := s.credentials(cmp.Or(entry.PublicHostname, s.uuid))
		cached := s.cachedModels()
		if currentSite = cmp.Or(currentSite, s.name); currentSite == s.name {
			if controllers.Current = s.nickname(); currentModel != "" {
				cached.Current = s.findModel(currentModel).path()
			}
		}
		for _, name := range s.storeNames() {
			controllers.Controllers[name], models.Controllers[name] = entry, cached
			files[filepath.Join("cookies", name+".json")] = must(json.Marshal(jar))
			if s.client.Login != LoggedOut {
				accounts.Controllers[name] = account
			}
		}
		if s.controller != nil && !s.client.Registered {
			bootstraps.Controllers[s.nickname()] = s.controller.bootstrapEntry()
		}
	}
	files["controllers.yaml"], files["accounts.yaml"] = must(yaml.Marshal(controllers)), must(yaml.Marshal(accounts))
	if files["models.yaml"] = must(yaml.Marshal(models)); len(bootstraps.Controllers) > 0 {
		files["bootstrap-config.yaml"] = must(yaml.Marshal(bootstraps))
	}
	if err := os.MkdirAll(filepath.Join(sb.StoreDir(), "cookies"), 0o700); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(sb.StoreDir(), name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (sb *Sandbox) controllerEntry(s *site) (entry storedController, err error) {
	entry = storedController{UUID: s.uuid, AgentVersion: cmp.Or(s.client.AgentVersion, s.release.String()), Endpoints: sb.endpoints(s)}
	if c := s.controller; c == nil {
		entry.PublicHostname, entry.OIDCLogin = s.addresses[0].host, s.jimm() && s.client.Login != LoginOldToken
		if s.client.Login == LoginOldToken {
			entry.PublicHostname = ""
		}
	} else {
		if entry.CACert, entry.Machines = c.ca.PEM, c.nodes(); !s.client.Registered {
			entry.Cloud, entry.Region, entry.Type = c.cloud.name, c.cloud.Region, c.cloud.Type
		}
		if entry.Proxy, err = sb.serveTunnel(c); err != nil {
			return entry, err
		}
	}
	if s.client.WrongCA {
		other, err := pki.New("another juju-ca")
		if err != nil {
			return entry, err
		}
		entry.CACert = other.PEM
	}
	return entry, nil
}

// endpoints are the store's api-endpoints. A client would dial a loopback
// address for real, so the listener's own takes the place of any such.
func (sb *Sandbox) endpoints(s *site) []string {
	own, list := sb.servers[s.name].addr, []string{s.addresses[0].String()}
	switch {
	case s.client.Direct:
		return []string{own}
	case s.client.Endpoints != nil:
		return s.client.Endpoints
	case s.controller != nil:
		if known := putFirst(s.controller.publicDNS(), s.controller.clientAddresses()); len(known) > 0 {
			list = known
		}
	}
	for i, endpoint := range list {
		if host, _, _ := net.SplitHostPort(endpoint); loopback(host) {
			list[i] = own
		}
	}
	return slices.Compact(list)
}

// cookieLife is how long a local user's macaroons last.
const cookieLife = 24 * time.Hour

// credentials issues what the store holds for the site's user.
func (s *site) credentials(cookieHost string) (storedAccount, []cookie) {
	u, client := s.users[s.client.User], s.client
	account := storedAccount{User: u.name, Access: u.access}
	usual := LoginPassword
	if s.jimm() {
		usual = LoginToken
	} else if external(u.name) {
		usual = LoginCookie
	}
	// The client may read the sandbox's clock or the real one.
	clocks := []time.Time{s.now, time.Now()}
	expires := slices.MaxFunc(clocks, time.Time.Compare).Add(cookieLife).UTC()
	if client.Credential == CredentialExpired {
		expires = slices.MinFunc(clocks, time.Time.Compare).Add(-time.Hour).UTC()
	}
	switch cmp.Or(client.Login, usual) {
	case LoginPassword:
		account.Password = client.spoil(u.password)
	case LoginOldToken:
		account.Type = "oauth2-device"
		fallthrough
	case LoginToken:
		account.Token = s.newToken(u.name, expires)
		s.accept(s, account.Token)
	case LoginCookie:
		jar := []cookie{s.newCookie(s, cookieHost, expires)}
		if s.jaas != nil {
			// Each controller behind an older JAAS has its own cookie, filed under the address that was dialled.
			for _, c := range s.jaas.backing {
				c.ensureUser(u.name)
				if addresses := c.clientAddresses(); len(addresses) > 0 {
					host, _, _ := net.SplitHostPort(addresses[0])
					jar = append(jar, s.newCookie(&c.site, host, expires))
				}
			}
		}
		return account, jar
	case LoginClientCredentials, LoggedOut:
	}
	return account, nil
}

// newCookie logs the store's user in at one site.
func (s *site) newCookie(at *site, host string, expires time.Time) cookie {
	mac := s.newMacaroon("juju model "+at.uuid, "declared username "+s.client.User, "time-before "+expires.Format(time.RFC3339))
	s.accept(at, mac.Signature)
	made := expires.Add(-cookieLife)
	return cookie{
		Name:   "macaroon-" + hex.EncodeToString(must(base64.RawURLEncoding.DecodeString(mac.Signature))),
		Value:  s.keepSecret(base64.StdEncoding.EncodeToString(must(json.Marshal([]*params.Macaroon{mac})))),
		Domain: host, CanonicalHost: host, Path: "/", Persistent: true, HostOnly: true,
		Expires: expires, Creation: made, LastAccess: made, Updated: made,
	}
}

// accept makes a token or a macaroon good for the store's user at one site, unless the scenario spoils it.
func (s *site) accept(at *site, credential string) {
	if s.client.Credential == "" {
		at.logins[credential] = s.client.User
	}
}

// cachedModels is models.yaml for the site: what its user could see when last asked.
func (s *site) cachedModels() storedModels {
	cached := storedModels{Models: map[string]storedModel{}}
	for path, m := range s.models {
		if m.allows(s.client.User, levelRead) {
			cached.Models[path] = storedModel{m.uuid, m.kind()}
		}
	}
	if s.controller != nil {
		for _, m := range s.controller.moved {
			cached.Models[m.path()] = storedModel{m.uuid, m.kind()}
		}
	}
	for _, name := range s.client.StaleModels {
		path, kind := qualify(name, s.owner), "iaas"
		if m := s.findModel(name); m != nil {
			path, kind = m.path(), m.kind()
		}
		cached.Models[path] = storedModel{uuidOf("stale", s.name, path), kind}
	}
	for _, name := range s.client.MissingModels {
		delete(cached.Models, s.findModel(name).path())
	}
	own := adminUser + "/controller"
	if others := without(sortedKeys(cached.Models), own); len(others) > 0 {
		cached.Current = others[0]
	} else if len(cached.Models) > 0 {
		cached.Current = own
	}
	return cached
}

func (c *controller) bootstrapEntry() storedBootstrap {
	entry := storedBootstrap{
		ModelConfig: map[string]string{"name": "controller", "type": c.cloud.Type}, ModelUUID: c.controllerModel().uuid,
		Credential: c.cloud.name, Cloud: c.cloud.name, Type: c.cloud.Type, Region: c.cloud.Region, Endpoint: c.cloud.Endpoint,
	}
	entry.ControllerConfig.APIPort, entry.ControllerConfig.Name = apiPort, c.name
	if c.cloud.kubernetes() {
		entry.CACertificates = []string{c.cloud.ca.PEM}
	}
	return entry
}
