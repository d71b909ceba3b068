// Package store reads the Juju client's files. It never writes there and takes
// no lock: Juju replaces its YAML files whole, so a reader always sees a sound one.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/sealed"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
)

// Store is the content of a Juju data directory when it was last read, with
// the controllers that the environment describes. It is safe for concurrent use.
type Store struct {
	getenv   func(string) string
	environ  []string
	dir      string
	chosenBy string // the variable that led to dir
	files    atomic.Pointer[files]

	// snapshotModels is set, in place of the files, for a store that holds a snapshot's names.
	snapshotModels map[string][]state.ModelSummary

	mu sync.Mutex
	// environment outranks the files.
	environment map[string]Controller
	// onlyInSAASes lists those of the environment that nothing but a SAAS's URL has named.
	onlyInSAASes []string
}

// Controller is what the store says of one controller and our account on it.
type Controller struct {
	Name           string
	UUID           juju.UUID
	Endpoints      []string
	DNSCache       map[string][]string
	PublicHostname string
	CACert         string // empty: the certificate is publicly trusted
	Provider       string
	AgentVersion   string // a cache, which may be stale
	Proxy          *Proxy
	// OIDC says that the controller is a JAAS that takes tokens.
	OIDC            bool
	User            string // empty if there is no account
	Password, Token sealed.Bytes
	// Variables is set if the controller comes from the environment, and only then may there be a ClientID.
	Variables    Variables
	ClientID     string
	ClientSecret sealed.Bytes
}

// Proxy is a controller's proxy-config.
type Proxy struct {
	Type       string
	APIHost    string
	CACert     string
	Namespace  string
	Service    string
	RemotePort string
	Token      sealed.Bytes
}

