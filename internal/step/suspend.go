package step

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ActionSuspend is the action of a Suspend.
const ActionSuspend Action = "suspend"

// Suspend suspends one connection of an offer, and waits until both sides show that.
type Suspend struct {
	onConnection
	// link is the consuming end. It is nil for a connection that has outlived its relation.
	link *topology.Link
}

// NewSuspend plans a suspension. message is the reason that both sides will show, and may be empty.
func NewSuspend(at Place, connection state.Connection, consumer, message string, link *topology.Link) *Suspend {
	s := &Suspend{onConnection: newOnConnection(at, connection, consumer, true), link: link}
	s.spec.Message = message
	return s
}

func (*Suspend) Kind() Kind {
	return Kind{Action: ActionSuspend, Name: "suspend-relation", Activity: "Suspending", Rank: 70}
}

// Wait lasts until each side's leader has run the relation's broken hook.
func (s *Suspend) Wait(*Set) Wait {
	wait := Wait{
		Judge: s.judge, Activity: "Waiting for both sides to suspend", Report: s.report,
		Model: ReadStatus | ReadOffers,
	}
	if s.link != nil {
		wait.Others = []*topology.Model{s.link.Consuming}
	}
	return wait
}

// lag is a side that does not show the suspension yet.
type lag struct {
	Note
	// lasting says that waiting would not help.
	lasting bool
}

func (s *Suspend) judge(look Look) Progress {
	if effect := s.Observe(look.Graph); effect.State == Conflict {
		return failed(effect.Reason)
	}
	switch behind, found := s.lagging(look.Graph); {
	case !found:
		return Progress{Stage: Reached}
	case behind.lasting:
		return Progress{Stage: Stuck}
	}
	return Progress{Stage: Waiting}
}

// lagging looks at the offering side, and then at the consuming one.
func (s *Suspend) lagging(g *topology.Graph) (lag, bool) {
	offering := g.Current(s.Model)
	connection, listed := offering.Connection(s.URL.Name, s.Connection)
	switch {
	case !listed:
		return unreadLag(offering.Ref, s.observe(offering).Reason), true
	case connection.Status != state.Suspended:
		application := offering.Status.Value.Applications[connection.Offer.Application]
		return s.hookLag(offering.Ref, connection.Status, application), true
	case s.link == nil:
		return lag{}, false
	}

	link := s.link.In(g)
	consuming := link.Consuming
	switch relation, exists := link.Relation(); {
	case !consuming.Status.Known():
		return unreadLag(consuming.Ref, consuming.Status.Err()), true
	case !exists || relation.Status == state.Suspended:
		return lag{}, false
	case !relation.Status.IsSuspended() && link.Consumed().Fault == state.SAASNoPath:
		note := Notef(Slow, "%s has not heard that %s is suspended", consuming.Ref, s.Target())
		note.Why = "Its controller cannot reach the offering one. It follows once it can."
		return lag{Note: note, lasting: true}, true
	default:
		return s.hookLag(consuming.Ref, relation.Status, consuming.Status.Value.Applications[link.Consumer.Name]), true
	}
}

func unreadLag(model juju.ModelRef, err error) lag {
	return lag{Note: Notef(weightOfUnread(err), "cannot confirm the suspension in %s: %v", model, err)}
}

// hookLag cannot tell which unit leads, so only an application with no working unit is sure to stay behind.
func (s *Suspend) hookLag(model juju.ModelRef, status state.RelationStatus, application state.Application) lag {
	note := Notef(Slow, "%s is still %s in %s", s.Target(), status, model)
	note.Why = "It is suspended only when the leader of " + application.Name + " has run the relation's broken hook."
	note.Fixes = []command.Fix{command.Advise("The log may say what holds it up:").Run(command.DebugLog(model))}
	if i := slices.IndexFunc(application.Units, func(u state.Unit) bool { return u.Hook.Failed }); i >= 0 {
		unit := application.Units[i]
		note.Why += fmt.Sprintf(" Unit %s has failed its %s hook.", unit.Name, unit.Hook.Name)
		resolve := command.Advise("Once that is fixed:").Run(command.InModel(model, "resolved", unit.Name))
		note.Fixes = append(note.Fixes, resolve)
	}
	return lag{Note: note, lasting: status == state.Suspending && topology.End{Application: application}.AllFailed()}
}

func (s *Suspend) report(look Look) Report {
	health := topology.Assessment{Health: topology.HealthUnknown, Confirmed: topology.NotConfirmed}
	if s.link != nil {
		health = s.link.In(look.Graph).Assess()
		health.Confirmed = topology.NotConfirmed
	}
	switch {
	case s.Pending() && !look.Delivery.Effective() && look.Delivery != Unanswered:
		return Report{Health: health}
	case !look.Judged || look.Delivery == Unanswered:
		const detail = "its suspension is not confirmed"
		return Report{Health: topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread, detail)}
	}
	if behind, found := s.lagging(look.Graph); found {
		return Report{Health: health, Notes: []Note{behind.Note}}
	}
	health.Confirmed = topology.ConfirmedBoth
	return Report{Health: health}
}

func (s *Suspend) Explain(fault state.FaultKind) (Explanation, bool) {
	if fault == state.PermissionDenied {
		return explained(changingNeedsWrite, s.askForModelAccess(juju.ModelWrite))
	}
	return Explanation{}, false
}

func (s *Suspend) Diff() DiffLine {
	if !s.Pending() {
		return DiffLine{Text: s.describe(), Note: "suspended already" + labelled(": ", s.Connection.Message)}
	}
	return DiffLine{Text: s.describe(), Note: s.spec.Message}
}

func (s *Suspend) Shell() command.Script {
	line := command.InModel(s.Model.Ref, "suspend-relation", s.id())
	if s.spec.Message != "" {
		line = append(line, "--message", s.spec.Message)
	}
	return command.Script{Commands: []command.Line{line}}
}
