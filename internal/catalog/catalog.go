// Package catalog holds what neither charm metadata nor a version number says:
// how interfaces and charms behave, and which releases of Juju have known faults. The data
// is in the YAML files beside it, each of which describes its own format.
package catalog

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

// Preload reads the data that every plan needs, which otherwise the first question does.
func Preload() {
	releaseFaults()
	interfaces()
	charms()
}

// decode reads one data file, and refuses keys that T lacks.
func decode[T any](text string) (T, error) {
	var data T
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	err := decoder.Decode(&data)
	return data, err
}

// embedded reads a file that is built into the program. The tests read each one, so it cannot fail for a user.
func embedded[T any](name, text string) T {
	data, err := decode[T](text)
	if err != nil {
		panic(fmt.Sprintf("cannot read the built-in %s: %v", name, err))
	}
	return data
}
