// Package check says what will break before a plan is applied, and what broke
// afterwards. It does no I/O: the same snapshot and plan give the same words.
package check

import (
	"juju-xrel/internal/manifest"
)

// Status is what a check concluded. Left unset, it is Unknown and never a pass.
type Status int

// The verdicts.
const (
	Unknown Status = iota
	Pass
	Warn
	Fail
)

func (s Status) String() string { return [...]string{"unknown", "pass", "warn", "fail"}[s] }

// Evidence says how a verdict on an address was reached. Other findings have none.
type Evidence string

// The kinds of Evidence.
const (
	// ByClass: from the kind of address alone.
	ByClass Evidence = "class"
	// ByClient: from a dial by this client, which says little of the path between controllers.
	ByClient Evidence = "client"
	// ByConsumer: from the consuming controller, by a probe or a live connection.
	ByConsumer Evidence = "consumer"
)

// Finding is one check's verdict on one cause, however many relations that touches.
type Finding struct {
	ID     manifest.CheckID
	Status Status
	// Ignored says that this is a failure or a warning, and that everything it touches waives it.
	Ignored bool
	// Subject is the controller, model, offer or endpoint where the cause lies.
	Subject string
	// Detail says what was seen, and Why why it matters. A pass has no Why.
	Detail, Why string
	// Fix has one line for each command to paste, and advice after "# ".
	Fix      []string
	Evidence Evidence
}

// Blocks reports whether the finding stops a run.
func (f Finding) Blocks() bool { return f.Status == Fail && !f.Ignored }

// Diagnosis explains a failure after the event.
type Diagnosis struct {
	Cause string
	// Fix is as in a Finding.
	Fix []string
}
