package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

const (
	// sendAttempts bounds how often a change is sent whose reply keeps being lost.
	sendAttempts = 3
	// settleTime lets a call whose reply was lost finish on the controller, so
	// that the read after it is true and the next call cannot overlap it.
	settleTime = time.Second
	// freshTime is how long one look before sending serves a model's further calls.
	freshTime = 2 * time.Second
	// stepsPerLook bounds a call that rests on such a look, which grows stale while Juju works through the call.
	stepsPerLook = 25
)

// sendRound sends ready tasks, each model's apart from the others'.
func (r *run) sendRound(ctx context.Context, tasks []*task) {
	r.round++
	r.lastSent = r.round
	r.progress.sending(tasks)
	byModel := maps.Collect(lists.GroupBy(tasks, (*task).model))
	r.readings.eachModel(lists.Distinct(lists.Map(tasks, (*task).model)), func(model *topology.Model) {
		sender := &modelSender{run: r, model: model}
		sender.sendAll(ctx, byModel[model])
	})
}

// modelSender sends one model's tasks in one round. Its calls never overlap: that keeps them in the order shown,
// and Juju's own checks of limits and duplicates race when two relations are added at once.
type modelSender struct {
	*run
	model *topology.Model

	// seen is its latest look before sending, of the parts in seenParts.
	seen      *topology.Graph
	seenParts step.Reads
	seenAt    time.Time
	// hasPostponed says that one of the round's tasks cannot go yet.
	hasPostponed bool
}

func (m *modelSender) sendAll(ctx context.Context, tasks []*task) {
	undo := lists.Filter(tasks, func(t *task) bool { return t.phase == undoing })
	unprepared := lists.Filter(tasks, func(t *task) bool { return t.phase == ready && t.call.Prepare != nil })
	lists.InParallel(unprepared, func(t *task) {
		if err := t.call.Prepare(ctx, m.api); err != nil && ctx.Err() == nil {
			m.fail(t, step.Refused, err)
		}
	})
	for _, call := range groupCalls(lists.Filter(tasks, func(t *task) bool { return t.phase == ready })) {
		if ctx.Err() != nil {
			return
		}
		m.deliver(ctx, lists.Filter(call, func(t *task) bool { return m.mayGo(ctx, t) }))
	}
	for _, t := range undo {
		m.rollBack(ctx, t)
	}
}

// groupCalls groups neighbouring tasks into calls.
func groupCalls(tasks []*task) (calls [][]*task) {
	for _, t := range tasks {
		if last := len(calls) - 1; last >= 0 && t.mayJoin(calls[last]) {
			calls[last] = append(calls[last], t)
		} else {
			calls = append(calls, []*task{t})
		}
	}
	return calls
}

func (t *task) mayJoin(call []*task) bool {
	isFull := t.call.LookFirst && len(call) >= stepsPerLook
	return t.call.Shared && t.step.Kind() == call[0].step.Kind() && !isFull
}

// recent gives a reading of the model that is new enough to send on; nil if the run was interrupted.
func (m *modelSender) recent(ctx context.Context, parts step.Reads) *topology.Graph {
	if !m.seenParts.Has(parts) || m.Clock.Now().Sub(m.seenAt) >= freshTime {
		m.seen = m.reread(ctx, m.model, parts)
		m.seenParts, m.seenAt = parts, m.Clock.Now()
	}
	return m.seen
}

// mayGo takes the look that a task wants before its call, and settles the task if that rules the call out.
func (m *modelSender) mayGo(ctx context.Context, t *task) bool {
	if m.hasPostponed {
		t.phase = blocked // it is shown after that one
		return false
	}
	if !t.call.LookFirst {
		return true
	}
	graph := m.recent(ctx, t.call.Reads)
	if graph == nil {
		return false
	}
	removes := t.step.Change() == step.Remove
	switch effect := t.step.Observe(graph); {
	case effect.State == step.Pending:
		return true
	case effect.State == step.Done && effect.Reason != nil:
		m.skip(t, step.Found, effect.Reason.Error())
	case effect.State == step.Done:
		m.settle(t, step.Found, nil)
	case effect.State == step.Conflict && removes:
		m.skip(t, step.Spared, "kept: "+effect.Reason.Error())
	case effect.State != step.Conflict && t.call.Postponed != "":
		m.postpone(t, effect.Reason)
		m.hasPostponed = t.phase == postponed
	default:
		m.fail(t, step.Refused, unsentError{effect.Reason})
	}
	return false
}

// unsentError is why the look before a call ruled it out.
type unsentError struct{ error }

func (e unsentError) Error() string { return "not sent: " + e.error.Error() }

// Unwrap keeps the reason's kind, except that no change was lost with the reply to a read.
func (e unsentError) Unwrap() error {
	if state.KindOf(e.error) == state.ReplyLost {
		return &state.Fault{Kind: state.Unreachable, Message: e.error.Error()}
	}
	return e.error
}

