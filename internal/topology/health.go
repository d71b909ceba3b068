package topology

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// Health is the state of a cross-model relation, taking both ends together.
type Health string

// The values of Health.
const (
	HealthOK        Health = "ok"
	HealthAbsent    Health = "absent"
	HealthJoining   Health = "joining"
	HealthSuspended Health = "suspended"
	HealthError     Health = "error"
	HealthUnknown   Health = "unknown"
)

// Confirmation says which ends vouch for a healthy relation.
type Confirmation string

// The values of Confirmation.
const (
	ConfirmedBoth     Confirmation = "both"
	ConfirmedConsumer Confirmation = "consumer" // the offering side may not be read
	NotConfirmed      Confirmation = "no"
)

// Cause is why a relation is not healthy.
type Cause int

// The causes.
const (
	NoCause Cause = iota
	CauseUnread
	CauseAbsent
	CauseOfferRemoved
	CauseSuspended
	CauseNoPath
	CauseRefused
	CauseRelationError
	CauseLeaving
	// CauseHookFailed is a failed hook of this relation.
	CauseHookFailed
	// CauseUnitsFailed: every unit at one end has failed some other hook.
	CauseUnitsFailed
	CauseNoUnits
	CauseNotJoined
	// CauseOneSided: the consumer has the relation, and the offer no connection for it.
	CauseOneSided
	CauseHookRunning
)

// Assessment is the verdict on one Link.
type Assessment struct {
	Health    Health
	Confirmed Confirmation
	Cause     Cause
	Detail    string
	// Unit is the one behind CauseHookFailed, CauseUnitsFailed or CauseHookRunning.
	Unit string
	// Offering says that the cause was seen in the offering model.
	Offering bool
	// MayBeWith is an offer that the relation may or may not be with, if that is why its health is unknown.
	MayBeWith juju.OfferURL
	// Workload is set for a relation that exists, whatever its health.
	Workload []Trouble
	// Addresses has those in its data that cannot work, if that was read.
	Addresses []UnusableAddress
}

// HasComplaints reports whether a workload is in trouble, or has published an address that cannot work.
func (a Assessment) HasComplaints() bool { return len(a.Workload)+len(a.Addresses) > 0 }

// Settled reports whether waiting longer would be pointless.
func (a Assessment) Settled() bool { return a.Health == HealthSuspended || a.Health == HealthError }

// Assess is the one rule for a relation's health. No single status proves it:
// the consumer says joined without hearing from the other side, and both sides
// look well while a hook fails.
func (l *Link) Assess() Assessment {
	assessment := l.health()
	if l.exists {
		assessment.Workload, assessment.Addresses = l.Workload(), l.UnusableAddresses()
	}
	return assessment
}

func (l *Link) health() Assessment {
	saas := l.Consumed()
	switch {
	case !l.Consuming.Status.Known():
		return unknown("cannot read %s: %s", l.Consumer.Model, l.Consuming.Status.Why())
	case saas.Fault == state.SAASTerminated:
		return Unhealthy(HealthError, CauseOfferRemoved, "the offer was removed, and SAAS %s is terminated", saas.Name)
	case !l.exists:
		return Unhealthy(HealthAbsent, CauseAbsent, "there is no such relation")
	}
	// Each gives the zero value if it finds nothing. The worst comes first.
	for _, find := range []func() Assessment{
		l.broken, l.failedHook, l.missingEnd, l.leftOut, l.unfinished, l.runningHook, l.unconfirmed, l.inDoubtOfOffer,
	} {
		if assessment := find(); assessment.Cause != NoCause {
			return assessment
		}
	}
	if l.seenAtBothEnds() {
		return Assessment{Health: HealthOK, Confirmed: ConfirmedBoth}
	}
	return Assessment{
		Health: HealthOK, Confirmed: ConfirmedConsumer,
		Detail: "confirmed on the consuming side only: " + l.whyOfferingUnseen(),
	}
}

