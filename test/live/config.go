// Package live tries juju-xrel on two real controllers. The test itself has the
// build tag "live"; what guards it and cleans its log is tested without the tag.
package live

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// config is what the person who runs the test has asked for.
type config struct {
	offering, consuming string
	// name starts the names of the two models, and names the work directory.
	name string
	// dir takes the charms and the log.
	dir string
	// store is where Juju keeps its credentials, which the log must not hold.
	store string
}

// readConfig has no default controller: the current one may be production.
func readConfig(getenv func(string) string) (config, error) {
	c := config{offering: getenv("XREL_LIVE_OFFERING"), consuming: getenv("XREL_LIVE_CONSUMING")}
	if c.offering == "" || c.consuming == "" {
		return c, errors.New("cannot run the live test: name two controllers in XREL_LIVE_OFFERING and XREL_LIVE_CONSUMING; it adds a model to each, and destroys it afterwards")
	}
	for _, name := range []string{c.offering, c.consuming} {
		if strings.ContainsAny(name, ":/ ") || strings.HasPrefix(name, "-") {
			return c, fmt.Errorf("cannot run the live test: %q is not a controller's name", name)
		}
	}
	home := getenv("HOME")
	c.name = cmp.Or(getenv("XREL_LIVE_NAME"), "xrel-live-"+strings.ToLower(rand.Text()[:6]))
	// The juju snap can read neither /tmp nor a hidden directory.
	c.dir = cmp.Or(getenv("XREL_LIVE_DIR"), filepath.Join(home, c.name))
	c.store = cmp.Or(getenv("JUJU_DATA"), filepath.Join(cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "juju"))
	return c, nil
}
