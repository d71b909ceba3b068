package jsonfile

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestEntriesAreItemsOfListsAndRowsOfTables(t *testing.T) {
	shape := &Shape{Fields: map[string]*Shape{"tables": {Entry: &Shape{Table: true}}}}
	items := func(n int) string { return "[" + strings.Repeat("0,", n-1) + "0]" }
	members := func(n int) string { return "{" + strings.Repeat(`"k":0,`, n-1) + `"k":0}` }
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"a list at the limit":       {`{"any":` + items(MaxEntries) + `}`, nil},
		"two lists past it":         {`{"any":` + items(MaxEntries) + `,"more":[0]}`, ErrTooManyEntries},
		"a table past it":           {`{"tables":[` + members(MaxEntries) + `]}`, ErrTooManyEntries},
		"fixed keys are no entries": {`{"any":[` + members(MaxEntries) + `]}`, nil},
		"damage is for the decoder": {`{"any":[0,}`, nil},
		"nesting at the limit":      {`{"any":` + strings.Repeat("[", maxDepth-1), nil},
		"nesting past it":           {`{"any":` + strings.Repeat("[", maxDepth), ErrTooDeep},
		"a key at the limit":        {`{ "` + strings.Repeat("k", maxKey) + `":0}`, nil},
		"a key past it":             {`{"k` + strings.Repeat("k", maxKey) + `":0}`, ErrLongKey},
		"a value is no key":         {`{"k":"v` + strings.Repeat("v", maxKey) + `"}`, nil},
	} {
		opened, err := Format{MaxSize: 16 << 20, Shape: shape}.Open(strings.NewReader(c.text))
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		} else if err == nil {
			if text, _ := io.ReadAll(opened); string(text) != c.text {
				t.Errorf("%s: the text has changed", name)
			}
		}
	}
}

// endless gives spaces for ever.
type endless struct{ given int }

func (e *endless) Read(buffer []byte) (int, error) {
	e.given += len(buffer)
	return copy(buffer, strings.Repeat(" ", len(buffer))), nil
}

func TestReadingStopsAtTheSize(t *testing.T) {
	const maxSize = 1 << 20
	input := &endless{}
	_, err := Format{MaxSize: maxSize}.Open(input)
	if err == nil || err.Error() != "it is larger than 1 MiB" || input.given > 2*maxSize {
		t.Errorf("got %v after %d bytes", err, input.given)
	}
	if _, err := (Format{MaxSize: maxSize}).Open(strings.NewReader("{}" + strings.Repeat(" ", maxSize-2))); err != nil {
		t.Errorf("a file of just that size: %v", err)
	}
}
