package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"gopkg.in/yaml.v3"
)

// A byte-order mark can start any line of files that were joined with cat.
var lineEnds = strings.NewReplacer("\r\n\ufeff", "\n", "\n\ufeff", "\n", "\r\n", "\n", "\r", "\n")

// setText brings a file to UTF-8 with plain line feeds, and refuses what the
// YAML library would report without a line or read at too great a cost.
func (p *parser) setText(data []byte) error {
	// Bytes that do not decode become U+FFFD: harmless in a comment, refused in a value.
	decoded, err := encodingOf(data).NewDecoder().Bytes(data)
	if err != nil {
		return p.errorAt(1, "cannot decode the text: save the file as UTF-8")
	}
	p.text = tidy(lineEnds.Replace(strings.TrimLeft(string(decoded), "\ufeff")))

	line, marks, previous := 1, 0, '\n'
	for _, r := range p.text {
		// Every YAML node but the first comes with one of these marks, two at most to each.
		if strings.ContainsRune(",[{:?", r) || (previous == '-' && unicode.IsSpace(r)) {
			marks++
		}
		switch previous = r; {
		case marks > maxValues:
			return p.errorAt(line, "cannot read a manifest of more than %d keys and values", maxValues)
		case r == '\n':
			line++
		case r == 0:
			return p.errorAt(line, "this is not a text file: it holds a zero byte")
		// YAML ends a comment at U+2028 and U+2029, where most editors show no break.
		case r != '\t' && unicode.IsControl(r), r == '\u2028', r == '\u2029', r == '\ufffe', r == '\uffff':
			return p.errorAt(line, "remove the control character %U", r)
		}
	}
	return nil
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

// encodingOf follows the YAML specification: a byte-order mark decides, or else
// the zero bytes around the first character.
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

// documents yields the root of each document that holds anything, with aliases
// left unexpanded. It ends at the first syntax error.
func documents(text string) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		decoder := yaml.NewDecoder(strings.NewReader(text))
		for {
			var document yaml.Node
			if err := decoder.Decode(&document); err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				}
				return
			}
			if len(document.Content) > 0 && !isNull(document.Content[0]) && !yield(document.Content[0], nil) {
				return
			}
		}
	}
}

var libraryError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// syntaxError rewords an error of the YAML library and gives it the right line.
func (p *parser) syntaxError(err error) error {
	parts := libraryError.FindStringSubmatch(err.Error())
	reported, _ := strconv.Atoi(parts[1]) // absent on the first line
	line, problem := p.faultyLine(err, max(reported, 1)), parts[2]

	content := strings.TrimLeft(p.line(line), " -")
	switch {
	case strings.HasPrefix(content, "\t") && strings.Contains(problem, "cannot start any token"), strings.Contains(problem, "tab character"):
		problem = "a tab is used for indentation, where YAML takes only spaces"
	case strings.HasPrefix(content, "<<<<<<<"), strings.HasPrefix(content, "======="), strings.HasPrefix(content, ">>>>>>>"):
		problem = "a merge conflict is unresolved"
	case strings.HasPrefix(content, "```"):
		problem = "remove the Markdown fence (```)"
	case strings.HasPrefix(problem, "unknown anchor"):
		// The library quotes the word, which may be a password that starts with '*'.
		problem = "an alias (*) names no anchor (&) above it"
	case strings.HasPrefix(problem, "mapping values are not allowed"):
		problem = "a key stands where none can: check the indentation, and the colon on the line above"
		if strings.Contains(p.line(line-1), ":\u00a0") {
			line, problem = line-1, "a key's colon needs a plain space after it"
		}
	case strings.HasPrefix(problem, "did not find expected key"), strings.HasPrefix(problem, "did not find expected '-'"):
		problem += ": check the indentation"
	case strings.HasPrefix(problem, "found unexpected end of stream"):
		problem = "a quotation mark is not closed"
	}
	return p.errorAt(line, "cannot read the YAML: %s", problem)
}

// faultyLine finds the shortest run of whole lines that fails as the file does.
// The library names the line before the enclosing block, which can be far away.
func (p *parser) faultyLine(failure error, reported int) int {
	const searchable = 1 << 20 // the search parses the text some fifteen times
	if len(p.text) > searchable {
		return reported
	}
	var ends []int
	end := 0
	for line := range strings.Lines(p.text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		for _, err := range documents(p.text[:ends[i]]) {
			if err != nil {
				return err.Error() == failure.Error()
			}
		}
		return false
	})
}

// line gives the text of a line, counted from 1.
func (p *parser) line(number int) string {
	for line := range strings.Lines(p.text) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

// errorAt leads with file and line, and points out what looks right on the
// screen but is not, as in text pasted from a web page.
func (p *parser) errorAt(line int, format string, args ...any) error {
	hint := ""
	switch content, _, _ := strings.Cut(p.line(line), "#"); {
	case strings.ContainsAny(content, "\u00a0\u202f\u200b\u3000\ufeff"):
		hint = " (the line holds a non-breaking or invisible space: retype it)"
	case strings.ContainsAny(content, "‘’“”–—"):
		hint = " (the line holds a typographic quote or dash: retype it)"
	}
	return fmt.Errorf("%s: %w%s", p.origin(line), fmt.Errorf(format, args...), hint)
}

func (p *parser) origin(line int) string { return p.name + ":" + strconv.Itoa(line) }
