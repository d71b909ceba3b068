package clients

import (
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/state"
)

// maxNestedValue bounds a value that is parsed as JSON or YAML. Larger ones are dashboards.
const maxNestedValue = 1 << 20

// A password can look like a host, so a value is taken for one only if its key or its form says so.
var (
	passwordKey = regexp.MustCompile(`(?i)pass|pwd|subnets`)
	// secretKey is outranked by hostKey and serviceKey, as in auth-host and token_endpoint.
	secretKey  = regexp.MustCompile(`(?i)secret|token|key|cert|cred|auth`)
	hostKey    = regexp.MustCompile(`(?i)^[\w./-]*(host|host[-_]?name|fqdn|address|addresse|addr|(^|[-_])ip)s?$`)
	serviceKey = regexp.MustCompile(
		`(?i)^[\w./-]*(endpoint|url|uri|server|target|broker|controller|service(-name)?)s?$`)

	hostName    = regexp.MustCompile(`^(?i)([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z]([a-z0-9-]{0,61}[a-z0-9])?\.?$`)
	machineName = regexp.MustCompile(`^juju-[0-9a-f]{6}-\d+(-(lxd|kvm)-\d+)?$`)
	urlStart    = regexp.MustCompile(`^(?i)[a-z][a-z0-9+.:-]*://`)
	nextURL     = regexp.MustCompile(`(?i)[,\s]+([a-z][a-z0-9+.-]*://)`)
	// libpqStart and libpqSetting read PostgreSQL's "host=db password='two words'".
	libpqStart   = regexp.MustCompile(`^\w+=`)
	libpqSetting = regexp.MustCompile(`(\w+)=('(?:\\.|[^'])*(?:'|$)|(?:\\.|\S)*)`)
	yamlStart    = regexp.MustCompile(`(?m)^\s*(- |[\[{'"]|[\w./-]+:(\s|$))`)
)

// expectation is what a value's key, or its place in a URL, says of it.
type expectation int

const (
	// anyValue is a host only if it has a form that little else has.
	anyValue expectation = iota
	// service is a host unless it is a bare word, as a Juju endpoint's name is.
	service
	certainHost
)

func expectationOf(key string) expectation {
	switch {
	case hostKey.MatchString(key):
		return certainHost
	case serviceKey.MatchString(key):
		return service
	}
	return anyValue
}

// keyedHost is a host with the innermost key that holds it.
type keyedHost struct{ key, host string }

// field gives the key only if it is the top-level one or names an address. Any other is part of the value.
func (h keyedHost) field(topLevel string) string {
	if h.key != topLevel && expectationOf(h.key) == anyValue {
		return ""
	}
	return h.key
}

// keyedHostsIn finds the hosts in one value of relation data, which charms often fill with JSON or YAML.
func keyedHostsIn(key string, value any) (hosts []keyedHost) {
	expected := expectationOf(key)
	if passwordKey.MatchString(key) || expected == anyValue && secretKey.MatchString(key) {
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			hosts = append(hosts, keyedHostsIn(key, inner)...)
		}
	case map[any]any:
		for key, inner := range value {
			hosts = append(hosts, keyedHostsIn(fmt.Sprint(key), inner)...)
		}
	case []any:
		for _, inner := range value {
			hosts = append(hosts, keyedHostsIn(key, inner)...)
		}
	case string:
		if inner, nested := parseNested(value); nested {
			return keyedHostsIn(key, inner)
		}
		for _, host := range hostsInText(strings.TrimSpace(value), expected) {
			hosts = append(hosts, keyedHost{key, host})
		}
	}
	return hosts
}

func parseNested(value string) (inner any, nested bool) {
	if len(value) > maxNestedValue {
		return nil, true
	}
	if !yamlStart.MatchString(value) {
		return nil, false
	}
	if err := json.Unmarshal([]byte(value), &inner); err == nil {
		return inner, true
	}
	err := yaml.Unmarshal([]byte(value), &inner)
	// Plain text is YAML too, and comes back no shorter. So is [::1], as a list.
	text, plain := inner.(string)
	_, notAddress := netip.ParseAddr(strings.Trim(value, "[]"))
	return inner, err == nil && notAddress != nil && (!plain || len(text) < len(value))
}