// Open reads the store that the Juju CLI would use in this environment. It need not exist.
// environ is as from os.Environ, and serves only to find the controllers that nothing names.
func Open(getenv func(string) string, environ ...string) (*Store, error) {
	s := &Store{getenv: getenv, environ: environ, environment: map[string]Controller{}}
	s.dir, s.chosenBy = locate(getenv, runtime.GOOS)
	read, err := s.readFiles()
	if err != nil {
		return nil, err
	}
	s.files.Store(read)
	for _, name := range s.Names() {
		if err := s.lookInEnvironment(name); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// files is what the data directory held at one time.
type files struct {
	controllers controllersFile
	accounts    accountsFile
	models      modelsFile
}

func (s *Store) readFiles() (*files, error) {
	read := &files{}
	if s.dir == "" {
		return read, nil
	}
	if err := s.load("controllers.yaml", &read.controllers); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(read.controllers.Controllers)) {
		if read.controllers.Controllers[name].UUID == "" {
			return nil, fmt.Errorf("cannot read %s: controller %q has no uuid", s.path("controllers.yaml"), name)
		}
	}
	return read, cmp.Or(s.load("accounts.yaml", &read.accounts), s.load("models.yaml", &read.models))
}

// Reload takes up what juju login or juju register has written since. If the files
// cannot be read, or have lost a controller that may be in use, it keeps what it has.
func (s *Store) Reload() {
	read, err := s.readFiles()
	if err != nil {
		return
	}
	for name := range s.files.Load().controllers.Controllers {
		if _, kept := read.controllers.Controllers[name]; !kept {
			return
		}
	}
	s.files.Store(read)
}

// All lists what an empty scope or a * means: the controllers of the store and those
// that have been loaded or, with no store, all those of the environment.
func (s *Store) All() ([]string, error) {
	empty := s.checkNotEmpty()
	if empty == nil {
		return s.Names(), nil
	}
	if _, err := s.LoadUnnamed(); err != nil {
		return nil, err
	}
	if len(s.Names()) == 0 {
		return nil, empty
	}
	return s.Names(), nil
}

func (s *Store) checkNotEmpty() error {
	switch {
	case s.snapshotModels != nil:
		return nil
	case s.dir == "":
		return errors.New("cannot find the Juju client store: set JUJU_DATA to its directory")
	case len(s.files.Load().controllers.Controllers) == 0:
		return fmt.Errorf("cannot find any controller in the Juju client store %s: "+
			"run juju register or juju bootstrap, or set JUJU_DATA%s", s.where(), s.snapHint())
	}
	return nil
}

func locate(getenv func(string) string, goos string) (dir, chosenBy string) {
	// In a strict snap HOME is the snap's own, so the real one comes first.
	places := [][2]string{
		{"JUJU_DATA", ""},
		{"XDG_DATA_HOME", "juju"},
		{"SNAP_REAL_HOME", ".local/share/juju"},
		{"HOME", ".local/share/juju"},
	}
	if goos == "windows" {
		places = [][2]string{{"JUJU_DATA", ""}, {"APPDATA", "Juju"}}
	}
	for _, place := range places {
		if base := getenv(place[0]); base != "" {
			return filepath.Join(base, place[1]), place[0]
		}
	}
	return "", ""
}

func (s *Store) path(file string) string { return filepath.Join(s.dir, file) }

func (s *Store) where() string { return fmt.Sprintf("%s (chosen by %s)", s.dir, s.chosenBy) }

// snapHint is empty outside our snap. Another snap's terminal may pass its own name down.
func (s *Store) snapHint() string {
	const snap = "juju-xrel"
	if s.getenv("SNAP_NAME") != snap {
		return ""
	}
	return "; to let the snap read ~/.local/share/juju, run: " +
		shell.Command("sudo", "snap", "connect", cmp.Or(s.getenv("SNAP_INSTANCE_NAME"), snap)+":juju-client-observe")
}

// Names lists the controllers that a search covers, sorted.
func (s *Store) Names() []string {
	apart := s.OnlyInSAASes()
	return slices.DeleteFunc(s.UUIDs().Sorted(), func(name string) bool { return slices.Contains(apart, name) })
}

// UUIDs maps each controller's name to its UUID.
func (s *Store) UUIDs() juju.ControllerNames {
	uuids := make(juju.ControllerNames, len(s.files.Load().controllers.Controllers))
	for name, entry := range s.files.Load().controllers.Controllers {
		uuids[name] = entry.UUID
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, entry := range s.environment {
		uuids[name] = entry.UUID
	}
	return uuids
}

// Has reports why name is not a controller's. One that it finds in the environment is among Names from then on.
func (s *Store) Has(name string) error {
	if err := s.lookInEnvironment(name); err != nil {
		return err
	}
	if s.UUIDs().Has(name) {
		return nil
	}
	if err := s.checkNotEmpty(); err != nil {
		const format = "%w\nto reach controller %q with no store, set %s and its login"
		return fmt.Errorf(format, err, name, variablesOf(name).Addresses())
	}
	hint := "it has " + prose.Printable(prose.List(s.Names()))
	if nearest, found := prose.Nearest(name, s.Names()); found {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	place := "the Juju client store"
	if s.snapshotModels != nil {
		place = "the snapshot"
	}
	return fmt.Errorf("cannot find controller %q in %s: %s", name, place, hint)
}

// Controller gives what is needed to reach a controller and log in.
func (s *Store) Controller(name string) (Controller, error) {
	if err := s.Has(name); err != nil {
		return Controller{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if c, found := s.environment[name]; found {
		return c, nil
	}
	entry, account := s.files.Load().controllers.Controllers[name], s.files.Load().accounts.Controllers[name]
	c := Controller{
		Name:           name,
		UUID:           entry.UUID,
		Endpoints:      entry.Endpoints,
		DNSCache:       entry.DNSCache,
		PublicHostname: entry.PublicHostname,
		CACert:         entry.CACert,
		Provider:       entry.Type,
		AgentVersion:   entry.AgentVersion,
		OIDC:           entry.OIDCLogin || account.Type == "oauth2-device" || account.AccessToken.sealed.Open() != nil,
		User:           juju.PlainUser(account.User),
		Password:       account.Password.sealed,
		Token:          account.AccessToken.sealed,
	}
	if proxy := entry.Proxy; proxy != nil {
		c.Proxy = &Proxy{
			Type:       proxy.Type,
			APIHost:    proxy.Config.APIHost,
			CACert:     proxy.Config.CACert,
			Namespace:  proxy.Config.Namespace,
			Service:    proxy.Config.Service,
			RemotePort: proxy.Config.RemotePort,
			Token:      proxy.Config.Token.sealed,
		}
	}
	return c, nil
}

// Models lists what the CLI has cached of a controller's models, sorted. An
// entry may be missing, or stand for an earlier model of that name.
func (s *Store) Models(controller string) []state.ModelSummary {
	models := slices.Clone(s.snapshotModels[controller])
	for name, entry := range s.files.Load().models.Controllers[controller].Models {
		if ref, err := juju.ParseModelRef(name); err == nil && entry.UUID != "" {
			ref.Controller = controller
			models = append(models, state.ModelSummary{Ref: ref, UUID: entry.UUID, Kubernetes: entry.Type == "caas"})
		}
	}
	lists.Sort(models, func(a, b state.ModelSummary) int { return a.Ref.Compare(b.Ref) })
	return models
}
