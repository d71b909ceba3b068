package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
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

const (
	// pipedMatrixWidth keeps a matrix readable in a file or a pager, where no width is known.
	pipedMatrixWidth = 120
	noRoute          = "."
	matrixCorner     = `From \ To`
)

// routes writes the matrix in words if the screen has room, and otherwise with one sign a route.
func (p *printer) routes(routes []doctor.RouteVerdict) {
	if len(routes) == 0 {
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
		p.matrixInSigns(m, width)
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

var routeSigns = map[finding.Status]string{finding.Pass: "+", finding.Warn: "!", finding.Fail: "X", finding.Unknown: "?"}

// matrixInSigns numbers the controllers, and goes on in a further block when the columns do not fit.
func (p *printer) matrixInSigns(m matrix, width int) {
	names := lists.Set(slices.Concat(m.consumers, m.offerers))
	digits := len(strconv.Itoa(len(names)))
	number := func(name string) string { return fmt.Sprintf("%*d", digits, slices.Index(names, name)+1) }
	margin := digits + 1 + slices.Max(lists.Map(m.consumers, cellWidth))
	// Numbers that have no room side by side are written downwards.
	column := digits + 1
	if margin+column*len(m.offerers) > width {
		column = len(" X")
	}
	for offerers := range slices.Chunk(m.offerers, max(1, (width-margin)/column)) {
		p.columnNumbers(lists.Map(offerers, number), margin, column)
		for _, consumer := range m.consumers {
			label := number(consumer) + " " + consumer
			line := p.paint(plain, label) + strings.Repeat(" ", margin-cellWidth(label))
			for _, offerer := range offerers {
				sign := noRoute
				if route, judged := m.routes[[2]string{consumer, offerer}]; judged {
					sign = routeSigns[route.Status]
				}
				line += strings.Repeat(" ", column-1) + p.paint(m.style(consumer, offerer), sign)
			}
			p.text.WriteString(line + "\n")
		}
	}
	p.prose(plain, "", "+ pass, ! warn, X fail, ? unknown, . not checked. "+
		"Each column is headed by its controller's number.")
	rowless := lists.Filter(m.offerers, func(name string) bool { return !slices.Contains(m.consumers, name) })
	if len(rowless) > 0 {
		keys := lists.Map(rowless, func(name string) string { return strings.TrimSpace(number(name)) + "=" + name })
		p.prose(plain, "", "With no row: "+prose.List(keys)+".")
	}
}

// columnNumbers takes numbers that are padded to one length.
func (p *printer) columnNumbers(numbers []string, margin, column int) {
	perLine := column - 1
	for start := 0; start < len(numbers[0]); start += perLine {
		parts := lists.Map(numbers, func(number string) string { return number[start : start+perLine] })
		line := strings.Repeat(" ", margin+1) + strings.Join(parts, " ")
		p.line(strong, "%s", strings.TrimRight(line, " "))
	}
}
