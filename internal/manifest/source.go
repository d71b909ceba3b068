package manifest

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A byte-order mark can start any line of files that were joined with cat.
var lineEnds = strings.NewReplacer("\r\n\ufeff", "\n", "\n\ufeff", "\n", "\r\n", "\n", "\r", "\n")

// setText brings a file to UTF-8 with plain line feeds.
func (p *parser) setText(data []byte) error {
	// Bytes that do not decode become U+FFFD: harmless in a comment, refused in a value.
	decoded, err := encodingOf(data).NewDecoder().Bytes(data)
	if err != nil {
		return p.errorAt(1, "cannot decode the text: save the file as UTF-8")
	}
	p.text = tidy(lineEnds.Replace(strings.TrimLeft(string(decoded), "\ufeff")))
	return p.checkText()
}

// checkText refuses what the YAML library would report without a line, or read at too great a cost.
func (p *parser) checkText() error {
	// The library compares each of these with all before it, and copies its text into every tag.
	if line := p.firstLineStarting("%TAG"); line > 0 {
		return p.errorAt(line, "cannot read a YAML tag: remove the %%TAG directive")
	}
	line, previous := 1, '\n'
	for _, r := range p.text {
		// Every YAML node but the first comes with one of these marks, two at most to each.
		if strings.ContainsRune(",[{:?", r) || (previous == '-' && unicode.IsSpace(r)) {
			p.nodeMarks++
		}
		previous = r
		switch {
		case p.nodeMarks > maxValues:
			return p.errorAt(line, "cannot read a manifest of more than %d keys and values", maxValues)
		case r == '\n':
			line++
		case r == 0:
			return p.errorAt(line, "this is not a text file: it holds a zero byte")
		case isControl(r):
			return p.errorAt(line, "remove the control character %U", r)
		}
	}
	return nil
}

// isControl includes U+2028 and U+2029: YAML ends a comment there, and most editors show no break.
func isControl(r rune) bool {
	return r != '\t' && unicode.IsControl(r) || strings.ContainsRune("\u2028\u2029\ufffe\uffff", r)
}

// tidy rewrites, line for line, valid YAML that the library refuses: a tab on
// a line with no content, and the directive of the current YAML version.
func tidy(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t"); rest == "" || rest[0] == '\n' || rest[0] == '#' {
			line = rest
		} else if rest, found := strings.CutPrefix(line, "%YAML 1.2"); found {
			line = "%YAML 1.1" + rest
		}
		out.WriteString(line)
	}
	return out.String()
}

// encodingOf follows the YAML specification: a byte-order mark decides, or else the zero bytes around the
// first character. unicode.BOMOverride knows neither UTF-32 nor UTF-16 without a mark.
func encodingOf(data []byte) encoding.Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	zeroAt := func(i int) bool { return i < len(data) && data[i] == 0 }
	switch {
	case zeroAt(0) && zeroAt(1):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case zeroAt(2) && zeroAt(3):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\xfe\xff"), zeroAt(0):
		return textunicode.UTF16(textunicode.BigEndian, textunicode.IgnoreBOM)
	case starts("\xff\xfe"), zeroAt(1):
		return textunicode.UTF16(textunicode.LittleEndian, textunicode.IgnoreBOM)
	default:
		return textunicode.UTF8
	}
}

// line gives the text of a line, counted from 1.
func (p *parser) line(number int) string {
	for line := range strings.Lines(p.text) {
		number--
		if number == 0 {
			return line
		}
	}
	return ""
}

// errorAt leads with file and line, and points out what looks right on the
// screen but is not, as in text pasted from a web page.
func (p *parser) errorAt(line int, format string, args ...any) error {
	hint := ""
	content, _, _ := strings.Cut(p.line(line), "#")
	switch {
	case strings.ContainsAny(content, "\u00a0\u202f\u200b\u3000\ufeff"):
		hint = " (the line holds a non-breaking or invisible space: retype it)"
	case strings.ContainsAny(content, "‘’“”–—"):
		hint = " (the line holds a typographic quote or dash: retype it)"
	}
	return fmt.Errorf("%s: %w%s", p.origin(line), fmt.Errorf(format, args...), hint)
}

func (p *parser) origin(line int) string { return p.name + ":" + strconv.Itoa(line) }
