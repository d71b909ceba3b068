// Package state is what a run has read, as plain data keyed by UUID. It holds no
// pointer, error or secret, so it can be written to a file as it is.
package state

import (
	"time"

	"juju-xrel/internal/juju"
)

// Estate is everything that one run read. Plans and findings are pure
// functions of it and the request.
type Estate struct {
	// Time is when it was read.
	Time time.Time
	// Store maps every controller name in the operator's store to its UUID.
	Store juju.ControllerNames
	// Controllers holds those that the run needed.
	Controllers map[juju.UUID]Controller
	// Unregistered holds, by name, the offering controllers that a request names and the store lacks.
	// All that is known of them comes from SAASes, so they have no UUID and their models are PresenceUnread.
	Unregistered map[string]Controller
	// Targets says what each model name in the request or the scope turned out to mean.
	Targets map[juju.ModelRef]Target
	// WithFacts is Controllers with a snapshot's facts where the user may not read, or nil.
	// FactsTime is when that was taken.
	WithFacts map[juju.UUID]Controller
	FactsTime time.Time
}

// Target is the outcome of looking up one model name.
type Target struct {
	// Presence is PresenceUnread too if several models fit.
	Presence Presence
	// NowAt is the name of a model that has moved, if it was found at its new place.
	NowAt juju.ModelRef
	// Model is empty unless the controller has an entry for exactly one that fits.
	Model ModelKey
	// Candidates lists the models that fit, if several do.
	Candidates []juju.ModelRef
	// Fault says why the name could not be looked up, or where the model has moved.
	Fault Fault
}
