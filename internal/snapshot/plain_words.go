package snapshot

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// plainPart is a run of letters and digits that is a word, a small number, a term
	// such as k8s or x509, or part of an IPv6 address.
	plainPart = regexp.MustCompile(`^(\p{Lu}?[\p{Ll}\p{Lo}]{1,19}|[A-Z]{1,10}s?|([A-Z][a-z]{2,12}){1,3}[A-Z]{0,3}|` +
		`[A-Z]{1,2}[a-z]{1,12}[A-Z]{0,3}|\d{1,5}[a-zA-Z]{0,3}|[A-Za-z]{1,3}\d{1,3}s?|[0-9a-f]{1,4})$`)
	uuidSyntax = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	word       = regexp.MustCompile(`\S+`)
)

// plainWords drops every word of a message that does not read as one of a language. The client has taken out
// what is marked as a secret, but a file may be sent to strangers, and nobody can list what a secret looks like.
func plainWords(content string) string {
	return word.ReplaceAllStringFunc(content, func(candidate string) string {
		separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		for part := range strings.FieldsFuncSeq(uuidSyntax.ReplaceAllString(candidate, ""), separates) {
			if !plainPart.MatchString(part) {
				return "[redacted]"
			}
		}
		return candidate
	})
}
