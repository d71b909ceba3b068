package step

import (
	"fmt"
	"time"

	"juju-xrel/internal/command"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Wait says what has to be seen after a step's call, before the steps that need
// it can go. It begins for a step that needed no change too. The zero value waits for nothing.
type Wait struct {
	// Judge, if set, is given each new reading until it says something other than Waiting.
	Judge func(Look) Progress
	// Activity labels the progress line.
	Activity string
	// Model and Offering are what Judge needs of the two models of the step's Place.
	Model, Offering Reads
	// Others are further models whose status it needs.
	Others []*topology.Model
	// Patience, if set, ends the wait sooner than the run's own limit does.
	Patience time.Duration
	// Always gives the step one look even in a run that is not to wait.
	Always bool
	// Confirms marks the wait for a run's end result, which may take minutes. No
	// connection is kept open beyond its first look, and where the step needed no change it begins
	// only after the other steps have been sent.
	Confirms bool

	// Report, if set, gives the last word on the step, whether or not it was sent or waited for.
	Report func(Look) Report
}

// Look is a reading, with what the run knows of the step that it is for.
type Look struct {
	Graph    *topology.Graph
	Delivery Delivery
	// Judged says that Judge has been given a reading, and Reached that the wait has ended well.
	Judged, Reached bool
	// Elapsed is the time since the wait began, and Last says that there will be no further look.
	Elapsed time.Duration
	Last    bool
	// Outage says that the offering model answered when the run began, and stopped only a short while ago.
	Outage bool
}

// Progress is a verdict on one look.
type Progress struct {
	Stage Stage
	// Steady, if set, makes the verdict count only when a look that much later repeats it.
	Steady time.Duration
	// Err says what is wrong if the Stage is Failed.
	Err error
}

func failed(err error) Progress { return Progress{Stage: Failed, Err: err} }

// Stage is how far a wait has got.
type Stage int

// The stages.
const (
	Waiting Stage = iota
	// Reached lets the steps that need this one go.
	Reached
	// Stuck says that more waiting would not help. The step's own result stands.
	Stuck
	// Failed says that the step has not had the effect asked for, and fails it.
	Failed
)

// Report is what a run has to say of a step beside its result.
type Report struct {
	// Health is set by a step that acts on a relation.
	Health topology.Assessment
	Notes  []Note
}

// Note tells of something that the run has not seen to be as it was asked for.
type Note struct {
	Weight Weight
	Detail string
	Explanation
}

// Notef gives a note whose detail is formatted.
func Notef(weight Weight, format string, args ...any) Note {
	return Note{Weight: weight, Detail: fmt.Sprintf(format, args...)}
}

// Fixing adds what to do, for a note that needs no reason.
func (n Note) Fixing(fixes ...command.Fix) Note { return n.Because("", fixes...) }

// Because adds the reason, and what to do.
func (n Note) Because(why string, fixes ...command.Fix) Note {
	n.Explanation = Explanation{Why: why, Fixes: fixes}
	return n
}

func (n Note) report() Report { return Report{Notes: []Note{n}} }

// weightOfUnread is that of a note about a read which has failed.
func weightOfUnread(err error) Weight {
	if state.NoAnswer(err) {
		return Unreachable
	}
	return Incomplete
}

// Weight is what a Note means for the run as a whole.
type Weight int

// The weights.
const (
	// Doubt is only a warning.
	Doubt Weight = iota
	// Slow leaves the run incomplete, unless it was told not to wait.
	Slow
	// Incomplete leaves the run incomplete.
	Incomplete
	// Unreachable is Incomplete because a controller has stopped answering.
	Unreachable
)

// OutagePatience is how long a removal waits for a controller that cannot be
// reached, before it does what it can without.
const OutagePatience = 30 * time.Second

// awaitingRemoval labels every wait of a removal.
const awaitingRemoval = "Waiting for the removal to finish on both sides"
