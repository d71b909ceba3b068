package topology

import (
	"fmt"
	"slices"
	"strings"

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
	CauseHookFailed
	CauseNoUnits
	CauseNotJoined
	// CauseOneSided: the consumer has the relation, and the offer no connection for it.
	CauseOneSided
	CauseHookRunning
)

// Link is one cross-model relation with what was read of its two ends.
type Link struct {
	Consumer juju.ApplicationRef // with its endpoint
	Model    juju.UUID           // the consuming model
	SAAS     state.RelationEnd   // the SAAS's name and the offer's endpoint
	URL      juju.OfferURL
	// Twins are the model's SAASes that stand for this offer, whatever nickname
	// each has for its controller. Those with this SAAS's own URL need no listing.
	Twins []state.SAAS

	Consuming state.Fact[state.Status]
	// Offers and Offering are those of the offering model. A read that was
	// denied, or never possible, lets the consuming end stand alone; one that
	// failed otherwise leaves the health unknown.
	Offers   state.Fact[[]state.Offer]
	Offering state.Fact[state.Status]
	// OfferingAdmin says that Offers is complete, not just those granted to the user.
	OfferingAdmin bool
}

// NewLink gathers what two models say of one relation. offering is nil if its
// controller is not in the store.
func NewLink(consuming *Model, consumer, saas state.RelationEnd, url juju.OfferURL, offering *Model) Link {
	link := Link{
		Consumer:  juju.ApplicationRef{Model: consuming.Ref, Name: consumer.Application, Endpoint: consumer.Endpoint},
		Model:     consuming.UUID,
		SAAS:      saas,
		URL:       url,
		Consuming: consuming.Status,
	}
	if offering != nil {
		link.Offers, link.Offering, link.OfferingAdmin = offering.Offers, offering.Status, offering.Access == juju.ModelAdmin
	}
	return link
}

// Assessment is the verdict on one Link.
type Assessment struct {
	Health    Health
	Confirmed Confirmation
	Cause     Cause
	Detail    string
	// Unit and Hook name the hook behind CauseHookFailed or CauseHookRunning.
	Unit string
	Hook string
	// Offering says that the cause was seen in the offering model.
	Offering bool
}

// Settled reports whether waiting longer would be pointless.
func (a Assessment) Settled() bool { return a.Health == HealthSuspended || a.Health == HealthError }

// Relation finds the consuming end.
func (l Link) Relation() (state.Relation, bool) {
	return l.Consuming.Value.Between(state.RelationEnd{l.Consumer.Name, l.Consumer.Endpoint}, l.SAAS)
}

// Offer finds the offer; nil if it is gone or cannot be seen.
func (l Link) Offer() *state.Offer { return state.FindOffer(l.Offers.Value, l.URL.Name) }

// Connections lists the offer's connections that may be this relation's. Juju
// does not say which application in the consuming model each belongs to.
func (l Link) Connections() []state.Connection {
	if offer := l.Offer(); offer != nil {
		return offer.ConnectionsFrom(l.Model, l.SAAS.Endpoint)
	}
	return nil
}

// live counts the Connections whose status passes a test. It leaves out those
// that have outlasted their relations, which vouch for no other.
func (l Link) live(test func(state.RelationStatus) bool) (n int) {
	if offer := l.Offer(); offer != nil {
		for i := range offer.Connections.Value {
			if c := &offer.Connections.Value[i]; c.From(l.Model, l.SAAS.Endpoint) && c.Status != state.Broken && test(c.Status) {
				n++
			}
		}
	}
	return n
}

// Siblings counts the consuming model's relations to this endpoint of the offer, this one included.
func (l Link) Siblings() int { return l.siblings(anyStatus) }

func (l Link) siblings(test func(state.RelationStatus) bool) (n int) {
	status := l.Consuming.Value
	ours, found := status.SAAS[l.SAAS.Application]
	for name, saas := range status.SAAS {
		twin := saas.URL == ours.URL || slices.ContainsFunc(l.Twins, func(s state.SAAS) bool { return s.URL == saas.URL })
		if !found || !twin || saas.Fault == state.SAASTerminated {
			continue
		}
		for i := range status.Relations {
			if r := &status.Relations[i]; r.Uses(name, l.SAAS.Endpoint) && test(r.Status) {
				n++
			}
		}
	}
	return n
}

func anyStatus(state.RelationStatus) bool { return true }

