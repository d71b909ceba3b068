package api

import (
	"encoding/json"
	"slices"
	"sync"
)

// Call is one request, logins and pings included.
type Call struct {
	// Controller is the bootstrap name of the controller, or the name of the JAAS.
	Controller string
	// Model is "owner/name", or empty on a connection to the controller.
	Model string
	// User is empty until the connection has logged in.
	User           string
	Facade, Method string
	Version        int
	// Params may hold a password or a macaroon.
	Params json.RawMessage
	// Changing means that the method is one that changes something. It says
	// nothing of whether this call did.
	Changing bool
}

// Name is "Facade.Method".
func (c Call) Name() string { return c.Facade + "." + c.Method }

// String leaves out the params.
func (c Call) String() string {
	if c.Model == "" {
		return c.Controller + " " + c.Name()
	}
	return c.Controller + ":" + c.Model + " " + c.Name()
}

// Stats counts what one controller has been asked.
type Stats struct {
	// Connections counts WebSockets. Calls includes Logins.
	Connections, Logins, Calls int
	// The peaks are the most that were open, or in flight, at once.
	PeakConnections, PeakCalls int
	// Overlapped means that two AddRelation calls were in flight in one model.
	Overlapped bool
}

// Journal records what clients do. It has a lock of its own, apart from the world's.
type Journal struct {
	mu         sync.Mutex
	calls      []Call
	counters   map[string]*counters
	violations []string
	intercept  func(Call) Fault
}

type counters struct {
	Stats
	open, inFlight int
}

func (j *Journal) count(controller string, f func(*counters)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.counters == nil {
		j.counters = map[string]*counters{}
	}
	if j.counters[controller] == nil {
		j.counters[controller] = new(counters)
	}
	t := j.counters[controller]
	f(t)
	t.PeakConnections, t.PeakCalls = max(t.PeakConnections, t.open), max(t.PeakCalls, t.inFlight)
}

// begin records a call, and returns the interceptor that is to see it.
func (j *Journal) begin(c Call, login, overlapped bool) (intercept func(Call) Fault) {
	j.count(c.Controller, func(t *counters) {
		j.calls, intercept = append(j.calls, c), j.intercept
		t.Calls++
		t.inFlight++
		t.Overlapped = t.Overlapped || overlapped
		if login {
			t.Logins++
		}
	})
	return intercept
}

func (j *Journal) violation(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Contains(j.violations, text) {
		j.violations = append(j.violations, text)
	}
}

// Calls lists the calls so far, in order of arrival.
func (j *Journal) Calls() []Call {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.calls)
}

// Stats returns the counts so far, by controller.
func (j *Journal) Stats() map[string]Stats {
	j.mu.Lock()
	defer j.mu.Unlock()
	stats := map[string]Stats{}
	for name, t := range j.counters {
		stats[name] = t.Stats
	}
	return stats
}

// Reset clears Calls and Stats.
func (j *Journal) Reset() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.calls = nil
	for _, t := range j.counters {
		t.Stats = Stats{}
	}
}

// Intercept shows f each call before it is served, with no lock held; nil stops that.
func (j *Journal) Intercept(f func(Call) Fault) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.intercept = f
}

// Violations lists the requests and replies that did not fit their release's schema.
func (j *Journal) Violations() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.violations)
}
