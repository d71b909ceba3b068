package main

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	picturePath     = "docs/refused-plan.svg"
	pictureScenario = "docs/scenarios/kubernetes.yaml"
	pictureCommand  = "plan k8s:db.postgresql-k8s maas:bench.sysbench"
	pictureColumns  = 80
	pictureRows     = 30
)

// TestPicture holds the README's picture to what the command prints today. "make picture" draws it again.
func TestPicture(t *testing.T) {
	r := newRig(t, readText(t, filepath.Join(checkout, pictureScenario)))
	terminal := func(sys *system) { sys.outWidth, sys.outHeight = pictureColumns, pictureRows }
	got, err := r.run(t.Context(), terminal, strings.Fields(pictureCommand)...)
	if err != nil || got.code != exitRefused || !colourCode.MatchString(got.stdout) {
		t.Fatalf("want a refusal in colour: %v\n%s", err, got)
	}
	drawn, path := drawTerminal("$ \x1b[1mjuju-xrel "+pictureCommand+"\x1b[0m\n"+got.stdout), filepath.Join(checkout, picturePath)
	if os.Getenv("UPDATE_PICTURE") != "" {
		if err := os.WriteFile(path, []byte(drawn), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if readText(t, path) != drawn {
		t.Errorf("%s is stale: run make picture", picturePath)
	}
}

var colourCode = regexp.MustCompile("\x1b\\[([0-9;]*)m")

// drawTerminal gives a terminal's text as SVG. A class is named after the ANSI code that it stands for.
func drawTerminal(text string) string {
	const columnWidth, lineHeight, margin = 8.4, 18, 16
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	columns := pictureColumns
	for _, line := range lines {
		columns = max(columns, utf8.RuneCountInString(colourCode.ReplaceAllString(line, "")))
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" xml:space="preserve">
<style>
text { font: 14px "DejaVu Sans Mono", Menlo, Consolas, monospace; fill: #d8dee4; white-space: pre }
.c1 { font-weight: bold } .c2 { opacity: 0.6 }
.c31 { fill: #ff7b72 } .c32 { fill: #7ee787 } .c33 { fill: #e3b341 } .c36 { fill: #76e3ea }
</style>
<rect width="100%%" height="100%%" rx="8" fill="#161b22"/>
`, float64(columns)*columnWidth+2*margin, len(lines)*lineHeight+2*margin)
	for i, line := range lines {
		spans := colourCode.ReplaceAllStringFunc(html.EscapeString(line), func(escape string) string {
			codes := colourCode.FindStringSubmatch(escape)[1]
			if codes == "0" {
				return "</tspan>"
			}
			return `<tspan class="c` + strings.ReplaceAll(codes, ";", " c") + `">`
		})
		fmt.Fprintf(&svg, "<text x=\"%d\" y=\"%d\">%s</text>\n", margin, margin+(i+1)*lineHeight-4, spans)
	}
	return svg.String() + "</svg>\n"
}
