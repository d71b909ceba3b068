package render

import (
	"slices"
	"strings"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// markdown is a report that is collected from a printer's calls, and written once its size is known.
type markdown struct {
	items []*item
	// section is the title under which items are being added, and block the diff or table. Either may be nil.
	section, block *frame
	// verdict is the index of the item that heads the report, or -1.
	verdict int
	// subtitle follows the verdict.
	subtitle string
}

// item is a list item, a paragraph, a table's row or a line of a diff.
type item struct {
	importance importance
	// parts are its title and then its paragraphs, as Markdown.
	parts          []string
	listed         bool
	section, block *frame
}

// frame is the text around a run of items. It is written only if one of them is.
type frame struct {
	head string
	// fence is set for a diff, and is longer than any run of backticks in it.
	fence string
}

func (f *frame) open() string {
	switch {
	case f == nil:
		return ""
	case f.fence == "":
		return f.head
	}
	return f.fence + "diff\n" + f.head
}

func (f *frame) close() string {
	switch {
	case f == nil:
		return ""
	case f.fence == "":
		return "\n"
	}
	return f.fence + "\n\n"
}

func (m *markdown) add(level importance, text string) *item {
	added := &item{importance: level, parts: []string{text}, section: m.section, block: m.block}
	m.items = append(m.items, added)
	return added
}

func (m *markdown) beginSection(title string) {
	m.section, m.block = &frame{head: "#### " + escapeMarkdown(title) + "\n\n"}, nil
}

// beginVerdict moves the next item to the top. An earlier verdict stays where it was written.
func (m *markdown) beginVerdict() { m.verdict, m.section, m.block = len(m.items), nil, nil }

func (m *markdown) entry(level importance, label, text string) {
	m.block = nil
	m.add(level, "- **"+escapeMarkdown(label)+"** "+escapeMarkdown(text)+"\n\n").listed = true
}

// paragraph stands by itself. Such text says what a report lacks, so it counts as a warning.
func (m *markdown) paragraph(text string) {
	m.block = nil
	m.add(warning, escapeMarkdown(text)+"\n\n")
}

// detail adds a paragraph to the latest list item.
func (m *markdown) detail(text string) { m.extend(escapeMarkdown(text)) }

func (m *markdown) commands(lines []string) {
	lines = lists.Map(lines, prose.Printable)
	fence := backticksAround(strings.Join(lines, "\n"), len("```"))
	m.extend(slices.Concat([]string{fence + "sh"}, lines, []string{fence})...)
}

func (m *markdown) extend(lines ...string) {
	if len(m.items) == 0 || !m.items[len(m.items)-1].listed {
		m.block = nil
		m.add(warning, strings.Join(lines, "\n")+"\n\n")
		return
	}
	latest := m.items[len(m.items)-1]
	latest.parts = append(latest.parts, "  "+strings.Join(lines, "\n  ")+"\n\n")
}

func (m *markdown) beginDiff(header string) {
	header = prose.Printable(header)
	m.block = &frame{head: header + "\n", fence: backticksAround(header, len("```"))}
}

func (m *markdown) endBlock() { m.block = nil }

func (m *markdown) diffLine(level importance, line string) {
	line = prose.Printable(line)
	m.block.fence = backticksAround(line, len(m.block.fence))
	m.add(level, line+"\n")
}

// row begins a table unless one is open.
func (m *markdown) row(level importance, header, cells []string) {
	if m.block == nil || m.block.fence != "" {
		m.block = &frame{head: tableRow(header) + strings.Repeat("| --- ", len(header)) + "|\n"}
	}
	m.add(level, tableRow(cells))
}

func tableRow(cells []string) string {
	// A table ends a cell at a bar even inside a code span.
	escape := func(cell string) string { return strings.ReplaceAll(escapeMarkdown(cell), "|", `\|`) }
	return "| " + strings.Join(lists.Map(cells, escape), " | ") + " |\n"
}

func (m *markdown) String() string {
	var out strings.Builder
	items := m.items
	if m.verdict >= 0 && m.verdict < len(items) {
		out.WriteString("### " + strings.Join(items[m.verdict].parts, ""))
		items = slices.Delete(slices.Clone(items), m.verdict, m.verdict+1)
	}
	out.WriteString(m.subtitle)
	shown := fit(items, maxMarkdown-out.Len()-roomForOmissions)
	out.WriteString(omissions(items, shown))
	var section, block *frame
	for _, it := range items {
		if shown[it] == 0 {
			continue
		}
		if it.block != block {
			out.WriteString(block.close())
		}
		if it.section != section {
			out.WriteString(it.section.open())
		}
		if it.block != block {
			out.WriteString(it.block.open())
		}
		section, block = it.section, it.block
		out.WriteString(strings.Join(it.parts[:shown[it]], ""))
	}
	out.WriteString(block.close())
	return strings.TrimRight(out.String(), "\n") + "\n"
}
