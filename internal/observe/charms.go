package observe

import (
	"juju-xrel/internal/clients"
	"juju-xrel/internal/state"
)

// shareCharms gives a published charm that one of a controller's models has read to those that were refused it.
// The client shares such a read too, but only with the models that happen to ask after the first success.
func shareCharms(models []state.Model) {
	read := map[string]state.Fact[state.Charm]{}
	for _, model := range models {
		for name, charm := range model.Charms {
			if url := model.Status.Value.Applications[name].Charm; charm.Known() && clients.IsPublishedCharm(url) {
				read[url] = charm
			}
		}
	}
	for _, model := range models {
		for name := range model.Charms {
			if charm, found := read[model.Status.Value.Applications[name].Charm]; found {
				model.Charms[name] = charm
			}
		}
	}
}
