package live

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

const hidden = "[redacted]"

var (
	pemBlock    = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]+-----.*?(-----END [A-Z ]+-----|$)`)
	secretValue = regexp.MustCompile(`(?i)((?:password|token|secret|secret-key|credentials|macaroons?|authorization)"?[ \t]*[:=][ \t]*)("(?:\\.|[^"\\])*"|[^\s].*)`)
	urlUser     = regexp.MustCompile(`://[^/\s]+@`)
	longBlob    = regexp.MustCompile(`[A-Za-z0-9+_=]{40,}`)
	uuid        = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	email       = regexp.MustCompile(`[\w.+-]+@[\w-]+(\.[\w-]+)*`)
	ipv4        = regexp.MustCompile(`\b\d{1,3}(\.\d{1,3}){3}\b`)
	ipv6        = regexp.MustCompile(`(?i)\b[0-9a-f]{1,4}(:[0-9a-f]{0,4}){2,7}`)
	// Without a port or a scheme a host name looks like "model.offer".
	hostName = regexp.MustCompile(`(?i)(://)([a-z][\w.-]*)|\b([a-z][\w-]*(?:\.[\w-]+)+)(:\d+\b)`)
)

// redactor takes secrets out of a log, and gives addresses, users and UUIDs
// pseudonyms. One value keeps one pseudonym, so the log can still be followed.
type redactor struct {
	secrets map[string]bool
	// words maps the names known beforehand to their kind.
	words  map[string]string
	given  map[string]string
	counts map[string]int
}

// newRedactor learns what is private from a client store and the environment.
func newRedactor(store string, getenv func(string) string) (*redactor, error) {
	r := &redactor{secrets: map[string]bool{}, words: map[string]string{}, given: map[string]string{}, counts: map[string]int{}}
	r.learn("client-secret", getenv("JUJU_CLIENT_SECRET"))
	r.learn("user", getenv("JUJU_CLIENT_ID"))
	r.words[getenv("HOME")] = "home"
	files, _ := filepath.Glob(filepath.Join(store, "cookies", "*.json"))
	for _, name := range []string{"controllers.yaml", "accounts.yaml", "bootstrap-config.yaml"} {
		files = append(files, filepath.Join(store, name))
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot learn what to redact: %w", err)
		}
		var root yaml.Node
		if yaml.Unmarshal(data, &root) != nil {
			return nil, fmt.Errorf("cannot learn what to redact: cannot parse %s", file)
		}
		r.walk("", &root)
	}
	return r, nil
}

func (r *redactor) walk(key string, node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		r.learn(key, node.Value)
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			r.walk(key, child)
		} else if i%2 == 1 {
			r.walk(node.Content[i-1].Value, child)
		}
	}
}

func (r *redactor) learn(key, value string) {
	switch key {
	case "password", "access-token", "service-account-token", "client-secret", "Value":
		r.secrets[value] = true
		// A cookie is sent decoded.
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && key == "Value" {
			r.secrets[string(decoded)] = true
		}
	case "user":
		if value != "admin" {
			r.words[value] = "user"
		}
	case "api-endpoints", "public-hostname", "public-dns-address":
		if host, _, err := net.SplitHostPort(value); err == nil {
			value = host
		}
		if net.ParseIP(value) == nil && !harmless(value) {
			r.words[value] = "host"
		}
	}
}

// harmless names are the same everywhere, and are what the checks are about.
func harmless(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".svc.cluster.local")
}

func (r *redactor) pseudonym(kind, value string) string {
	if r.given[value] == "" {
		r.counts[kind]++
		r.given[value] = fmt.Sprintf("<%s-%d>", kind, r.counts[kind])
	}
	return r.given[value]
}

func (r *redactor) redact(text string) string {
	text = pemBlock.ReplaceAllString(text, hidden)
	for _, secret := range longestFirst(r.secrets) {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	text = secretValue.ReplaceAllString(text, "${1}"+hidden)
	text = urlUser.ReplaceAllString(text, "://"+hidden+"@")
	text = longBlob.ReplaceAllString(text, hidden)
	text = uuid.ReplaceAllStringFunc(text, func(id string) string { return r.pseudonym("uuid", id) })
	text = email.ReplaceAllStringFunc(text, func(user string) string { return r.pseudonym("user", user) })
	text = ipv4.ReplaceAllStringFunc(text, r.address)
	text = ipv6.ReplaceAllStringFunc(text, r.address)
	text = hostName.ReplaceAllStringFunc(text, func(match string) string {
		m := hostName.FindStringSubmatch(match)
		if host := m[2] + m[3]; !harmless(host) {
			return m[1] + r.pseudonym("host", host) + m[4]
		}
		return match
	})
	for _, word := range longestFirst(r.words) {
		whole := regexp.MustCompile(`(^|\b|\s)` + regexp.QuoteMeta(word) + `\b`)
		if word[0] == '/' {
			whole = regexp.MustCompile(`()` + regexp.QuoteMeta(word) + `\b`)
		}
		if whole.MatchString(text) {
			text = whole.ReplaceAllString(text, "${1}"+r.pseudonym(r.words[word], word))
		}
	}
	return text
}

// address keeps the class of an IP address, on which findings depend.
func (r *redactor) address(text string) string {
	ip, err := netip.ParseAddr(text)
	if trimmed, ok := strings.CutSuffix(text, ":"); err != nil && ok {
		return r.address(trimmed) + ":" // The colon was punctuation.
	}
	switch {
	case err != nil || ip.IsLoopback() || ip.IsUnspecified():
		return text
	case ip.IsPrivate():
		return r.pseudonym("private-ip", ip.String())
	}
	return r.pseudonym("public-ip", ip.String())
}

// longestFirst stops a short value from breaking up a longer one that holds it.
func longestFirst[V any](set map[string]V) []string {
	keys := slices.SortedFunc(maps.Keys(set), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}
