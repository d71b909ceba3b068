package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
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
	// Connection is that connection's id.
	Connection int
	// Deserted means that the offered units have left it, though it is joined.
	Deserted bool
	// Fault is what is wrong within Juju, and Traffic why the workloads cannot
	// talk. Both are empty for a relation that truly works.
	Fault, Traffic string
	// FailedUnits are the units at either end that have failed a hook. That is
	// a Fault only where it is so of all an application's units.
	FailedUnits []string
}

// State returns a copy of the state, as of the clock. It takes the lock.
func (w *World) State() State {
	state := State{Models: map[string]ModelState{}, Records: map[string]map[string][]string{}}
	w.WithLock(func() {
		names := map[string]string{}
		for _, c := range w.Controllers {
			names[c.UUID] = c.Name
			for _, m := range c.Models {
				names[m.UUID] = m.String()
			}
		}
		for _, c := range w.Controllers {
			for _, m := range c.Models {
				state.Models[m.String()] = m.state(names)
			}
			for uuid, rec := range c.records {
				if state.Records[c.Name] == nil {
					state.Records[c.Name] = map[string][]string{}
				}
				state.Records[c.Name][cmp.Or(names[uuid], elsewhere)] = slices.Clone(rec.Addresses)
			}
		}
	})
	return state
}

const elsewhere = "elsewhere"

func endpointNames(endpoints []Endpoint) []string {
	names := make([]string, len(endpoints))
	for i, e := range endpoints {
		names[i] = e.Name
	}
	slices.Sort(names)
	return names
}

func (m *Model) state(names map[string]string) ModelState {
	out := ModelState{
		UUID:      m.UUID,
		Offers:    map[string]OfferState{},
		SAAS:      map[string]ConsumedState{},
		Relations: map[string]RelatedState{},
	}
	for name, o := range m.Offers {
		offer := OfferState{
			UUID:        o.UUID,
			Application: o.App.Name,
			Endpoints:   endpointNames(o.Endpoints),
			Grants:      map[string]string{},
		}
		for user, access := range o.Grants {
			offer.Grants[user] = string(access)
		}
		for _, c := range o.Connections {
			offer.Connections = append(
				offer.Connections,
				ConnectionState{
					c.ID,
					cmp.Or(names[c.SourceUUID], elsewhere),
					c.Local().Endpoint.Name,
					c.User,
					c.Status,
					slices.Clone(c.Subnets),
				},
			)
		}
		out.Offers[name] = offer
	}
	for name, s := range m.SAAS {
		status, message := s.Status()
		out.SAAS[name] = ConsumedState{
			s.URL,
			s.offerUUID,
			generic.OrZero(s.macaroon).user,
			endpointNames(s.Endpoints),
			status,
			message,
			s.Dying,
		}
	}
	for _, r := range m.Relations {
		if r.Offer != nil || len(r.Ends) == 1 {
			continue
		}
		related := RelatedState{
			ID: r.ID, Status: r.Status, Message: r.Message, Via: slices.Clone(r.via), Dying: r.dying,
			Registered: r.Counterpart != nil && !r.Counterpart.gone, Fault: r.fault(), Deserted: r.Deserted,
		}
		for _, e := range r.applicationEnds() {
			failed, _ := e.App.failedUnits()
			related.FailedUnits = append(related.FailedUnits, failed...)
		}
		if related.Registered {
			related.Traffic, related.Connection = r.traffic(), r.Counterpart.ID
		}
		out.Relations[r.Key()] = related
	}
	return out
}

// applicationEnds are the ends that have units, in whichever model they are.
func (r *Relation) applicationEnds() []End {
	switch {
	case r.SAAS == nil:
		return r.Ends
	case r.Counterpart == nil || r.Counterpart.gone:
		return []End{r.Local()}
	}
	return []End{r.Local(), r.Counterpart.Local()}
}

// fault is the first thing that is wrong with a relation, shown by Juju or not.
func (r *Relation) fault() string {
	if s := r.SAAS; s != nil {
		switch err := cmp.Or(s.failure, r.unregistered, r.unreadable, r.unpublished); {
		case s.State == scenario.SAASStale, s.State == scenario.SAASTerminated:
			return "the SAAS is tied to an offer that has been removed"
		case err != nil:
			return err.Error()
		case r.Counterpart == nil || r.Counterpart.gone:
			return "the offering model has no connection for it"
		}
	}
	for _, e := range r.applicationEnds() {
		if failed, hook := e.App.failedUnits(); hook != "" && len(failed) == len(e.App.Units()) {
			return fmt.Sprintf("%s: hook failed: %q", e.Name, hook)
		}
	}
	if r.Suspended || r.Status == params.StatusError {
		return cmp.Or(r.Message, r.Status)
	}
	return ""
}

// String has a line for each thing, in order, with no UUID or id: two runs that
// came to the same end by different ways give the same text.
func (s State) String() string {
	var lines []string
	add := func(fields ...string) { lines = append(lines, strings.Join(generic.Without(fields, ""), " ")) }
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
				add(
					name,
					"offer",
					offerName,
					"connection",
					c.From,
					c.Endpoint,
					c.User,
					c.Status,
					labelled("subnets", list(c.Subnets)),
				)
			}
		}
		for saasName, c := range m.SAAS {
			add(name, "saas", saasName, c.URL, list(c.Endpoints), c.User, c.Status, dyingWord(c.Dying), c.Message)
		}
		for key, r := range m.Relations {
			add(
				name,
				"relation",
				key,
				r.Status,
				dyingWord(r.Dying),
				desertedWord(r.Deserted),
				labelled("via", list(r.Via)),
				labelled("fault", r.Fault),
				labelled("traffic", r.Traffic),
			)
		}
	}
	for name, records := range s.Records {
		for far, addresses := range records {
			add(name, "record", far, list(addresses))
		}
	}
	slices.Sort(lines)
	return naming.AnyUUID.ReplaceAllString(strings.Join(append(lines, ""), "\n"), "UUID")
}

func dyingWord(dying bool) string {
	if dying {
		return Life(dying)
	}
	return ""
}

func desertedWord(deserted bool) string {
	if deserted {
		return "deserted"
	}
	return ""
}
