package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/survey"
)

// minInterval spares the controllers, since each read asks for the status of every model.
const minInterval = time.Second

// interval is the value of --watch, and zero without that flag.
type interval struct{ every time.Duration }

func (i *interval) String() string {
	if i.every == 0 {
		return ""
	}
	return i.every.String()
}

// Type is empty, since help would show it after a space, where an interval cannot go.
func (i *interval) Type() string { return "" }

func (i *interval) Set(text string) error {
	if err := (duration{&i.every}).Set(text); err != nil {
		return err
	}
	if i.every < minInterval {
		return fmt.Errorf("it must be at least %s", minInterval)
	}
	return nil
}

func (i *interval) add(cmd *cobra.Command) {
	cmd.Flags().Var(i, "watch", "read again at this interval, until Ctrl-C")
	cmd.Flags().Lookup("watch").NoOptDefVal = "10s"
}

// check finds a mistake in what goes with --watch.
func (i *interval) check(out *output, exits exitFlags, args []string) error {
	if i.every == 0 {
		return nil
	}
	for _, arg := range args {
		if _, err := time.ParseDuration(arg); err == nil && !out.isController(arg) {
			return fmt.Errorf("%q is not a controller: for an interval, write --watch=%s", arg, arg)
		}
	}
	if out.toStdout() && out.format != formatTabular && out.format != formatJSON {
		return fmt.Errorf("--watch with --format %s needs -o: the file is replaced after each read", out.format)
	}
	if exits.exitCode {
		out.noteNoEffect("--exit-code", "--watch runs until it is interrupted")
	}
	if exits.strict {
		out.noteNoEffect("--strict", "--watch runs until it is interrupted")
	}
	return nil
}

// watched is what one read of a watch has found.
type watched struct {
	survey   *survey.Survey
	findings []finding.Finding
	// write writes the whole report, and draw gives it for a terminal.
	write func() error
	draw  func(render.Screen) string
}

// onTerminal gives what a single run would leave on the screen, its error included.
func (w watched) onTerminal(screen render.Screen) string {
	var text strings.Builder
	text.WriteString(w.draw(screen))
	if err := render.Unread(screen, w.survey); err != nil {
		printError(&text, err)
	}
	return text.String()
}

// run reads and shows until it is interrupted.
func (i *interval) run(ctx context.Context, out *output, read func(*engine.Session) (watched, error)) error {
	var events report.EventLog
	_, err := inSession(ctx, out.globals, func(session *engine.Session) (struct{}, error) {
		return struct{}{}, session.Watch(ctx, i.every, func() error {
			found, err := read(session)
			if err != nil {
				return err
			}
			return i.show(out, found, &events)
		})
	})
	if errors.Is(err, context.Canceled) {
		return exit(exitInterrupted)
	}
	return err
}

func (i *interval) show(out *output, found watched, events *report.EventLog) error {
	now := out.clock.Now()
	switch screen := out.resultScreen(); {
	case !out.toStdout():
		return found.write()
	case screen.Width > 0:
		return out.text(render.Frame(screen, found.onTerminal, now, i.every))
	case out.direct():
		return out.text(render.Events(events.Next(found.survey, found.findings, now)))
	}
	for _, event := range events.Next(found.survey, found.findings, now) {
		line, err := json.Marshal(event)
		if err != nil {
			return failed(err)
		}
		if err := out.write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}
