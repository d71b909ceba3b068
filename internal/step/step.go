// Package step has the changes that a plan is made of, one kind to a file. A kind
// says all there is to know about itself through the Step interface, so that the
// executor and the renderers name no kind, and cannot overlook one.
package step

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Step is one change, which may be true already. A kind embeds base, which gives
// it Where, Change, Pending and Follow, and the usual Needs, Wait and Explain.
type Step interface {
	Kind() Kind
	Where() Place
	Change() Change
	// Pending reports whether the step is to be sent.
	Pending() bool
	// Target names what the step acts on, within its model.
	Target() string

	// Observe says whether the step is true yet. Planning, the look before a
	// call and the look after a lost reply all go by it.
	Observe(*topology.Graph) Effect
	// Needs finds, among a plan's steps, those that any step of this kind must follow.
	Needs(*Set) []Need
	// Follow adds to those what only one plan calls for.
	Follow(...Need)
	Call(*Set) Call
	Wait(*Set) Wait
	// Explain words a refusal that means something particular for this kind.
	Explain(state.FaultKind) (Explanation, bool)

	Diff() DiffLine
	Shell() command.Script
	Arguments() Arguments

	followed() []Need
}

// Kind is what all steps of one type have in common.
type Kind struct {
	Action Action
	// Name is the juju command that does the same. It tells the kinds apart.
	Name string
	// Activity labels the progress line while the steps are being sent.
	Activity string
	// Rank orders the listing of steps that do not depend on each other.
	Rank int
}

// Action is the kind of thing that a step makes, alters or removes.
type Action string

// The actions that a manifest can ask for.
const (
	ActionOffer   Action = "offer"
	ActionGrant   Action = "grant"
	ActionConsume Action = "consume"
	ActionRelate  Action = "relate"
)

// Actions lists those that a saved plan can hold.
func Actions() []Action { return []Action{ActionOffer, ActionGrant, ActionConsume, ActionRelate} }

// Change is what a step does.
type Change string

// The changes.
const (
	Create   Change = "create"
	Update   Change = "update"
	Remove   Change = "remove"
	NoChange Change = "none"
)

// Place is where a step's call goes, and the offer that it concerns. The models
// are as the plan found them.
type Place struct {
	Model *topology.Model
	// Offering is Model itself for a step on the offer. In a removal it may be a stand-in.
	Offering *topology.Model
	URL      juju.OfferURL
}

// AtOffer is the place of a step in the offering model.
func AtOffer(offering *topology.Model, url juju.OfferURL) Place {
	return Place{Model: offering, Offering: offering, URL: url}
}

// OfferUUID is empty until the offer exists, and may be on JAAS.
func (p Place) OfferUUID() juju.UUID {
	if offer := p.plannedOffer(); offer != nil {
		return offer.UUID
	}
	return ""
}

// plannedOffer gives the offer as the plan found it; nil if there was none to be seen.
func (p Place) plannedOffer() *state.Offer { return p.Offering.Offer(p.URL.Name) }

// base is the part that is the same in every kind.
type base struct {
	Place
	change  Change
	follows []Need
}

func (b *base) Where() Place         { return b.Place }
func (b *base) Change() Change       { return b.change }
func (b *base) Pending() bool        { return b.change != NoChange }
func (b *base) Follow(needs ...Need) { b.follows = append(b.follows, needs...) }
func (b *base) followed() []Need     { return b.follows }

func (*base) Needs(*Set) []Need { return nil }
func (*base) Wait(*Set) Wait    { return Wait{} }

// Explain suits a call to a consuming model.
func (b *base) Explain(fault state.FaultKind) (Explanation, bool) {
	if fault == state.PermissionDenied {
		return b.needsModelWrite()
	}
	return Explanation{}, false
}

// Name names a step outside the diff.
func Name(s Step) string {
	return s.Kind().Name + " " + s.Target() + " in " + s.Where().Model.Ref.String()
}

// Effect is what a reading shows of a step.
type Effect struct {
	State State
	// Reason says why the step cannot be sent. For Done it may say how that came about.
	Reason error
}

// State is how far a step is true.
type State int

// The states. The zero value never lets a step be sent, or count as done.
const (
	// Unknown: what would show it could not be read.
	Unknown State = iota
	// Pending: it is not true yet, and can be sent.
	Pending
	// Premature: it is not true yet, and something has to go before it can be sent.
	Premature
	// Done: it is true.
	Done
	// Conflict: someone else has changed what it acts on, and sending it would harm that.
	Conflict
)

// changeFor gives a new step's change, from what the planned state shows of it.
func changeFor(effect Effect, otherwise Change) Change {
	if effect.State == Done {
		return NoChange
	}
	return otherwise
}

// RaceError tells of a change that someone else made during the run.
type RaceError struct{ detail string }

func (e RaceError) Error() string { return e.detail }

func raced(format string, args ...any) error { return RaceError{fmt.Sprintf(format, args...)} }
