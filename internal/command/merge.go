package command

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Merged gives the lines that mend several findings of one cause, with each sentence and each command once.
func Merged(ofEach [][]Fix) []Text {
	fixes := lists.Filter(slices.Concat(ofEach...), func(f Fix) bool { return !f.Remark })
	if len(ofEach) == 1 {
		return Texts(fixes...)
	}
	var repairs, others []Text
	for _, alike := range lists.GroupBy(fixes, func(f Fix) string { return f.Advice }) {
		if alike[0].Example {
			alike = alike[:1]
		}
		texts := lists.Distinct(Texts(alike...))
		if !alike[0].leadsWithRepair() {
			others = append(others, texts...)
			continue
		}
		// Every repair command comes before the lines that do the same by hand.
		runnable := lists.Filter(texts[1:], func(t Text) bool { return t.Kind == Runnable })
		byHand := lists.Filter(texts[1:], func(t Text) bool { return t.Kind != Runnable })
		repairs = slices.Concat(repairs, texts[:1], runnable, byHand)
	}
	return append(repairs, others...)
}

// ForWholeControllers gives a shorter way to do the repairs of many models. It is commented out, and asks first,
// since it may repair more than those fixes do.
func ForWholeControllers(fixes []Fix) []Text {
	ofOneModel := lists.Filter(fixes, func(f Fix) bool { return f.leadsWithRepair() && f.Scope.Offer == "" })
	if len(ofOneModel) == 0 {
		return nil
	}
	commands := lists.Map(ofOneModel, func(f Fix) Text {
		f.Scope, f.OmitYes = juju.Scope{Model: juju.ModelRef{Controller: f.Scope.Model.Controller}}, true
		return Text{CommentedOut, f.repairCommand().String()}
	})
	advice := Text{Sentence, "Or plan every repair on that controller, which may be more than these:"}
	return append([]Text{advice}, lists.Distinct(commands)...)
}

// Joined gives the fixes of the first of several findings that say the same. Each that is left to the reader's choice
// gets the commands of the others too, or it would cover only a part of what the finding affects.
func Joined(ofEach [][]Fix) []Fix {
	if len(ofEach) == 1 {
		return ofEach[0]
	}
	all := slices.Concat(ofEach...)
	return lists.Map(ofEach[0], func(f Fix) Fix {
		if !f.commentedOut() || f.Conditional || len(f.Steps) > 0 {
			return f
		}
		alike := lists.Filter(all, func(other Fix) bool { return other.Advice == f.Advice })
		commands := lists.FlatMap(alike, func(other Fix) []Line { return other.Commands })
		f.Commands = lists.DistinctBy(commands, Line.String)
		return f
	})
}