// deliver makes one call, and gives each of its tasks its result.
func (m *modelSender) deliver(ctx context.Context, tasks []*task) {
	if len(tasks) == 0 {
		return
	}
	byStep := make(map[step.Step]*task, len(tasks))
	for _, t := range tasks {
		byStep[t.step] = t
	}
	steps := lists.Map(tasks, func(t *task) step.Step { return t.step })
	m.send(ctx, tasks[0].call, steps, func(s step.Step, delivery step.Delivery, err error) {
		m.settle(byStep[s], delivery, err)
	})
}

func (r *run) settle(t *task, delivery step.Delivery, err error) {
	switch {
	case err != nil:
		r.fail(t, delivery, err)
	case delivery == step.Found:
		r.end(t, delivery, StepOutcome{Result: Done, ByOthers: true, Detail: "someone else had just done it"})
	default:
		r.end(t, delivery, StepOutcome{Result: Done})
	}
}

// settler is told what came of a step's call.
type settler func(step.Step, step.Delivery, error)

// send makes a call until it is known what came of each step. Nothing is sent once
// ctx has ended, and a step that is left undone by that is not settled.
func (m *modelSender) send(ctx context.Context, call step.Call, steps []step.Step, settle settler) {
	inFlight := context.WithoutCancel(ctx)
	errs := map[step.Step]error{}
	for attempt := 1; len(steps) > 0 && ctx.Err() == nil; attempt++ {
		var doubtful []step.Step
		lost := false
		for i, err := range call.Send(inFlight, m.api, steps) {
			switch s := steps[i]; {
			case err == nil:
				settle(s, step.Accepted, nil)
			case errors.Is(err, context.Canceled) && ctx.Err() != nil:
				// The client held it back, because the interruption came before its turn.
			case state.KindOf(err) == state.ReplyLost || mayBeTrueAlready(s, err):
				doubtful, errs[s] = append(doubtful, s), err
				lost = lost || state.KindOf(err) == state.ReplyLost
			case attempt > 1 && state.KindOf(err) == state.Unreachable:
				// It could not be sent again, and Juju may still be working through the first call.
				settle(s, step.Unanswered, errs[s])
			default:
				settle(s, step.Refused, err)
			}
		}
		if len(doubtful) == 0 {
			return
		}
		if lost {
			_ = m.Clock.Sleep(inFlight, settleTime) // inFlight never ends
		}
		graph := m.reread(inFlight, m.model, call.Reads)
		steps = nil
		for _, s := range doubtful {
			delivery, err := resolve(s.Observe(graph), errs[s])
			if delivery == step.NotSent && attempt < sendAttempts {
				steps = append(steps, s)
			} else {
				settle(s, cmp.Or(delivery, step.Unanswered), err)
			}
		}
	}
}

// resolve says what came of a call that gave err, from a reading made after it.
// NotSent means that the call was lost on its way, and is safe to send again.
func resolve(effect step.Effect, err error) (step.Delivery, error) {
	switch lost := state.KindOf(err) == state.ReplyLost; {
	case effect.State == step.Done && lost:
		return step.Inferred, nil
	case effect.State == step.Done:
		return step.Found, nil
	case !lost && effect.State == step.Conflict:
		return step.Refused, fmt.Errorf("%w; %s", err, effect.Reason.Error())
	case !lost:
		return step.Refused, err
	case effect.State == step.Unknown:
		const format = "%w; whether it took effect could not be read: %s"
		return step.Unanswered, fmt.Errorf(format, err, effect.Reason.Error())
	case effect.State == step.Pending:
		return step.NotSent, err
	}
	return step.Refused, effect.Reason
}

// mayBeTrueAlready reports whether a refusal could mean that someone else got
// there first. The error alone does not tell: a name may be taken by something else.
func mayBeTrueAlready(s step.Step, err error) bool {
	kind := state.KindOf(err)
	if s.Change() == step.Remove {
		return kind == state.NotFound || kind == state.Dying
	}
	return kind == state.AlreadyExists || kind == state.NotUpdatable
}

// rollBack takes back what a task has made, unless someone has begun to use it.
func (m *modelSender) rollBack(ctx context.Context, t *task) {
	t.phase, t.undone = finished, true
	undo := t.call.Undo
	settle := func(_ step.Step, _ step.Delivery, err error) {
		if err == nil {
			t.outcome.Result, t.outcome.Detail = RolledBack, cmp.Or(t.outcome.Detail, "its relation could not be made")
		} else {
			failure := "It could not be taken back: " + prose.Printable(err.Error())
			t.outcome.Detail = strings.TrimSpace(t.outcome.Detail + " " + failure)
			t.outcome.Fix = append(t.outcome.Fix, diagnose.UndoByHand(undo))
		}
		m.progress.changed(t)
	}
	call := undo.Call(step.NewSet(nil))
	graph := m.recent(ctx, call.Reads)
	if graph == nil {
		return
	}
	switch effect := undo.Observe(graph); effect.State {
	case step.Pending:
		m.send(ctx, call, []step.Step{undo}, settle)
	case step.Unknown:
		settle(undo, step.NotSent, effect.Reason)
	case step.Premature:
		t.outcome.Detail = strings.TrimSpace(t.outcome.Detail + " It is kept: " + effect.Reason.Error() + ".")
	case step.Done, step.Conflict:
	}
}
