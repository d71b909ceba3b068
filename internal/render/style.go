package render

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/prose"
)

// importance says what stays in a report that is too long.
type importance int

const (
	routine importance = iota
	success
	change
	warning
	removal
	failure
)

// style is what a piece of text means, and how that looks on a terminal.
type style struct {
	importance importance
	// look is an ANSI style. The terminal's own sixteen colours are the ones that suit its background.
	look ansi.Style
}

var (
	plain   = style{}
	strong  = plain.bold()
	faint   = style{look: ansi.Style{}.Faint()}
	heading = style{look: coloured(ansi.Cyan)}

	good    = style{success, coloured(ansi.Green)}
	caution = style{warning, coloured(ansi.Yellow)}
	bad     = style{failure, coloured(ansi.Red)}

	creating = style{change, coloured(ansi.Green)}
	updating = style{change, coloured(ansi.Yellow)}
	removing = style{removal, coloured(ansi.Red)}
)

func coloured(colour ansi.BasicColor) ansi.Style { return ansi.Style{}.ForegroundColor(colour) }

func (s style) bold() style {
	s.look = slices.Concat(ansi.Style{}.Bold(), s.look)
	return s
}

func (p *printer) paint(s style, text string) string {
	text = prose.Printable(text)
	if p.Colour && len(s.look) > 0 {
		return s.look.String() + text + "\x1b[0m"
	}
	return text
}

func verdictStyle(status finding.Status) style {
	switch status {
	case finding.Pass:
		return good
	case finding.Fail:
		return bad
	default:
		return caution
	}
}
