package plan

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Moving is what the plan of a move knows beside its steps.
type Moving struct {
	// Request has the full names of the two offers, where they were found.
	Request manifest.Move
	// Flags are the further arguments that a command which goes on with this move is to have.
	Flags []string
	// Consumers lists the relations that are to end up on the new offer.
	Consumers []*MovedConsumer
	// NotConsumers were named, and nothing shows that they use either offer.
	NotConsumers []juju.ApplicationRef
	// Doubts lists the models in which an earlier move may have taken a relation and given none.
	Doubts []MoveDoubt
	// Unseen lists the connections that a move of all consumers has to leave.
	Unseen []state.Connection
	// Unproven lists the relations that it leaves because their ties to the old offer are only likely.
	Unproven []*topology.Link
	// Old is the old offer's model; nil if that was not found.
	Old *topology.Model
}

// MovedConsumer is one relation on its way from the old offer to the new.
type MovedConsumer struct {
	Application juju.ApplicationRef
	// OldLink is nil if the old relation has gone already.
	OldLink *topology.Link
	// OldSAAS is empty if the model has none for the old offer.
	OldSAAS string
	// Via is that of the new relation. It is not known if it was not given, and cannot be worked out.
	Via state.Fact[[]netip.Prefix]
	// OnNewAlready says that the consumer had a relation with the new offer, and nothing shows that a move made it.
	OnNewAlready bool
	// Old is nil if there is nothing to remove, and either is nil if an obstacle is in the way.
	Old, New *Relation

	// newEndpoint is the offered endpoint of a new relation that exists.
	newEndpoint string
}

// MakeMove plans a move. The graph must have the charms of MoveCandidates, and for a move of all
// consumers the status of every model. Its errors are mistakes in the request.
func MakeMove(request manifest.Move, graph *topology.Graph) (*Plan, error) {
	m := newMover(request, graph)
	sameModel := m.Old != nil && m.next != nil && topology.SameModel(m.Old, m.next)
	if sameModel && request.Old.Name == request.New.Name {
		return nil, fmt.Errorf("the old and the new offer are both %s", m.Request.Old)
	}
	if len(request.Consumers) == 0 {
		m.findAll()
	}
	for _, application := range request.Consumers {
		m.findNamed(application)
	}
	m.findDoubts()
	m.checkOldOffer(request.Old.Model)

	if err := m.planAdditions(m.additions()); err != nil {
		return nil, err
	}
	added := m.Plan.Request
	// With nobody to move, an offer that is yet to be made needs no endpoint.
	m.Obstacles = slices.DeleteFunc(m.Obstacles, func(o Obstacle) bool {
		_, needed := o.Reason.(EndpointNeeded)
		return needed
	})
	if err := m.planRemovals(m.removals()); err != nil {
		return nil, err
	}
	m.Plan.Request = added
	m.keepFirstSAASes()
	if len(request.Consumers) == 0 && m.Old != nil {
		m.noteUndecided(m.Old, m.Request.Old, func(user topology.PossibleUser) bool {
			return m.movesEndpoint(user.Offered.Endpoint)
		})
	}
	m.pairRelations()
	for _, consumer := range m.Consumers {
		if consumer.Old != nil && consumer.New != nil {
			// Whoever else has removed the old relation may have moved the consumer elsewhere.
			replace(consumer.Old, consumer.New, step.Need{ByThisRun: true})
		}
	}
	m.keepSAASesInDoubt()
	m.order()
	return m.Plan, nil
}

// naming never reaches SAASNamed, since a move's --saas is that of the new offer.
func (m *Moving) naming() topology.Naming {
	if len(m.Request.Consumers) > 0 {
		return topology.ConsumerNamed
	}
	return topology.NothingNamed
}

type mover struct {
	*planner
	*Moving
	// next is the new offer's model; nil if that was not found.
	next *topology.Model
	// covered lists the applications in which it has to ask whether an earlier move was cut short.
	covered []juju.ApplicationRef
}

func newMover(request manifest.Move, graph *topology.Graph) *mover {
	moving := &Moving{Request: request, Old: graph.Targets[request.Old.Model].Model}
	moving.Request.Old, moving.Request.New = fullURL(graph, request.Old), fullURL(graph, request.New)
	m := &mover{planner: newPlanner(graph, Move), Moving: moving, next: graph.Targets[request.New.Model].Model}
	m.Plan.Moving = moving
	if moving.Old == nil && len(request.Consumers) > 0 {
		// A controller that is down cannot give the owner, and the consumers' SAASes can.
		old := request.Reading(request.Consumers).Offers[0]
		m.standIn(&old)
		moving.Request.Old = old.URL
	}
	return m
}

