package render

import (
	"cmp"
	"fmt"
	"slices"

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

// routes writes a matrix if the screen has room, and otherwise the routes that do not pass.
func (p *printer) routes(routes []doctor.RouteVerdict) {
	// A finding has named each route in use that fails.
	worthShowing := func(r doctor.RouteVerdict) bool {
		return p.Verbose || r.Status != finding.Pass && (!p.brief() || r.Relations == 0)
	}
	if !slices.ContainsFunc(routes, worthShowing) {
		return
	}
	p.section("Routes from consuming to offering controllers", len(routes))
	if m := matrix(routes); p.Markdown || m.fits(Screen{Width: cmp.Or(p.Width, pipedMatrixWidth)}) {
		p.table(m)
		return
	}
	listed := lists.Filter(routes, func(r doctor.RouteVerdict) bool { return p.Verbose || r.Status != finding.Pass })
	list(p, listed, func(route doctor.RouteVerdict) {
		p.arrow(verdictStyle(route.Status), route.Status.String(), route.Consumer.Name, route.Offerer.Name)
	})
	if passed := len(routes) - len(listed); passed > 0 {
		p.entry(good, finding.Pass.String(), prose.Count(passed, "route"))
	}
}

// matrix has a row for each consuming controller, and a column for each offering one.
func matrix(routes []doctor.RouteVerdict) *table {
	consumers := lists.Set(lists.Map(routes, func(r doctor.RouteVerdict) string { return r.Consumer.Name }))
	offerers := lists.Set(lists.Map(routes, func(r doctor.RouteVerdict) string { return r.Offerer.Name }))
	rows := lists.Map(consumers, func(consumer string) []cell {
		return append(plainCells(consumer), slices.Repeat([]cell{{faint, noRoute}}, len(offerers))...)
	})
	for _, r := range routes {
		text := r.Status.String()
		if r.Relations > 0 {
			text += fmt.Sprintf(" (%d)", r.Relations)
		}
		row, column := slices.Index(consumers, r.Consumer.Name), 1+slices.Index(offerers, r.Offerer.Name)
		rows[row][column] = cell{verdictStyle(r.Status), text}
	}
	return newTable(append([]string{matrixCorner}, offerers...), rows)
}
