package render

import (
	"strings"
	"testing"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
)

func TestAReportIsShortenedOnlyAsFarAsItMustBe(t *testing.T) {
	findings := lists.Map([]string{"first", "second"}, func(name string) finding.Finding {
		return finding.Finding{
			ID: "access", Status: finding.Fail, Subject: name, Detail: "it is broken", Why: "It matters.",
			Fixes: []command.Fix{{Commands: []command.Line{{"mend", name}}}},
		}
	})
	for _, test := range []struct {
		summary string
		screen  Screen
		limit   brevity
		whys    int
		top     string
	}{
		{"it fits", Screen{Width: 80}, briefest, 2, "first"},
		{"it fits without the reasons", Screen{Width: 80, Height: 9}, briefest, 0, "first"},
		{"it may not be shortened", Screen{Width: 80, Height: 9}, whole, 2, "second"},
		{"nothing makes it fit", Screen{Width: 80, Height: 5}, briefest, 2, "second"},
		{"with --verbose", Screen{Width: 80, Height: 5, Verbose: true}, briefest, 2, "first"},
		{"in a pipe", Screen{Height: 5}, briefest, 2, "first"},
	} {
		text := onOneScreen(test.screen, test.limit, func(p *printer) { p.findings(findings) })
		leads := strings.HasPrefix(text, "fail      access: "+test.top)
		if !leads || strings.Count(text, "Why:") != test.whys || strings.Count(text, "mend") != len(findings) {
			t.Errorf("%s:\n%s", test.summary, text)
		}
	}
}
