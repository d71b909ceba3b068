package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/sealed"
)

type controllersFile struct {
	Controllers map[string]struct {
		UUID           juju.UUID           `yaml:"uuid"`
		Endpoints      []string            `yaml:"api-endpoints"`
		DNSCache       map[string][]string `yaml:"dns-cache"`
		PublicHostname string              `yaml:"public-hostname"`
		CACert         string              `yaml:"ca-cert"`
		Type           string              `yaml:"type"`
		AgentVersion   string              `yaml:"agent-version"`
		OIDCLogin      bool                `yaml:"oidc-login"`
		Proxy          *struct {
			Type   string `yaml:"type"`
			Config struct {
				APIHost    string `yaml:"api-host"`
				CACert     string `yaml:"ca-cert"`
				Namespace  string `yaml:"namespace"`
				RemotePort string `yaml:"remote-port"`
				Service    string `yaml:"service"`
				Token      secret `yaml:"service-account-token"`
			} `yaml:"config"`
		} `yaml:"proxy-config"`
	} `yaml:"controllers"`
	Current string `yaml:"current-controller"`
}

type accountsFile struct {
	Controllers map[string]struct {
		Type        string `yaml:"type"`
		User        string `yaml:"user"`
		Password    secret `yaml:"password"`
		AccessToken secret `yaml:"access-token"`
	} `yaml:"controllers"`
}

type modelsFile struct {
	Controllers map[string]struct {
		Models map[string]struct {
			UUID juju.UUID `yaml:"uuid"`
			Type string    `yaml:"type"`
		} `yaml:"models"`
		Current string `yaml:"current-model"`
	} `yaml:"controllers"`
}

// secret is sealed as it is read, so that printing a Store shows none.
type secret struct{ sealed sealed.Bytes }

func (s *secret) UnmarshalText(text []byte) error {
	if len(text) > 0 {
		s.sealed = sealed.New(append([]byte(nil), text...))
	}
	return nil
}

var yamlLine = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?(line \d+):`)

func (s *Store) load(file string, into any) error {
	content, err := s.read(file)
	if err != nil {
		return err
	}
	if err := yaml.Unmarshal(content, into); err != nil {
		// The parser quotes what it choked on, which may be a password.
		at := ""
		if line := yamlLine.FindStringSubmatch(err.Error()); line != nil {
			at = " near " + line[1]
		}
		return fmt.Errorf("cannot read %s: the file is damaged%s", s.path(file), at)
	}
	return nil
}

// read takes a missing file for an empty one, as Juju does.
func (s *Store) read(file string) ([]byte, error) {
	content, err := os.ReadFile(s.path(file))
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return content, nil
	}
	return nil, s.unreadable(file, err)
}

func (s *Store) unreadable(file string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	hint := ""
	if errors.Is(err, fs.ErrPermission) {
		hint = s.snapHint()
	}
	return fmt.Errorf("cannot read %s in the Juju client store %s: %w%s", file, s.where(), err, hint)
}
