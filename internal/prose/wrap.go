package prose

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Wrap fills lines of at most width columns. It breaks only at white space, and never
// at a hyphen or within a long word, so that names and addresses can be copied whole.
// Each line but the first starts with hanging.
func Wrap(text string, width int, hanging string) []string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		switch {
		case line == "":
			line = word
		case ansi.StringWidth(line+" "+word) <= width:
			line += " " + word
		default:
			lines = append(lines, line)
			line = hanging + word
		}
	}
	return append(lines, line)
}
