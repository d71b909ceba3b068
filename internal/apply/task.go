package apply

import (
	"errors"
	"slices"
	"time"

	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// phase is where a task stands.
type phase int

const (
	// blocked: a step that it needs has not finished.
	blocked phase = iota
	ready
	// postponed: the look before its call showed that it cannot go yet.
	postponed
	// watched: it has its result, and its wait is open.
	watched
	finished
	// undoing: it had finished, and is ready to be rolled back.
	undoing
)

// task is a step with what the run knows of it.
type task struct {
	step       step.Step
	call       step.Call
	wait       step.Wait
	needs      []need
	dependents []*task
	// previous is the change that is shown before it in its model, or nil.
	previous *task
	batch    int

	phase    phase
	outcome  StepOutcome
	delivery step.Delivery
	// endedIn is the round in which it got its result.
	endedIn int
	// passed says that it is true and its wait has ended well.
	passed bool
	// fault is what a reading showed to be wrong with what it acts on. No step that follows it is sent.
	fault error
	// verified says that Verify has had a reading from after the call.
	verified bool
	// abandoned says that it was skipped for another task's fault, and undone that its rollback has been tried.
	abandoned, undone bool

	// withheld says that it was not sent for a reason that no later reading can show.
	withheld bool
	// handover is set in a move's removal of a relation once that is to be sent, and in the task that relates anew.
	handover *handover

	watch watch
	// report is set once the last word on the step has been taken.
	report *step.Report
}

type need struct {
	step.Need
	task *task
}

// watch is the state of a task's wait.
type watch struct {
	began, due time.Time
	judged     bool
	// reading says that reads for its next look are under way.
	reading bool
	// readsData says that its latest look has read the consumer's relation data too.
	readsData bool
	// stage is the latest verdict, and since when that was first given.
	stage step.Stage
	since time.Time
}

func newTasks(steps []step.Step) []*task {
	set := step.NewSet(steps)
	var tasks []*task
	byStep := make(map[step.Step]*task, len(steps))
	// A model behind JAAS may be named in two ways, and still has one order.
	latest := map[juju.UUID]*task{}
	for _, s := range set.Ordered() {
		t := &task{step: s, call: s.Call(set), wait: s.Wait(set)}
		if s.Pending() {
			t.previous, latest[t.model().UUID] = latest[t.model().UUID], t
		}
		for _, before := range set.Before(s) {
			needed := byStep[before.Step]
			if needed == nil {
				panic("the plan lacks " + step.Name(before.Step) + ", or has a cycle through it")
			}
			t.needs = append(t.needs, need{before, needed})
			needed.dependents = append(needed.dependents, t)
		}
		tasks = append(tasks, t)
		byStep[s] = t
	}
	return tasks
}

func (t *task) model() *topology.Model { return t.step.Where().Model }

// unsent reports whether the task is yet to get its result.
func (t *task) unsent() bool { return t.step.Pending() && t.phase < watched }

// awaitsPrevious is false if the change before it is sent already, or is about to be by the same sender.
func (t *task) awaitsPrevious() bool {
	if t.previous == nil || !t.previous.unsent() {
		return false
	}
	return t.previous.phase != ready || t.previous.model() != t.model()
}

// satisfied reports whether the step needed no change, or has had its effect.
func (t *task) satisfied() bool {
	return t.fault == nil && (!t.step.Pending() || t.delivery.Effective())
}

// advance moves on every task that needs no call for that. It lists those that are
// ready to be sent, and those that wait for a reading.
func (r *run) advance() (toSend, toWatch []*task) {
	var current, confirmations []*task
	for _, t := range r.tasks {
		if t.batch > r.batch {
			continue
		}
		current = append(current, t)
		switch {
		case t.phase != blocked || slices.ContainsFunc(t.needs, func(n need) bool { return n.task.phase < finished }):
		case t.awaitsPrevious():
		case t.step.Pending():
			r.release(t)
		case t.wait.Confirms && len(t.dependents) == 0:
			confirmations = append(confirmations, t)
		default:
			r.beginWait(t)
		}
	}
	// What was there already is confirmed last, since any change could harm it.
	if r.timeLeft() == 0 || !slices.ContainsFunc(current, (*task).unsent) {
		for _, t := range confirmations {
			r.beginWait(t)
		}
	}
	for _, t := range current {
		if !r.NoRollback && t.needsRollback() {
			t.phase = undoing
		}
		switch t.phase {
		case ready, undoing:
			toSend = append(toSend, t)
		case postponed, watched:
			toWatch = append(toWatch, t)
		case blocked, finished:
		}
	}
	return toSend, toWatch
}

// release makes a task ready, unless one that it needs has come to nothing.
func (r *run) release(t *task) {
	for _, n := range t.needs {
		switch needed := n.task; {
		case needed.fault != nil && needed.outcome.Result == "":
			// The needed step has no result of its own to tell of the fault.
			r.fail(t, step.NotSent, needed.fault)
			return
		case needed.fault != nil:
			t.abandoned = true
			r.skip(t, step.NotSent, n.Unmet)
			return
		case !needed.passed && !n.Optional:
			r.skip(t, step.NotSent, n.Unmet)
			return
		case n.ByThisRun && !needed.delivery.Ours():
			r.yield(t, "someone else has removed the old relation, and may have other plans for this consumer")
			return
		case n.ByThisRun && len(t.handover.rivals(r.readings.graph())) > 0:
			r.yield(t, "someone else has related this consumer since its old relation went")
			return
		}
	}
	if r.timeLeft() == 0 && t.isReplaced() {
		t.withheld = true
		r.skip(t, step.NotSent, "no time was left to confirm its replacement: raise --wait")
		return
	}
	r.beginHandovers(t)
	t.phase = ready
}

// yield leaves a consumer to whoever else is moving it.
func (r *run) yield(t *task, why string) {
	t.withheld = true
	r.end(t, step.NotSent, StepOutcome{Result: Skipped, Yielded: true, Detail: why})
}

// isReplaced reports whether the task removes something that another is to replace.
func (t *task) isReplaced() bool {
	creates := func(dependent *task) bool { return dependent.step.Change() == step.Create }
	return t.step.Change() == step.Remove && slices.ContainsFunc(t.dependents, creates)
}

// needsRollback reports whether the run has made something that nothing came of.
func (t *task) needsRollback() bool {
	if t.call.Undo == nil || t.undone || t.phase != finished || !t.delivery.Ours() {
		return false
	}
	inVain := func(d *task) bool { return d.outcome.Result == Failed || d.abandoned }
	if slices.ContainsFunc(t.dependents, (*task).unsent) {
		return false
	}
	return t.fault != nil || slices.ContainsFunc(t.dependents, inVain)
}

// end gives a task its result, and begins its wait if it has had its effect.
func (r *run) end(t *task, delivery step.Delivery, outcome StepOutcome) {
	t.delivery, t.outcome, t.endedIn, t.phase = delivery, outcome, r.round, finished
	r.progress.ended(t)
	if t.satisfied() {
		r.beginWait(t)
	}
}

func (r *run) skip(t *task, delivery step.Delivery, why string) {
	r.end(t, delivery, StepOutcome{Result: Skipped, Detail: why})
}

func (r *run) fail(t *task, delivery step.Delivery, err error) {
	// What has changed hands is no ground for a later step, even one that could do without this.
	if _, raced := errors.AsType[step.RaceError](err); raced {
		t.fault = err
	}
	r.end(t, delivery, failure(t.step, err))
}

// failAfterAll fails a task that had been taken for true.
func (r *run) failAfterAll(t *task, err error) {
	t.fault, t.passed, t.phase = err, false, finished
	t.outcome = failure(t.step, err)
	r.progress.changed(t)
}

func failure(s step.Step, err error) StepOutcome {
	if refusal, ok := errors.AsType[refusedError](err); ok {
		return StepOutcome{Result: Failed, Detail: refusal.Error(), Fix: refusal.Fixes}
	}
	diagnosis := diagnose.Step(s, err)
	return StepOutcome{Result: Failed, Detail: diagnosis.Explanation(), Fix: diagnosis.Fixes}
}
