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
	// held is the line of a read that is not yet slow, and release is the timer that draws it.
	held    string
	release *time.Timer
	// tenths holds, off a terminal, how far each activity had got when it was last told of.
	tenths map[string]int
	// ended counts the steps that have a result.
	ended int
	// slowCalls holds the calls that have been told of as slow.
	slowCalls map[string]bool
}

// manyItems is the least work that is counted off a terminal. Each step has its own line anyway.
const manyItems = 20

// How long a read goes on before a log is told of it, and before a terminal is.
const (
	slowRead           = 3 * time.Second
	slowReadOnTerminal = 1500 * time.Millisecond
)

// NewProgress writes to out.
func NewProgress(out io.Writer, screen Screen, now func() time.Time) *Progress {
	begun := now()
	slow := func() bool { return now().Sub(begun) >= slowRead }
	return &Progress{out: out, screen: screen, slow: slow, tenths: map[string]int{}, slowCalls: map[string]bool{}}
}

// Ended implements apply.Watcher. The reasons come with the results, at the end.
func (g *Progress) Ended(s step.Step, outcome apply.StepOutcome) {
	p := newPrinter(g.screen)
	g.ended++
	switch {
	case !p.counts(g.ended):
		p.entry(resultStyle(outcome.Result), string(outcome.Result), step.Name(s))
	case g.ended == maxListed+1:
		p.prose(faint, labelMargin, "and more, which are summed up at the end")
	default:
		return
	}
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
		g.drawIfSlow(g.statusLine("Connecting to "+prose.List(controllers), 0, 0))
	}
}

// Reading tells how many models have been read.
func (g *Progress) Reading(done, total int) {
	const activity = "Reading models"
	switch {
	case g.screen.Width > 0:
		g.drawIfSlow(g.statusLine(activity, done, total))
	case g.slow():
		g.Sending(activity, done, total)
	}
}

// drawIfSlow keeps a quick read from flickering. It takes a timer, since a read that hangs tells of nothing more.
func (g *Progress) drawIfSlow(status string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.status != "" || g.slow() {
		g.drawNow(status)
		return
	}
	g.held = status
	if g.release == nil {
		g.release = time.AfterFunc(slowReadOnTerminal, g.drawHeld)
	}
}

func (g *Progress) drawHeld() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.held != "" {
		g.drawNow(g.held)
	}
}

// drawNow draws a line in place of any that is held.
func (g *Progress) drawNow(status string) {
	if g.release != nil {
		g.release.Stop()
	}
	g.held, g.release = "", nil
	g.draw(status)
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
	if g.screen.Width > 0 {
		g.drawNow(g.statusLine(activity, done, total))
		return
	}
	// A log gets a line when an activity begins, and one for each tenth of it.
	tenths := 10 * done / max(1, total)
	if before, begun := g.tenths[activity]; !begun || tenths > before {
		g.tenths[activity] = tenths
		fmt.Fprintln(g.out, activity+countOf(done, total))
	}
}

// statusLine fits a terminal, since a line that wrapped could not be erased. The count is the last thing to go.
func (g *Progress) statusLine(activity string, done, total int) string {
	count, room := countOf(done, total), g.screen.Width-1
	return ansi.Truncate(ansi.Truncate(activity, room-len(count), "...")+count, room, "")
}

func countOf(done, total int) string {
	if total == 0 {
		return ""
	}
	return fmt.Sprintf(": %d of %d", done, total)
}

// Clear takes the line off a terminal.
func (g *Progress) Clear() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.drawNow("")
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
