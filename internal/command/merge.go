package command

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Remark is a fix that offers none.
func Remark(format string, args ...any) Fix {
	return Fix{Advice: fmt.Sprintf(format, args...), Remark: true}
}

// LogFix points to a model's log.
func LogFix(model juju.ModelRef) Fix {
	return Fix{Advice: "The log may say more:", Commands: []Line{DebugLog(model)}, Example: true}
}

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

// ForWholeController has a fix that repairs one model repair all of its controller's. That command asks first.
func (f Fix) ForWholeController() Fix {
	if f.leadsWithRepair() && f.Scope.Offer == "" {
		f.Scope = juju.Scope{Model: juju.ModelRef{Controller: f.Scope.Model.Controller}}
		f.OmitYes, f.RepairOnly = true, true
	}
	return f
}

// WithoutByHand leaves out the juju commands that a fix's repair command stands for.
func (f Fix) WithoutByHand() Fix {
	f.RepairOnly = f.RepairOnly || f.leadsWithRepair()
	return f
}
