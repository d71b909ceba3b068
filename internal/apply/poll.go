package apply

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// A wait looks often at first, since most changes are quick, and then at a pace
// that a busy controller will not notice.
const (
	quickPause  = 250 * time.Millisecond
	quickPeriod = 2500 * time.Millisecond
	slowPause   = 2 * time.Second
)

// slowReadTime is how long a round stays open with no read ending. After that, a
// model that hangs holds back only the waits that need it.
const slowReadTime = 5 * time.Second

// poller is the state of the reads that waits share.
type poller struct {
	// underWay holds, for each model that is being read, the round that asked.
	underWay map[*topology.Model]int
	// arrivals has room for every model, so that no reader is left blocked when the run ends.
	arrivals chan reading
	// slowTick is the next look of all waits that are past their quick period.
	// With one time for all, a model that many of them need is read once.
	slowTick time.Time
	// countingFrom is set during a round whose time counts as waiting.
	countingFrom time.Time
	// arrived holds the latest reading of each part of a model.
	arrived map[modelPart]arrival
}

func newPoller(models int) poller {
	return poller{underWay: map[*topology.Model]int{}, arrivals: make(chan reading, models), arrived: map[modelPart]arrival{}}
}

// beginWait opens the wait of a task that is satisfied.
func (r *run) beginWait(t *task) {
	now := r.Clock.Now()
	t.phase, t.watch = watched, watch{began: now, due: now}
	unwaited := r.Wait == 0 && !t.wait.Always
	switch {
	case t.wait.Judge == nil:
		t.phase, t.passed = finished, true
	case unwaited && (t.wait.Confirms || r.round > 0):
		t.phase = finished
	case r.round == 0:
		// Nothing has happened since the plan's own reading, so that is the first look.
		r.judge(t, r.readings.graph(), now)
	}
}

// pollRound waits until one of the tasks is due, reads what the due ones need, and judges them.
func (r *run) pollRound(ctx context.Context, tasks []*task) {
	r.progress.waiting(tasks, r.tasks)
	free := lists.Filter(tasks, func(t *task) bool { return !r.hasSlowRead(t) })
	if len(free) > 0 && !r.pauseUntilDue(ctx, free) {
		return
	}
	r.round++
	wanted, receivers := map[*topology.Model]step.Reads{}, map[*topology.Model][]string{}
	now, timeUp := r.Clock.Now(), r.timeLeft() == 0
	for _, t := range free {
		if timeUp || !t.watch.due.After(now) {
			t.watch.reading = true
			for model, parts := range t.reads() {
				wanted[model] |= parts
			}
			// The look that may confirm a new relation also reads its data, which saves connecting once more for that.
			t.watch.readsData = t.wait.Confirms && t.step.Pending() && t.watch.stage == step.Reached
			if t.watch.readsData {
				receivers[t.model()] = append(receivers[t.model()], t.step.Arguments().Application)
			}
		}
	}
	// Verifying what has been sent rides along, and so costs no round trip.
	r.addUnverified(wanted)
	if !r.collect(ctx, wanted, receivers) {
		return
	}
	graph, now := r.readings.graph(), r.Clock.Now()
	for _, t := range r.tasks {
		if t.watch.reading && !r.hasSlowRead(t) {
			t.watch.reading = false
			r.judge(t, graph, now)
		}
	}
}

// pauseUntilDue is false if the run was interrupted.
func (r *run) pauseUntilDue(ctx context.Context, tasks []*task) bool {
	first := slices.MinFunc(tasks, func(a, b *task) int { return a.watch.due.Compare(b.watch.due) })
	pause := min(first.watch.due.Sub(r.Clock.Now()), r.timeLeft())
	return pause <= 0 || r.Clock.Sleep(ctx, pause) == nil
}

// reads gives what the task's next look needs. It leaves out a model that was not there to be read.
func (t *task) reads() map[*topology.Model]step.Reads {
	place := t.step.Where()
	if t.phase == postponed {
		return map[*topology.Model]step.Reads{place.Model: t.call.Reads}
	}
	reads := map[*topology.Model]step.Reads{place.Model: t.wait.Model}
	reads[place.Offering] |= t.wait.Offering
	for _, other := range t.wait.Others {
		reads[other] |= step.ReadStatus
	}
	maps.DeleteFunc(reads, func(model *topology.Model, parts step.Reads) bool { return parts == 0 || !model.Present() })
	return reads
}

