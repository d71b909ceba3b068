package finding

import (
	"fmt"
	"testing"

	"juju-xrel/internal/command"
	"juju-xrel/internal/lists"
)

func TestProblemsGiveEachCauseOnce(t *testing.T) {
	grant := []command.Fix{{Commands: []command.Line{{"juju", "grant", "bob"}}, Risk: command.GivesAccess}}
	look := []command.Fix{{Commands: []command.Line{{"juju", "debug-log"}}}}
	for _, test := range []struct {
		summary string
		a, b    Finding
		want    string
	}{
		{"different words", Finding{}, Finding{}, "[[a] [b]]"},
		{"one cause", Finding{Cause: "x"}, Finding{Cause: "x"}, "[[a b]]"},
		{"one origin", Finding{Cause: "x", Origin: "o"}, Finding{Cause: "y", Origin: "o"}, "[[a b]]"},
		{"the gravest leads", Finding{Cause: "x", Status: Warn}, Finding{Cause: "x", Status: Fail}, "[[b a]]"},
		{"one grant mends both", Finding{Fixes: grant}, Finding{Fixes: grant}, "[[a b]]"},
		{"a shared log is no shared cause", Finding{Fixes: look}, Finding{Fixes: look}, "[[a] [b]]"},
		{"an ignored one hides no other", Finding{Cause: "x", Ignored: true}, Finding{Cause: "x"}, "[[a] [b]]"},
		{"a pass and a skipped check are none", Finding{Status: Pass}, Finding{Skipped: true}, "[]"},
		{"one is explained elsewhere", Finding{}, Finding{SameAs: "access"}, "[[a]]"},
	} {
		test.a.Subject, test.b.Subject = "a", "b"
		subjects := lists.Map(Problems([]Finding{test.a, test.b}), func(p Problem) []string {
			return lists.Map(p, func(f Finding) string { return f.Subject })
		})
		if got := fmt.Sprint(subjects); got != test.want {
			t.Errorf("%s: got %s, want %s", test.summary, got, test.want)
		}
	}
}
