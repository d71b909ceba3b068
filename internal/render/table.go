package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"juju-xrel/internal/prose"
)

// table is rows of cells, which are never cut.
type table struct {
	header []string
	rows   [][]string
	widths []int
}

const columnGap = 2

func newTable(header []string, rows [][]string) *table {
	t := &table{header: header, rows: rows, widths: make([]int, len(header))}
	for _, row := range slices.Concat([][]string{header}, rows) {
		for i, cell := range row {
			t.widths[i] = max(t.widths[i], cellWidth(cell))
		}
	}
	return t
}

// letOverflow keeps a few long cells of a column from padding every other row.
func (t *table) letOverflow(column int) {
	const longest = 40
	t.widths[column] = cellWidth(t.header[column])
	for _, row := range t.rows {
		if width := cellWidth(row[column]); width <= longest {
			t.widths[column] = max(t.widths[column], width)
		}
	}
}

func cellWidth(cell string) int { return ansi.StringWidth(prose.Printable(cell)) }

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
		p.tableRow(t, row, plain)
	}
}

// tableRow writes one row, with the header if that is due. The style is for its first cell.
func (p *printer) tableRow(t *table, row []string, look style) {
	if p.Markdown {
		p.markdown.row(look.importance, t.header, row)
		return
	}
	if !p.tableBegun {
		p.tableBegun = true
		p.columns(strong, strong, t.header, t.widths)
	}
	p.columns(look, plain, row, t.widths)
}

func (p *printer) columns(first, rest style, cells []string, widths []int) {
	line := p.paint(first, cells[0])
	for i, cell := range cells[1:] {
		line += strings.Repeat(" ", max(0, widths[i]-cellWidth(cells[i]))+columnGap) + p.paint(rest, cell)
	}
	p.text.WriteString(strings.TrimRight(line, " ") + "\n")
}
