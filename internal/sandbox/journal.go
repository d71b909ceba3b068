package sandbox

import (
	"encoding/json"
	"slices"
	"sync"

	"juju-xrel/internal/sandbox/params"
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

// Fault is what Intercept does to a call. The zero value lets it through.
type Fault struct {
	kind faultKind
	err  params.Error
	// response is the reply of a Respond.
	response string
}

type faultKind int

const (
	noFault faultKind = iota
	failCall
	failItems
	dropBefore
	dropAfter
	hangBefore
	hangAfter
	nullLists
	emptyLists
	respond
)

// CallError refuses a call in its envelope.
func CallError(code, message string) Fault {
	return Fault{kind: failCall, err: params.Error{Code: code, Message: message}}
}

// ItemError refuses each item of a bulk call, and any other call in its envelope.
func ItemError(code, message string) Fault {
	return Fault{kind: failItems, err: params.Error{Code: code, Message: message}}
}

// TryAgain refuses a call as a busy controller does.
func TryAgain() Fault { return CallError(codeTryAgain, codeTryAgain) }

// DropBefore cuts the connection, and the call has no effect.
func DropBefore() Fault { return Fault{kind: dropBefore} }

// DropAfter lets the call take effect, and cuts the connection in place of the reply.
func DropAfter() Fault { return Fault{kind: dropAfter} }

// Hang leaves a call without effect or reply for as long as the connection
// lasts. Other calls on it, pings included, are still answered.
func Hang() Fault { return Fault{kind: hangBefore} }

// HangAfter lets the call take effect, and never replies.
func HangAfter() Fault { return Fault{kind: hangAfter} }

// NullLists lets the call take effect, and sends null for each list at the top of its reply.
func NullLists() Fault { return Fault{kind: nullLists} }

// EmptyLists is NullLists with [] for null.
func EmptyLists() Fault { return Fault{kind: emptyLists} }

// Respond sends a JSON text as the call's response, which no schema checks. The call has no effect.
func Respond(response string) Fault { return Fault{kind: respond, response: response} }

// journal records what clients do. It has a lock of its own, apart from the world's.
type journal struct {
	mu         sync.Mutex
	calls      []Call
	tallies    map[string]*tally
	violations []string
	intercept  func(Call) Fault
}

type tally struct {
	Stats
	open, inFlight int
}

func (j *journal) count(controller string, f func(*tally)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.tallies == nil {
		j.tallies = map[string]*tally{}
	}
	if j.tallies[controller] == nil {
		j.tallies[controller] = new(tally)
	}
	t := j.tallies[controller]
	f(t)
	t.PeakConnections, t.PeakCalls = max(t.PeakConnections, t.open), max(t.PeakCalls, t.inFlight)
}

// begin records a call, and returns the interceptor that is to see it.
func (j *journal) begin(c Call, login, overlapped bool) (intercept func(Call) Fault) {
	j.count(c.Controller, func(t *tally) {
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

func (j *journal) violation(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Contains(j.violations, text) {
		j.violations = append(j.violations, text)
	}
}

// Calls lists the calls so far, in order of arrival.
func (sb *Sandbox) Calls() []Call {
	sb.journal.mu.Lock()
	defer sb.journal.mu.Unlock()
	return slices.Clone(sb.journal.calls)
}

// Stats returns the counts so far, by controller.
func (sb *Sandbox) Stats() map[string]Stats {
	sb.journal.mu.Lock()
	defer sb.journal.mu.Unlock()
	stats := map[string]Stats{}
	for name, t := range sb.journal.tallies {
		stats[name] = t.Stats
	}
	return stats
}

// ResetCalls clears Calls and Stats.
func (sb *Sandbox) ResetCalls() {
	sb.journal.mu.Lock()
	defer sb.journal.mu.Unlock()
	sb.journal.calls = nil
	for _, t := range sb.journal.tallies {
		t.Stats = Stats{}
	}
}

// Intercept shows f each call before it is served; nil stops that. f is called
// from many goroutines, may block, and may call the sandbox's other methods.
func (sb *Sandbox) Intercept(f func(Call) Fault) {
	sb.journal.mu.Lock()
	defer sb.journal.mu.Unlock()
	sb.journal.intercept = f
}

// Violations lists the requests and replies that did not fit their release's schema.
func (sb *Sandbox) Violations() []string {
	sb.journal.mu.Lock()
	defer sb.journal.mu.Unlock()
	return slices.Clone(sb.journal.violations)
}
