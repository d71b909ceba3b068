package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"juju-xrel/internal/engine"
	"juju-xrel/internal/render"
	"juju-xrel/internal/report"
	"juju-xrel/internal/survey"
)

// minInterval spares the controllers, since each survey logs in to every model again.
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

// checkWatch finds a mistake in what goes with --watch.
func (o *statusOptions) checkWatch(args []string) error {
	for _, arg := range args {
		if _, err := time.ParseDuration(arg); err == nil && !o.isController(arg) {
			return fmt.Errorf("%q is not a controller: for an interval, write --watch=%s", arg, arg)
		}
	}
	if format := o.output.format; o.output.toStdout() && format != formatTabular && format != formatJSON {
		return fmt.Errorf("--watch with --format %s needs -o: the file is replaced after each read", format)
	}
	if o.exitCode {
		o.noteNoEffect("--exit-code", "--watch runs until it is interrupted")
	}
	if o.strict {
		o.noteNoEffect("--strict", "--watch runs until it is interrupted")
	}
	return nil
}

func (o *statusOptions) runWatch(ctx context.Context, read surveyFunc) error {
	// Progress is worth telling of once.
	quiet := *o.globals
	if !o.debug {
		quiet.stderr, quiet.errWidth = io.Discard, 0
	}
	err := engine.Watch{
		Clock:    o.clock,
		Interval: o.watch.every,
		Survey: func(ctx context.Context, again bool) (*survey.Survey, error) {
			if again {
				return quiet.survey(ctx, read, again)
			}
			return o.survey(ctx, read, again)
		},
		Show: o.showChanges,
	}.Run(ctx)
	if errors.Is(err, context.Canceled) {
		return exit(exitInterrupted)
	}
	return withExitCode(err)
}

func (o *statusOptions) showChanges(s *survey.Survey, changes survey.Changes) error {
	out, now := o.output, o.clock.Now()
	width, height := o.outSize()
	screen := o.screen(width)
	switch {
	case !out.toStdout():
		return o.show(s)
	case out.direct() && screen.Width > 0:
		return out.text(render.Frame(screen, height, s, now, o.watch.every))
	case out.direct():
		return out.text(render.Events(report.NewEvents(changes, now)))
	}
	for _, event := range report.NewEvents(changes, now) {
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

// outSize asks the terminal each time, since its window may have been resized. The height is zero if it is not known.
func (s system) outSize() (width, height int) {
	if file, isFile := s.stdout.(*os.File); isFile && s.outWidth > 0 {
		if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width, height
		}
	}
	return s.outWidth, 0
}
