package apply

import (
	"errors"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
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
	Detail string
	Fix    []string

	// ours says that this run, and not someone else meanwhile, made the change.
	ours bool
}

// RelationOutcome is the last that was seen of a requested relation.
type RelationOutcome struct {
	Relation *plan.Relation
	juju.Assessment
	Diagnosis check.Diagnosis
}

// Outcome is all that a run did and saw.
type Outcome struct {
	Steps     map[*plan.Step]StepOutcome // has every step of the plan
	Relations []RelationOutcome
	// Findings are those that could be made only after the change.
	Findings []check.Finding
	// Remaining lists what a removal has not seen go.
	Remaining []check.Diagnosis

	Interrupted bool
	Waited      bool
	// Unreachable says that a controller stopped answering during the wait.
	Unreachable bool
	// Incomplete says that a relation is not confirmed healthy, or a removal not
	// confirmed complete, for a reason other than not having waited.
	Incomplete bool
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

func (r *run) end(step *plan.Step, outcome StepOutcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcome.Steps[step] = outcome
	if r.Watcher != nil {
		r.Watcher.Ended(step, outcome)
	}
}

func (r *run) skip(step *plan.Step, why string) {
	r.end(step, StepOutcome{Result: Skipped, Detail: why})
}

func (r *run) fail(step *plan.Step, err error) {
	diagnosis := check.DiagnoseStep(r.snapshot, step, err)
	if refusal, ok := errors.AsType[refusedError](err); ok {
		diagnosis = check.Diagnosis{Cause: refusal.Error(), Fix: refusal.Fix}
	}
	r.end(step, StepOutcome{Result: Failed, Detail: diagnosis.Cause, Fix: diagnosis.Fix, ours: r.ended(step).ours})
}

func (r *run) ended(step *plan.Step) StepOutcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.outcome.Steps[step]
}

// holds reports whether what a step asks for is so: from the start, or by this run.
func (r *run) holds(step *plan.Step) bool { return !step.Pending() || r.ended(step).Result == Done }

// waiting reports whether a step is still to be sent.
func (r *run) waiting(step *plan.Step) bool { return step.Pending() && r.ended(step).Result == "" }

// refusedError is a check that fails on what was learnt during the run.
type refusedError struct{ check.Finding }

func (e refusedError) Error() string { return "check " + string(e.ID) + " fails: " + e.Detail }
