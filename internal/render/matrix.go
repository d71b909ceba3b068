package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

const (
	// pipedMatrixWidth keeps a matrix readable in a file or a pager, where no width is known.
	pipedMatrixWidth = 120
	noRoute          = "."
	matrixCorner     = `From \ To`
)

// matrix has a row for each consuming controller, and a column for each offering one.
type matrix struct {
	consumers, offerers []string
	routes              map[[2]string]doctor.RouteVerdict
}

func newMatrix(routes []doctor.RouteVerdict) matrix {
	m := matrix{routes: map[[2]string]doctor.RouteVerdict{}}
	for _, route := range routes {
		m.consumers, m.offerers = append(m.consumers, route.Consumer.Name), append(m.offerers, route.Offerer.Name)
		m.routes[[2]string{route.Consumer.Name, route.Offerer.Name}] = route
	}
	m.consumers, m.offerers = lists.Set(m.consumers), lists.Set(m.offerers)
	return m
}

// routes writes the matrix if the screen has room, and otherwise the routes that do not pass.
func (p *printer) routes(routes []doctor.RouteVerdict) {
	// A finding has named each route in use that fails.
	worthShowing := func(r doctor.RouteVerdict) bool {
		return p.Verbose || r.Status != finding.Pass && (!p.brief() || r.Relations == 0)
	}
	if !slices.ContainsFunc(routes, worthShowing) {
		return
	}
	p.section("Routes from consuming to offering controllers", len(routes))
	m := newMatrix(routes)
	words := m.inWords()
	width := cmp.Or(p.Width, pipedMatrixWidth)
	switch {
	case p.Markdown:
		p.table(words)
	case words.fits(Screen{Width: width}):
		p.matrixInWords(m, words)
	default:
		p.routeList(routes)
	}
}

func (m matrix) inWords() *table {
	rows := lists.Map(m.consumers, func(consumer string) []string {
		cells := lists.Map(m.offerers, func(offerer string) string {
			switch route, judged := m.routes[[2]string{consumer, offerer}]; {
			case !judged:
				return noRoute
			case route.Relations == 0:
				return route.Status.String()
			default:
				return fmt.Sprintf("%s (%d)", route.Status, route.Relations)
			}
		})
		return slices.Concat([]string{consumer}, cells)
	})
	return newTable(slices.Concat([]string{matrixCorner}, m.offerers), rows)
}

func (p *printer) matrixInWords(m matrix, words *table) {
	p.columns(strong, strong, words.header, words.widths)
	for i, consumer := range m.consumers {
		cells := words.rows[i]
		line := p.paint(plain, consumer)
		for j, offerer := range m.offerers {
			line += strings.Repeat(" ", words.widths[j]+columnGap-cellWidth(cells[j]))
			line += p.paint(m.style(consumer, offerer), cells[j+1])
		}
		p.text.WriteString(line + "\n")
	}
}

func (m matrix) style(consumer, offerer string) style {
	if route, judged := m.routes[[2]string{consumer, offerer}]; judged {
		return verdictStyle(route.Status)
	}
	return faint
}

func (p *printer) routeList(routes []doctor.RouteVerdict) {
	listed := lists.Filter(routes, func(r doctor.RouteVerdict) bool { return p.Verbose || r.Status != finding.Pass })
	list(p, listed, func(route doctor.RouteVerdict) {
		p.arrow(verdictStyle(route.Status), route.Status.String(), route.Consumer.Name, route.Offerer.Name)
	})
	if passed := len(routes) - len(listed); passed > 0 {
		p.entry(good, finding.Pass.String(), prose.Count(passed, "route"))
	}
}
