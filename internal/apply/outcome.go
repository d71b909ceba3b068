package apply

import (
	"errors"

	"juju-xrel/internal/check"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
	"juju-xrel/internal/state"
)

func (r *run) end(step *plan.Step, outcome report.StepOutcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcome.Steps[step] = outcome
	if r.Watcher != nil {
		r.Watcher.Ended(step, outcome)
	}
	r.phase.done++
	r.tellPhase()
}

func (r *run) skip(step *plan.Step, why string) {
	r.end(step, report.StepOutcome{Result: report.Skipped, Detail: why})
}

func (r *run) fail(step *plan.Step, err error) {
	diagnosis := check.DiagnoseStep(r.snapshot, step, err)
	if refusal, ok := errors.AsType[refusedError](err); ok {
		diagnosis = check.Diagnosis{Detail: refusal.Error(), Fix: refusal.FixLines()}
	}
	r.end(step, report.StepOutcome{
		Result: report.Failed, Detail: diagnosis.Explanation(), Fix: diagnosis.FixLines(),
		Ours: r.ended(step).Ours, Unanswered: state.KindOf(err) == state.ReplyLost,
	})
}

func (r *run) ended(step *plan.Step) report.StepOutcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.outcome.Steps[step]
}

// holds reports whether what a step asks for is so: from the start, or by this run.
func (r *run) holds(step *plan.Step) bool {
	return !step.Pending() || r.ended(step).Result == report.Done
}

// waiting reports whether a step is still to be sent.
func (r *run) waiting(step *plan.Step) bool { return step.Pending() && r.ended(step).Result == "" }

// refusedError is a check that fails on what was learnt during the run.
type refusedError struct{ check.Finding }

func (e refusedError) Error() string { return "check " + string(e.ID) + " fails: " + e.Detail }
