package command

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// Text is one line of a fix, as it is pasted into a shell.
type Text struct {
	Kind  TextKind
	Words string
}

// TextKind says whether a line is a sentence or a command, and whether pasting runs it.
type TextKind int

// The kinds of Text.
const (
	Sentence TextKind = iota
	Runnable
	CommentedOut
)

func (t Text) String() string {
	if t.Kind == Runnable {
		return t.Words
	}
	return "# " + t.Words
}

// Lines renders fixes for a shell, whole. Advice is a comment, and any other line can be pasted.
func Lines(fixes ...Fix) []string { return lists.Strings(Texts(fixes...)) }

// Texts gives the lines of fixes, beginning with those that the repair command can carry out.
func Texts(fixes ...Fix) []Text {
	led := lists.Filter(fixes, Fix.leadsWithRepair)
	others := lists.Filter(fixes, func(f Fix) bool { return !f.leadsWithRepair() })
	return lists.FlatMap(slices.Concat(led, others), Fix.texts)
}

func (f Fix) texts() []Text {
	var texts []Text
	if f.Advice != "" {
		texts = append(texts, Text{Sentence, prose.Printable(f.Advice)})
	}
	switch {
	case !f.leadsWithRepair():
	case slices.Contains(f.Manifest.Files, "-"):
		// Pasted, it would take the lines that follow for its manifest.
		texts = append(texts, Text{CommentedOut, f.repairCommand().String()})
	default:
		texts = append(texts, Text{Runnable, f.repairCommand().String()})
	}
	kind := Runnable
	switch {
	case f.RepairOnly:
		return texts
	case f.leadsWithRepair():
		// After the repair these would fail, or remove what it has just made.
		texts, kind = append(texts, Text{Sentence, "Or by hand:"}), CommentedOut
	case f.commentedOut():
		kind = CommentedOut
	}
	for _, line := range lists.Distinct(lists.Strings(f.AllCommands())) {
		texts = append(texts, Text{kind, line})
	}
	return texts
}
