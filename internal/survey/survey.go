// Package survey joins the two ends of each cross-model relation in an estate,
// for status and export. It does no I/O.
package survey

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Survey is what exists, with problems first in each list.
type Survey struct {
	Relations []Relation
	// Unused lists the offers that have no connection.
	Unused []*state.Offer
	// Idle lists the SAASes that have no relation.
	Idle []SAAS
	// Unseen lists the connections whose consuming model could not be read.
	Unseen []Connection
	// Gaps lists the controllers and models that could not be read.
	Gaps []Gap
	// Limits says what may be missing although every read succeeded.
	Limits []string

	estate *topology.Graph
	byUUID map[juju.UUID]*topology.Model
	// byPath holds the models by name alone, which is all that a SAAS's URL is sure of.
	byPath map[string][]*topology.Model
}

// Relation is one relation with both its ends.
type Relation struct {
	// Offer has our name for the controller if Found, and otherwise the SAAS's.
	Offer juju.OfferURL
	// Found says that the offer was read.
	Found bool
	// Consumer has only its model if the relation is known to the offering side alone.
	Consumer juju.ApplicationRef
	SAAS     state.RelationEnd
	User     state.Fact[string]
	// Via is empty if the relation announces only what it would without one.
	Via state.Fact[[]netip.Prefix]
	topology.Assessment
	Diagnosis check.Diagnosis
}

// ConsumerName is the consumer, or its model if no more is known.
func (r Relation) ConsumerName() string {
	if r.Consumer.Name == "" {
		return r.Consumer.Model.String()
	}
	return r.Consumer.String()
}

// SAAS is a consumed offer that nothing is related to.
type SAAS struct {
	Model juju.ModelRef
	Name  string
	Offer juju.OfferURL
	// Orphan says that its offer has been removed.
	Orphan bool
	Detail string
	Fix    []string
}

// Connection is a relation of which only the offering end can be seen.
type Connection struct {
	Offer juju.OfferURL
	// From is the consuming model's name if that is known, or else its UUID.
	From string
	state.Connection
	// failure names the offering side's unit that has failed this relation's hook, if any.
	failure string
}

// Broken reports whether the offering end alone shows that the relation does not work.
func (c Connection) Broken() bool { return c.Health() != topology.HealthUnknown }

// Health is never ok, since the consuming end may be failing unseen.
func (c Connection) Health() topology.Health {
	switch {
	case c.Status.IsSuspended():
		return topology.HealthSuspended
	case c.Status == state.RelationError || c.failure != "":
		return topology.HealthError
	}
	return topology.HealthUnknown
}

// Detail says what the offering end shows to be wrong, if anything.
func (c Connection) Detail() string { return cmp.Or(c.failure, c.Message) }

// Gap is a controller or model that could not be read.
type Gap struct {
	Name    string
	Err     error
	InScope bool
}

// Take surveys an estate.
func Take(estate *topology.Graph) *Survey {
	s := &Survey{estate: estate, byUUID: map[juju.UUID]*topology.Model{}, byPath: map[string][]*topology.Model{}}
	for _, model := range estate.Models {
		// A model that two entries of the store show is taken from the one in scope.
		if s.byUUID[model.UUID] == nil || model.InScope && !s.byUUID[model.UUID].InScope {
			s.byUUID[model.UUID] = model
		}
		s.byPath[model.Ref.Name] = append(s.byPath[model.Ref.Name], model)
	}
	explained := map[origin]int{}
	for _, model := range estate.Models {
		if s.byUUID[model.UUID] != model {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(model.Status.Value.SAAS)) {
			s.addSAAS(model, model.Status.Value.SAAS[name], explained)
		}
	}
	for _, model := range estate.Models {
		if model.InScope && s.byUUID[model.UUID] == model {
			s.addOffers(model, explained)
		}
	}
	s.addGaps()
	s.addLimits()
	s.sort()
	return s
}

// Unhealthy reports whether any relation is not known to be well, or has been lost with its offer.
func (s *Survey) Unhealthy() bool {
	return slices.ContainsFunc(s.Relations, func(r Relation) bool { return r.Health != topology.HealthOK }) ||
		slices.ContainsFunc(s.Idle, func(saas SAAS) bool { return saas.Orphan }) ||
		slices.ContainsFunc(s.Unseen, Connection.Broken)
}

