// Package survey is what status and export show: the links of a graph with the
// cause of each that is unhealthy, and whatever could not be read. It does no I/O.
package survey

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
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
	// Terraform is set if the relations are those of a state of Terraform's.
	Terraform *terraform.Coverage

	graph *topology.Graph
}

// Relation is one relation with both its ends.
type Relation struct {
	// Offer has our name for the controller if Found, and otherwise the SAAS's.
	Offer juju.OfferURL
	// Found says that the offer was read.
	Found bool
	// Application is the offered one, where the user is shown it.
	Application string
	// Consumer has only its model if the relation is known to the offering side alone.
	Consumer juju.ApplicationRef
	SAAS     state.RelationEnd
	User     state.Fact[string]
	// Via is empty if the relation announces only what it would without one.
	Via state.Fact[[]netip.Prefix]
	topology.Assessment
	Diagnosis finding.Finding
	// Link is nil unless the consuming model has the relation.
	Link *topology.Link
	// Misnamed says that a manifest's name for one of its models is that of several, or of one that has moved.
	Misnamed bool
	// Ignore lists the checks that a manifest waives for it.
	Ignore []finding.ID
	// Address is its resource, if it is from a state of Terraform's.
	Address string

	// unseenFrom takes the place of Consumer where a Connection is treated as a relation.
	unseenFrom juju.UUID
}

