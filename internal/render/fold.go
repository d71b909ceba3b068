package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A terminal gets what fits its screen. A pipe, a file and --verbose get everything.

const (
	usualHeight = 24
	// rowsOfAnError is what the error of a controller that does not answer usually takes.
	rowsOfAnError = 2
	// maxListed is how many things of one kind get a line each.
	maxListed = 10
	// maxNamed is how many stand for a longer list.
	maxNamed = 2
)

// brevity is how much a report leaves out in order to fit a screen. No level drops a failure or its fix.
type brevity int

const (
	whole brevity = iota
	// brief names one thing of a kind, gives one way to do a fix, and only states a warning that stands beside a failure.
	brief
	// briefest only names such a warning, and leaves out why a finding matters and the blank lines.
	briefest
)

func (p *printer) folds() bool { return p.Width > 0 && !p.Verbose }

func (p *printer) brief() bool { return p.brevity >= brief }

// onOneScreen writes a report as briefly as it takes to fit, but no more briefly than limit.
// A report that cannot fit is turned round, so that what is most urgent stays on the screen.
func onOneScreen(screen Screen, limit brevity, write func(*printer)) string {
	for level := whole; level <= limit; level++ {
		p := newPrinter(screen)
		p.brevity = level
		write(p)
		if !p.folds() || p.fits() {
			return p.String()
		}
	}
	p := newPrinter(screen)
	p.brevity, p.scrolls = min(limit, brief), true
	write(p)
	return p.String()
}

// fits leaves a row for the prompt.
func (p *printer) fits() bool {
	rows := strings.Count(ansi.Hardwrap(p.String(), p.Width, true), "\n") + p.errorRows
	return rows < cmp.Or(p.Height, usualHeight)
}

// inScreenOrder takes items with the most urgent first, and puts that last if the report scrolls.
func inScreenOrder[T any](p *printer, items []T) []T {
	if p.scrolls {
		items = slices.Clone(items)
		slices.Reverse(items)
	}
	return items
}

// byUrgency writes the parts of a report, which are given with the most urgent first.
func (p *printer) byUrgency(parts ...func()) {
	for _, write := range inScreenOrder(p, parts) {
		write()
		p.gap()
	}
}

// shown says how many of a list of n are named.
func (p *printer) shown(n int) int {
	switch {
	case p.brief() && n > maxNamed:
		return 1
	case p.counts(n):
		return maxNamed
	}
	return n
}

// counts reports whether n lines that say nothing new give way to their count.
func (p *printer) counts(n int) bool { return p.folds() && n > maxListed }

// shortens reports whether a list of n is too long to be named in full.
func (p *printer) shortens(n int) bool { return p.shown(n) < n }

// list writes the items that there is room for, and counts the rest.
func list[T any](p *printer, items []T, write func(T)) {
	shown := p.shown(len(items))
	for _, item := range items[:shown] {
		write(item)
	}
	if shown < len(items) {
		p.prose(faint, labelMargin, andMore(len(items)-shown))
	}
}

func andMore(n int) string { return fmt.Sprintf("and %d more, which --verbose lists", n) }

// countLine stands for a list that is left out.
func (p *printer) countLine(look style, label, count string) {
	p.entry(look, label, count+", which --verbose lists")
}