// broken finds the statuses that waiting does not mend.
func (l *Link) broken() Assessment {
	relation, saas := l.relation, l.Consumed()
	switch {
	case relation.Status.IsSuspended():
		return Unhealthy(HealthSuspended, CauseSuspended, "the relation is suspended%s", saying(relation.Message))
	case l.suspendedThere():
		return Unhealthy(HealthSuspended, CauseSuspended, "the offering side has suspended the relation").atOffer()
	case saas.Fault == state.SAASNoPath:
		return Unhealthy(HealthError, CauseNoPath,
			"the consuming controller cannot reach the offering one%s", saying(saas.Message))
	case saas.Fault == state.SAASRefused:
		return Unhealthy(HealthError, CauseRefused,
			"the offering controller refuses the consuming user%s", saying(saas.Message))
	case relation.Status == state.RelationError:
		return Unhealthy(HealthError, CauseRelationError, "the relation is in error%s", saying(relation.Message))
	case l.inErrorThere():
		return Unhealthy(HealthError, CauseRelationError, "the offering side has the relation in error").atOffer()
	case saas.Dying:
		return Unhealthy(HealthError, CauseLeaving, "the relation is being removed")
	case l.Offering.OfferIsAbsent(l.URL.Name):
		return Unhealthy(HealthError, CauseOfferRemoved, "offer %s no longer exists", l.URL).atOffer()
	}
	return Assessment{}
}

func (l *Link) suspendedThere() bool {
	if l.paired {
		return l.connection.Status.IsSuspended()
	}
	return l.pairing != nil && l.pairing.suspendedThere && len(l.Connections()) > 0
}

func (l *Link) inErrorThere() bool {
	if l.paired {
		return l.connection.Status == state.RelationError
	}
	return l.pairing != nil && l.pairing.inErrorThere && len(l.Connections()) > 0
}

// failedHook finds a unit that has failed this relation's hook, or an end all of
// whose units are in error. A unit in error runs no other hook.
func (l *Link) failedHook() Assessment {
	for end := range l.Ends() {
		if unit, found := l.unitInHook(end, true); found {
			return hookAssessment(HealthError, CauseHookFailed, "unit %s failed its %s hook", unit, end)
		}
	}
	for end := range l.Ends() {
		if end.AllFailed() {
			const format = "unit %s failed its %s hook, and the application has no other unit that can take part"
			return hookAssessment(HealthError, CauseUnitsFailed, format, end.Units[0], end)
		}
	}
	return Assessment{}
}

func (l *Link) runningHook() Assessment {
	for end := range l.Ends() {
		if unit, found := l.unitInHook(end, false); found {
			return hookAssessment(HealthJoining, CauseHookRunning, "unit %s is running its %s hook", unit, end)
		}
	}
	return Assessment{}
}

func hookAssessment(health Health, cause Cause, format string, unit state.Unit, end End) Assessment {
	assessment := Unhealthy(health, cause, format, unit.Name, unit.Hook.Name)
	assessment.Unit, assessment.Offering = unit.Name, end.Offering
	return assessment
}

// missingEnd finds something that the relation refers to, and that the reply or the snapshot should hold and lacks.
func (l *Link) missingEnd() Assessment {
	const lacks = "the status of %s lacks the application %q"
	named := l.graph.Controllers[l.URL.Model.Controller]
	modelLeftOut := !l.Offering.Present() && named != nil && named.Models.IsExcerpt()
	switch {
	case l.Consuming.ApplicationPresence(l.Consumer.Name) != state.Present:
		return unknown(lacks, l.Consumer.Model, l.Consumer.Name)
	case l.Offer == nil && (modelLeftOut || l.Offering.Offers.IsExcerpt()):
		return unknown("%s", state.NotHeld("offer "+l.URL.String()))
	case l.seenAtBothEnds() && len(slices.Collect(l.Ends())) < 2:
		return unknown(lacks, l.URL.Model, l.Offer.Application)
	}
	return Assessment{}
}

