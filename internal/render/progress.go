package render

import (
	"fmt"
	"io"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
)

// Progress tells of a run as it goes: on a terminal in one line that is drawn
// again and again, and elsewhere in plain lines. It is also a writer, through
// which other messages pass without garbling that line.
type Progress struct {
	out    io.Writer
	screen Screen

	mu       sync.Mutex
	status   string // the line now drawn on a terminal
	activity string // the last one told of elsewhere
	tenths   int    // and how far it had got
}

// NewProgress writes to out.
func NewProgress(out io.Writer, screen Screen) *Progress { return &Progress{out: out, screen: screen} }

// Ended implements apply.Watcher. The reasons come with the results, at the end.
func (g *Progress) Ended(step *plan.Step, outcome report.StepOutcome) {
	p := newPrinter(g.screen)
	p.entry(p.resultStyle(outcome.Result), string(outcome.Result), stepName(step))
	_, _ = io.WriteString(g, p.String())
}

// Progress implements apply.Watcher.
func (g *Progress) Progress(activity string, done, total int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	text := activity
	if total > 0 {
		text = fmt.Sprintf("%s: %d of %d", activity, done, total)
	}
	if g.screen.Width > 0 {
		g.draw(ansi.Truncate(text, g.screen.Width-1, "..."))
		return
	}
	// A log gets at most ten lines for each activity.
	tenths := 10 * done / max(1, total)
	if activity != g.activity || tenths > g.tenths {
		g.activity, g.tenths = activity, tenths
		fmt.Fprintln(g.out, text)
	}
}

// Connecting tells a terminal which controllers are being waited for.
func (g *Progress) Connecting(controllers []string) {
	if g.screen.Width > 0 {
		g.Progress("Connecting to "+juju.List(controllers), 0, 0)
	}
}

// Reading tells how many models have been read. A log is spared it unless there are many.
func (g *Progress) Reading(done, total int) {
	const many = 20
	if g.screen.Width > 0 || total >= many {
		g.Progress("Reading models", done, total)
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
