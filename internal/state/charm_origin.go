package state

import (
	"slices"
	"strings"
)

// NotFromCharmhub lists, sorted, the applications whose charms are local or came from the old charm store.
// Only those can lack a manifest.
func (s Status) NotFromCharmhub() []string {
	var names []string
	for name, application := range s.Applications {
		if !strings.HasPrefix(application.Charm, "ch:") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
