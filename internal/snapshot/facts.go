package snapshot

import (
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Fill gives a live estate's controllers with the snapshot's facts in the places that the user may not read.
// It is nil if there is no such place. No grant, user or address is taken, and no listing becomes complete.
func (s *Snapshot) Fill(live state.Estate) map[juju.UUID]state.Controller {
	filled, used := maps.Clone(live.Controllers), false
	consuming := modelsWithStatus(live.Controllers)
	for uuid, c := range live.Controllers {
		recorded, held := s.Controllers[uuid]
		if !held || c.Err() != nil || recorded.Err() != nil {
			continue
		}
		f := &filler{consuming: consuming}
		filled[uuid] = f.controller(c, renamed(recorded, c.Name))
		used = used || f.used
	}
	if !used {
		return nil
	}
	return filled
}

type filler struct {
	// consuming lists the live models whose connections can be told from those of others.
	consuming []juju.UUID
	used      bool
}

// fill takes a recorded fact in place of one that was denied.
func fill[T any](f *filler, live *state.Fact[T], recorded state.Fact[T]) bool {
	taken := live.Denied() && recorded.Known()
	if taken {
		*live, f.used = recorded, true
	}
	return taken
}

// fillEach also takes those that were never asked for, if hidden says that the user could not have.
func fillEach[T any](f *filler, live, recorded map[string]state.Fact[T], hidden bool) map[string]state.Fact[T] {
	filled := map[string]state.Fact[T]{}
	maps.Copy(filled, live)
	for key, fact := range recorded {
		own := live[key]
		if hidden && own.Read == state.Unread {
			own.Read = state.Denied
		}
		if fill(f, &own, fact) {
			filled[key] = own
		}
	}
	return filled
}

func (f *filler) controller(c, recorded state.Controller) state.Controller {
	c.Hosted = maps.Clone(c.Hosted)
	for uuid, model := range c.Hosted {
		if held, found := recorded.Hosted[uuid]; found {
			c.Hosted[uuid] = f.model(model, held)
		}
	}
	fill(f, &c.SecretBackends, recorded.SecretBackends)
	fill(f, &c.OwnConfig, recorded.OwnConfig)
	if c.Superuser {
		return c
	}
	// The rest says what the controller runs on, which only its own model and its maker's client store show.
	c.Clouds = fillEach(f, c.Clouds, recorded.Clouds, true)
	if !c.Tunnel.Configured() && recorded.Tunnel.Configured() {
		c.Tunnel, f.used = recorded.Tunnel, true
	}
	isOwn := func(summary state.ModelSummary) bool { return summary.IsController }
	if !c.JAAS && !slices.ContainsFunc(c.Models.Value, isOwn) {
		withoutRights := withRightsOf(state.Controller{}, recorded).Models.Value
		c.Models.Value = slices.Concat(c.Models.Value, lists.Filter(withoutRights, isOwn))
		if c.OwnConfig.Read == state.Unread {
			c.OwnConfig = recorded.OwnConfig
		}
	}
	return c
}

func (f *filler) model(m, recorded state.Model) state.Model {
	if !m.Listed && recorded.Listed {
		summary := recorded.ModelSummary
		summary.Ref, summary.Access, summary.Granted = m.Ref, m.Access, m.Granted
		m.ModelSummary, m.Listed, f.used = summary, true, true
	}
	hidden := fill(f, &m.Status, recorded.Status)
	if hidden {
		// A SAAS there would be a relation of its own, and evidence of a working route.
		m.Status.Value.SAAS = nil
		m.Status = state.Excerpt(m.Status.Value, "the present status of "+m.Ref.String())
	}
	m.Charms = fillEach(f, m.Charms, recorded.Charms, m.Access < juju.ModelAdmin)
	m.Received = fillEach(f, m.Received, recorded.Received, hidden)
	m.Bags = fillEach(f, m.Bags, recorded.Bags, hidden)
	fill(f, &m.Config, recorded.Config)
	fill(f, &m.Blocks, recorded.Blocks)
	fill(f, &m.SecretBackend, recorded.SecretBackend)
	fill(f, &m.IngressAllow, recorded.IngressAllow)

	offers := recognised(recorded, f.consuming)
	m.Offers.Value = lists.Map(m.Offers.Value, func(offer state.Offer) state.Offer {
		// An offer that was made anew may be of another application.
		if held := state.FindOffer(offers, offer.URL.Name); held != nil && held.UUID == offer.UUID {
			return f.offer(offer, *held)
		}
		return offer
	})
	return m
}

func (f *filler) offer(offer, recorded state.Offer) state.Offer {
	if offer.Application == "" && recorded.Application != "" {
		offer.Application, f.used = recorded.Application, true
	}
	if fill(f, &offer.Connections, recorded.Connections) {
		connections := lists.Map(recorded.Connections.Value, slotOnly)
		offer.Connections = state.Excerpt(connections, "the present connections of "+offer.URL.String())
	}
	return offer
}

// slotOnly keeps what counts against an endpoint's limit. That a connection once worked vouches for nothing.
func slotOnly(c state.Connection) state.Connection {
	slot := state.Connection{Model: c.Model, RelationID: c.RelationID, Endpoint: c.Endpoint}
	if c.Status.IsSuspended() {
		slot.Status = c.Status
	}
	return slot
}
