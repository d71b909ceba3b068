package manifest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

const (
	// maxText is far above any name, and keeps a pasted certificate out of messages.
	maxText = 512
	// maxMergeDepth also ends a mapping that merges itself.
	maxMergeDepth = 100
)

// parser reads one file. It walks the YAML nodes itself, so that every value
// keeps its line and its spelling, and every expansion of an alias is paid for.
type parser struct {
	validIgnore             IgnoreValidator
	name, text              string
	nodeMarks               int // the punctuation in text that can start a key or a value
	size, values, relations int // so far, with aliases expanded
}

// entry is one key of a mapping with its value.
type entry struct {
	key   string
	line  int
	value *yaml.Node
}

// isNull does not trust a !!null tag, which would hide the text after it.
func isNull(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" && n.Style&yaml.TaggedStyle == 0
}

func target(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// kindOf describes a node without quoting it.
func kindOf(n *yaml.Node) string {
	n = target(n)
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n):
		return "nothing"
	default:
		return "plain text"
	}
}

// harmlessTags say only what the parser assumes anyway.
var harmlessTags = []string{"!!str", "!!int", "!!seq", "!!map", "!!merge"}

// visit follows an alias and counts the node against the limits.
func (p *parser) visit(n *yaml.Node) (*yaml.Node, error) {
	line := n.Line
	n = target(n)
	p.values++
	p.size += len(n.Value)
	switch {
	case p.values > maxValues:
		return nil, p.errorAt(line,
			"cannot read a manifest of more than %d keys and values, with aliases expanded", maxValues)
	case p.size > MaxSize:
		return nil, p.errorAt(line, "cannot read a manifest of more than %d MiB, with aliases expanded", MaxSize>>20)
	case n.Style&yaml.TaggedStyle != 0 && !slices.Contains(harmlessTags, n.ShortTag()):
		return nil, p.errorAt(n.Line, "cannot read a YAML tag (!): write the value itself")
	}
	return n, nil
}

// word reads a scalar as it is spelt, so that `no` and `1e3` stay names.
func (p *parser) word(n *yaml.Node, what string) (string, error) {
	n, err := p.visit(n)
	if err != nil {
		return "", err
	}
	text := strings.Trim(n.Value, " \t\n")
	switch {
	case n.Kind != yaml.ScalarNode:
		return "", p.errorAt(n.Line, "%s takes a single value, not %s", what, kindOf(n))
	case isNull(n) && text == "null":
		return "", p.errorAt(n.Line, `%s has no value: if null is a name, write "null" in quotes`, what)
	case isNull(n), text == "":
		return "", p.errorAt(n.Line, "%s has no value", what)
	case len(text) > maxText:
		return "", p.errorAt(n.Line, "%s is longer than %d bytes", what, maxText)
	case strings.ContainsRune(text, utf8.RuneError):
		return "", p.errorAt(n.Line, "%s is not valid text: save the file as UTF-8", what)
	case strings.Contains(text, "://"): // not quoted, since such an address can carry a password
		return "", p.errorAt(n.Line, "%s takes a Juju name, not a web or database address", what)
	}
	return text, nil
}

// scalar reads one value through parse.
func scalar[T any](p *parser, n *yaml.Node, what string, parse func(string) (T, error)) (value T, err error) {
	text, err := p.word(n, what)
	if err != nil {
		return value, err
	}
	value, err = parse(text)
	if err == nil {
		return value, nil
	}
	hint := ""
	if strings.Contains(text, ",") {
		hint = " (a list needs brackets: [a, b])"
	}
	return value, p.errorAt(target(n).Line, "%w%s", err, hint)
}

// items gives the items of a list. A single value stands for a list of one, and
// no value for an empty list, as when every item is commented out.
func (p *parser) items(n *yaml.Node) ([]*yaml.Node, error) {
	if !isNull(target(n)) && target(n).Kind != yaml.SequenceNode {
		return []*yaml.Node{n}, nil
	}
	sequence, err := p.visit(n)
	if err != nil {
		return nil, err
	}
	return sequence.Content, nil
}

// list reads each item of a list.
func list[T any](p *parser, n *yaml.Node, read func(*yaml.Node) (T, error)) ([]T, error) {
	items, err := p.items(n)
	if err != nil {
		return nil, err
	}
	var values []T
	for _, item := range items {
		value, err := read(item)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// scalars reads a list of values through parse.
func scalars[T any](p *parser, e entry, parse func(string) (T, error)) ([]T, error) {
	return list(p, e.value, func(n *yaml.Node) (T, error) { return scalar(p, n, "an item of "+e.key, parse) })
}

// entries lists a mapping's keys: its own first, then those it merges (<<) and
// does not override. A key that it gives twice is listed twice.
func (p *parser) entries(n *yaml.Node, depth int) ([]entry, error) {
	n, err := p.visit(n)
	if err != nil {
		return nil, err
	}
	if n.Kind != yaml.MappingNode {
		return nil, p.errorAt(n.Line, "a merge key (<<) takes a mapping or a list of mappings, not %s", kindOf(n))
	}
	if depth > maxMergeDepth {
		const format = "a mapping merges itself, or merge keys (<<) nest more than %d deep"
		return nil, p.errorAt(n.Line, format, maxMergeDepth)
	}
	var all []entry
	var merged *yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, err := p.visit(pair[0])
		switch {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			return nil, p.errorAt(key.Line, "a key must be a name, not %s: is a {{template}} unfilled?", kindOf(key))
		case key.ShortTag() != "!!merge":
			all = append(all, entry{key: key.Value, line: key.Line, value: pair[1]})
		case merged != nil:
			return nil, p.errorAt(key.Line, "the merge key (<<) is given twice: write <<: [*first, *second]")
		default:
			merged = pair[1]
		}
	}
	if merged == nil {
		return all, nil
	}
	sources, err := list(p, merged, func(n *yaml.Node) ([]entry, error) { return p.entries(n, depth+1) })
	if err != nil {
		return nil, err
	}
	taken := make(map[string]bool)
	own := all
	all = nil
	for _, source := range slices.Insert(sources, 0, own) {
		p.values += len(source) // each level of merging handles them again
		overridden := func(e entry) bool { return taken[e.key] }
		all = append(all, slices.DeleteFunc(slices.Clone(source), overridden)...)
		for _, e := range source {
			taken[e.key] = true
		}
	}
	return all, nil
}