// ConsumerName is the consumer, or its model if no more is known.
func (r Relation) ConsumerName() string {
	if r.Consumer.Name == "" {
		return cmp.Or(r.Consumer.Model.String(), string(r.unseenFrom))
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
	Fix    []command.Fix
}

const noRelation = "it has no relation"

// Remark is Detail, unless that says only what is true of every SAAS here.
func (s SAAS) Remark() string {
	if s.Detail == noRelation {
		return ""
	}
	return s.Detail
}

// Connection is a relation of which only the offering end can be seen.
type Connection struct {
	Offer juju.OfferURL
	// From is the consuming model's name if that is known, or else its UUID.
	From string
	state.Connection
	Health topology.Health
	// Detail says what the offering end shows to be wrong, if anything.
	Detail string
}

// Broken reports whether the offering end alone shows that the relation does not work.
func (c Connection) Broken() bool { return c.Health != topology.HealthUnknown }

// Gap is a controller or model that could not be read.
type Gap struct {
	Name string
	// Model has no name if the gap is a whole controller.
	Model   juju.ModelRef
	Err     error
	InScope bool
}

// Fatal reports whether a gap was asked about and did not answer. A far end does
// not count, and nor does a model that the user may not read.
func (g Gap) Fatal() bool {
	kind := state.KindOf(g.Err)
	return g.InScope && kind != state.PermissionDenied && kind != state.NotFound
}

// FatalErrors gives the error of each fatal gap.
func (s *Survey) FatalErrors() []error {
	return lists.Map(lists.Filter(s.Gaps, Gap.Fatal), func(gap Gap) error { return gap.Err })
}

// Take surveys what is in scope.
func Take(graph *topology.Graph) *Survey {
	inventory := graph.Inventory()
	s := &Survey{graph: graph, Unused: inventory.Unused}
	s.Relations = append(lists.Map(inventory.Links, s.relation), lists.Map(inventory.Leftovers, leftOver)...)
	s.Idle = lists.Map(inventory.Idle, idle)
	s.Unseen = lists.Map(inventory.Unseen, unseen)
	s.addGaps()
	s.addLimits()
	s.finish()
	return s
}

// HasComplaints reports whether any relation has a workload in trouble, or an address that cannot work.
func (s *Survey) HasComplaints() bool {
	return slices.ContainsFunc(s.Relations, Relation.HasComplaints)
}

// Unhealthy reports whether any relation is not known to be well, or has been lost with its offer.
func (s *Survey) Unhealthy() bool { return s.CountOK() < len(s.Relations) || s.HasOtherFaults() }

// CountOK counts the healthy relations.
func (s *Survey) CountOK() int {
	return lists.Count(s.Relations, func(r Relation) bool { return r.Health == topology.HealthOK })
}

// HasOtherFaults reports whether a SAAS has lost its offer, or a connection from an unseen model is broken.
func (s *Survey) HasOtherFaults() bool {
	return slices.ContainsFunc(s.Idle, func(saas SAAS) bool { return saas.Orphan }) ||
		slices.ContainsFunc(s.Unseen, Connection.Broken)
}

func (s *Survey) relation(link *topology.Link) Relation {
	row := Relation{
		Offer: link.URL, Found: link.Offer != nil, Consumer: link.Consumer, SAAS: link.SAAS,
		User: link.User(), Via: link.Via(), Link: link, Assessment: link.Assess(),
	}
	if link.Offer != nil {
		row.Application = link.Offer.Application
	}
	if row.Health != topology.HealthOK {
		row.Diagnosis = diagnose.LinkWithFacts(s.graph, link, row.Assessment)
	}
	return row
}

func idle(unrelated topology.IdleSAAS) SAAS {
	saas := unrelated.SAAS
	row := SAAS{Model: unrelated.Consuming.Ref, Name: saas.Name, Offer: unrelated.URL, Detail: noRelation}
	switch {
	case unrelated.Orphaned():
		diagnosis := diagnose.Orphan(unrelated)
		row.Orphan, row.Detail, row.Fix = true, diagnosis.Detail, diagnosis.Fixes
	case saas.Dying:
		row.Detail = "it is being removed"
	case saas.Fault == state.SAASNoPath || saas.Fault == state.SAASRefused:
		row.Detail = noRelation + ", and says: " + saas.Message
	}
	return row
}

func unseen(loose topology.LooseConnection) Connection {
	c := Connection{Offer: loose.Offer.URL, From: string(loose.Model), Connection: loose.Connection}
	if loose.Consuming != nil {
		c.From = loose.Consuming.Ref.String()
	}
	verdict := loose.AssessUnseen()
	c.Health, c.Detail = verdict.Health, verdict.Detail
	return c
}

// leftOver is a connection for which the consuming model has no relation.
func leftOver(loose topology.LooseConnection) Relation {
	return Relation{
		Offer: loose.Offer.URL, Found: true, Application: loose.Offer.Application,
		Consumer: juju.ApplicationRef{Model: loose.Consuming.Ref},
		SAAS:     state.RelationEnd{Endpoint: loose.Endpoint}, User: state.Know(loose.User),
		Assessment: loose.AssessLeftover(), Diagnosis: diagnose.Leftover(loose),
	}
}

func (s *Survey) addGaps() {
	for _, name := range slices.Sorted(maps.Keys(s.graph.Controllers)) {
		c := s.graph.Controllers[name]
		if err := cmp.Or(c.Err(), c.Models.Err()); err != nil && c.Name == name {
			whole := juju.ModelRef{Controller: name}
			s.Gaps = append(s.Gaps, Gap{Name: name, Model: whole, Err: err, InScope: c.InScope})
		}
	}
	for _, model := range s.graph.Views {
		// A model that shows only its offers was never the user's to read.
		if err := cmp.Or(model.Status.Err(), model.Offers.Err()); err != nil && model.Listed {
			s.Gaps = append(s.Gaps, Gap{Name: model.Ref.String(), Model: model.Ref, Err: err, InScope: model.InScope})
		}
	}
}

// SetGap records that a scope could not be read or found, in place of any other gap of that name.
func (s *Survey) SetGap(scope juju.Scope, err error) {
	if controller := s.graph.Controllers[scope.Model.Controller]; controller != nil {
		scope.Model.Controller = controller.Name
	}
	gap := Gap{Name: scope.String(), Model: scope.Model, Err: err, InScope: true}
	s.Gaps = append(slices.DeleteFunc(s.Gaps, func(other Gap) bool { return other.Name == gap.Name }), gap)
}

func (s *Survey) addLimits() {
	var foreign []string
	for _, model := range s.graph.Models {
		if !model.InScope {
			continue
		}
		for _, offer := range model.Offers.Value {
			if offer.Connections.Read == state.Partial && model.OfferInScope(offer.URL.Name) {
				s.Limits = append(s.Limits, offer.Connections.Why()+", so some of its connections and grants may not be shown.")
			}
		}
		s.Limits = append(s.Limits, omitted(model)...)
		if !model.Administers(model.Controller.User) {
			foreign = append(foreign, model.Ref.String())
		}
	}
	if len(foreign) > 0 {
		const format = "Only an admin of %s is shown all the offers there, and who is connected to them."
		s.Limits = append(s.Limits, fmt.Sprintf(format, prose.List(foreign)))
	}
	s.Limits = append(s.Limits, s.hiddenByScope(s.Unused)...)
}

// hiddenByScope says that offers may only look unused: a relation that never reached one leaves no trace there.
func (s *Survey) hiddenByScope(unused []*state.Offer) []string {
	outOfScope := slices.ContainsFunc(s.graph.Models, func(m *topology.Model) bool { return !m.WhollyInScope() })
	for name := range s.graph.Store {
		controller := s.graph.Controllers[name]
		outOfScope = outOfScope || controller == nil || !controller.InScope
	}
	if len(unused) == 0 || !outOfScope {
		return nil
	}
	urls := prose.ListOf(unused, func(offer *state.Offer) string { return offer.URL.String() })
	return []string{"No connection is listed for " + urls + ". " +
		"A relation that failed to connect shows only if you add its consuming model to the scope."}
}

// Healths lists every health, worst first.
var Healths = []topology.Health{
	topology.HealthError, topology.HealthSuspended, topology.HealthAbsent,
	topology.HealthJoining, topology.HealthUnknown, topology.HealthOK,
}

// WorseFirst compares two healths, for sorting.
func WorseFirst(a, b topology.Health) int { return slices.Index(Healths, a) - slices.Index(Healths, b) }

// finish makes the fixes agree with each other, and puts the problems first.
func (s *Survey) finish() {
	command.WidenTogether(s.Relations, func(r *Relation) *[]command.Fix { return &r.Diagnosis.Fixes })
	lists.Sort(s.Relations, func(a, b Relation) int {
		return cmp.Or(WorseFirst(a.Health, b.Health), a.Offer.Compare(b.Offer), a.Consumer.Compare(b.Consumer))
	})
	lists.Sort(s.Idle, func(a, b SAAS) int { return lists.TrueFirst(a.Orphan, b.Orphan) })
	lists.Sort(s.Unseen, func(a, b Connection) int { return lists.TrueFirst(a.Broken(), b.Broken()) })
}
