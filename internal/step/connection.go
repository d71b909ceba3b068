package step

import (
	"context"
	"fmt"
	"strconv"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// SuspendSpec is a relation to suspend or resume, by the offering model's number for it.
type SuspendSpec struct {
	RelationID int
	Suspended  bool
	Message    string
}

// onConnection is what Suspend and Resume have in common. Both act in the offering model.
type onConnection struct {
	base
	Connection state.Connection
	// Consumer says whose the connection is, as closely as Juju shows that.
	Consumer string

	spec SuspendSpec
}

func newOnConnection(at Place, connection state.Connection, consumer string, suspended bool) onConnection {
	s := onConnection{base: base{Place: at}, Connection: connection, Consumer: consumer}
	s.spec = SuspendSpec{RelationID: connection.RelationID, Suspended: suspended}
	s.change = changeFor(s.observe(at.Model), Update)
	return s
}

func (s *onConnection) Target() string { return s.URL.Name + " relation " + s.id() }

func (s *onConnection) id() string { return strconv.Itoa(s.Connection.RelationID) }

// Observe goes by the relation's number, which its model never gives to another.
func (s *onConnection) Observe(g *topology.Graph) Effect { return s.observe(g.Current(s.Model)) }

func (s *onConnection) observe(model *topology.Model) Effect {
	offer := model.Offer(s.URL.Name)
	switch connection, found := model.Connection(s.URL.Name, s.Connection); {
	case found && connection.Status.IsSuspended() == s.spec.Suspended:
		return Effect{State: Done}
	case found:
		return Effect{State: Pending}
	case !model.Offers.Known():
		return Effect{State: Unknown, Reason: model.Offers.Err()}
	case offer != nil && !offer.Connections.Complete():
		return Effect{State: Unknown, Reason: fmt.Errorf("it is not listed: %s", offer.Connections.Why())}
	}
	return Effect{State: Conflict, Reason: s.changed("relation " + s.id() + " has gone")}
}

type connectionStep interface {
	Step
	suspendSpec() SuspendSpec
}

func (s *onConnection) suspendSpec() SuspendSpec { return s.spec }

// Call needs no look first, since asking for the state that a relation is in does nothing.
func (s *onConnection) Call(*Set) Call {
	return Call{Send: together(s.send), Shared: true, Reads: ReadOffers}
}

func (s *onConnection) send(ctx context.Context, api API, steps []connectionStep) []error {
	return api.Model(s.Model).SetSuspended(ctx, lists.Map(steps, connectionStep.suspendSpec))
}

func (s *onConnection) Arguments() Arguments {
	return Arguments{
		RelationID: new(s.Connection.RelationID), OfferEndpoint: s.Connection.Endpoint,
		User: s.Connection.User, Consumer: s.Consumer, Message: s.spec.Message,
	}
}

func (s *onConnection) describe() string { return s.Target() + labelled(" with ", s.Consumer) }

const changingNeedsWrite = "Suspending and resuming need write access to the offering model."
