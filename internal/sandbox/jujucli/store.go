package jujucli

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// store is a Juju client store. The maps are keyed by controller name.
type store struct {
	dir         string
	current     string
	controllers map[string]controllerEntry
	accounts    map[string]account
	models      map[string]modelsEntry
}

type controllerEntry struct {
	Endpoints      []string `yaml:"api-endpoints"`
	CACert         string   `yaml:"ca-cert"`
	PublicHostname string   `yaml:"public-hostname"`
	UUID           string   `yaml:"uuid"`
	Cloud          string   `yaml:"cloud"`
	Version        string   `yaml:"agent-version"`
	OIDC           bool     `yaml:"oidc-login"`
	Proxy          *struct {
		Config portForward
	} `yaml:"proxy-config"`
}

type account struct {
	User, Password, Type string
	Token                string `yaml:"access-token"`
}

type modelsEntry struct {
	Models  map[string]modelEntry
	Current string `yaml:"current-model"`
}

type modelEntry struct{ UUID, Type string }

func (m modelEntry) onKubernetes() bool { return m.Type == "caas" }

func readStore(dir string) (*store, error) {
	if dir == "" {
		return nil, errors.New("cannot find the sandbox's client store: JUJU_DATA is not set")
	}
	var controllers struct {
		Controllers map[string]controllerEntry
		Current     string `yaml:"current-controller"`
	}
	var accounts struct{ Controllers map[string]account }
	var models struct{ Controllers map[string]modelsEntry }
	s := &store{dir: dir}
	err := errors.Join(s.read("controllers.yaml", &controllers), s.read("accounts.yaml", &accounts), s.read("models.yaml", &models))
	s.current, s.controllers, s.accounts, s.models = controllers.Current, controllers.Controllers, accounts.Controllers, models.Controllers
	return s, err
}

func (s *store) read(name string, into any) error {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read the client store: %w", err)
	}
	// The parser's own message would quote the file, passwords and all.
	if yaml.Unmarshal(data, into) != nil {
		return fmt.Errorf("cannot parse %s", name)
	}
	return nil
}

// set writes one value into a file, under the given keys, and keeps the rest.
func (s *store) set(name, value string, keys ...string) error {
	root := object{}
	if err := s.read(name, &root); err != nil {
		return err
	}
	parent := root
	for _, key := range keys[:len(keys)-1] {
		child, ok := parent[key].(object)
		if !ok {
			child = object{}
			parent[key] = child
		}
		parent = child
	}
	parent[keys[len(keys)-1]] = value
	data, err := yaml.Marshal(root)
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, name)
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return fmt.Errorf("cannot write the client store: %w", err)
	}
	return os.Rename(path+".new", path)
}

// macaroons returns the live login cookies of a controller's jar.
func (s *store) macaroons(controller string) []json.RawMessage {
	var jar []struct {
		Name, Value string
		Expires     time.Time
	}
	data, err := os.ReadFile(filepath.Join(s.dir, "cookies", controller+".json"))
	if err != nil || json.Unmarshal(data, &jar) != nil {
		return nil
	}
	var found []json.RawMessage
	for _, cookie := range jar {
		value, err := base64.StdEncoding.DecodeString(cookie.Value)
		if err == nil && json.Valid(value) && strings.HasPrefix(cookie.Name, "macaroon-") && time.Now().Before(cookie.Expires) {
			found = append(found, value)
		}
	}
	return found
}

func (s *store) user(controller string) string {
	return strings.TrimSuffix(s.accounts[controller].User, "@local")
}

// clientVersion is the release of the client that the stand-in plays towards a controller.
func (s *store) clientVersion(controller string) string {
	return cmp.Or(s.controllers[controller].Version, "3.6.0")
}

// qualify gives a bare model name the logged-in user as its owner, and takes
// no name to mean the current model. A cached model may be named by its UUID.
func (s *store) qualify(controller, model string) (string, error) {
	for name, cached := range s.models[controller].Models {
		if model != "" && cached.UUID == model {
			return name, nil
		}
	}
	switch {
	case strings.Contains(model, "/"):
		return model, nil
	case model != "":
		return s.user(controller) + "/" + model, nil
	case s.models[controller].Current == "":
		return "", fmt.Errorf("current model for controller %s not found", controller)
	}
	return s.models[controller].Current, nil
}
