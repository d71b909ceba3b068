package clients

import (
	"context"
	"sync"

	"juju-xrel/internal/juju"
)

// flights lets callers who want the same thing share one read.
type flights struct {
	// keep holds on to what was read, for things that do not change in a run.
	keep bool

	mu   sync.Mutex
	open map[flightKey]*flight
}

type flightKey struct {
	model   juju.UUID
	what    string
	changes uint64
}

type flight struct {
	done    chan struct{}
	cancel  context.CancelFunc
	waiters int
	value   any
	err     error
}

func (f *flights) forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(f.open)
}

// share runs read, or waits for a run of it that has the same key. The read is
// given up only when nobody waits for it any more. Callers must not alter the value.
func share[T any](ctx context.Context, f *flights, key flightKey, read func(context.Context) (T, error)) (T, error) {
	var none T
	if err := context.Cause(ctx); err != nil {
		return none, err
	}
	f.mu.Lock()
	current := f.open[key]
	if current == nil {
		readCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		current = &flight{done: make(chan struct{}), cancel: cancel}
		if f.open == nil {
			f.open = map[flightKey]*flight{}
		}
		f.open[key] = current
		go func() {
			defer cancel()
			current.value, current.err = read(readCtx)
			f.mu.Lock()
			defer f.mu.Unlock()
			if f.open[key] == current && (!f.keep || current.err != nil) {
				delete(f.open, key)
			}
			close(current.done)
		}()
	}
	current.waiters++
	f.mu.Unlock()

	select {
	case <-current.done:
		if current.err != nil {
			return none, current.err
		}
		return current.value.(T), nil
	case <-ctx.Done():
		f.mu.Lock()
		defer f.mu.Unlock()
		if current.waiters--; current.waiters == 0 && f.open[key] == current {
			delete(f.open, key)
			current.cancel()
		}
		return none, context.Cause(ctx)
	}
}
