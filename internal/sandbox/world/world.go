// Package world is the simulated Juju: controllers, models, offers and relations,
// and the workers that act on them as the clock moves. It does no I/O.
//
// Build and State take care of locking. Anything else is used inside World.WithLock.
package world

import (
	"container/heap"
	"crypto/rand"
	"strconv"
	"sync"
	"time"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/pki"
	"juju-xrel/internal/sandbox/scenario"
)

// World is everything that the simulated controllers know. Juju's workers are
// events on a queue, which is run up to the clock before each read or change.
//
// One lock guards it all. Replies are built under the lock and encoded after
// it, so a slice or map that may change later is replaced, never edited.
type World struct {
	mu    sync.Mutex
	clock func() time.Time
	// Now is the time of the event or call being worked on.
	Now    time.Time
	Delays scenario.Delays
	// building holds while the scenario's past is played, which takes no time.
	building bool
	queue    eventQueue
	serial   int
	// failedWorkers holds the workers that have failed and wait for a repair.
	failedWorkers []func()

	Servers     map[string]*Server
	Controllers map[string]*Controller
	// Hosts finds addresses by host:port. Two clusters may use the same one.
	Hosts    map[string][]*Address
	clusters map[string]*pki.Authority
	// Roots stands for the public CAs.
	Roots *pki.Authority
	// macaroons holds the macaroons issued for offers, by signature.
	macaroons map[string]*offerMacaroon
	// Secrets are the values that no client may print.
	Secrets []string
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

func (q eventQueue) Len() int { return len(q) }

func (q eventQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }

func (q *eventQueue) Push(e any) { *q = append(*q, e.(event)) }

func (q eventQueue) Less(i, j int) bool {
	return q[i].at.Before(q[j].at) || q[i].at.Equal(q[j].at) && q[i].serial < q[j].serial
}

func (q *eventQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// WithLock runs f under the lock, on a world that has caught up with the clock.
func (w *World) WithLock(f func()) {
	now := w.clock()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.runUntil(now)
	f()
}

func (w *World) runUntil(now time.Time) {
	if now.Before(w.Now) {
		now = w.Now
	}
	for len(w.queue) > 0 && !w.queue[0].at.After(now) {
		e := heap.Pop(&w.queue).(event)
		w.Now = e.at
		e.run()
	}
	w.Now = now
}

func (w *World) after(d time.Duration, run func()) {
	w.serial++
	heap.Push(&w.queue, event{w.Now.Add(max(d, 0)), w.serial, run})
}

// retryAfterChange runs a failed worker again after the next change to the
// world. Its flag keeps it from waiting twice.
func (w *World) retryAfterChange(waiting *bool, run func()) {
	if !*waiting {
		*waiting = true
		w.failedWorkers = append(w.failedWorkers, func() {
			*waiting = false
			run()
		})
	}
}

// WakeFailedWorkers says that something has changed which a failed worker may need.
func (w *World) WakeFailedWorkers() {
	for _, run := range w.failedWorkers {
		w.after(w.Delays.Retry, run)
	}
	w.failedWorkers = nil
}

// NewSecret returns a value that no client may print.
func (w *World) NewSecret() string { return w.KeepSecret(rand.Text()) }

// KeepSecret adds a value to those that no client may print, and returns it.
func (w *World) KeepSecret(secret string) string {
	w.Secrets = append(w.Secrets, secret)
	return secret
}

// nextUUID gives a name a UUID that it has not had before, and that does not
// depend on the order in which other things were made.
func (w *World) nextUUID(name string) string {
	w.generations[name]++
	return naming.UUIDOf(name, strconv.Itoa(w.generations[name]))
}
