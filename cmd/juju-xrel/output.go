package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"juju-xrel/internal/prose"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
)

// format is a value of --format.
type format string

const (
	formatTabular    format = "tabular"
	formatJSON       format = "json"
	formatYAML       format = "yaml"
	formatShell      format = "shell"
	formatDot        format = "dot"
	formatMermaid    format = "mermaid"
	formatMarkdown   format = "markdown"
	formatPrometheus format = "prometheus"
)

// formatters are for the formats that programs read.
var formatters = map[format]func(io.Writer, any) error{formatJSON: report.WriteJSON, formatYAML: report.WriteYAML}

// output is --format and -o.
type output struct {
	*globals
	format  format
	formats []string
	file    string
	// reportsChanges is set for a command whose result is the only record of what it did.
	reportsChanges bool
}

// addOutput gives a command -o and --format. The first format is the default.
func addOutput(cmd *cobra.Command, g *globals, formats ...format) *output {
	o := &output{globals: g, format: formats[0]}
	for _, f := range formats {
		o.formats = append(o.formats, string(f))
	}
	cmd.Flags().Var(o, "format", strings.Join(o.formats, ", "))
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write the result to `FILE`")
	return o
}

func (o *output) String() string { return string(o.format) }

func (o *output) Type() string { return "FORMAT" }

func (o *output) Set(text string) error {
	if !slices.Contains(o.formats, text) {
		return errors.New("the formats are " + prose.List(o.formats))
	}
	o.format = format(text)
	return nil
}

// direct reports whether text for people goes straight to standard output.
func (o *output) direct() bool { return o.format == formatTabular && o.toStdout() }

func (o *output) toStdout() bool {
	return o.file == "" || o.file == "-" || o.isStream(o.file, o.stdout)
}

// resultScreen makes a text renderer write Markdown, if that is the format.
func (o *output) resultScreen() render.Screen {
	if o.direct() {
		width, _ := o.outSize()
		return o.screen(width)
	}
	screen := o.screen(0)
	screen.Markdown = o.format == formatMarkdown
	return screen
}

// screen describes a terminal of that width, or with zero a pipe or a file.
func (g *globals) screen(width int) render.Screen {
	screen := render.Screen{Verbose: g.verbose, AsOf: g.asOf()}
	if width > 0 && g.getenv("TERM") != "dumb" {
		_, screen.Height = g.outSize()
		screen.Width, screen.Colour = width, g.getenv("NO_COLOR") == ""
	}
	return screen
}

// asOf is when the snapshot was taken that a report comes from; zero if it is live.
func (g *globals) asOf() time.Time {
	if g.snapshots.From == nil {
		return time.Time{}
	}
	return g.readAt()
}

// addVerbose is for a command whose text counts what it does not list.
func (o *output) addVerbose(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.verbose, "verbose", false, "list all that is otherwise counted or folded")
}

// check finds a bad -o before any work is done.
func (o *output) check(inputs ...string) error {
	if o.verbose && formatters[o.format] != nil {
		o.noteNoEffect("--verbose", fmt.Sprintf("--format %s always has everything", o.format))
	}
	if o.toStdout() {
		return nil
	}
	return o.checkWritable(o.file, inputs)
}

// commentMarks are for the formats that can give a snapshot's date only in a comment.
var commentMarks = map[format]string{formatDot: "// ", formatMermaid: "%% ", formatShell: "# "}

func (o *output) text(text string) error {
	if mark := commentMarks[o.format]; mark != "" && !o.asOf().IsZero() {
		text += mark + render.AsOf(o.asOf()) + "\n"
	}
	return o.write([]byte(text))
}

func (o *output) document(document any) error {
	if dated, ok := document.(interface{ SetAsOf(time.Time) }); ok {
		dated.SetAsOf(o.asOf())
	}
	var encoded bytes.Buffer
	if err := formatters[o.format](&encoded, document); err != nil {
		return failed(err)
	}
	return o.write(encoded.Bytes())
}

func (o *output) write(data []byte) error {
	if !o.toStdout() {
		return o.writeFile(o.file, data)
	}
	_, err := o.stdout.Write(data)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.EPIPE) && !o.reportsChanges:
		return exit(exitFailed) // a reader such as head has seen enough
	default:
		return failed(fmt.Errorf("cannot write the result: %w", withoutPath(err)))
	}
}

// checkComplete keeps a result that lacks what could not be read from replacing a file.
func (o *output) checkComplete(what string, unread error) error {
	if unread == nil || o.toStdout() || !o.exists(o.file) || o.writesThrough(o.file) {
		return nil
	}
	return failed(fmt.Errorf("%w\n%s was left as it is, since the %s would be incomplete", unread, o.file, what))
}
