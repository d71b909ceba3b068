package terraform

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxSize bounds a file. The other limits bound the time and the memory that a file of that size can ask for.
const (
	MaxSize = 256 << 20
	// Terraform writes about one token for every twelve bytes.
	maxTokens = 30_000_000
	maxDepth  = 500
	// The library holds a whole token, and the key of every object that is open.
	maxToken = 32 << 20
	maxKey   = 64 << 10
	// maxText is far more than any name or address takes.
	maxText = 4 << 10
	// maxKept bounds what is decoded. It is enough for about 60,000 Juju resources.
	maxKept = 128 << 20
)

// What keeping a thing takes, roughly, beside the bytes of its texts.
const (
	costOfText     = 16
	costOfBlock    = 192
	costOfResource = 512
	costOfValue    = 96
)

var (
	errTooLarge      = fmt.Errorf("it is larger than %d MiB", MaxSize>>20)
	errTooManyTokens = fmt.Errorf("it has more than %d million keys and values", maxTokens/1_000_000)
	errTooDeep       = fmt.Errorf("it is nested more than %d levels deep", maxDepth)
	errLongToken     = fmt.Errorf("it has a value of more than %d MiB", maxToken>>20)
	errLongKey       = fmt.Errorf("it has a key of more than %d KiB", maxKey>>10)
	errTooMuchKept   = errors.New("it has too many Juju resources and references for one run: plan a part with -target")
	errTrailing      = errors.New("something follows the end of its JSON: give one document, and nothing else")
)

// limitedReader fails once it has given more than MaxSize.
type limitedReader struct {
	reader io.Reader
	size   int
}

func (l *limitedReader) Read(buffer []byte) (int, error) {
	n, err := l.reader.Read(buffer)
	l.size += n
	if l.size > MaxSize {
		return 0, errTooLarge
	}
	return n, err
}

// decoder walks JSON token by token. After its first error it reads nothing more, and gives zero values.
type decoder struct {
	input io.Reader
	json  *jsontext.Decoder
	err   error

	// given counts the bytes that the library has taken, and end is where the last token ended.
	given, end   int64
	tokens, kept int
}

func newDecoder(input io.Reader) *decoder {
	d := &decoder{input: input}
	// Looking for duplicates would keep every key. Bytes that are not UTF-8 cannot be part of a name.
	d.json = jsontext.NewDecoder(d, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return d
}

// Read feeds the library, and stops it in the middle of a token that is too long.
func (d *decoder) Read(buffer []byte) (int, error) {
	if d.given-d.end > maxToken {
		return 0, errLongToken
	}
	// The library scans a token anew after some reads, so a long one must not come in many small pieces.
	n, err := io.ReadFull(d.input, buffer)
	d.given += int64(n)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	if n > 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// damaged is for JSON that Terraform would not write. what must not come from the file.
func (d *decoder) damaged(what string) {
	d.fail(fmt.Errorf("it is damaged near byte %d: %s", d.end, what))
}

func (d *decoder) next() jsontext.Token {
	if d.err != nil {
		return jsontext.Token{}
	}
	token, err := d.json.ReadToken()
	start := d.end
	d.end = d.json.InputOffset()
	d.tokens++
	switch {
	case err != nil:
		d.err = err
	case d.tokens > maxTokens:
		d.err = errTooManyTokens
	case d.json.StackDepth() > maxDepth:
		d.err = errTooDeep
	case d.end-start > maxKey && d.afterKey():
		d.err = errLongKey
	}
	return token
}

func (d *decoder) afterKey() bool {
	kind, length := d.json.StackIndex(d.json.StackDepth())
	return kind == '{' && length%2 == 1
}

// peek gives the kind of the next token, and 0 if there is none.
func (d *decoder) peek() jsontext.Kind {
	if d.err != nil {
		return 0
	}
	return d.json.PeekKind()
}

// skip passes over a value.
func (d *decoder) skip() {
	depth := d.json.StackDepth()
	d.next()
	for d.err == nil && d.json.StackDepth() > depth {
		d.next()
	}
}

func (d *decoder) keep(cost int) {
	d.kept += cost
	if d.kept > maxKept {
		d.fail(errTooMuchKept)
	}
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
	d.keep(costOfText + len(text))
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
	_, err := d.json.ReadToken()
	_, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil, isSyntax:
		d.err = errTrailing
	case !errors.Is(err, io.EOF):
		d.err = err
	}
}

// explain words the decoder's error. The library's own words would quote the file.
func (d *decoder) explain(want Kind) error {
	for _, limit := range []error{errTooLarge, errLongToken} {
		if errors.Is(d.err, limit) {
			return limit
		}
	}
	if errors.Is(d.err, io.ErrUnexpectedEOF) || errors.Is(d.err, io.EOF) {
		return fmt.Errorf("it is cut short after %d bytes: run %s again", d.given, showCommand(want))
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
