package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// MaxEntries bounds the items of a file's lists and the rows of its tables, together.
const MaxEntries = 1_000_000

// ErrTooManyEntries is for a file past MaxEntries.
var ErrTooManyEntries = LimitError(fmt.Sprintf("it has more than %d entries", MaxEntries))

// Format gives the limits of one of our own files.
type Format struct {
	MaxSize int
	// MaxText, if it is set, bounds each string.
	MaxText int
	Shape   *Shape
}

// Shape says where a format has tables, which are objects whose keys are data. A nil Shape has none.
type Shape struct {
	// Table says that each member of this object is an entry.
	Table bool
	// Entry is the shape of a list's items or of a table's rows.
	Entry *Shape
	// Fields holds the shapes under the fixed keys of an object.
	Fields map[string]*Shape
	// TooMany, if it is set, is the error for more than Most entries in all the lists or tables of this shape.
	TooMany error
	Most    int
}

// Under gives the shape of an object that has tables under one key only.
func Under(key string, shape *Shape) *Shape { return &Shape{Fields: map[string]*Shape{key: shape}} }

// Open reads a whole file, and gives its text if that is within the limits. Nothing has been built from it by then.
// Whether it is sound JSON is left to the format's own decoder, which can say where it is not.
func (f Format) Open(file io.Reader) (io.Reader, error) {
	text, err := Text(file, f.MaxSize)
	if err != nil {
		return nil, err
	}
	held, err := readPieces(text)
	if err != nil {
		return nil, err
	}
	c := counter{Format: f, json: NewDecoder(held.reader()), ofShape: map[*Shape]int{}}
	if limit, past := errors.AsType[LimitError](c.count(f.Shape)); past {
		return nil, limit
	}
	return held.reader(), nil
}

// pieces is a text. Each piece can be freed once it is decoded, so that a large file is not in memory beside
// all that it holds.
type pieces [][]byte

const pieceSize = 256 << 10

func readPieces(text io.Reader) (pieces, error) {
	var all pieces
	for {
		piece := make([]byte, pieceSize)
		n, err := io.ReadFull(text, piece)
		all = append(all, piece[:n])
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return all, nil
		case err != nil:
			return nil, err
		}
	}
}

func (p pieces) reader() io.Reader {
	var readers []io.Reader
	for _, piece := range p {
		readers = append(readers, bytes.NewReader(piece))
	}
	return io.MultiReader(readers...)
}

type counter struct {
	Format
	json    *Decoder
	entries int
	ofShape map[*Shape]int
}

var noTables = &Shape{}

// count reads one value.
func (c *counter) count(shape *Shape) error {
	start := c.json.Offset()
	token, err := c.json.Next()
	isList := token.Kind() == '['
	switch {
	case err != nil:
		return err
	case c.MaxText > 0 && c.json.Offset()-start > int64(c.MaxText) && len(token.String()) > c.MaxText:
		return LimitError(fmt.Sprintf("it has a text of more than %d KiB", c.MaxText>>10))
	case !isList && token.Kind() != '{':
		return nil
	case shape == nil:
		shape = noTables
	}
	for next := c.json.Peek(); next != ']' && next != '}'; next = c.json.Peek() {
		inner, err := c.enter(shape, isList)
		if err == nil {
			err = c.count(inner)
		}
		if err != nil {
			return err
		}
	}
	_, err = c.json.Next()
	return err
}

// enter goes to the next value of a list or an object, and gives its shape.
func (c *counter) enter(shape *Shape, isList bool) (*Shape, error) {
	if !isList {
		key, err := c.json.Next()
		switch {
		case err != nil:
			return nil, err
		case !shape.Table && len(shape.Fields) == 0:
			return nil, nil
		case !shape.Table:
			return shape.Fields[key.String()], nil
		}
	}
	if c.entries++; c.entries > MaxEntries {
		return nil, ErrTooManyEntries
	}
	if shape.TooMany != nil {
		if c.ofShape[shape]++; c.ofShape[shape] > shape.Most {
			return nil, LimitError(shape.TooMany.Error())
		}
	}
	return shape.Entry, nil
}
