// Package jsonfile holds a JSON file to its limits while it is read. A few bytes of JSON can stand for a whole
// model or step, so a limit that was applied afterwards would come gigabytes too late.
package jsonfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEmpty is for a file with nothing but white space, and ErrNoObject for one that does not begin as an object does.
var (
	ErrEmpty    = errors.New("it is empty")
	ErrNoObject = errors.New("it is not a JSON object")
)

// TooLarge is the error for a file past its format's size.
func TooLarge(maxSize int) LimitError {
	return LimitError(fmt.Sprintf("it is larger than %d MiB", maxSize>>20))
}

// beginningSize is how far the first character is looked for.
const beginningSize = 64 << 10

// Text gives a file's text in UTF-8, if that begins as a JSON object does. Reading past maxSize fails.
func Text(file io.Reader, maxSize int) (io.Reader, error) {
	stored := bufio.NewReaderSize(&boundedReader{file: file, maxSize: maxSize}, beginningSize)
	// PowerShell's redirection writes UTF-16 with a byte-order mark.
	text := bufio.NewReaderSize(transform.NewReader(stored, unicode.BOMOverride(transform.Nop)), beginningSize)
	beginning, err := text.Peek(beginningSize)
	ended := errors.Is(err, io.EOF)
	if err != nil && !ended {
		return nil, err
	}
	switch beginning = bytes.TrimSpace(beginning); {
	case len(beginning) == 0 && ended:
		return nil, ErrEmpty
	case len(beginning) == 0, beginning[0] == '{':
		return text, nil
	case bytes.HasPrefix(beginning, []byte("```")):
		return nil, errors.New("remove the Markdown fence (```) around it")
	case bytes.HasPrefix(beginning, []byte("//")):
		return nil, errors.New("remove the comment (//) above it, which JSON does not allow")
	}
	return nil, ErrNoObject
}

// boundedReader fails where an io.LimitedReader would end quietly.
type boundedReader struct {
	file          io.Reader
	size, maxSize int
}

func (b *boundedReader) Read(buffer []byte) (int, error) {
	n, err := b.file.Read(buffer)
	if b.size += n; b.size > b.maxSize {
		return 0, TooLarge(b.maxSize)
	}
	return n, err
}
