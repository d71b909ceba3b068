package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// State is what the controllers hold, with no time in it. Models are keyed by
// "controller:owner/name".
type State struct {
	Models map[string]ModelState
	// Records are the stored addresses, keyed by consuming and then by offering controller.
	Records map[string]map[string][]string
}

// ModelState is one model's part in cross-model relations.
type ModelState struct {
	UUID   string
	Offers map[string]OfferState
	SAAS   map[string]ConsumedState
	// Relations are keyed as by Juju, "requirer:endpoint provider:endpoint". Peer
	// relations are left out, and the consumers' are under their offers.
	Relations map[string]RelatedState
}

// OfferState is an offer.
type OfferState struct {
	UUID, Application string
	Endpoints         []string
	Grants            map[string]string
	Connections       []ConnectionState
}

// ConnectionState is a relation as the offering model knows it.
type ConnectionState struct {
	ID int
	// From is the consuming model, or "elsewhere".
	From, Endpoint, User, Status string
	Subnets                      []string
}

// ConsumedState is a SAAS.
type ConsumedState struct {
	URL, OfferUUID, User string
	Endpoints            []string
	Status, Message      string
	Dying                bool
}

// RelatedState is a relation.
type RelatedState struct {
	ID              int
	Status, Message string
	Via             []string
	Dying           bool
	// Registered means that the offering model has a connection for it.
	Registered bool
	// Fault is what is wrong within Juju, and Traffic why the workloads cannot
	// talk. Both are empty for a relation that truly works.
	Fault, Traffic string
	// FailedUnits are the units at either end that have failed a hook. That is
	// a Fault only where it is so of all an application's units.
	FailedUnits []string
}

// State returns a copy of the state, as of the sandbox's clock.
func (sb *Sandbox) State() State {
	w := sb.world
	state := State{Models: map[string]ModelState{}, Records: map[string]map[string][]string{}}
	w.look(func() {
		names := map[string]string{}
		for _, c := range w.controllers {
			names[c.uuid] = c.name
			for _, m := range c.models {
				names[m.uuid] = m.String()
			}
		}
		for _, c := range w.controllers {
			for _, m := range c.models {
				state.Models[m.String()] = m.state(names)
			}
			for uuid, rec := range c.records {
				if state.Records[c.name] == nil {
					state.Records[c.name] = map[string][]string{}
				}
				state.Records[c.name][cmp.Or(names[uuid], elsewhere)] = slices.Clone(rec.addresses)
			}
		}
	})
	return state
}

const elsewhere = "elsewhere"

func endpointNames(endpoints []endpoint) []string {
	names := make([]string, len(endpoints))
	for i, e := range endpoints {
		names[i] = e.name
	}
	slices.Sort(names)
	return names
}

func (m *model) state(names map[string]string) ModelState {
	out := ModelState{UUID: m.uuid, Offers: map[string]OfferState{}, SAAS: map[string]ConsumedState{}, Relations: map[string]RelatedState{}}
	for name, o := range m.offers {
		offer := OfferState{UUID: o.uuid, Application: o.app.name, Endpoints: endpointNames(o.endpoints), Grants: map[string]string{}}
		for user, access := range o.grants {
			offer.Grants[user] = string(access)
		}
		for _, c := range o.connections {
			offer.Connections = append(offer.Connections,
				ConnectionState{c.id, cmp.Or(names[c.sourceUUID], elsewhere), c.local().endpoint.name, c.user, c.status, slices.Clone(c.subnets)})
		}
		out.Offers[name] = offer
	}
	for name, s := range m.saas {
		status, message := s.status()
		out.SAAS[name] = ConsumedState{s.url, s.offerUUID, orZero(s.pass).user, endpointNames(s.endpoints), status, message, s.dying}
	}
	for _, r := range m.relations {
		if r.offer != nil || len(r.ends) == 1 {
			continue
		}
		related := RelatedState{
			ID: r.id, Status: r.status, Message: r.message, Via: slices.Clone(r.via), Dying: r.dying,
			Registered: r.twin != nil && !r.twin.gone, Fault: r.fault(),
		}
		for _, e := range r.applicationEnds() {
			failed, _ := e.app.failedUnits()
			related.FailedUnits = append(related.FailedUnits, failed...)
		}
		if related.Registered {
			related.Traffic = r.traffic()
		}
		out.Relations[r.key()] = related
	}
	return out
}

// applicationEnds are the ends that have units, in whichever model they are.
func (r *relation) applicationEnds() []end {
	switch {
	case r.saas == nil:
		return r.ends
	case r.twin == nil || r.twin.gone:
		return []end{r.local()}
	}
	return []end{r.local(), r.twin.local()}
}

// fault is the first thing that is wrong with a relation, shown by Juju or not.
func (r *relation) fault() string {
	if s := r.saas; s != nil {
		switch err := cmp.Or(s.failure, r.unregistered, r.unreadable, r.unpublished); {
		case s.state == SAASStale, s.state == SAASTerminated:
			return "the SAAS is tied to an offer that has been removed"
		case err != nil:
			return err.Error()
		case r.twin == nil || r.twin.gone:
			return "the offering model has no connection for it"
		}
	}
	for _, e := range r.applicationEnds() {
		if failed, hook := e.app.failedUnits(); hook != "" && len(failed) == len(e.app.units()) {
			return fmt.Sprintf("%s: hook failed: %q", e.name, hook)
		}
	}
	if r.suspended || r.status == statusError {
		return cmp.Or(r.message, r.status)
	}
	return ""
}

// String has a line for each thing, in order, with no UUID or id: two runs that
// came to the same end by different ways give the same text.
func (s State) String() string {
	var lines []string
	add := func(fields ...string) { lines = append(lines, strings.Join(without(fields, ""), " ")) }
	labelled := func(label, value string) string {
		if value == "" {
			return ""
		}
		return label + "=" + value
	}
	list := func(values []string) string { return strings.Join(values, ",") }
	for name, m := range s.Models {
		for offerName, o := range m.Offers {
			add(name, "offer", offerName, o.Application+":"+list(o.Endpoints))
			for user, access := range o.Grants {
				add(name, "offer", offerName, "grant", user, access)
			}
			for _, c := range o.Connections {
				add(name, "offer", offerName, "connection", c.From, c.Endpoint, c.User, c.Status, labelled("subnets", list(c.Subnets)))
			}
		}
		for saasName, c := range m.SAAS {
			add(name, "saas", saasName, c.URL, list(c.Endpoints), c.User, c.Status, dyingWord(c.Dying), c.Message)
		}
		for key, r := range m.Relations {
			add(name, "relation", key, r.Status, dyingWord(r.Dying), labelled("via", list(r.Via)), labelled("fault", r.Fault), labelled("traffic", r.Traffic))
		}
	}
	for name, records := range s.Records {
		for far, addresses := range records {
			add(name, "record", far, list(addresses))
		}
	}
	slices.Sort(lines)
	return anyUUID.ReplaceAllString(strings.Join(append(lines, ""), "\n"), "UUID")
}

func dyingWord(dying bool) string {
	if dying {
		return life(dying)
	}
	return ""
}
