package clients

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/lists"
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
	lists.Sort(secrets, func(a, b sealed.Bytes) int { return cmp.Compare(len(b.Open()), len(a.Open())) })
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
	// oracleLogin is user/password@host, with the port that tells it from a path with an external owner.
	oracleLogin = regexp.MustCompile(`\b\w+/[^\s/@]+@((//)?[\w.-]+:\d+)`)
)

// clean takes out labelled secrets, the credentials in URLs and the store's own secrets, and makes the rest readable.
func (r *redactor) clean(raw message) string {
	if raw == "" {
		return ""
	}
	content := word.ReplaceAllStringFunc(r.long.Replace(string(raw)), r.cleanWord)
	// A secret is taken out before the text is cut, or half of it could stay.
	return readable(withoutPasswords(content))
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
	candidate = oracleLogin.ReplaceAllString(candidate, "$1")
	return urlQuery.ReplaceAllString(urlUser.ReplaceAllString(candidate, "$1"), "${1}"+redacted)
}
