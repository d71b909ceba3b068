package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"juju-xrel/internal/jsonfile"
)

// Version is the format that this release writes, and the newest that it reads.
const Version = 1

const (
	maxSize = 128 << 20
	// maxText is far more than is kept of any text from a controller, and room for a chain of certificates.
	maxText = 64 << 10
)

const documentKind = "snapshot"

// header tells a snapshot from other JSON, and from one of a later format.
type header struct {
	version int
	kind    string
}

// Encode gives the file's content.
func (s *Snapshot) Encode() ([]byte, error) {
	var content bytes.Buffer
	e := &encoder{json: jsontext.NewEncoder(&content, jsontext.WithIndent("\t"), jsontext.AllowInvalidUTF8(true))}
	document(s, &header{version: Version, kind: documentKind}).write(e)
	const advice = "cannot write the snapshot: %w; take one of each controller or model"
	switch {
	case e.err != nil:
		return nil, fmt.Errorf("cannot write the snapshot: %w", e.err)
	case content.Len() > maxSize:
		return nil, fmt.Errorf(advice, jsonfile.TooLarge(maxSize))
	case e.entries > jsonfile.MaxEntries:
		return nil, fmt.Errorf(advice, jsonfile.ErrTooManyEntries)
	}
	return content.Bytes(), nil
}

// Read opens a snapshot. The name is for messages, and orders the snapshots of one second.
func Read(name string, r io.Reader) (*Snapshot, error) {
	s, err := read(r)
	if err != nil {
		return nil, fmt.Errorf("cannot read snapshot %s: %w", name, err)
	}
	s.file = name
	return s, nil
}

var errForeign = errors.New("it is not the JSON that 'juju-xrel snapshot' writes")

func read(r io.Reader) (*Snapshot, error) {
	s, h := &Snapshot{}, &header{}
	text, err := jsonfile.Format{MaxSize: maxSize, MaxText: maxText, Shape: document(s, h).shape()}.Open(r)
	if errors.Is(err, jsonfile.ErrNoObject) {
		return nil, errForeign
	}
	if err != nil {
		return nil, err
	}
	input := &lineCounter{reader: text}
	d := &decoder{json: jsontext.NewDecoder(input), texts: map[string]string{}}
	err = document(s, h).read(d)
	if err == nil {
		err = expectEnd(d)
	}
	if err != nil {
		return nil, explain(err, d, input, h)
	}
	if err := h.check(); err != nil {
		return nil, err
	}
	if err := s.complete(); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return s, nil
}

func expectEnd(d *decoder) error {
	if _, err := d.json.ReadToken(); errors.Is(err, io.EOF) {
		return nil
	}
	return errors.New("something follows the end of the snapshot; give each file to the flag by itself")
}

func (h *header) check() error {
	switch {
	case h.kind != documentKind:
		return errForeign
	case h.version < 1:
		return errors.New("it has no format version")
	case h.version > Version:
		return fmt.Errorf("it has format version %d, and this juju-xrel reads up to %d: upgrade it", h.version, Version)
	}
	return nil
}

// explain gives the cause of a failure to decode, with its place.
func explain(err error, d *decoder, input *lineCounter, h *header) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("it is cut short at line %d", input.lines+1)
	}
	unread := d.json.UnreadBuffer()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		sound := min(max(0, int(syntax.ByteOffset-d.json.InputOffset())), len(unread))
		return fmt.Errorf("it is damaged at line %d: %w", input.lineBefore(unread[sound:]), syntax.Err)
	}
	line, place := input.lineBefore(unread), d.json.StackPointer()
	// Another kind of document, or a later format, is the better explanation.
	if findHeader(d, h) && h.check() != nil && (place != "/version" || h.kind != documentKind) {
		return h.check()
	}
	if errors.Is(err, errUnknownKey) {
		err = fmt.Errorf("%w; if a newer juju-xrel wrote it, upgrade this one", err)
	}
	if place == "" {
		return fmt.Errorf("it is damaged at line %d: %w", line, err)
	}
	return fmt.Errorf("it is damaged at line %d (%.300s): %w", line, place, err)
}

// findHeader looks through the rest of the document for the keys of the header. It is false if that is no JSON.
func findHeader(d *decoder, h *header) bool {
	for d.json.StackDepth() > 0 {
		token, err := d.json.ReadToken()
		if err != nil {
			return false
		}
		if d.json.StackDepth() != 1 {
			continue
		}
		switch place := d.json.StackPointer(); {
		case place == "/kind" && token.Kind() == '"':
			h.kind = token.String()
		case place == "/version" && d.json.PeekKind() == '0':
			_ = number(&h.version).read(d) // a version that cannot be read counts as none
		}
	}
	return true
}

// lineCounter counts the lines that it has given.
type lineCounter struct {
	reader io.Reader
	lines  int
}

func (m *lineCounter) Read(buffer []byte) (int, error) {
	n, err := m.reader.Read(buffer)
	m.lines += bytes.Count(buffer[:n], []byte("\n"))
	return n, err
}

// lineBefore gives the line on which the last bytes that were read begin.
func (m *lineCounter) lineBefore(last []byte) int {
	return 1 + m.lines - bytes.Count(last, []byte("\n"))
}