// Assess is the one rule for a relation's health. No single status proves it:
// the consumer says joined without hearing from the other side, and both sides
// look well while a hook fails.
func (l Link) Assess() Assessment {
	if !l.Consuming.Known() {
		return Unhealthy(HealthUnknown, CauseUnread, "cannot read %s: %s", l.Consumer.Model, l.Consuming.Why())
	}
	relation, found := l.Relation()
	saas := l.Consuming.Value.SAAS[l.SAAS.Application]
	switch {
	case saas.Fault == state.SAASTerminated:
		return Unhealthy(HealthError, CauseOfferRemoved, "the offer was removed, and SAAS %s is terminated", saas.Name)
	case !found:
		return Unhealthy(HealthAbsent, CauseAbsent, "there is no such relation")
	}
	for _, test := range []func(state.Relation, state.SAAS) (Assessment, bool){l.broken, l.failedHook, l.obscured, l.unfinished} {
		if assessment, hit := test(relation, saas); hit {
			return assessment
		}
	}
	for _, err := range []error{l.Offers.Err(), l.Offering.Err()} {
		if err != nil && state.KindOf(err) != state.PermissionDenied {
			return Unhealthy(HealthUnknown, CauseUnread, "joined on the consuming side, but cannot read %s: %s", l.URL.Model, err)
		}
	}
	if offer := l.Offer(); offer == nil || !offer.Connections.Known() || !l.Offering.Known() {
		if saas.Fault == state.SAASSilent {
			return Unhealthy(HealthJoining, CauseNotJoined, "SAAS %s has not heard from the offering controller", saas.Name)
		}
		return Assessment{Health: HealthOK, Confirmed: ConfirmedConsumer, Detail: "confirmed on the consuming side only: the offering side may not be read"}
	}
	return Assessment{Health: HealthOK, Confirmed: ConfirmedBoth}
}

// broken finds the states that waiting does not mend.
func (l Link) broken(relation state.Relation, saas state.SAAS) (Assessment, bool) {
	// One bad connection among several may be a sibling's.
	all := func(test func(state.RelationStatus) bool) bool {
		sound := func(s state.RelationStatus) bool { return !test(s) }
		return l.live(test) > 0 && l.live(sound) < l.siblings(sound)
	}
	var verdict Assessment
	switch {
	case relation.Status.IsSuspended():
		verdict = Unhealthy(HealthSuspended, CauseSuspended, "the relation is suspended%s", saying(relation.Message))
	case all(state.RelationStatus.IsSuspended):
		verdict = Unhealthy(HealthSuspended, CauseSuspended, "the offering side has suspended the relation")
		verdict.Offering = true
	case saas.Fault == state.SAASNoPath:
		verdict = Unhealthy(HealthError, CauseNoPath, "the consuming controller cannot reach the offering one%s", saying(saas.Message))
	case saas.Fault == state.SAASRefused:
		verdict = Unhealthy(HealthError, CauseRefused, "the offering controller refuses the consuming user%s", saying(saas.Message))
	case relation.Status == state.RelationError:
		verdict = Unhealthy(HealthError, CauseRelationError, "the relation is in error%s", saying(relation.Message))
	case all(func(s state.RelationStatus) bool { return s == state.RelationError }):
		verdict = Unhealthy(HealthError, CauseRelationError, "the offering side has the relation in error")
		verdict.Offering = true
	case relation.Status == state.Broken || saas.Dying:
		verdict = Unhealthy(HealthError, CauseLeaving, "the relation is being removed")
	case l.Offers.Known() && l.Offer() == nil && l.OfferingAdmin && !l.Offering.Value.Omits(l.Offers, l.URL.Name):
		verdict = Unhealthy(HealthError, CauseOfferRemoved, "offer %s no longer exists", l.URL)
		verdict.Offering = true
	default:
		return Assessment{}, false
	}
	return verdict, true
}

func (l Link) failedHook(relation state.Relation, _ state.SAAS) (Assessment, bool) {
	return l.hook(relation, true, HealthError, CauseHookFailed, "unit %s failed its %s hook")
}