// hasSlowRead reports whether a model that the task needs has a read under way.
func (r *run) hasSlowRead(t *task) bool {
	if len(r.underWay) == 0 {
		return false
	}
	for model := range t.reads() {
		if _, slow := r.underWay[model]; slow {
			return true
		}
	}
	return false
}

// collect reads the wanted models, and takes in any earlier read that has ended. With
// none wanted it waits for one of those. It is false if the run was interrupted.
func (r *run) collect(
	ctx context.Context, wanted map[*topology.Model]step.Reads, receivers map[*topology.Model][]string,
) bool {
	models, waitEnds := slices.Collect(maps.Keys(wanted)), r.Clock.Now().Add(r.timeLeft())
	for _, model := range models {
		r.underWay[model] = r.round
	}
	go r.readings.eachModel(models, func(model *topology.Model) {
		var data sync.WaitGroup
		if len(receivers[model]) > 0 {
			data.Go(func() { r.readings.readReceived(ctx, model, receivers[model]) })
		}
		// A model that has queued behind others gets only what is left of the wait.
		limit := max(0, waitEnds.Sub(r.Clock.Now())) + lastLook
		fresh := r.readings.read(ctx, model, wanted[model], limit)
		data.Wait()
		r.arrivals <- fresh
	})

	var arrived []arrival
	missing := len(models)
	for missing > 0 || len(r.arrivals) > 0 || len(arrived) == 0 && len(r.underWay) > 0 {
		// This is real time whatever the clock, as a hang is.
		var tooSlow <-chan time.Time
		if missing > 0 {
			tooSlow = time.After(slowReadTime)
		}
		select {
		case <-ctx.Done():
			return false
		case <-tooSlow:
			r.takeIn(arrived)
			return true
		case fresh := <-r.arrivals:
			arrived = append(arrived, arrival{fresh, r.underWay[fresh.model], r.Clock.Now()})
			if r.underWay[fresh.model] == r.round {
				missing--
			}
			delete(r.underWay, fresh.model)
		}
	}
	// A read that the interruption cut short says nothing of its model.
	if ctx.Err() != nil {
		return false
	}
	r.takeIn(arrived)
	return true
}

// collectAll is a round that waits for each of its reads, however slow: the run's last word must not rest on
// an older reading. Its time counts as waiting. It is false if the run was interrupted.
func (r *run) collectAll(ctx context.Context, wanted map[*topology.Model]step.Reads) bool {
	defer r.countAsWaiting()()
	isUnderWay := func(model *topology.Model) bool { return r.underWay[model] > 0 }
	await := func() bool {
		for ctx.Err() == nil && slices.ContainsFunc(slices.Collect(maps.Keys(wanted)), isUnderWay) {
			r.collect(ctx, nil, nil)
		}
		return ctx.Err() == nil
	}
	// A read from an earlier round has to end first, or it would pass for this round's.
	if !await() {
		return false
	}
	r.round++
	return r.collect(ctx, wanted, nil) && await()
}

// arrival is a reading with the round in which it began.
type arrival struct {
	reading
	round int
	at    time.Time
}

type modelPart struct {
	model *topology.Model
	part  step.Reads
}

// fleetFreshTime is how long a reading serves whose connection has been closed to make room for other models.
// One pass over a large fleet takes seconds, so its first readings can never be newer than that at the end.
const fleetFreshTime = 15 * time.Second

// isFresh reports whether parts of a model have been read recently, and since the run could last have done harm.
// Juju carries a change out after it has replied, so that is when the last change was seen to have taken effect.
func (r *run) isFresh(model *topology.Model, parts step.Reads) bool {
	limit, firstRound := freshTime, max(r.lastSent+1, r.lastEffect)
	if !r.Model(model).Connected() {
		// A round over a fleet is long, so a reading of the same round may be from before the effect.
		limit, firstRound = fleetFreshTime, max(r.lastSent, r.lastEffect)+1
	}
	return !slices.ContainsFunc(step.Parts, func(part step.Reads) bool {
		latest := r.arrived[modelPart{model, part}]
		return parts.Has(part) && (latest.round < firstRound || r.Clock.Now().Sub(latest.at) >= limit)
	})
}