// checkOldOffer stops a move from an offer that cannot be found, unless a consumer has a SAAS for it.
// So a move back works while the controller that it leaves is down.
func (m *mover) checkOldOffer(asked juju.ModelRef) {
	at, named := requestEntry{offer: m.Request.Old}, len(m.Request.Consumers) > 0
	hasSAAS := slices.ContainsFunc(m.Consumers, func(c *MovedConsumer) bool { return c.OldSAAS != "" })
	switch {
	case named && hasSAAS:
	case m.Old == nil:
		m.model(at, asked)
	case !m.Old.Offers.Known():
		m.block(at, Unreadable{What: "the model's offers", Err: m.Old.Offers.Err()})
	case m.Old.Offer(m.Request.Old.Name) == nil && !hasSAAS:
		m.block(at, NoOldOffer{Visible: offerNames(m.Old)})
	}
}

func (m *mover) additions() manifest.Request {
	offer := manifest.OfferRequest{URL: m.Request.New}
	if m.Request.NewEndpoint != "" {
		offer.Endpoints = []string{m.Request.NewEndpoint}
	}
	for _, consumer := range m.Consumers {
		want := m.Request.Given
		want.Application, want.Via = consumer.Application, consumer.Via.Value
		want.OfferEndpoint = cmp.Or(m.Request.NewEndpoint, consumer.newEndpoint, m.sameEndpoint(consumer.OldLink))
		offer.Consumers = append(offer.Consumers, want)
	}
	return manifest.Request{Offers: []manifest.OfferRequest{offer}, Ignore: m.Request.Ignore}
}

// sameEndpoint names the old relation's offered endpoint if the new offer has one just like it.
func (m *mover) sameEndpoint(old *topology.Link) string {
	if old == nil || m.next == nil || m.next.Offer(m.Request.New.Name) == nil {
		return ""
	}
	before, _ := state.FindEndpoint(old.Consumed().Endpoints, old.SAAS.Endpoint)
	after, found := state.FindEndpoint(m.next.Offer(m.Request.New.Name).Endpoints, old.SAAS.Endpoint)
	if !found || after.Interface != before.Interface || after.Role != before.Role {
		return ""
	}
	return after.Name
}

func (m *mover) removals() manifest.Request {
	offer := manifest.OfferRequest{URL: m.Request.Old}
	for _, consumer := range m.Consumers {
		if consumer.OldSAAS != "" {
			offer.Consumers = append(offer.Consumers, manifest.ConsumerRequest{
				Application: consumer.Application, SAAS: consumer.OldSAAS, OfferEndpoint: m.oldEndpoint(consumer),
			})
		}
	}
	if len(offer.Consumers) == 0 {
		return manifest.Request{}
	}
	return manifest.Request{Offers: []manifest.OfferRequest{offer}, Ignore: m.Request.Ignore}
}

// oldEndpoint is empty if the old relation has gone, and the request names none.
func (m *Moving) oldEndpoint(consumer *MovedConsumer) string {
	if consumer.OldLink != nil {
		return consumer.OldLink.SAAS.Endpoint
	}
	return m.Request.OldEndpoint
}

// pairRelations gives each consumer the two relations that were planned for it.
func (m *mover) pairRelations() {
	applicationOf := func(r *Relation) juju.ApplicationRef { return withoutEndpoint(r.Consumer) }
	byApplication := maps.Collect(lists.GroupBy(m.Relations(), applicationOf))
	for _, consumer := range m.Consumers {
		for _, r := range byApplication[withoutEndpoint(consumer.Application)] {
			switch {
			case consumer.Application.Endpoint != "" && consumer.Application.Endpoint != r.Consumer.Endpoint:
			case r.Offer.Leaving && r.SAAS.Name == consumer.OldSAAS && r.Offered.Name == m.oldEndpoint(consumer):
				consumer.Old = r
			case r.Offer.Leaving:
			case consumer.New == nil || r.Offered.Name == m.oldEndpoint(consumer):
				consumer.New = r
			}
		}
		// --saas can settle an undecided tie to the new offer, and must not take the old offer's SAAS for that.
		if consumer.New != nil && consumer.New.SAAS.Name == consumer.OldSAAS {
			at := requestEntry{offer: m.Request.New, consumer: consumer.Application}
			m.block(at, NameOfOtherOffer{Name: consumer.OldSAAS, Other: m.Request.Old})
			consumer.Old = nil
		}
	}
}

func withoutEndpoint(application juju.ApplicationRef) juju.ApplicationRef {
	application.Endpoint = ""
	return application
}

// Steps lists the consumer's steps in its own model.
func (c *MovedConsumer) Steps() []step.Step {
	var steps []step.Step
	for _, r := range []*Relation{c.Old, c.New} {
		if r != nil {
			steps = append(steps, r.Step, r.SAAS.Step)
		}
	}
	return steps
}

// NewUser gives the user whom the new relation acts for. Juju shows that of an existing SAAS only on its connections.
func (c *MovedConsumer) NewUser() state.Fact[string] {
	if c.New.SAAS.Existing == nil {
		return state.Know(c.New.SAAS.ActingUser())
	}
	if users := c.New.Link().Users(); len(users) == 1 {
		return state.Know(users[0])
	}
	return state.Fact[string]{}
}
