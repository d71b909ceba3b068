package clients

// The ways in which people write a password or a token into a sentence. Where the wording could as well be that
// of a complaint about one, only a word that no sentence would have is taken out.

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

const (
	passwordLabels = `pass(?:word|wd|phrase|code)|(?:\b|_)(?:pass|pwd?|psk)|pwd|token|\bbearer`
	// otherLabels are also said of things that hold a secret, and have a name.
	otherLabels = `secret|cred(?:ential)?|cookie|(?:api|access|secret|private|auth|account|unseal|license|master|root)[-_ ]?key`
	// labelEnd is what may stand between a label and its separator, as in {\"passwords\": or "Unseal Key 1:".
	labelEnd = `s?(?:[-_ ]?(?:hash|value|content)|[-_]?\d+| \d\b|\(s\))?\\*["'\]*]*`
	// owner is the rest of a subject, as in "the password for user bob".
	owner  = `\s+(?:for|of)(?:\s+[^\s:=]+){1,3}?`
	verb   = `\s+(?:(?:is|was|are|has been)(?:\s+now|\s+still)?(?:\s+(?:re)?set to|\s+changed to)?|(?:re)?set to|changed to)(?::\s*|\s+)`
	quoted = `b?\\+"(?:[^\\]|\\[^"])*(?:\\+")?|b?"(?:[^"\\]|\\.)*"?|b?'(?:[^'\\]|\\.)*'?|` + "`[^`]*`?"
	value  = `(` + quoted + `|\S+)`
	// values also takes a list or an object whole.
	values = `(` + quoted + `|\[[^\]]*\]?\S*|\{[^}]*\}?\S*|\S+)`
)

// wording is one way to write a secret. Its pattern has one group, which is the secret if isSecret agrees.
type wording struct {
	pattern  *regexp.Regexp
	isSecret func(string) bool
}

func wordingOf(pattern string, isSecret func(string) bool) wording {
	return wording{regexp.MustCompile(pattern), isSecret}
}

// wordings is made on first use, since most runs meet no message that could have a secret.
var wordings = sync.OnceValue(func() []wording {
	const label = `(?i)(?:` + passwordLabels + `|` + otherLabels + `)` + labelEnd
	const password = `(?i)(?:` + passwordLabels + `)` + labelEnd
	always := func(string) bool { return true }
	return []wording{
		wordingOf(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$))`, always),
		// JSON web tokens, and the tokens of Vault, GitHub, GitLab and Slack.
		wordingOf(`\b(eyJ[\w-]{8,}\.[\w.-]+|(?:hv[sbr]\.|gh[pousr]_|github_pat_|glpat-|xox[abps]-)[\w-]{16,}|s\.[A-Za-z0-9]{24}\b)`, always),
		wordingOf(`(?i)\bauthorization\\*["']?\s*[:=]\s*\\*["']?(?:basic|bearer|token)\s+([^\s"'\\]+)`, always),
		wordingOf(`(?i)<[\w-]*(?:password|secret|token)>([^<]+)`, always),
		wordingOf(`(?i)\bidentified (?:with \w+ )?by\s+`+value, isQuotedOrOdd),
		wordingOf(`(?:^|\s)(?:-u|--user)[ =]?[\w.-]+:(\S+)`, always),
		wordingOf(`\b(?:mysql\w*|mariadb|sshpass)\s(?:.*?\s)?-p ?([^\s-]\S*)`, always),
		wordingOf(`(?i)--[\w-]*(?:password|passwd|pass|token|secret|api-key)\s+`+value, isNoComplaint),
		// Charms say "key" of the names in their settings and relation data, so that needs an equals sign.
		wordingOf(`(?:`+label+`|(?i)(?:key|\bauth)["']?)\s*(?::?=+>?|->)\s*`+values, always),
		wordingOf(label+`(?:\s*:\s*|(?:`+owner+`)?`+verb+`)`+values, isNoComplaint),
		wordingOf(password+`(?:`+owner+`\s*[:=]\s*|\s+(?:to\s+|-\s+)?)`+value, isQuotedOrOdd),
		wordingOf(password+owner+`\s*[:=]\s*(\S+)$`, isNoComplaint),
		wordingOf(`(?i)\b(?:credentials|creds|log ?in (?:with|as))\s+[\w.-]+ ?[:/] ?`+value, isQuotedOrOdd),
	}
})

// mayHaveSecret is a quick test that every wording passes.
var mayHaveSecret = regexp.MustCompile(`(?i)pass|pw|psk|token|bearer|secret|cred|cookie|key|auth|identified|log ?in|` +
	`eyJ|hv.\.|gh._|_pat_|glpat|xox|\bs\.|-[up]`)

func withoutPasswords(content string) string {
	if !mayHaveSecret.MatchString(content) {
		return content
	}
	for _, w := range wordings() {
		content = w.redact(content)
	}
	return content
}

func (w wording) redact(rest string) string {
	var kept strings.Builder
	for at := w.pattern.FindStringSubmatchIndex(rest); at != nil; at = w.pattern.FindStringSubmatchIndex(rest) {
		start, end := at[2], at[3]
		if candidate := rest[start:end]; w.isSecret(candidate) && !strings.HasPrefix(candidate, redacted) {
			kept.WriteString(rest[:start] + redacted)
			rest = rest[end:]
			continue
		}
		// What is no secret is searched again, since it may be the next label.
		start = max(start, 1)
		kept.WriteString(rest[:start])
		rest = rest[start:]
	}
	return kept.String() + rest
}

// complaint is how a message goes on that says how things are with a secret, and not what it is.
var complaint = regexp.MustCompile(`(?i)^(//.*|--.*|(not?|missing|invalid|incorrect|wrong|required|expired|empty|unset|unknown|` +
	`unavailable|unable|cannot|could|failed|permission|being|still|already|too|secret|ready|valid|set|available|needed|` +
	`pending|waiting|created|updated|rotated|revoked|stored|granted|denied|rejected|connection|timeout|timed|error|` +
	`about|expiring|out|in|is|must|and|or|to|the|an?)\W*)$`)

func isNoComplaint(candidate string) bool { return !complaint.MatchString(candidate) }

// isQuotedOrOdd is false for a word, a number, an address, and the name of a unit or a setting.
func isQuotedOrOdd(candidate string) bool {
	bare := strings.Trim(candidate, punctuation+":!?`\\")
	switch {
	case len(bare) < 4:
		return false
	case strings.ContainsAny(candidate[:1], "\"'`\\"):
		return true
	}
	hasLetter := strings.ContainsFunc(bare, unicode.IsLetter)
	isName := strings.ContainsAny(bare, "/:") && len(bare) < 20 || strings.Contains(bare, "://")
	return hasLetter && !isName && strings.ContainsAny(bare, "0123456789!#$%^&*+")
}