// obscured finds what a controller left out of a reply that otherwise looks whole.
func (l Link) obscured(state.Relation, state.SAAS) (Assessment, bool) {
	const incomplete = "the controller could not compile the status of %s, so its hooks cannot be seen"
	offer, offering := l.Offer(), l.Offering.Value
	switch {
	case l.Consuming.Value.Applications[l.Consumer.Name].Incomplete:
		return Unhealthy(HealthUnknown, CauseUnread, incomplete, l.Consumer.Name), true
	case offer != nil && offering.Applications[offer.Application].Incomplete:
		return Unhealthy(HealthUnknown, CauseUnread, incomplete, offer.Application), true
	case l.OfferingAdmin && offering.Omits(l.Offers, l.URL.Name):
		return Unhealthy(HealthUnknown, CauseUnread, "offer %s is in its model's status, but Juju does not list it", l.URL), true
	case offer != nil && offer.Connections.Err() != nil && !offer.Connections.Denied():
		return Unhealthy(HealthUnknown, CauseUnread, "%s", offer.Connections.Err()), true
	case offering.Unlisted(offer) > 0 && l.live(anyStatus) < l.Siblings():
		return Unhealthy(HealthUnknown, CauseUnread, "offer %s has %s that Juju does not list, so this one cannot be found",
			l.URL, prose.Count(offering.Unlisted(offer), "connection")), true
	}
	return Assessment{}, false
}

// unfinished finds the states that a new relation passes through.
func (l Link) unfinished(relation state.Relation, _ state.SAAS) (Assessment, bool) {
	application := l.Consuming.Value.Applications[l.Consumer.Name]
	offer := l.Offer()
	switch have, want := l.live(anyStatus), l.Siblings(); {
	case relation.Status != state.Joined && len(application.Units) == 0:
		return Unhealthy(HealthJoining, CauseNoUnits, "%s has no unit to join the relation", application.Name), true
	case relation.Status != state.Joined:
		return Unhealthy(HealthJoining, CauseNotJoined, "the relation is still joining in %s", l.Consumer.Model), true
	case offer != nil && offer.Connections.Known() && have < want:
		verdict := Unhealthy(HealthJoining, CauseOneSided, "known to the consuming side only: the model has %s to %s, and the offer lists %s from it",
			prose.Count(want, "relation"), l.SAAS.Endpoint, prose.Count(have, "connection"))
		verdict.Offering = true
		return verdict, true
	}
	return l.hook(relation, false, HealthJoining, CauseHookRunning, "unit %s is running its %s hook")
}

// hook finds a unit at either end that is running or failing this relation's
// hook. A hook that cannot be tied to another relation counts as this one's.
func (l Link) hook(relation state.Relation, failed bool, health Health, cause Cause, format string) (Assessment, bool) {
	found := func(unit state.Unit, offering bool) (Assessment, bool) {
		verdict := Unhealthy(health, cause, format, unit.Name, unit.Hook.Name)
		verdict.Unit, verdict.Hook, verdict.Offering = unit.Name, unit.Hook.Name, offering
		return verdict, true
	}
	for _, unit := range l.Consuming.Value.Applications[l.Consumer.Name].Units {
		if hook := unit.Hook; hook.Name != "" && hook.Failed == failed && hook.Endpoint == l.Consumer.Endpoint &&
			(!hook.RelationID.Known() || hook.RelationID.Value == relation.ID) &&
			(hook.Remote == "" || hook.Remote == l.SAAS.Application) {
			return found(unit, false)
		}
	}
	offer := l.Offer()
	if offer == nil {
		return Assessment{}, false
	}
	for _, unit := range l.Offering.Value.Applications[offer.Application].Units {
		if hook := unit.Hook; hook.Name != "" && hook.Failed == failed && hook.Endpoint == l.SAAS.Endpoint && l.mayBeOurs(*offer, hook) {
			return found(unit, true)
		}
	}
	return Assessment{}, false
}

func (l Link) mayBeOurs(offer state.Offer, hook state.Hook) bool {
	if hook.RelationID.Known() && offer.Connections.Known() {
		return slices.ContainsFunc(l.Connections(), func(c state.Connection) bool { return c.RelationID == hook.RelationID.Value })
	}
	// The offering model knows every consumer as remote-<token>.
	return hook.Remote == "" || strings.HasPrefix(hook.Remote, "remote-")
}

// Unhealthy gives a verdict other than ok, which no end confirms.
func Unhealthy(health Health, cause Cause, format string, args ...any) Assessment {
	return Assessment{Health: health, Confirmed: NotConfirmed, Cause: cause, Detail: prose.Printable(fmt.Sprintf(format, args...))}
}

func saying(message string) string {
	if message == "" {
		return ""
	}
	return ": " + message
}
