package sandbox

import (
	"container/heap"
	"crypto/rand"
	"strconv"
	"sync"
	"time"

	"juju-xrel/internal/sandbox/pki"
)

// world is everything that the simulated controllers know. Juju's workers are
// events on a queue, which runs up to the clock whenever someone looks.
//
// One lock guards it all. Replies are built under the lock and encoded after
// it, so a slice or map that may change later is replaced, never edited.
type world struct {
	mu    sync.Mutex
	clock func() time.Time
	// now is the time of the event or call being worked on.
	now    time.Time
	delays Delays
	// building holds while the scenario's past is played, which takes no time.
	building bool
	queue    eventQueue
	serial   int
	// stuck holds the workers that have failed and wait for a repair.
	stuck []func()

	sites       map[string]*site
	controllers map[string]*controller
	// hosts finds addresses by host:port. Two clusters may use the same one.
	hosts    map[string][]*address
	clusters map[string]*pki.Authority
	// roots stands for the public CAs.
	roots *pki.Authority
	// passes holds the macaroons issued for offers, by signature.
	passes  map[string]*pass
	secrets []string
	// dataPassword is what charms put in relation data.
	dataPassword string
	// generations counts how often each name has been given a UUID.
	generations map[string]int
}

type event struct {
	at     time.Time
	serial int
	run    func()
}

type eventQueue []event

func (q eventQueue) Len() int      { return len(q) }
func (q eventQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *eventQueue) Push(e any)   { *q = append(*q, e.(event)) }

func (q eventQueue) Less(i, j int) bool {
	return q[i].at.Before(q[j].at) || q[i].at.Equal(q[j].at) && q[i].serial < q[j].serial
}

func (q *eventQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// look runs f under the lock, on a world that has caught up with the clock.
func (w *world) look(f func()) {
	now := w.clock()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.runUntil(now)
	f()
}

func (w *world) runUntil(now time.Time) {
	if now.Before(w.now) {
		now = w.now
	}
	for len(w.queue) > 0 && !w.queue[0].at.After(now) {
		e := heap.Pop(&w.queue).(event)
		w.now = e.at
		e.run()
	}
	w.now = now
}

func (w *world) after(d time.Duration, run func()) {
	w.serial++
	heap.Push(&w.queue, event{w.now.Add(max(d, 0)), w.serial, run})
}

// await runs a failed worker again after the next repair. Its flag keeps it
// from waiting twice.
func (w *world) await(waiting *bool, run func()) {
	if !*waiting {
		*waiting = true
		w.stuck = append(w.stuck, func() { *waiting = false; run() })
	}
}

// repaired says that something has changed which a failed worker may need.
func (w *world) repaired() {
	for _, run := range w.stuck {
		w.after(w.delays.Retry, run)
	}
	w.stuck = nil
}

// newSecret returns a value that no client may print.
func (w *world) newSecret() string { return w.keepSecret(rand.Text()) }

func (w *world) keepSecret(secret string) string {
	w.secrets = append(w.secrets, secret)
	return secret
}

// successor gives a name a UUID that it has not had before, and that does not
// depend on the order in which other things were made.
func (w *world) successor(name string) string {
	w.generations[name]++
	return uuidOf(name, strconv.Itoa(w.generations[name]))
}