// origin is all that a connection says of the relation that it belongs to.
type origin struct {
	offer    juju.OfferURL
	model    juju.UUID
	endpoint string
}

func (s *Survey) addSAAS(consuming *topology.Model, saas state.SAAS, explained map[origin]int) {
	offering, url := s.offering(consuming, saas)
	if !consuming.InScope && (offering == nil || !offering.InScope) {
		return
	}
	relations := consuming.Status.Value.RelationsOf(saas.Name, "")
	if len(relations) == 0 {
		s.addIdle(consuming, offering, saas, url)
	}
	var namesake *state.Offer
	var twins []state.SAAS
	if offering == nil {
		namesake = s.namesake(consuming, saas)
	} else {
		twins = s.estate.MatchSAAS(consuming, url, offering.Offer(url.Name)).Ours
	}
	byEndpoint := map[string]consensus{}
	for _, relation := range relations {
		far, near, _ := relation.From(saas.Name)
		link := topology.NewLink(consuming, near, far, url, offering)
		link.Twins = twins
		row := Relation{Offer: url, Found: link.Offer() != nil, Consumer: link.Consumer, SAAS: far, Assessment: link.Assess()}
		if row.Found && saas.Fault != state.SAASTerminated {
			explained[origin{link.Offer().URL, consuming.UUID, far.Endpoint}]++
			if _, known := byEndpoint[far.Endpoint]; !known {
				byEndpoint[far.Endpoint] = consensusOf(consuming, link)
			}
			row.User, row.Via = byEndpoint[far.Endpoint].user, viaOf(consuming, link, byEndpoint[far.Endpoint])
		}
		if row.Health != topology.HealthOK {
			row.Diagnosis = check.DiagnoseLink(consuming, offering, link, row.Assessment)
		} else if namesake != nil {
			row.doubt(namesake)
		}
		s.Relations = append(s.Relations, row)
	}
}

func (s *Survey) addIdle(consuming, offering *topology.Model, saas state.SAAS, url juju.OfferURL) {
	idle := SAAS{Model: consuming.Ref, Name: saas.Name, Offer: url, Detail: "it has no relation"}
	switch {
	case saas.Fault == state.SAASTerminated || offering != nil && offering.Lacks(url.Name):
		idle.Orphan, idle.Detail = true, "its offer has been removed, and any relation with it"
		idle.Fix = []string{"# Remove it; then apply again if the relation is still wanted.", shell.Command("juju", "remove-saas", "-m", consuming.Ref.String(), saas.Name)}
	case saas.Dying:
		idle.Detail = "it is being removed"
	case saas.Fault == state.SAASNoPath || saas.Fault == state.SAASRefused:
		idle.Detail = "it has no relation, and says: " + saas.Message
	}
	s.Idle = append(s.Idle, idle)
}

// addOffers lists what a model's offers show beyond the relations found at the consuming ends.
func (s *Survey) addOffers(offering *topology.Model, explained map[origin]int) {
	for i := range offering.Offers.Value {
		offer := &offering.Offers.Value[i]
		if offer.Connections.Known() && len(offer.Connections.Value)+offering.Status.Value.Unlisted(offer) == 0 &&
			!slices.ContainsFunc(s.Relations, func(r Relation) bool { return r.Found && r.Offer == offer.URL }) {
			s.Unused = append(s.Unused, offer)
		}
		for _, connection := range offer.Connections.Value {
			from := origin{offer.URL, connection.Model, connection.Endpoint}
			switch consuming := s.byUUID[connection.Model]; {
			case explained[from] > 0:
				explained[from]--
			case consuming == nil:
				s.Unseen = append(s.Unseen, unseen(offering, offer, string(connection.Model), connection))
			case !consuming.Status.Known() || len(s.estate.MatchSAAS(consuming, offer.URL, offer).Undecided) > 0:
				s.Unseen = append(s.Unseen, unseen(offering, offer, consuming.Ref.String(), connection))
			default:
				s.Relations = append(s.Relations, leftOver(offer, consuming, connection))
			}
		}
	}
}

func unseen(offering *topology.Model, offer *state.Offer, from string, connection state.Connection) Connection {
	c := Connection{Offer: offer.URL, From: from, Connection: connection}
	for _, unit := range offering.Status.Value.Applications[offer.Application].Units {
		if hook := unit.Hook; hook.Failed && hook.RelationID.Known() && hook.RelationID.Value == connection.RelationID {
			c.failure = fmt.Sprintf("unit %s failed its %s hook", unit.Name, hook.Name)
			break
		}
	}
	return c
}

