package apply

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Result is what became of a step.
type Result string

// The results.
const (
	Done   Result = "done"
	Failed Result = "failed"
	// Skipped steps were not sent: they were true already, or could not be reached.
	Skipped    Result = "skipped"
	RolledBack Result = "rolled-back"
)

// StepOutcome is a step's result with the reason for it.
type StepOutcome struct {
	Result Result
	// ByOthers says that someone else did it during the run.
	ByOthers bool
	// Yielded says that it was not sent because someone else is moving its consumer.
	Yielded bool
	Detail  string
	Fix     []command.Fix
}

// RelationOutcome is the last that was seen of a requested relation.
type RelationOutcome struct {
	Relation *plan.Relation
	topology.Assessment
	Diagnosis finding.Finding
}

// Outcome is all that a run did and saw.
type Outcome struct {
	Steps     map[step.Step]StepOutcome // has every step of the plan
	Relations []RelationOutcome
	// Findings are those that could be made only after the change.
	Findings []finding.Finding
	// Remaining lists what the run has not seen go, or come about.
	Remaining []finding.Finding
	// Finish and Back are the two ways on from a move that has not come to its end.
	Finish, Back []command.Line
	// StillLeaving says that an old relation is on its way out. Back would take it for one that stays.
	StillLeaving bool

	// Recheck is nil unless the command checked again after the run.
	Recheck *Recheck

	Interrupted bool
	Waited      bool
	// Stopped says that a batch was not confirmed, so that the later ones were not begun.
	Stopped bool
	// Unreachable says that a controller stopped answering during the wait.
	Unreachable bool
	// Incomplete says that the run did not see the end state that it was after,
	// for a reason other than not having waited.
	Incomplete bool
}

// Recheck is what the checks say once a run has ended. It takes the place of what they said before.
type Recheck struct {
	Findings []finding.Finding
	// Broken has those that leave the run incomplete, each cause once.
	Broken []finding.Finding
}

// Failed reports whether any step failed.
func (o *Outcome) Failed() bool {
	for _, outcome := range o.Steps {
		if outcome.Result == Failed || outcome.Result == RolledBack {
			return true
		}
	}
	return false
}
