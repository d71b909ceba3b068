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

	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
)

// maxString is far more than is kept of any text from a controller, and room for a chain of certificates.
const maxString = 64 << 10

// stringValue is a variable that is stored as a JSON string.
type stringValue[T comparable] struct {
	variable *T
	format   func(*encoder, T) string
	parse    func(string) (T, error)
}

func (s stringValue[T]) empty() bool {
	var zero T
	return *s.variable == zero
}

func (s stringValue[T]) write(e *encoder) { e.token(jsontext.String(s.format(e, *s.variable))) }

func (s stringValue[T]) read(d *decoder) error {
	token, err := d.expect('"')
	if err != nil {
		return err
	}
	content := token.String()
	if len(content) > maxString {
		return fmt.Errorf("it is longer than %d bytes", maxString)
	}
	*s.variable, err = s.parse(content)
	return err
}

func verbatim[T ~string](_ *encoder, content T) string { return string(content) }

func stringer[T fmt.Stringer](_ *encoder, content T) string { return content.String() }

func printable[T ~string](content string) (T, error) { return T(prose.Printable(content)), nil }

// text is a word or an address that Juju chose.
func text[T ~string](variable *T) value { return stringValue[T]{variable, verbatim[T], printable[T]} }

// urlText is text that may have a URL in it, or repeat what was sent.
func urlText(variable *string) value {
	format := func(e *encoder, content string) string { return e.redactor.withoutCredentials(content) }
	return stringValue[string]{variable, format, printable[string]}
}

// message is text that a charm or an operator wrote, and so may be anything.
func message(variable *string) value {
	format := func(e *encoder, content string) string { return e.redactor.plainWords(content) }
	return stringValue[string]{variable, format, printable[string]}
}

// certificate is PEM text. It is only ever compared, so it keeps its line breaks.
func certificate(variable *string) value {
	return stringValue[string]{variable, verbatim[string], func(content string) (string, error) { return content, nil }}
}

// nameSyntax is wider than Juju's grammars, which its own generated names and JAAS's users do
// not always fit. It admits nothing that a printed command could take for a flag or a second word.
var nameSyntax = regexp.MustCompile(`^([A-Za-z0-9_][A-Za-z0-9_.+@/'-]*)?$`)

const maxName = 320

// name is that of a model, an application, a unit, an endpoint, an offer or a user, or a UUID.
func name[T ~string](variable *T) value {
	return stringValue[T]{variable, verbatim[T], func(content string) (T, error) {
		if len(content) > maxName || !nameSyntax.MatchString(content) {
			return "", fmt.Errorf("%.80q is not a valid name", content)
		}
		return T(content), nil
	}}
}

// identifier is a name that cannot be empty.
func identifier[T ~string](variable *T) value {
	return required{checked{name(variable), func() error {
		if *variable == "" {
			return errors.New("the name is empty")
		}
		return nil
	}}}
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
	format := func(_ *encoder, constant T) string { return names[constant] }
	return stringValue[T]{variable, format, func(content string) (T, error) {
		for constant, known := range names {
			if known == content {
				return constant, nil
			}
		}
		return *variable, fmt.Errorf("%.80q is not one of %s", content, strings.Join(slices.Sorted(maps.Values(names)), ", "))
	}}
}

func timestamp(variable *time.Time) value {
	format := func(_ *encoder, t time.Time) string { return t.UTC().Format(time.RFC3339) }
	return stringValue[time.Time]{variable, format, func(content string) (time.Time, error) {
		parsed, err := time.Parse(time.RFC3339, content)
		if err != nil {
			return time.Time{}, fmt.Errorf("%.80q is not a time such as 2026-01-02T15:04:05Z", content)
		}
		return parsed.UTC(), nil
	}}
}

func subnet(variable *netip.Prefix) value {
	return stringValue[netip.Prefix]{variable, stringer[netip.Prefix], func(content string) (netip.Prefix, error) {
		parsed, err := netip.ParsePrefix(content)
		if err != nil {
			return netip.Prefix{}, fmt.Errorf("%.80q is not a CIDR", content)
		}
		return parsed, nil
	}}
}

func release(variable *juju.Version) value {
	return stringValue[juju.Version]{variable, stringer[juju.Version], juju.ParseVersion}
}

type flagValue struct{ variable *bool }

func flag(variable *bool) value { return flagValue{variable} }

func (f flagValue) empty() bool { return !*f.variable }

func (f flagValue) write(e *encoder) { e.token(jsontext.Bool(*f.variable)) }

func (f flagValue) read(d *decoder) error {
	token, err := d.json.ReadToken()
	switch {
	case err != nil:
		return err
	case token.Kind() != 't' && token.Kind() != 'f':
		return fmt.Errorf("it must be true or false, not %s", kindNames[token.Kind()])
	}
	*f.variable = token.Bool()
	return nil
}

type numberValue struct{ variable *int }

func number(variable *int) value { return numberValue{variable} }

func (n numberValue) empty() bool { return *n.variable == 0 }

func (n numberValue) write(e *encoder) { e.token(jsontext.Int(int64(*n.variable))) }

func (n numberValue) read(d *decoder) error {
	token, err := d.expect('0')
	if err != nil {
		return err
	}
	parsed, err := strconv.ParseInt(token.String(), 10, 32)
	if err != nil {
		return fmt.Errorf("%.80s is not a whole number of at most nine digits", token.String())
	}
	*n.variable = int(parsed)
	return nil
}