// leftOver is a connection for which the consuming model has no relation.
func leftOver(offer *state.Offer, consuming *topology.Model, connection state.Connection) Relation {
	seen := fmt.Sprintf("known to the offering side only: the offer lists a connection for which %s has no relation", consuming.Ref)
	return Relation{
		Offer: offer.URL, Found: true, Consumer: juju.ApplicationRef{Model: consuming.Ref},
		SAAS: state.RelationEnd{Endpoint: connection.Endpoint}, User: state.Know(connection.User),
		Assessment: topology.Assessment{
			Health: topology.HealthError, Confirmed: topology.NotConfirmed, Cause: topology.CauseOneSided, Offering: true,
			Detail: seen,
		},
		Diagnosis: check.Diagnosis{
			Detail: seen + ". The consumer let go and the offering controller did not hear of it. If it stays, it holds a place under the endpoint's limit and keeps the offer from being removed.",
			Fix:    []string{shell.Command("juju", "offers", "-m", offer.URL.Model.String(), offer.URL.Name), shell.Command("juju", "debug-log", "-m", consuming.Ref.String(), "--replay")},
		},
	}
}

func (s *Survey) addGaps() {
	for _, name := range slices.Sorted(maps.Keys(s.estate.Controllers)) {
		if c := s.estate.Controllers[name]; c.Name == name && cmp.Or(c.Err(), c.Models.Err()) != nil {
			s.Gaps = append(s.Gaps, Gap{Name: name, Err: cmp.Or(c.Err(), c.Models.Err()), InScope: c.InScope})
		}
	}
	for _, model := range s.estate.Models {
		// A model that shows only its offers was never the user's to read.
		if err := cmp.Or(model.Status.Err(), model.Offers.Err()); err != nil && model.Listed {
			s.Gaps = append(s.Gaps, Gap{Name: model.Ref.String(), Err: err, InScope: model.InScope})
		}
	}
}

func (s *Survey) addLimits() {
	var foreign []string
	offers, whole := false, true
	for name := range s.estate.Store {
		controller := s.estate.Controllers[name]
		whole = whole && controller != nil && controller.InScope
	}
	for _, model := range s.estate.Models {
		if !model.InScope {
			whole = false
			continue
		}
		offers = offers || len(model.Offers.Value) > 0
		for _, offer := range model.Offers.Value {
			if unlisted := model.Status.Value.Unlisted(&offer); unlisted > 0 {
				s.Limits = append(s.Limits, fmt.Sprintf("Juju counts %s to %s and lists %d, so some of its connections and grants may not be shown.",
					prose.Count(len(offer.Connections.Value)+unlisted, "connection"), offer.URL, len(offer.Connections.Value)))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(model.Status.Value.Offers)) {
			if model.Omits(name) {
				s.Limits = append(s.Limits, fmt.Sprintf("Offer %s is in its model's status, but Juju does not list it.", juju.OfferURL{Model: model.Ref, Name: name}))
			}
		}
		if s.byUUID[model.UUID] == model && !model.Administers(model.Controller.User) {
			foreign = append(foreign, model.Ref.String())
		}
	}
	if len(foreign) > 0 {
		s.Limits = append(s.Limits, fmt.Sprintf("Only an admin of %s is shown all the offers there, and who is connected to them.", prose.List(foreign)))
	}
	if offers && !whole {
		s.Limits = append(s.Limits, "A relation that never reached its offer is found only if its consuming model is in scope.")
	}
}

// severity lists the healths, worst first.
var severity = []topology.Health{topology.HealthError, topology.HealthSuspended, topology.HealthAbsent, topology.HealthJoining, topology.HealthUnknown, topology.HealthOK}

func (s *Survey) sort() {
	slices.SortStableFunc(s.Relations, func(a, b Relation) int {
		return cmp.Or(slices.Index(severity, a.Health)-slices.Index(severity, b.Health), a.Offer.Compare(b.Offer), a.Consumer.Compare(b.Consumer))
	})
	slices.SortStableFunc(s.Idle, func(a, b SAAS) int { return trueFirst(a.Orphan, b.Orphan) })
	slices.SortStableFunc(s.Unseen, func(a, b Connection) int { return trueFirst(a.Broken(), b.Broken()) })
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
