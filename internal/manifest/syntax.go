package manifest

import (
	"errors"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	yamlv4 "go.yaml.in/yaml/v4"
	"gopkg.in/yaml.v3"
)

// documents yields the root of each document that holds anything, with aliases
// left unexpanded. It ends at the first syntax error.
func documents(text string) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		decoder := yaml.NewDecoder(strings.NewReader(text))
		for {
			var document yaml.Node
			err := decoder.Decode(&document)
			switch {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(nil, err)
				return
			case len(document.Content) == 0 || isNull(document.Content[0]):
				continue
			}
			if !yield(document.Content[0], nil) {
				return
			}
		}
	}
}

// syntaxError rewords an error of the YAML library as the mistake that usually causes it.
func (p *parser) syntaxError(err error) error {
	line, problem := p.locate(err)
	content := strings.TrimLeft(p.line(line), " -")
	// The library takes each of these for a value, and fails on a later line.
	conflict := p.firstLineStarting("<<<<<<<", "=======", ">>>>>>>")
	slashComment := p.firstLineStarting("//", "/*")
	tabStartsLine := strings.HasPrefix(content, "\t") && strings.Contains(problem, "cannot start any token")
	switch {
	case tabStartsLine, strings.Contains(problem, "tab character"):
		problem = "a tab is used for indentation, where YAML takes only spaces"
	case conflict > 0:
		line, problem = conflict, "a merge conflict is unresolved"
	case slashComment > 0:
		line, problem = slashComment, "a comment starts with #, not with // or /*"
	case strings.HasPrefix(content, "```"):
		problem = "remove the Markdown fence (```)"
	case unquotedPattern.MatchString(p.line(line)):
		problem = `a pattern that starts with * needs quotes, as in "*:*.grafana-agent"`
	case strings.HasPrefix(problem, "unknown anchor"):
		// The library quotes the word, which may be a password that starts with '*'.
		problem = "an alias (*) has no matching anchor (&) above it"
	case strings.HasPrefix(problem, "mapping values are not allowed"):
		problem = "a key is not allowed here: check the indentation, and the colon on the line above"
		if strings.Contains(p.line(line-1), ":\u00a0") {
			line, problem = line-1, "a key's colon needs a plain space after it"
		}
	case hasAnyPrefix(problem, "did not find expected key", "did not find expected '-'"):
		problem += ": check the indentation"
	case hasAnyPrefix(problem, unclosedQuote...):
		problem = "a quotation mark is not closed"
	}
	return p.errorAt(line, "cannot read the YAML: %s", problem)
}

// unquotedPattern matches a value that YAML takes for an alias.
var unquotedPattern = regexp.MustCompile(`^[^#"']*(?:- |: |\[|, ) *\*[^\s:]*:\S`)

// firstLineStarting gives the first line that has one of the prefixes after its indentation, or 0.
func (p *parser) firstLineStarting(prefixes ...string) int {
	number := 0
	for line := range strings.Lines(p.text) {
		number++
		if hasAnyPrefix(strings.TrimLeft(line, " \t"), prefixes...) {
			return number
		}
	}
	return 0
}

// unclosedQuote lists what the library says when a quotation runs into the end of its document.
var unclosedQuote = []string{"found unexpected end of stream", "found unexpected document indicator"}

// maxLocatedValues bounds the memory of finding a syntax error's line.
const maxLocatedValues = 100_000

var v3Error = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// locate gives the line and the text of a syntax error. Version 3 of the library names the line before the
// enclosing block, which can be far away, so version 4 is asked. Version 4 does not read manifests itself, since it
// holds every token of a JSON document at once, which takes four times the memory.
func (p *parser) locate(err error) (line int, problem string) {
	if p.nodeMarks <= maxLocatedValues {
		var all []yamlv4.Node
		err := yamlv4.Load([]byte(p.text), &all, yamlv4.WithAllDocuments())
		if fault, ok := errors.AsType[*yamlv4.LoadError](err); ok {
			return faultyLine(fault), fault.Message
		}
	}
	parts := v3Error.FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(parts[1]) // absent on the first line
	return max(line, 1), parts[2]
}

// faultyLine is where the library gave up or, for something left unfinished, where that began.
func faultyLine(fault *yamlv4.LoadError) int {
	unfinished := hasAnyPrefix(fault.Message, unclosedQuote...) ||
		hasAnyPrefix(fault.Message, "could not find expected ':'", "did not find expected ',' or")
	if unfinished {
		return max(fault.ContextMark.Line, 1)
	}
	return max(fault.Mark.Line, 1)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