// leftOut finds what a controller left out of a reply that otherwise looks whole.
func (l *Link) leftOut() Assessment {
	for end := range l.Ends() {
		if end.Incomplete {
			return unknown("the controller could not compile the status of %s, so its hooks cannot be seen", end.Name)
		}
	}
	if l.Offering.OfferExistsUnlisted(l.URL.Name) {
		return unknown("offer %s is in its model's status, but Juju does not list it", l.URL)
	}
	if l.Offer == nil {
		return Assessment{}
	}
	connections := l.Offer.Connections
	switch {
	case connections.Read == state.Failed:
		return unknown("%s", connections.Why())
	case connections.Read == state.Partial && l.ConnectionsListed() && !l.Registered():
		unlisted := prose.Count(l.Offering.Unlisted(l.Offer), "connection")
		return unknown("offer %s has %s that Juju does not list, so this one cannot be found", l.URL, unlisted)
	}
	return Assessment{}
}

// unfinished finds the states that a new relation passes through.
func (l *Link) unfinished() Assessment {
	for end := range l.Ends() {
		if len(end.Units) == 0 {
			assessment := Unhealthy(HealthJoining, CauseNoUnits, "%s has no unit to join the relation", end.Name)
			assessment.Offering = end.Offering
			return assessment
		}
	}
	switch {
	case l.relation.Status != state.Joined:
		return Unhealthy(HealthJoining, CauseNotJoined, "the relation is still joining in %s", l.Consumer.Model)
	case l.ConnectionsListed() && !l.Registered():
		return Unhealthy(HealthJoining, CauseOneSided, "known to the consuming side only: %s", l.shortfall()).atOffer()
	}
	return Assessment{}
}

// shortfall says why no connection vouches for the relation.
func (l *Link) shortfall() string {
	if l.pairing == nil || len(l.Connections()) == 0 {
		return "the offer lists no connection for it"
	}
	relations, connections := len(l.pairing.unpairedLinks), len(l.pairing.unpaired)
	if l.madeSince {
		connections = l.pairing.connectionsForNewRelations
	}
	return fmt.Sprintf("the model has %s to %s that Juju does not tell apart, and the offer lists %s for them",
		prose.Count(relations, "relation"), l.SAAS.Endpoint, prose.Count(connections, "connection"))
}

// seenAtBothEnds reports whether the offering side was read well enough to vouch for a relation.
func (l *Link) seenAtBothEnds() bool { return l.ConnectionsListed() && l.Offering.Status.Known() }

// unconfirmed finds a reason not to take the consuming side's word for a relation in which it shows nothing wrong.
func (l *Link) unconfirmed() Assessment {
	for _, err := range []error{l.Offering.Offers.Err(), l.Offering.Status.Err()} {
		if err != nil && state.KindOf(err) != state.PermissionDenied {
			return unknown("joined on the consuming side, but cannot read %s: %s", l.URL.Model, err)
		}
	}
	switch saas := l.Consumed(); {
	case l.seenAtBothEnds():
	case saas.Fault == state.SAASSilent && !saas.Unset:
		return Unhealthy(HealthJoining, CauseNotJoined, "SAAS %s has not heard from the offering controller", saas.Name)
	case saas.Status == statusError && len(slices.Collect(l.Ends())) < 2:
		// The SAAS mirrors the worst unit, so one in error looks the same as all.
		return unknown("the offered application is in error%s; you cannot see whether any of its units still works",
			saying(saas.Message))
	}
	return Assessment{}
}

func (l *Link) whyOfferingUnseen() string {
	switch {
	case !l.Offering.ListsConnections():
		return "Juju " + l.Offering.Release().String() + " does not list an offer's connections"
	case !l.Offering.Present():
		return "you do not have access to the offering model"
	}
	return "you do not have admin access to the offering model"
}

func unknown(format string, args ...any) Assessment {
	return Unhealthy(HealthUnknown, CauseUnread, format, args...)
}

func (a Assessment) atOffer() Assessment {
	a.Offering = true
	return a
}

// Unhealthy gives a verdict other than ok, which no end confirms.
func Unhealthy(health Health, cause Cause, format string, args ...any) Assessment {
	detail := prose.Printable(fmt.Sprintf(format, args...))
	return Assessment{Health: health, Confirmed: NotConfirmed, Cause: cause, Detail: detail}
}

func saying(message string) string {
	if message == "" {
		return ""
	}
	return ": " + message
}
