// Package snapshot is an estate in a file: the stored format, what is left out of
// it, and how a file answers the reader in place of the controllers, or fills in beside them.
package snapshot

import (
	"maps"
	"slices"
	"time"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Snapshot is what one run read, or several such readings joined.
type Snapshot struct {
	// Time is when it was taken. Of joined ones it is the latest, and Earliest the first.
	Time, Earliest time.Time
	// Tool is the version of juju-xrel that took it.
	Tool string
	// Scopes are what it was taken of. The rest was read as their far ends.
	Scopes []juju.Scope
	// Store maps each controller name to its UUID, whether or not that controller was read.
	Store       map[string]juju.UUID
	Controllers map[juju.UUID]state.Controller

	// file names the file that it was read from.
	file string
}

// Of keeps an estate that was read for the scopes.
func Of(estate state.Estate, scopes []juju.Scope, tool string) *Snapshot {
	taken := estate.Time.UTC().Truncate(time.Second)
	return &Snapshot{
		Time: taken, Earliest: taken, Tool: tool, Scopes: scopes,
		Store: estate.Store, Controllers: estate.Controllers,
	}
}

// Models lists, by controller name, the models that each is known to have.
func (s *Snapshot) Models() map[string][]state.ModelSummary {
	models := map[string][]state.ModelSummary{}
	for name, uuid := range s.Store {
		models[name] = s.Controllers[uuid].Models.Value
	}
	return models
}

// HasProbes reports whether it was taken with --probe.
func (s *Snapshot) HasProbes() bool {
	probed := func(c state.Controller) bool { return len(c.Probes) > 0 }
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Controllers)), probed)
}

// renamed gives a controller under another name, which its models and offers repeat.
func renamed(c state.Controller, name string) state.Controller {
	if c.Name == name {
		return c
	}
	c.Name = name
	c.Models.Value = slices.Clone(c.Models.Value)
	for i := range c.Models.Value {
		c.Models.Value[i].Ref.Controller = name
	}
	c.Hosted = maps.Clone(c.Hosted)
	for uuid, model := range c.Hosted {
		model.Ref.Controller = name
		model.Offers.Value = slices.Clone(model.Offers.Value)
		for i := range model.Offers.Value {
			model.Offers.Value[i].URL.Model.Controller = name
		}
		c.Hosted[uuid] = model
	}
	return c
}
