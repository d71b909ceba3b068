package snapshot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"juju-xrel/internal/sealed"
)

const redacted = "[redacted]"

// shortestSecret keeps a password of a letter or two from blanking those letters everywhere.
const shortestSecret = 4

// redactor keeps secrets out of free text.
type redactor struct{ known *strings.Replacer }

func newRedactor(secrets []sealed.Bytes) redactor {
	var known []string
	for _, secret := range secrets {
		if content := string(secret.Open()); len(content) >= shortestSecret {
			known = append(known, content)
		}
	}
	// One secret may begin with another.
	slices.SortFunc(known, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range known {
		pairs = append(pairs, secret, redacted)
	}
	return redactor{strings.NewReplacer(pairs...)}
}

var (
	// userInfo runs to the last @ of a word, since a password may hold any character.
	userInfo = regexp.MustCompile(`(://)\S*@|[^\s:/"'(]+:[^\s/]\S*@`)
	urlQuery = regexp.MustCompile(`(://[^\s?]*\?)[^\s"]+`)
	// labelled is what follows a word that announces a secret.
	labelled = regexp.MustCompile(`(?i)((?:pass(?:word|wd|phrase)?|pwd|token|secret|key|credentials?)` +
		`["']?(?:\s*[:=]\s*|\s+(?:is|was|set to)\s+)|\bbearer\s+)("[^"]*"?|'[^']*'?|\S+)`)
	// plainPart is a run of letters and digits that is a word, a small number, a term
	// such as k8s or x509, or part of an IPv6 address.
	plainPart = regexp.MustCompile(`^(\p{Lu}?[\p{Ll}\p{Lo}]{1,19}|[A-Z]{1,10}s?|([A-Z][a-z]{2,12}){1,3}[A-Z]{0,3}|` +
		`[A-Z]{1,2}[a-z]{1,12}[A-Z]{0,3}|\d{1,5}[a-zA-Z]{0,3}|[A-Za-z]{1,3}\d{1,3}s?|[0-9a-f]{1,4})$`)
	uuidSyntax = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	word       = regexp.MustCompile(`\S+`)
)

// withoutCredentials drops the user, password and query of each URL, and the secrets that the client itself holds.
func (r redactor) withoutCredentials(content string) string {
	if strings.ContainsAny(content, "@?") {
		content = userInfo.ReplaceAllString(content, "$1")
		content = urlQuery.ReplaceAllString(content, "${1}"+redacted)
	}
	return r.known.Replace(content)
}

// plainWords also drops what is labelled as a secret, and every word that does not read as one of a
// language. Nobody can list what a secret looks like, so this lists what a word looks like.
func (r redactor) plainWords(content string) string {
	content = labelled.ReplaceAllString(r.withoutCredentials(content), "${1}"+redacted)
	return word.ReplaceAllStringFunc(content, func(candidate string) string {
		separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		for part := range strings.FieldsFuncSeq(uuidSyntax.ReplaceAllString(candidate, ""), separates) {
			if !plainPart.MatchString(part) {
				return redacted
			}
		}
		return candidate
	})
}
