package snapshot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"juju-xrel/internal/sealed"
)

// Version is the format that this release writes, and the newest that it reads.
const Version = 1

// MaxSize bounds a file, and maxEntries the memory that it can ask for: a few bytes can stand for a whole model.
const (
	MaxSize    = 128 << 20
	maxEntries = 1_000_000
)

const documentKind = "snapshot"

// header tells a snapshot from other JSON, and from one of a later format.
type header struct {
	version int
	kind    string
}

var errTooLarge = fmt.Errorf("it is larger than %d MiB", MaxSize>>20)

// Encode gives the file's content. Wherever a text repeats one of the secrets, that is left out.
func (s *Snapshot) Encode(secrets []sealed.Bytes) ([]byte, error) {
	var content bytes.Buffer
	e := &encoder{
		json:     jsontext.NewEncoder(&content, jsontext.WithIndent("\t"), jsontext.AllowInvalidUTF8(true)),
		redactor: newRedactor(secrets),
	}
	document(s, &header{version: Version, kind: documentKind}).write(e)
	const advice = "cannot write the snapshot: %w; take one of each controller or model"
	switch {
	case e.err != nil:
		return nil, fmt.Errorf("cannot write the snapshot: %w", e.err)
	case content.Len() > MaxSize:
		return nil, fmt.Errorf(advice, errTooLarge)
	case e.entries > maxEntries:
		return nil, fmt.Errorf(advice, errTooManyEntries)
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

// read decodes as the bytes come, so that a large file is never in memory beside what it holds.
func read(r io.Reader) (*Snapshot, error) {
	// PowerShell's redirection writes UTF-16 with a byte-order mark.
	buffered := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err := checkBeginning(buffered); err != nil {
		return nil, err
	}
	input := &measuredReader{reader: buffered}
	d := &decoder{json: jsontext.NewDecoder(input)}
	s, h := &Snapshot{}, &header{}
	err := document(s, h).read(d)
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

func checkBeginning(r *bufio.Reader) error {
	beginning, err := r.Peek(r.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	beginning = bytes.TrimSpace(beginning)
	switch {
	case len(beginning) == 0 && err != nil:
		return errors.New("it is empty")
	case len(beginning) == 0 || beginning[0] == '{':
		return nil
	case bytes.HasPrefix(beginning, []byte("```")):
		return errors.New("remove the Markdown fence (```) around it")
	case bytes.HasPrefix(beginning, []byte("//")):
		return errors.New("remove the comment (//) above it, which JSON does not allow")
	case bytes.HasPrefix(beginning, []byte("\x1f\x8b")):
		return errors.New("it is compressed: unpack it with gunzip")
	}
	return errForeign
}

func expectEnd(d *decoder) error {
	_, err := d.json.ReadToken()
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, errTooLarge):
		return err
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
func explain(err error, d *decoder, input *measuredReader, h *header) error {
	for _, limit := range []error{errTooLarge, errTooManyEntries} {
		if errors.Is(err, limit) {
			return limit
		}
	}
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

// measuredReader counts lines, and fails once it has given more than MaxSize.
type measuredReader struct {
	reader      io.Reader
	size, lines int
}

func (m *measuredReader) Read(buffer []byte) (int, error) {
	if m.size > MaxSize {
		return 0, errTooLarge
	}
	n, err := m.reader.Read(buffer)
	m.size += n
	m.lines += bytes.Count(buffer[:n], []byte("\n"))
	return n, err
}

// lineBefore gives the line on which the last bytes that were read begin.
func (m *measuredReader) lineBefore(last []byte) int {
	return 1 + m.lines - bytes.Count(last, []byte("\n"))
}
