package engine

import (
	"context"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/survey"
)

// Watch surveys again and again. It polls, since Juju 4.0 has no watcher for a whole model.
type Watch struct {
	Clock clock.Clock
	// Interval is the pause between the end of one survey and the start of the next.
	Interval time.Duration
	// Survey must use a new session each time, since a session does not dial a controller again that was down.
	Survey func(ctx context.Context, again bool) (*survey.Survey, error)
	Show   func(*survey.Survey, survey.Changes) error
}

// Run ends only with the context, or with an error of Survey or Show. What cannot be read is no error.
func (w Watch) Run(ctx context.Context) error {
	var tracker survey.Tracker
	for again := false; ; again = true {
		found, err := w.Survey(ctx, again)
		if err != nil {
			return err
		}
		if err := w.Show(found, tracker.Next(found)); err != nil {
			return err
		}
		if err := w.Clock.Sleep(ctx, w.Interval); err != nil {
			return err
		}
	}
}
