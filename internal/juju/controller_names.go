package juju

import (
	"maps"
	"slices"
	"strings"
)

// ControllerNames resolves the operator's names for controllers, from the client store and from
// the environment. A controller may have several names, so they are compared only through this.
type ControllerNames map[string]UUID

const unidentifiedPrefix = "unknown-"

// UnidentifiedController keeps a controller of the environment apart from the others until it has told its UUID.
func UnidentifiedController(key string) UUID { return UUID(unidentifiedPrefix + key) }

// Has reports whether the operator has a controller of that name.
func (n ControllerNames) Has(name string) bool { return n[name] != "" }

// Identified reports whether it is known which controller a name stands for.
func (n ControllerNames) Identified(name string) bool {
	return n.Has(name) && !strings.HasPrefix(string(n[name]), unidentifiedPrefix)
}

// Same reports whether two names are known to stand for one controller.
func (n ControllerNames) Same(a, b string) bool { return a == b || n.Has(a) && n[a] == n[b] }

// Differ reports whether two names are known to stand for two controllers. It is not the opposite of Same.
func (n ControllerNames) Differ(a, b string) bool {
	return n.Identified(a) && n.Identified(b) && n[a] != n[b]
}

// Sorted lists the names.
func (n ControllerNames) Sorted() []string { return slices.Sorted(maps.Keys(n)) }