func hostsInText(value string, expected expectation) (hosts []string) {
	switch {
	case urlStart.MatchString(value):
		for url := range strings.SplitSeq(nextURL.ReplaceAllString(value, "\x00$1"), "\x00") {
			hosts = append(hosts, hostsInURL(url)...)
		}
	case libpqStart.MatchString(value):
		for _, setting := range libpqSetting.FindAllStringSubmatch(value, -1) {
			if setting[1] == "host" || setting[1] == "hostaddr" {
				hosts = append(hosts, hostsInList(strings.Trim(setting[2], "'"), certainHost)...)
			}
		}
	case strings.Contains(value, "@"):
		// With no scheme to say that a host follows, user:p@ss must not give ss, nor user:p@ss.word ss.word.
		for address := range strings.SplitSeq(authority(value), ",") {
			if _, _, err := net.SplitHostPort(address); err == nil && expected != anyValue {
				hosts = append(hosts, hostsInList(address, service)...)
			}
		}
	case strings.ContainsAny(value, " \t\n"):
		// This is prose, unless every word of it is an address.
		for word := range strings.FieldsSeq(value) {
			found := hostsInList(word, expected)
			if len(found) == 0 || !strings.ContainsAny(word, ".:") && !strings.Contains(value, ",") {
				return nil
			}
			hosts = append(hosts, found...)
		}
	default:
		hosts = hostsInList(value, expected)
	}
	return hosts
}

func hostsInURL(url string) []string {
	scheme := urlStart.FindString(url)
	// A secret's URI has the shape of a URL, with a model's UUID for a host.
	if strings.EqualFold(scheme, "secret://") {
		return nil
	}
	addresses := authority(url[len(scheme):])
	// In user:pass,word with no host, what follows the comma is no host either.
	if first, _, _ := strings.Cut(addresses, ","); len(hostsInList(first, certainHost)) == 0 {
		return nil
	}
	return hostsInList(addresses, certainHost)
}

// authority gives the hosts and ports of a URL without its scheme. Charms do not
// always escape a password, so that an @ may end one, or lie inside one in the
// user part or in the query. Where that cannot be told, it gives nothing.
func authority(url string) string {
	at := strings.LastIndexByte(url, '@')
	if at < 0 {
		return upTo(url, "/?#; \t\n")
	}
	before := url[:at]
	start := upTo(before, "?&; \t\n")
	host, _, hasPath := strings.Cut(start, "/")
	hostAndPath := hasPath && !strings.Contains(start, "@") && len(hostsInList(host, certainHost)) > 0
	inQuery := start != before
	switch {
	case hostAndPath && inQuery:
		return host
	case hostAndPath || inQuery:
		return ""
	}
	return upTo(url[at+1:], "/?#; \t\n")
}

// upTo gives the text before the first of some characters.
func upTo(text, characters string) string {
	if end := strings.IndexAny(text, characters); end >= 0 {
		return text[:end]
	}
	return text
}

// hostsInList reads host, host:port or host:port/path, or several with commas between.
func hostsInList(list string, expected expectation) (hosts []string) {
	for address := range strings.SplitSeq(upTo(list, "?#;"), ",") {
		if _, err := netip.ParsePrefix(address); err == nil {
			continue
		}
		host, _, hasPath := strings.Cut(address, "/")
		bare, port, err := net.SplitHostPort(host)
		hasPort := err == nil
		if hasPort {
			if _, err := strconv.ParseUint(port, 10, 16); err != nil {
				return hosts // this may be user:password, which may go on past a comma
			}
			host = bare
		}
		// A unit's name is no host with a path.
		if hasPath && !hasPort && !strings.Contains(host, ".") {
			continue
		}
		if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
			if isHostIP(ip, hasPort, expected) {
				hosts = append(hosts, ip.WithZone("").String())
			}
		} else if isHostName(host, hasPort, expected) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// isHostIP tells an address from a version number.
func isHostIP(ip netip.Addr, hasPort bool, expected expectation) bool {
	local := ip.IsPrivate() || ip.IsLoopback() || ip.IsLinkLocalUnicast()
	return local || hasPort || expected != anyValue
}

func isHostName(name string, hasPort bool, expected expectation) bool {
	const longestName = 253
	if len(name) > longestName || !hostName.MatchString(name) {
		return false
	}
	class := state.ClassOfHost(name)
	local := class == state.ClusterName || class == state.Loopback && (hasPort || expected == service)
	machine := strings.HasSuffix(name, ".lxd") || machineName.MatchString(name)
	dotted := strings.Contains(name, ".")
	switch {
	case expected == certainHost || local || machine:
		return true
	case expected == service:
		return dotted || hasPort
	}
	return dotted && hasPort
}
