package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"juju-xrel/internal/prose"
	"juju-xrel/internal/report"
)

// Events gives a line for each event, for a log.
func Events(events []report.Event) string {
	p := newPrinter(Screen{})
	for _, e := range events {
		label, text := string(e.Event), e.Name+after(": ", e.Error)
		switch e.Event {
		case report.EventUnread:
		case report.EventRead:
			text += " can be read again"
		case report.EventHealth:
			label, text = string(e.Health), e.Consumer+" -> "+e.Offer+after(":", e.Endpoint)
			if e.Previous != "" {
				text += " (was " + string(e.Previous) + ")"
			}
			text += after(": ", e.Detail)
		case report.EventFound:
			label, text = e.Check.Status, fmt.Sprintf("%s: %s: %s", e.Check.ID, e.Check.Subject, e.Check.Detail)
		case report.EventCleared:
			text = fmt.Sprintf("%s: %s", e.Check.ID, e.Check.Subject)
		}
		p.line(plain, "%s  %-*s%s", e.Time, labelWidth, label, text)
	}
	return p.String()
}

// Frame replaces what a terminal shows with a report. It cuts the top off one that is too tall,
// since such a report ends on its worst problem.
func Frame(screen Screen, report func(Screen) string, now time.Time, interval time.Duration) string {
	p := newPrinter(screen)
	p.line(faint, "Read at %s, and every %s. Ctrl-C ends.", now.Format(time.TimeOnly), interval)
	screen.Height = cmp.Or(screen.Height, usualHeight) - 1
	rows := strings.Split(ansi.Hardwrap(strings.TrimRight(report(screen), "\n"), screen.Width, true), "\n")
	// One row is for the cursor, and one for the count.
	if cut := len(rows) - max(1, screen.Height-2); cut > 1 {
		p.line(faint, "%s do not fit.", prose.Count(cut, "earlier line"))
		rows = rows[cut:]
	}
	return ansi.CursorHomePosition + ansi.EraseScreenBelow + p.String() + strings.Join(rows, "\n") + "\n"
}
