package jsonfile

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits of every JSON file.
const (
	// maxTokens bounds the time. Terraform writes about 30 million in 256 MiB.
	maxTokens = 40_000_000
	// The library holds one whole value, and the key of each object that it is inside.
	maxValue = 32 << 20
	maxKey   = 64 << 10
	maxDepth = 200
)

// The errors for those limits.
var (
	ErrTooManyTokens = LimitError(fmt.Sprintf("it has more than %d keys, values and brackets", maxTokens))
	ErrLongValue     = LimitError(fmt.Sprintf("it has a value of more than %d MiB", maxValue>>20))
	ErrLongKey       = LimitError(fmt.Sprintf("it has a key of more than %d KiB", maxKey>>10))
	ErrTooDeep       = LimitError(fmt.Sprintf("it nests more than %d deep", maxDepth))
)

// LimitError says which limit a file is past.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// Decoder gives the tokens of a text, and stops at the limits. Its errors may quote the text, unless they are LimitErrors.
type Decoder struct {
	json   *jsontext.Decoder
	source *source
	tokens int
}

// NewDecoder takes what Text gives.
func NewDecoder(text io.Reader) *Decoder {
	s := &source{text: text}
	// Looking for duplicates would keep every key. What is not UTF-8 matters only in a value that is used.
	s.json = jsontext.NewDecoder(s, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return &Decoder{json: s.json, source: s}
}

// Next reads a token, which is valid until the next call.
func (d *Decoder) Next() (jsontext.Token, error) {
	start := d.json.InputOffset()
	token, err := d.json.ReadToken()
	d.tokens++
	switch {
	case err != nil:
	case d.tokens > maxTokens:
		err = ErrTooManyTokens
	case d.json.StackDepth() > maxDepth:
		err = ErrTooDeep
	case d.json.InputOffset()-start > maxKey && d.isAfterKey() && len(token.String()) > maxKey:
		err = ErrLongKey
	}
	return token, err
}

func (d *Decoder) isAfterKey() bool {
	kind, tokens := d.json.StackIndex(d.json.StackDepth())
	return kind == '{' && tokens%2 == 1
}

// Peek gives the kind of the next token. If there is none it gives 0, and Next says why.
func (d *Decoder) Peek() jsontext.Kind { return d.json.PeekKind() }

// Skip passes over a value.
func (d *Decoder) Skip() error {
	depth := d.json.StackDepth()
	for {
		if _, err := d.Next(); err != nil || d.json.StackDepth() <= depth {
			return err
		}
	}
}

// Offset counts the bytes up to the end of the last token.
func (d *Decoder) Offset() int64 { return d.json.InputOffset() }

// Taken counts the bytes that have been taken from the text.
func (d *Decoder) Taken() int64 { return d.source.given }

// source feeds the library, and stops it in the middle of a value that is too long.
type source struct {
	text  io.Reader
	json  *jsontext.Decoder
	given int64
}

func (s *source) Read(buffer []byte) (int, error) {
	room := maxValue - (s.given - s.json.InputOffset())
	if room <= 0 {
		return 0, ErrLongValue
	}
	// The library scans a token anew after some reads, so a long one must not come in many small pieces.
	n, err := io.ReadFull(s.text, buffer[:min(int64(len(buffer)), room)])
	s.given += int64(n)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}
