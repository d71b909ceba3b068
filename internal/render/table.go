package render

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// table is rows of cells, which are never cut.
type table struct {
	header []string
	rows   [][]cell
	widths []int
}

type cell struct {
	look style
	text string
}

const columnGap = 2

func plainCells(texts ...string) []cell {
	return lists.Map(texts, func(text string) cell { return cell{plain, text} })
}

func newTable(header []string, rows [][]cell) *table {
	t := &table{header: header, rows: rows, widths: lists.Map(header, cellWidth)}
	for _, row := range rows {
		for i, c := range row {
			t.widths[i] = max(t.widths[i], cellWidth(c.text))
		}
	}
	return t
}

// letOverflow keeps a few long cells of a column from padding every other row.
func (t *table) letOverflow(column int) {
	const longest = 40
	t.widths[column] = cellWidth(t.header[column])
	for _, row := range t.rows {
		if width := cellWidth(row[column].text); width <= longest {
			t.widths[column] = max(t.widths[column], width)
		}
	}
}

func cellWidth(text string) int { return ansi.StringWidth(prose.Printable(text)) }

func (t *table) fits(screen Screen) bool {
	total := -columnGap
	for _, width := range t.widths {
		total += width + columnGap
	}
	return screen.Width == 0 || total <= screen.Width
}

// table writes all the rows.
func (p *printer) table(t *table) {
	for _, row := range t.rows {
		p.tableRow(t, row)
	}
}

// tableRow writes one row, with the header if that is due. Its first cell says how important it is.
func (p *printer) tableRow(t *table, row []cell) {
	if p.Markdown {
		p.markdown.row(row[0].look.importance, t.header, lists.Map(row, func(c cell) string { return c.text }))
		return
	}
	if !p.tableBegun {
		p.tableBegun = true
		p.columns(lists.Map(t.header, func(title string) cell { return cell{strong, title} }), t.widths)
	}
	p.columns(row, t.widths)
}

func (p *printer) columns(row []cell, widths []int) {
	line := ""
	for i, c := range row {
		line += p.paint(c.look, c.text) + strings.Repeat(" ", max(0, widths[i]-cellWidth(c.text))+columnGap)
	}
	p.text.WriteString(strings.TrimRight(line, " ") + "\n")
}
