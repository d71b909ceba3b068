package terraform

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"juju-xrel/internal/jsonfile"
)

// decoder walks JSON token by token. After its first error it reads nothing more, and gives zero values.
type decoder struct {
	json *jsonfile.Decoder
	err  error
	// These count towards maxKept and maxResources.
	kept, resources int
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// damaged is for JSON that Terraform would not write. what must not come from the file.
func (d *decoder) damaged(what string) {
	d.fail(fmt.Errorf("it is damaged near byte %d: %s", d.json.Offset(), what))
}

func (d *decoder) next() jsontext.Token {
	if d.err != nil {
		return jsontext.Token{}
	}
	token, err := d.json.Next()
	d.err = err
	return token
}

// peek gives the kind of the next token, and 0 if there is none.
func (d *decoder) peek() jsontext.Kind {
	if d.err != nil {
		return 0
	}
	return d.json.Peek()
}

// skip passes over a value.
func (d *decoder) skip() {
	if d.err == nil {
		d.err = d.json.Skip()
	}
}

// keep counts bytes that stay in memory.
func (d *decoder) keep(bytes int) {
	if d.kept += bytes; d.kept > maxKept {
		d.fail(errTooMuchKept)
	}
}

// keepText counts a text that stays in memory, and gives it back.
func (d *decoder) keepText(text string) string {
	d.keep(len(text))
	return text
}

// expect reports whether the next value is of that kind. A null is passed over, and anything else is damage.
func (d *decoder) expect(kind jsontext.Kind, complaint string) bool {
	found := d.peek()
	if found == kind {
		return true
	}
	d.next()
	if found != 'n' {
		d.damaged(complaint)
	}
	return false
}

// object calls read with each key. That must read or skip the value.
func (d *decoder) object(read func(key string)) {
	if !d.expect('{', "an object was expected") {
		return
	}
	d.next()
	for d.err == nil && d.peek() != '}' {
		if key := d.next(); d.err == nil {
			read(key.String())
		}
	}
	d.next()
}

// member reads the value of one key of an object, and skips the others.
func (d *decoder) member(wanted string, read func()) {
	d.object(func(key string) {
		if key == wanted {
			read()
		} else {
			d.skip()
		}
	})
}

// list calls read for each item. That must read or skip it.
func (d *decoder) list(read func()) {
	if !d.expect('[', "a list was expected") {
		return
	}
	d.next()
	for d.err == nil && d.peek() != ']' {
		read()
	}
	d.next()
}

// text reads a string of the document's own structure.
func (d *decoder) text() string {
	if !d.expect('"', "a string was expected") {
		return ""
	}
	text := d.scalar()
	if len(text) > maxText {
		d.damaged("an address or a reference is too long")
	}
	return text
}

// scalar reads a string, a number or a boolean as text.
func (d *decoder) scalar() string {
	token := d.next()
	if d.err != nil {
		return ""
	}
	text := token.String()
	if len(text) > maxText {
		// It is no name, and this much of it shows that.
		text = strings.Clone(text[:maxText+1])
	}
	return text
}

func (d *decoder) isTrue() bool {
	found := d.peek() == 't'
	d.skip()
	return found
}

func (d *decoder) expectEnd() {
	if d.err != nil {
		return
	}
	_, err := d.json.Next()
	_, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil, isSyntax:
		d.err = errors.New("something follows the end of its JSON: give one document, and nothing else " +
			"(with the setup-terraform action, set terraform_wrapper: false)")
	case !errors.Is(err, io.EOF):
		d.err = err
	}
}

// explain words the decoder's error. The library's own words would quote the file.
func (d *decoder) explain(want Kind) error {
	if limit, past := errors.AsType[jsonfile.LimitError](d.err); past {
		return limit
	}
	if errors.Is(d.err, io.ErrUnexpectedEOF) || errors.Is(d.err, io.EOF) {
		return fmt.Errorf("it is cut short after %d bytes: run %s again", d.json.Taken(), showCommand(want))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](d.err); ok {
		const format = "it is not valid JSON at byte %d: give the output of %s, unedited"
		return fmt.Errorf(format, syntax.ByteOffset+1, showCommand(want))
	}
	if cause := errors.Unwrap(d.err); cause != nil {
		return cause // that of a failed read
	}
	return d.err
}
