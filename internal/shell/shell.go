// Package shell writes command lines that are safe to paste.
package shell

import (
	"regexp"
	"strings"

	"juju-xrel/internal/prose"
)

// A leading '=' or '%' is left out because zsh expands the one and fish the other.
var plainWord = regexp.MustCompile(`^[A-Za-z0-9_@+:,./-][A-Za-z0-9_@%+=:,./-]*$`)

// Command joins words into one line that a POSIX shell reads back as those
// words, so that a name from a controller can never become shell syntax.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = prose.Printable(word)
		if !plainWord.MatchString(word) {
			// The backslash goes outside the quotes too, since fish reads it inside them.
			quoted[i] = "'" + shellEscapes.Replace(quoted[i]) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var shellEscapes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)
