package render

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
)

// Progress tells of a run as it goes: on a terminal in one line that is drawn
// again and again, and elsewhere in plain lines. It is also a writer, through
// which other messages pass without garbling that line.
type Progress struct {
	out    io.Writer
	screen Screen
	// slow reports whether the run has lasted long enough for a log to need word of it.
	slow func() bool

	mu     sync.Mutex
	status string // the line now drawn on a terminal
	// tenths holds, off a terminal, how far each activity had got when it was last told of.
	tenths map[string]int
	// slowCalls holds the calls that have been told of as slow.
	slowCalls map[string]bool
}

// manyItems is the least work that is counted off a terminal. Each step has its own line anyway.
const manyItems = 20

// slowRead is how long a read goes on before a log is told of it.
const slowRead = 3 * time.Second

// NewProgress writes to out.
func NewProgress(out io.Writer, screen Screen, now func() time.Time) *Progress {
	begun := now()
	slow := func() bool { return now().Sub(begun) >= slowRead }
	return &Progress{out: out, screen: screen, slow: slow, tenths: map[string]int{}, slowCalls: map[string]bool{}}
}

// Ended implements apply.Watcher. The reasons come with the results, at the end.
func (g *Progress) Ended(s step.Step, outcome apply.StepOutcome) {
	p := newPrinter(g.screen)
	p.entry(resultStyle(outcome.Result), string(outcome.Result), step.Name(s))
	_, _ = io.WriteString(g, p.String())
}

// Sending implements apply.Watcher.
func (g *Progress) Sending(activity string, done, total int) {
	if g.screen.Width > 0 || total >= manyItems {
		g.tell(activity, done, total)
	}
}

// Waiting implements apply.Watcher.
func (g *Progress) Waiting(activity string, done, total int) { g.tell(activity, done, total) }

// Connecting tells a terminal which controllers are being waited for.
func (g *Progress) Connecting(controllers []string) {
	if g.screen.Width > 0 {
		g.tell("Connecting to "+prose.List(controllers), 0, 0)
	}
}

// Reading tells how many models have been read.
func (g *Progress) Reading(done, total int) {
	if g.screen.Width > 0 || g.slow() {
		g.Sending("Reading models", done, total)
	}
}

// namedSlowCalls bounds the lines that a controller which hangs on every model can cause.
const namedSlowCalls = 5

// SlowCall tells, once, of a call that is being waited for.
func (g *Progress) SlowCall(call string, limit time.Duration) {
	g.mu.Lock()
	told, earlier := g.slowCalls[call], len(g.slowCalls)
	g.slowCalls[call] = true
	g.mu.Unlock()
	switch {
	case told:
	case earlier < namedSlowCalls:
		fmt.Fprintf(g, "Waiting for an answer to %s, for up to %s (--call-timeout)\n", call, limit)
	case earlier == namedSlowCalls:
		fmt.Fprintln(g, "Waiting for answers to more calls")
	}
}

func (g *Progress) tell(activity string, done, total int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var count string
	if total > 0 {
		count = fmt.Sprintf(": %d of %d", done, total)
	}
	// A line that wrapped could not be erased. The count is the last thing to go.
	if room := g.screen.Width - 1; room >= 0 {
		g.draw(ansi.Truncate(ansi.Truncate(activity, room-len(count), "...")+count, room, ""))
		return
	}
	// A log gets a line when an activity begins, and one for each tenth of it.
	tenths := 10 * done / max(1, total)
	if before, begun := g.tenths[activity]; !begun || tenths > before {
		g.tenths[activity] = tenths
		fmt.Fprintln(g.out, activity+count)
	}
}

// Clear takes the line off a terminal.
func (g *Progress) Clear() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.draw("")
}

// Write puts whole lines above the one that is being drawn.
func (g *Progress) Write(lines []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	status := g.status
	g.draw("")
	defer g.draw(status)
	return g.out.Write(lines)
}

func (g *Progress) draw(status string) {
	if status != g.status {
		g.status = status
		fmt.Fprint(g.out, "\r"+ansi.EraseEntireLine+status)
	}
}
