package apply

import (
	"sync"

	"juju-xrel/internal/lists"
)

// progress tells a Watcher, which may be nil, of a run.
type progress struct {
	mu      sync.Mutex
	watcher Watcher
	// counts holds the steps to be sent, by activity.
	counts map[string]*count
}

type count struct {
	done, total int
	begun       bool
}

func newProgress(watcher Watcher, tasks []*task) *progress {
	p := &progress{watcher: watcher, counts: map[string]*count{}}
	for activity, sent := range lists.GroupBy(lists.Filter(tasks, (*task).unsent), (*task).activity) {
		p.counts[activity] = &count{total: len(sent)}
	}
	return p
}

func (t *task) activity() string { return t.step.Kind().Activity }

// tell calls the watcher, one call at a time.
func (p *progress) tell(call func()) {
	if p.watcher != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		call()
	}
}

// sending tells of a round that is about to begin.
func (p *progress) sending(tasks []*task) {
	p.tell(func() {
		for _, activity := range lists.Distinct(lists.Map(lists.Filter(tasks, (*task).unsent), (*task).activity)) {
			c := p.counts[activity]
			c.begun = true
			p.watcher.Sending(activity, c.done, c.total)
		}
	})
}

// ended tells of a task's result.
func (p *progress) ended(t *task) {
	p.tell(func() {
		p.watcher.Ended(t.step, t.outcome)
		c := p.counts[t.activity()]
		c.done++
		if c.begun {
			p.watcher.Sending(t.activity(), c.done, c.total)
		}
	})
}

// changed tells of a result that replaces an earlier one.
func (p *progress) changed(t *task) { p.tell(func() { p.watcher.Ended(t.step, t.outcome) }) }

// waiting tells of the first of the open waits, with the count of all like it.
func (p *progress) waiting(open, all []*task) {
	activity := open[0].waitingFor()
	var c count
	for _, t := range all {
		if t.waitingFor() != activity {
			continue
		}
		c.total++
		if t.phase >= finished {
			c.done++
		}
	}
	p.tell(func() { p.watcher.Waiting(activity, c.done, c.total) })
}

func (t *task) waitingFor() string {
	if t.phase == postponed || t.wait.Activity == "" {
		return t.call.Postponed
	}
	return t.wait.Activity
}
