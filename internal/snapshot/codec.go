package snapshot

// The format is declared once, as values that are bound to the fields of a
// struct, and that declaration both writes and reads it. A field that no value
// is bound to cannot reach a file.

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"juju-xrel/internal/jsonfile"
	"juju-xrel/internal/lists"
)

// value ties a JSON value to the variable that it is written from and read into.
type value interface {
	// empty says that the key can be left out.
	empty() bool
	write(*encoder)
	read(*decoder) error
	// shape says where the tables are, so that a file's entries can be counted before any is built.
	shape() *jsonfile.Shape
}

type encoder struct {
	json    *jsontext.Encoder
	entries int
	// err is the first failure.
	err error
}

func (e *encoder) token(token jsontext.Token) {
	if e.err == nil {
		e.err = e.json.WriteToken(token)
	}
}

type decoder struct {
	json  *jsontext.Decoder
	texts map[string]string
}

// shared gives one copy of a text however often it comes, since a fleet's models repeat the same names.
func (d *decoder) shared(text string) string {
	if earlier, seen := d.texts[text]; seen {
		return earlier
	}
	d.texts[text] = text
	return text
}

var kindNames = map[jsontext.Kind]string{
	'{': "an object", '[': "a list", '"': "a string", '0': "a number", 't': "true", 'f': "false", 'n': "null",
}

// expect reads a token of one of the kinds.
func (d *decoder) expect(kinds ...jsontext.Kind) (jsontext.Token, error) {
	token, err := d.json.ReadToken()
	if err == nil && !slices.Contains(kinds, token.Kind()) {
		wanted := lists.Map(kinds, func(kind jsontext.Kind) string { return kindNames[kind] })
		err = fmt.Errorf("it must be %s, not %s", strings.Join(wanted, " or "), kindNames[token.Kind()])
	}
	return token, err
}

// each calls read for every entry of an object or a list.
func (d *decoder) each(open, end jsontext.Kind, read func() error) error {
	if _, err := d.expect(open); err != nil {
		return err
	}
	for d.json.PeekKind() != end {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := d.json.ReadToken()
	return err
}

// field is one key of an object.
type field struct {
	key   string
	value value
}

// object has the keys that it lists and no others.
type object []field

// required is a value whose key is never left out.
type required struct{ value }

func (required) empty() bool { return false }

func (o object) empty() bool {
	return !slices.ContainsFunc(o, func(f field) bool { return !f.value.empty() })
}

func (o object) write(e *encoder) {
	e.token(jsontext.BeginObject)
	for _, f := range o {
		if !f.value.empty() {
			e.token(jsontext.String(f.key))
			f.value.write(e)
		}
	}
	e.token(jsontext.EndObject)
}

func (o object) shape() *jsonfile.Shape {
	fields := map[string]*jsonfile.Shape{}
	for _, f := range o {
		fields[f.key] = f.value.shape()
	}
	return &jsonfile.Shape{Fields: fields}
}

var errUnknownKey = errors.New("there is no such key")

func (o object) read(d *decoder) error {
	seen := make([]bool, len(o))
	err := d.each('{', '}', func() error {
		token, err := d.expect('"')
		if err != nil {
			return err
		}
		key := token.String()
		i := slices.IndexFunc(o, func(f field) bool { return f.key == key })
		if i < 0 {
			return errUnknownKey
		}
		seen[i] = true
		return o[i].value.read(d)
	})
	for i, f := range o {
		if _, isRequired := f.value.(required); err == nil && isRequired && !seen[i] {
			err = fmt.Errorf("it lacks the key %q", f.key)
		}
	}
	return err
}

// checked is a value with a rule that is applied once it has been read. The rule may also complete it.
type checked struct {
	value
	rule func() error
}

func (c checked) read(d *decoder) error {
	if err := c.value.read(d); err != nil {
		return err
	}
	return c.rule()
}

type listValue[T any] struct {
	items *[]T
	bind  func(*T) value
}

func list[T any](items *[]T, bind func(*T) value) value { return listValue[T]{items, bind} }

// listOf is list in the form that fact and table take.
func listOf[T any](bind func(*T) value) func(*[]T) value {
	return func(items *[]T) value { return list(items, bind) }
}

func (l listValue[T]) empty() bool { return len(*l.items) == 0 }

func (l listValue[T]) shape() *jsonfile.Shape { return &jsonfile.Shape{Entry: l.bind(new(T)).shape()} }

func (l listValue[T]) write(e *encoder) {
	e.entries += len(*l.items)
	e.token(jsontext.BeginArray)
	for i := range *l.items {
		l.bind(&(*l.items)[i]).write(e)
	}
	e.token(jsontext.EndArray)
}

func (l listValue[T]) read(d *decoder) error {
	return d.each('[', ']', func() error {
		var item T
		err := l.bind(&item).read(d)
		*l.items = append(*l.items, item)
		return err
	})
}

type tableValue[K ~string, V any] struct {
	entries *map[K]V
	key     func(*K) value
	bind    func(*V) value
}

// table is an object whose keys are data.
func table[K ~string, V any](entries *map[K]V, key func(*K) value, bind func(*V) value) value {
	return tableValue[K, V]{entries, key, bind}
}

func (t tableValue[K, V]) empty() bool { return len(*t.entries) == 0 }

func (t tableValue[K, V]) shape() *jsonfile.Shape {
	return &jsonfile.Shape{Table: true, Entry: t.bind(new(V)).shape()}
}

func (t tableValue[K, V]) write(e *encoder) {
	e.entries += len(*t.entries)
	e.token(jsontext.BeginObject)
	for _, key := range slices.Sorted(maps.Keys(*t.entries)) {
		entry := (*t.entries)[key]
		t.key(&key).write(e)
		t.bind(&entry).write(e)
	}
	e.token(jsontext.EndObject)
}

func (t tableValue[K, V]) read(d *decoder) error {
	*t.entries = map[K]V{}
	return d.each('{', '}', func() error {
		var key K
		if err := t.key(&key).read(d); err != nil {
			return err
		}
		var entry V
		err := t.bind(&entry).read(d)
		(*t.entries)[key] = entry
		return err
	})
}
