// Package render words plans, results and progress for people.
package render

import (
	"fmt"
	"strings"
	"time"

	"juju-xrel/internal/prose"
)

// Screen describes where text is going. The zero value is a pipe or a file.
type Screen struct {
	// Width is a terminal's. At zero nothing is wrapped, so that each sentence
	// stays on one line for grep and diff.
	Width int
	// Height is a terminal's, or zero if that is not known.
	Height int
	Colour bool
	// Markdown is for a page or a comment. It goes with no width and no colour.
	Markdown bool
	// Verbose lists all that is otherwise counted or folded.
	Verbose bool
	// AsOf is when the snapshot was taken that the whole report comes from; zero if it is live.
	AsOf time.Time
}

// proseWidth keeps sentences readable on a wide terminal.
const proseWidth = 100

// printer builds up text. All of it passes through prose.Printable, so that no
// message from a controller or charm can move the cursor or start a line.
type printer struct {
	text strings.Builder
	// markdown takes the place of text if the screen asks for it.
	markdown *markdown
	Screen
	brevity brevity
	// scrolls says that the report is taller than the screen, however brief.
	scrolls bool
	// tableBegun says that the header of the report's table has been written.
	tableBegun bool
	// errorRows is the room for an error that will follow the report on the screen.
	errorRows int
}

func newPrinter(screen Screen) *printer {
	p := &printer{Screen: screen}
	if screen.Markdown {
		p.markdown = &markdown{verdict: -1}
	}
	return p
}

func (p *printer) String() string {
	if p.Markdown {
		return p.markdown.String()
	}
	return p.text.String()
}

// line writes one unbroken line. In Markdown it is a paragraph.
func (p *printer) line(look style, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if p.Markdown {
		p.markdown.paragraph(text)
		return
	}
	p.text.WriteString(p.paint(look, text) + "\n")
}

// beginDiff writes the header of a run of diffLines.
func (p *printer) beginDiff(header string) {
	if p.Markdown {
		p.markdown.beginDiff(header)
		return
	}
	p.line(heading, "%s", header)
}

func (p *printer) diffLine(look style, text string) {
	if p.Markdown {
		p.markdown.diffLine(look.importance, text)
		return
	}
	p.line(look, "%s", text)
}

// part names a part of a report in Markdown. Text needs only the gap.
func (p *printer) part(title string) {
	p.gap()
	if p.Markdown {
		p.markdown.beginSection(title)
	}
}

// section is a part whose title is shown in text too, unless it has no entries.
func (p *printer) section(title string, entries int) {
	if entries == 0 {
		return
	}
	p.part(title)
	if !p.Markdown {
		p.line(strong, "%s", title)
	}
}

// beginVerdict comes before the sentence that ends a text, and that heads Markdown.
func (p *printer) beginVerdict() {
	p.gap()
	if p.Markdown {
		p.markdown.beginVerdict()
	}
	if p.brevity == briefest {
		p.prose(faint, "", "(Shortened to fit the screen. --verbose says more.)")
	}
	switch dated := AsOf(p.AsOf); {
	case p.AsOf.IsZero():
	case p.Markdown:
		p.markdown.subtitle = dated + "\n\n"
	default:
		p.prose(caution, "", dated)
	}
}

// gap separates two parts, once there is a first.
func (p *printer) gap() {
	if p.Markdown {
		p.markdown.endBlock()
	}
	if text := p.text.String(); text != "" && !strings.HasSuffix(text, "\n\n") && p.brevity < briefest {
		p.text.WriteString("\n")
	}
}

// labelWidth is fixed, so that no line depends on the length of another.
const labelWidth = 10

var labelMargin = strings.Repeat(" ", labelWidth)

// entry writes a label, and text that hangs beside it.
func (p *printer) entry(look style, label, text string) {
	if p.Markdown {
		p.markdown.entry(look.importance, label, text)
		return
	}
	pad := strings.Repeat(" ", max(1, labelWidth-len(label)))
	for i, line := range p.wrap(text, len(label+pad)) {
		if i == 0 {
			p.text.WriteString(p.paint(look, label) + pad + line + "\n")
		} else {
			p.text.WriteString(labelMargin + line + "\n")
		}
	}
}

// indent sets explanations off from the diff, whose marks are in the first column.
const indent = "    "

// prose writes a paragraph, each line behind the margin.
func (p *printer) prose(look style, margin, text string) {
	switch {
	case text == "":
	case p.Markdown && margin == "":
		p.markdown.paragraph(text)
	case p.Markdown:
		p.markdown.detail(text)
	default:
		for _, line := range p.wrap(text, len(margin)) {
			p.line(look, "%s%s", margin, line)
		}
	}
}

// wrap fits text beside a margin of that many columns.
func (p *printer) wrap(text string, margin int) []string {
	text = prose.Printable(text)
	if p.Width == 0 {
		return []string{text}
	}
	return prose.Wrap(text, min(p.Width, proseWidth)-margin, "")
}

// Paragraph indents text and fits it to the screen.
func Paragraph(screen Screen, text string) string {
	p := newPrinter(screen)
	p.prose(plain, indent, text)
	return p.String()
}

// after gives text behind its lead, or nothing if there is no text.
func after(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}
