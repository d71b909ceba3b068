package clients

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/sealed"
)

// message is what a charm or an operator wrote, and so may hold a password. Only a redactor makes it fit to keep.
type message string

const (
	redacted = "[redacted]"
	// A secret shorter than this, such as "admin", is taken out only where it is a whole word of a message.
	shortestSecret = 8
	punctuation    = `"'().,;`
)

// redactor keeps secrets out of the text that comes from controllers.
type redactor struct {
	long  *strings.Replacer
	short []string
}

func newRedactor(secrets []sealed.Bytes) *redactor {
	r := &redactor{}
	// One secret may begin with another.
	slices.SortFunc(secrets, func(a, b sealed.Bytes) int { return cmp.Compare(len(b.Open()), len(a.Open())) })
	var pairs []string
	for _, secret := range secrets {
		if content := string(secret.Open()); len(content) >= shortestSecret {
			pairs = append(pairs, content, redacted)
		} else if content != "" {
			r.short = append(r.short, content)
		}
	}
	r.long = strings.NewReplacer(pairs...)
	return r
}

// redactor knows the secrets of the client store. It is made on first use, once the run's names are loaded.
func (p *Pool) redactor() *redactor {
	r := p.knownSecrets.Load()
	if r == nil {
		r = newRedactor(p.config.Store.Secrets())
		p.knownSecrets.Store(r)
	}
	return r
}

var (
	word = regexp.MustCompile(`\S+`)
	// urlUser runs to the last @ of a word, since a password may hold any character.
	urlUser   = regexp.MustCompile(`(://)\S*@|[^\s:/"'(]+:[^\s/]\S*@`)
	userInURL = regexp.MustCompile(`://[^\s/]*@`)
	urlQuery  = regexp.MustCompile(`(://[^\s?]*\?)[^\s"]+`)
	// externalOffer has the shape of user:password@host, and is controller:user@domain/model.offer.
	externalOffer = regexp.MustCompile(`^[^:@]+:[\w.+-]+@(external/|[\w.-]+/[a-z0-9-]+\.[a-z])`)
	// labelled has a word that announces a secret, what separates the two, and the secret.
	labelled = regexp.MustCompile(`(?i)(pass(?:word|wd|phrase)|\bpass|_pass|pwd|token|secret|credentials?|` +
		`(?:api|access|secret|private|auth)[-_ ]?key|key\b|\bbearer)(["']?\s*[:=]\s*|\s+(?:is|was|set to)\s+|\s+)` +
		`("[^"]*"?|'[^']*'?|\S+)`)
	// complaint is how a message goes on that says what is wrong with a secret, and not what it is.
	complaint = regexp.MustCompile(`(?i)^(//.*|(not?|missing|invalid|incorrect|wrong|required|expired|empty|unset|` +
		`unknown|unavailable|unable|cannot|could|failed|permission|being|still|already|too|secret)\W*)$`)
)

// clean takes out labelled secrets, the credentials in URLs and the store's own secrets, and makes the rest readable.
func (r *redactor) clean(raw message) string {
	if raw == "" {
		return ""
	}
	content := word.ReplaceAllStringFunc(r.long.Replace(string(raw)), r.cleanWord)
	// A secret is taken out before the text is cut, or half of it could stay.
	return readable(withoutLabelled(content))
}

// cleanError takes out only what is sure to be a credential, since an error has our own words too.
func (r *redactor) cleanError(err error) string {
	return readable(userInURL.ReplaceAllString(r.long.Replace(err.Error()), "://"))
}

func (r *redactor) cleanWord(candidate string) string {
	if bare := strings.Trim(candidate, punctuation); slices.Contains(r.short, bare) {
		return strings.Replace(candidate, bare, redacted, 1)
	}
	if !strings.ContainsAny(candidate, "@?") || externalOffer.MatchString(candidate) {
		return candidate
	}
	return urlQuery.ReplaceAllString(urlUser.ReplaceAllString(candidate, "$1"), "${1}"+redacted)
}

func withoutLabelled(content string) string {
	var kept strings.Builder
	for at := labelled.FindStringSubmatchIndex(content); at != nil; at = labelled.FindStringSubmatchIndex(content) {
		label, separator, value := content[at[2]:at[3]], content[at[4]:at[5]], content[at[6]:at[7]]
		kept.WriteString(content[:at[6]])
		// What is no secret is searched again, since it may be the next label.
		content = content[at[6]:]
		if announcesSecret(strings.ToLower(label), strings.TrimSpace(separator), value) {
			kept.WriteString(redacted)
			content = content[len(value):]
		}
	}
	return kept.String() + content
}

func announcesSecret(label, separator, value string) bool {
	switch {
	case strings.HasSuffix(separator, "="):
		return true
	case separator == "":
		return label == "bearer"
	}
	// Charms say "key" of the names in their settings and relation data.
	return label != "key" && !complaint.MatchString(value)
}
