package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/report"
	"juju-xrel/internal/survey"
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

// StatusFrame is a status for Frame, with its total first.
func StatusFrame(screen Screen, s *survey.Survey) string {
	p := newPrinter(screen)
	p.prose(strong, "", statusTotal(s))
	p.gap()
	p.relationTable(s.Relations)
	p.leftOver(s)
	return p.String()
}

// DoctorFrame is a doctor's report for Frame, with its verdict first.
func DoctorFrame(screen Screen, e *doctor.Examination) string {
	return onOneScreen(screen, func(p *printer) {
		p.prose(strong, "", doctorVerdict(e)+" "+statusTotal(e.Survey))
		p.examination(e)
	})
}

// Frame replaces what a terminal shows with a report. It cuts the end off one that is
// too tall, since scrolling would hide the problems, which come first. A height of zero is no limit.
func Frame(screen Screen, height int, body string, now time.Time, interval time.Duration) string {
	p := newPrinter(screen)
	p.prose(faint, "", fmt.Sprintf("Read at %s, and every %s. Ctrl-C ends.", now.Format(time.TimeOnly), interval))
	rows := strings.Split(ansi.Hardwrap(strings.TrimRight(p.String()+body, "\n"), screen.Width, true), "\n")
	// One row is for the cursor, and one for the count.
	if kept := max(1, height-2); height > 0 && len(rows) > kept+1 {
		rows = append(rows[:kept], ansi.ResetStyle+"... and "+prose.Count(len(rows)-kept, "more line"))
	}
	return ansi.CursorHomePosition + ansi.EraseScreenBelow + strings.Join(rows, "\n") + "\n"
}
