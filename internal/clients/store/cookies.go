package store

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/sealed"
	"juju-xrel/internal/state"
)

// Juju rewrites a jar in place, so one that is empty or cut short gets a moment to become whole.
const (
	jarReads = 3
	jarPause = 50 * time.Millisecond
)

type cookie struct {
	Name, Value           string
	Domain, CanonicalHost string
	Expires               time.Time
}

// Macaroons gives the live login cookies that Juju keeps for a controller,
// each a JSON array of a macaroon and its discharges.
func (s *Store) Macaroons(ctx context.Context, c Controller, clk clock.Clock) ([]sealed.Bytes, error) {
	jar, err := s.readJar(ctx, filepath.Join("cookies", c.Name+".json"), clk)
	if err != nil {
		return nil, err
	}
	// Older clients filed cookies under the address that they dialled.
	hosts := []string{string(c.UUID), state.HostOf(c.PublicHostname)}
	for _, endpoint := range c.Endpoints {
		hosts = append(hosts, state.HostOf(endpoint))
	}
	var macaroons []sealed.Bytes
	for _, cookie := range jar {
		ours := slices.ContainsFunc(hosts, func(host string) bool {
			filedUnder := strings.EqualFold(host, cookie.Domain) || strings.EqualFold(host, cookie.CanonicalHost)
			return host != "" && filedUnder
		})
		if !ours || !strings.HasPrefix(cookie.Name, "macaroon-") || !cookie.Expires.After(clk.Now()) {
			continue
		}
		if value, ok := decodeCookie(cookie.Value); ok {
			macaroons = append(macaroons, sealed.New(value))
		}
	}
	return macaroons, nil
}

func (s *Store) readJar(ctx context.Context, file string, clk clock.Clock) ([]cookie, error) {
	if s.dir == "" {
		return nil, nil
	}
	for try := 1; ; try++ {
		content, err := os.ReadFile(s.path(file))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, s.unreadable(file, err)
		}
		var jar []cookie
		switch {
		case json.Unmarshal(content, &jar) == nil:
			return jar, nil
		case try == jarReads && len(bytes.TrimSpace(content)) == 0:
			return nil, nil
		case try == jarReads:
			return nil, fmt.Errorf("cannot read %s: the file is damaged", s.path(file))
		}
		if err := clk.Sleep(ctx, jarPause); err != nil {
			return nil, err
		}
	}
}

var urlAlphabet = strings.NewReplacer("-", "+", "_", "/", "=", "")

func decodeCookie(text string) ([]byte, bool) {
	value, err := base64.RawStdEncoding.DecodeString(urlAlphabet.Replace(text))
	var macaroons []json.RawMessage
	return value, err == nil && json.Unmarshal(value, &macaroons) == nil && len(macaroons) > 0
}
