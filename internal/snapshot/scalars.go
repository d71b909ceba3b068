package snapshot

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"juju-xrel/internal/jsonfile"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
)

// scalar is a variable that is stored as one JSON token, of one of the kinds.
type scalar[T comparable] struct {
	variable *T
	kinds    []jsontext.Kind
	format   func(T) jsontext.Token
	parse    func(string) (T, error)
}

func (s scalar[T]) empty() bool { return *s.variable == *new(T) }

func (scalar[T]) shape() *jsonfile.Shape { return nil }

func (s scalar[T]) write(e *encoder) { e.token(s.format(*s.variable)) }

func (s scalar[T]) read(d *decoder) error {
	token, err := d.expect(s.kinds...)
	if err != nil {
		return err
	}
	*s.variable, err = s.parse(d.shared(token.String()))
	return err
}

var stringKind, numberKind, flagKinds = []jsontext.Kind{'"'}, []jsontext.Kind{'0'}, []jsontext.Kind{'t', 'f'}

func stringValue[T comparable](variable *T, format func(T) string, parse func(string) (T, error)) value {
	token := func(content T) jsontext.Token { return jsontext.String(format(content)) }
	return scalar[T]{variable, stringKind, token, parse}
}

func verbatim[T ~string](content T) string { return string(content) }

func printable[T ~string](content string) (T, error) { return T(prose.Printable(content)), nil }

// text is a word or an address that Juju chose.
func text[T ~string](variable *T) value { return stringValue(variable, verbatim[T], printable[T]) }

// message is text that a charm or an operator wrote, and so may be anything.
func message(variable *string) value { return stringValue(variable, plainWords, printable[string]) }

// certificate is PEM text. It is only ever compared, so it keeps its line breaks.
func certificate(variable *string) value {
	return stringValue(variable, verbatim[string], func(content string) (string, error) { return content, nil })
}

// nameSyntax is wider than Juju's grammars, which its own generated names and JAAS's users do
// not always fit. It admits nothing that a printed command could take for a flag or a second word.
var nameSyntax = regexp.MustCompile(`^([A-Za-z0-9_][A-Za-z0-9_.+@/'-]*)?$`)

const maxName = 320

// name is that of a model, an application, a unit, an endpoint, an offer or a user, or a UUID.
func name[T ~string](variable *T) value { return stringValue(variable, verbatim[T], parseName[T]) }

func parseName[T ~string](content string) (T, error) {
	if len(content) > maxName || !nameSyntax.MatchString(content) {
		return "", fmt.Errorf("%.80q is not a valid name", content)
	}
	return T(content), nil
}

// identifier is a name that cannot be empty.
func identifier[T ~string](variable *T) value {
	return required{stringValue(variable, verbatim[T], parseIdentifier[T])}
}

func parseIdentifier[T ~string](content string) (T, error) {
	if content == "" {
		return "", errors.New("the name is empty")
	}
	return parseName[T](content)
}

// controllerName may be whatever the client store of the snapshot's maker allowed.
func controllerName(variable *string) value {
	return checked{text(variable), func() error {
		if *variable == "" || strings.HasPrefix(*variable, "-") {
			return fmt.Errorf("%.80q is not a valid controller name", *variable)
		}
		return nil
	}}
}

// enum is stored by name, so that the order of the constants can change.
func enum[T comparable](variable *T, names map[T]string) value {
	format := func(constant T) string { return names[constant] }
	return stringValue(variable, format, func(content string) (T, error) {
		for constant, known := range names {
			if known == content {
				return constant, nil
			}
		}
		return *variable, fmt.Errorf("%.80q is not one of %s", content, strings.Join(slices.Sorted(maps.Values(names)), ", "))
	})
}

func timestamp(variable *time.Time) value {
	format := func(t time.Time) string { return t.UTC().Format(time.RFC3339) }
	return stringValue(variable, format, func(content string) (time.Time, error) {
		parsed, err := time.Parse(time.RFC3339, content)
		if err != nil {
			return time.Time{}, fmt.Errorf("%.80q is not a time such as 2026-01-02T15:04:05Z", content)
		}
		return parsed.UTC(), nil
	})
}

func subnet(variable *netip.Prefix) value {
	return stringValue(variable, netip.Prefix.String, func(content string) (netip.Prefix, error) {
		parsed, err := netip.ParsePrefix(content)
		if err != nil {
			return netip.Prefix{}, fmt.Errorf("%.80q is not a CIDR", content)
		}
		return parsed, nil
	})
}

func release(variable *juju.Version) value {
	return stringValue(variable, juju.Version.String, juju.ParseVersion)
}

func flag(variable *bool) value {
	return scalar[bool]{variable, flagKinds, jsontext.Bool, strconv.ParseBool}
}

func number(variable *int) value {
	token := func(n int) jsontext.Token { return jsontext.Int(int64(n)) }
	return scalar[int]{variable, numberKind, token, func(content string) (int, error) {
		parsed, err := strconv.ParseInt(content, 10, 32)
		if err != nil {
			return 0, fmt.Errorf("%.80s is not a whole number of at most nine digits", content)
		}
		return int(parsed), nil
	}}
}
