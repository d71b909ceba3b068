// Package render words plans, results and progress for people.
package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"juju-xrel/internal/prose"
)

// Screen describes where text is going. The zero value is a pipe or a file.
type Screen struct {
	// Width is a terminal's. At zero nothing is wrapped, so that each sentence
	// stays on one line for grep and diff.
	Width  int
	Colour bool
	// Markdown is for a page or a comment. It goes with no width and no colour.
	Markdown bool
	// Verbose lists the steps of a plan that change nothing, and every healthy relation. Else they are counted.
	Verbose bool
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
	plain, good, bad, caution, heading, strong, faint lipgloss.Style
}

func newPrinter(screen Screen) *printer {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI)
	base := renderer.NewStyle()
	// The terminal's own sixteen colours are the ones that suit its background.
	colour := func(ansi lipgloss.ANSIColor) lipgloss.Style { return base.Foreground(ansi) }
	p := &printer{
		Screen: screen, plain: base,
		good: colour(2), bad: colour(1), caution: colour(3), heading: colour(6),
		strong: base.Bold(true), faint: base.Faint(true),
	}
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

// importance reads a style for what it means.
func (p *printer) importance(style lipgloss.Style) importance {
	switch style.GetForeground() {
	case p.bad.GetForeground():
		return failure
	case p.caution.GetForeground():
		return warning
	case p.good.GetForeground():
		return success
	}
	return routine
}

func (p *printer) paint(style lipgloss.Style, text string) string {
	text = prose.Printable(text)
	if p.Colour {
		return style.Render(text)
	}
	return text
}

// line writes one unbroken line.
func (p *printer) line(style lipgloss.Style, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	switch {
	case !p.Markdown:
		p.text.WriteString(p.paint(style, text) + "\n")
	case style.GetForeground() == p.heading.GetForeground():
		p.markdown.beginDiff(text)
	case p.markdown.inDiff():
		p.markdown.diffLine(p.importance(style), text)
	case strings.HasPrefix(text, indent):
		p.markdown.detail(text)
	default:
		p.markdown.paragraph(text)
	}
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
		p.line(p.strong, "%s", title)
	}
}

// beginVerdict comes before the sentence that ends a text, and that heads Markdown.
func (p *printer) beginVerdict() {
	p.gap()
	if p.Markdown {
		p.markdown.beginVerdict()
	}
}

// gap separates two parts, once there is a first.
func (p *printer) gap() {
	if p.Markdown {
		p.markdown.endBlock()
	}
	if text := p.text.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.text.WriteString("\n")
	}
}

// labelWidth is fixed, so that no line depends on the length of another.
const labelWidth = 10

// entry writes a label, and text that hangs beside it.
func (p *printer) entry(style lipgloss.Style, label, text string) {
	if p.Markdown {
		p.markdown.entry(p.importance(style), label, text)
		return
	}
	pad := strings.Repeat(" ", max(1, labelWidth-len(label)))
	for i, line := range p.wrap(text, len(label+pad)) {
		if i == 0 {
			p.text.WriteString(p.paint(style, label) + pad + line + "\n")
		} else {
			p.text.WriteString(strings.Repeat(" ", labelWidth) + line + "\n")
		}
	}
}

// indent sets explanations off from the diff, whose marks are in the first column.
const indent = "    "

// prose writes a paragraph, each line behind the margin.
func (p *printer) prose(style lipgloss.Style, margin, text string) {
	switch {
	case text == "":
	case p.Markdown && margin == "":
		p.markdown.paragraph(text)
	case p.Markdown:
		p.markdown.detail(text)
	default:
		for _, line := range p.wrap(text, len(margin)) {
			p.line(style, "%s%s", margin, line)
		}
	}
}

// fix writes lines that can be pasted into a shell as they stand: advice stays
// a comment when wrapped, and a command is never broken, even behind a #.
func (p *printer) fix(lines []string) {
	if len(lines) == 0 {
		return
	}
	if p.Markdown {
		p.markdown.commands(lines)
		return
	}
	p.line(p.plain, "%sFix:", indent)
	for _, line := range lines {
		advice, comment := strings.CutPrefix(line, "# ")
		switch {
		case !comment:
			p.line(p.strong, "%s  %s", indent, line)
		case isCommand(advice):
			p.line(p.plain, "%s  %s", indent, line)
		default:
			p.prose(p.plain, indent+"  # ", advice)
		}
	}
}

func isCommand(text string) bool {
	program, _, _ := strings.Cut(text, " ")
	return program == "juju" || program == "juju-xrel" || program == "kubectl"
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
	p.prose(p.plain, indent, text)
	return p.String()
}
