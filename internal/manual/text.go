package manual

import (
	"path"
	"strings"

	"github.com/russross/blackfriday/v2"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

const (
	width  = 80
	indent = "  "
)

// writer builds up plain text. A link cannot be followed there, so the links are listed at the end.
type writer struct {
	text  strings.Builder
	links []string
}

func plainText(blocks []*blackfriday.Node) string {
	var w writer
	for _, block := range blocks {
		w.block(block)
		w.text.WriteString("\n")
	}
	if len(w.links) > 0 {
		w.text.WriteString("See also:\n")
	}
	for _, link := range lists.Set(w.links) {
		w.text.WriteString(indent + link + "\n")
	}
	return strings.TrimSpace(w.text.String())
}

func (w *writer) block(node *blackfriday.Node) {
	switch node.Type {
	case blackfriday.Heading:
		title := w.inline(node)
		w.text.WriteString(title + "\n" + strings.Repeat("-", len(title)) + "\n")
	case blackfriday.CodeBlock:
		for line := range strings.Lines(string(node.Literal)) {
			w.text.WriteString(indent + line)
		}
	case blackfriday.List:
		w.list(node, "")
	case blackfriday.Table:
		w.table(node)
	default:
		w.wrap("", "", w.inline(node))
	}
}

func (w *writer) list(list *blackfriday.Node, margin string) {
	for _, item := range children(list) {
		for _, part := range children(item) {
			if part.Type == blackfriday.List {
				w.list(part, margin+indent)
			} else {
				w.wrap(margin, indent, "- "+w.inline(part))
			}
		}
	}
}

// table puts each row's other cells under its first, since sentences do not fit side by side.
func (w *writer) table(table *blackfriday.Node) {
	titles := lists.Map(children(table.FirstChild.FirstChild), w.inline)
	labelled := len(titles) > 2
	if labelled {
		w.wrap("", "", titles[0]+":")
	} else {
		w.wrap("", "", strings.Join(titles, " / ")+":")
	}
	for _, row := range children(table.LastChild) {
		for column, cell := range lists.Map(children(row), w.inline) {
			switch {
			case column == 0:
				w.wrap(indent, "", cell)
			case labelled:
				w.wrap(indent+indent+indent, indent, titles[column]+": "+cell)
			default:
				w.wrap(indent+indent+indent, "", cell)
			}
		}
	}
}

func (w *writer) wrap(margin, hanging, text string) {
	for _, line := range prose.Wrap(text, width-len(margin), hanging) {
		w.text.WriteString(margin + line + "\n")
	}
}

// inline keeps the backticks around code, without which a word such as `no` would read as part of the sentence.
func (w *writer) inline(node *blackfriday.Node) string {
	switch node.Type {
	case blackfriday.Code:
		return "`" + string(node.Literal) + "`"
	case blackfriday.Link:
		w.links = append(w.links, linkTarget(string(node.Destination)))
	default:
	}
	return string(node.Literal) + strings.Join(lists.Map(children(node), w.inline), "")
}

// linkTarget gives the command that shows what a link leads to, or else its file.
func linkTarget(destination string) string {
	file, section, _ := strings.Cut(destination, "#")
	switch {
	case file == "", file == "checks.md" && section != "":
		return "juju-xrel help " + section
	case file == "checks.md", file == "manifest.md":
		return "juju-xrel help " + strings.TrimSuffix(file, ".md")
	}
	return path.Join("docs/reference", file)
}
