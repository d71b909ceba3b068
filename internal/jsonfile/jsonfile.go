// Package jsonfile holds one of our JSON files to its limits before anything is built from it. A few bytes of JSON
// can stand for a whole model or step, so a limit that was applied while decoding would come gigabytes too late.
package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxEntries bounds the items of a file's lists and the rows of its tables, together.
const MaxEntries = 1_000_000

// ErrTooManyEntries is for a file past MaxEntries.
var ErrTooManyEntries = fmt.Errorf("it has more than %d entries", MaxEntries)

// TooLargeError is for a file past its format's size.
type TooLargeError struct{ MaxSize int }

func (e TooLargeError) Error() string { return fmt.Sprintf("it is larger than %d MiB", e.MaxSize>>20) }

// ErrNoObject is for a file that does not begin as a JSON object does.
var ErrNoObject = errors.New("it is not a JSON object")

// Shape says where a format has tables, which are objects whose keys are data. A nil Shape has none.
type Shape struct {
	// Table says that each member of this object is an entry.
	Table bool
	// Entry is the shape of a list's items or of a table's rows.
	Entry *Shape
	// Fields holds the shapes under the fixed keys of an object.
	Fields map[string]*Shape
}

// Under gives the shape of an object that has tables under one key only.
func Under(key string, shape *Shape) *Shape { return &Shape{Fields: map[string]*Shape{key: shape}} }

// Open reads a file, and gives its text in UTF-8 if that is within the limits. Whether it is sound JSON is
// left to the format's own decoder, which can say where it is not.
func Open(r io.Reader, maxSize int, shape *Shape) (io.Reader, error) {
	// PowerShell's redirection writes UTF-16 with a byte-order mark.
	text, err := readPieces(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSize)
	if err != nil {
		return nil, err
	}
	if err := text.checkBeginning(); err != nil {
		return nil, err
	}
	c := counter{json: jsontext.NewDecoder(text.reader(), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	if errors.Is(c.count(shape), ErrTooManyEntries) {
		return nil, ErrTooManyEntries
	}
	return text.reader(), nil
}

// pieces is a text. Each piece can be freed once it is decoded, so that a large file is not in memory beside
// all that it holds.
type pieces [][]byte

const pieceSize = 256 << 10

func readPieces(r io.Reader, maxSize int) (pieces, error) {
	var text pieces
	for size := 0; size <= maxSize; {
		piece := bytes.NewBuffer(make([]byte, 0, pieceSize+bytes.MinRead))
		n, err := piece.ReadFrom(io.LimitReader(r, pieceSize))
		if err != nil || n == 0 {
			return text, err
		}
		text, size = append(text, piece.Bytes()), size+int(n)
	}
	return nil, TooLargeError{maxSize}
}

func (p pieces) reader() io.Reader {
	var readers []io.Reader
	for _, piece := range p {
		readers = append(readers, bytes.NewReader(piece))
	}
	return io.MultiReader(readers...)
}

func (p pieces) checkBeginning() error {
	for _, piece := range p {
		if beginning := bytes.TrimSpace(piece); len(beginning) > 0 {
			return CheckBeginning(beginning)
		}
	}
	return errors.New("it is empty")
}

// CheckBeginning names what people put in front of JSON by mistake. It takes the text after any white space.
func CheckBeginning(text []byte) error {
	switch {
	case bytes.HasPrefix(text, []byte("{")):
		return nil
	case bytes.HasPrefix(text, []byte("```")):
		return errors.New("remove the Markdown fence (```) around it")
	case bytes.HasPrefix(text, []byte("//")):
		return errors.New("remove the comment (//) above it, which JSON does not allow")
	case bytes.HasPrefix(text, []byte("\x1f\x8b")):
		return errors.New("it is compressed: unpack it with gunzip")
	}
	return ErrNoObject
}

type counter struct {
	json    *jsontext.Decoder
	entries int
}

// count reads one value. The decoder bounds how deeply values nest.
func (c *counter) count(shape *Shape) error {
	token, err := c.json.ReadToken()
	isList := token.Kind() == '['
	if err != nil || !isList && token.Kind() != '{' {
		return err
	}
	if shape == nil {
		shape = &Shape{}
	}
	for next := c.json.PeekKind(); next != ']' && next != '}'; next = c.json.PeekKind() {
		inner, err := c.enter(shape, isList)
		if err == nil {
			err = c.count(inner)
		}
		if err != nil {
			return err
		}
	}
	_, err = c.json.ReadToken()
	return err
}

// enter goes to the next value of a list or an object, and gives its shape.
func (c *counter) enter(shape *Shape, isList bool) (*Shape, error) {
	if !isList {
		key, err := c.json.ReadToken()
		switch {
		case err != nil:
			return nil, err
		case !shape.Table && len(shape.Fields) == 0:
			return nil, nil
		case !shape.Table:
			return shape.Fields[key.String()], nil
		}
	}
	c.entries++
	if c.entries > MaxEntries {
		return nil, ErrTooManyEntries
	}
	return shape.Entry, nil
}
