package engine

import (
	"context"
	"time"

	"juju-xrel/internal/survey"
)

// A wait reads often at first, since most relations settle in seconds.
const (
	firstWaitPause = time.Second
	lastWaitPause  = 10 * time.Second
)

// pause ends one read of several. The next goes over the same connections,
// tries again whatever has failed, and tells of no progress.
func (s *Session) pause(ctx context.Context, length time.Duration) error {
	if err := s.clock.Sleep(ctx, length); err != nil {
		return err
	}
	s.pool.Refresh()
	s.rereading, s.reader.Progress = true, nil
	return nil
}

// Watch calls read again and again, until that fails or the context ends.
// It polls, since Juju 4.0 has no watcher for a whole model.
func (s *Session) Watch(ctx context.Context, interval time.Duration, read func() error) error {
	for {
		if err := read(); err != nil {
			return err
		}
		if err := s.pause(ctx, interval); err != nil {
			return err
		}
	}
}

// Await surveys until the result is ready or the time is up, and gives the last survey.
func (s *Session) Await(
	ctx context.Context, limit time.Duration, read func() (*survey.Survey, error), ready func(*survey.Survey) bool,
) (*survey.Survey, error) {
	defer s.progress.Clear()
	deadline := s.clock.Now().Add(limit)
	for pause := firstWaitPause; ; pause = min(2*pause, lastWaitPause) {
		found, err := read()
		left := deadline.Sub(s.clock.Now())
		if err != nil || ready(found) || left <= 0 {
			return found, err
		}
		s.progress.Waiting("Waiting for relations to be ok", found.CountOK(), len(found.Relations))
		if err := s.pause(ctx, min(pause, left)); err != nil {
			return nil, err
		}
	}
}