func (r *run) takeIn(arrived []arrival) {
	byModel := make(map[*topology.Model]arrival, len(arrived))
	for _, fresh := range arrived {
		r.readings.store(fresh.reading)
		byModel[fresh.model] = fresh
		for _, part := range lists.Filter(step.Parts, fresh.parts.Has) {
			r.arrived[modelPart{fresh.model, part}] = arrival{round: fresh.round, at: fresh.at}
		}
	}
	r.verify(byModel)
}

// look gives a reading with what the run knows of a task.
func (r *run) look(t *task, graph *topology.Graph, now time.Time) step.Look {
	look := step.Look{Graph: graph, Delivery: t.delivery, Judged: t.watch.judged, Reached: t.passed}
	look.Elapsed = now.Sub(t.watch.began)
	look.Last = r.timeLeft() == 0 || t.wait.Patience > 0 && look.Elapsed >= t.wait.Patience
	look.Outage = r.readings.inOutage(t.step.Where().Offering)
	return look
}

// judge gives a task's wait a new reading, and ends it or sets its next look.
func (r *run) judge(t *task, graph *topology.Graph, now time.Time) {
	if t.phase == postponed {
		r.reconsider(t, graph, now)
		return
	}
	if t.phase != watched {
		return // the same reading has shown that someone undid it
	}
	look := r.look(t, graph, now)
	progress := t.wait.Judge(look)
	if !t.watch.judged || progress.Stage != t.watch.stage {
		t.watch.since = now
		if t.step.Pending() && progress.Stage != step.Waiting {
			r.lastEffect = r.round
		}
	}
	// A relation that has gone at the first look left no time for another move to remove it too.
	if t.handover != nil && !t.wait.Confirms && t.watch.judged && progress.Stage == step.Reached {
		progress.Steady = min(t.handover.turn(graph), r.timeLeft()/2)
	}
	t.watch.judged, t.watch.stage = true, progress.Stage
	steadyAt := t.watch.since.Add(progress.Steady)
	switch decided := progress.Stage != step.Waiting && !now.Before(steadyAt); {
	case decided && progress.Stage == step.Failed && t.step.Pending():
		r.failAfterAll(t, progress.Err)
	case decided && progress.Stage == step.Failed:
		t.phase, t.fault = finished, progress.Err
	case decided || look.Last:
		t.phase, t.passed = finished, decided && progress.Stage == step.Reached
	case progress.Stage != step.Waiting:
		t.watch.due = steadyAt
	default:
		t.watch.due = r.nextLook(t, now)
	}
	// What is still awaited may yet be seen by a later wait's reading, so its report is left to the end.
	if t.phase == finished && (t.passed || t.wait.Confirms) {
		r.takeReport(t, graph, now)
	}
}

func (r *run) nextLook(t *task, now time.Time) time.Time {
	if now.Sub(t.watch.began) < quickPeriod {
		return now.Add(quickPause)
	}
	if !r.slowTick.After(now) {
		r.slowTick = now.Add(slowPause)
	}
	if end := t.watch.began.Add(t.wait.Patience); t.wait.Patience > 0 && end.Before(r.slowTick) {
		return end
	}
	return r.slowTick
}

// postpone has a task wait for a reading on which it can be sent, as long as there is time.
func (r *run) postpone(t *task, why error) {
	if r.timeLeft() == 0 {
		r.skip(t, step.NotSent, why.Error())
		return
	}
	now := r.Clock.Now()
	if t.watch.began.IsZero() {
		t.watch.began = now
	}
	t.phase, t.watch.judged, t.watch.due = postponed, true, now.Add(quickPause)
}

func (r *run) reconsider(t *task, graph *topology.Graph, now time.Time) {
	switch effect := t.step.Observe(graph); {
	case effect.State != step.Unknown && effect.State != step.Premature:
		t.phase = ready
	case r.timeLeft() == 0:
		r.skip(t, step.NotSent, effect.Reason.Error())
	default:
		t.watch.due = r.nextLook(t, now)
	}
}
