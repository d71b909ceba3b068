package clients

import (
	"context"
	"reflect"
	"sync"

	"juju-xrel/internal/juju"
)

// sharedReads lets callers who want the same thing share one read.
type sharedReads struct {
	// keep holds on to what was read, for things that do not change in a run.
	keep bool

	mu    sync.Mutex
	reads map[typedKey]*sharedRead
}

// readKey names a read. Equal keys must mean equal work.
type readKey struct {
	model juju.UUID
	what  string
	// changes is the number of changes that had ended when the read was asked for.
	changes uint64
}

// typedKey keeps apart two readers who decode one call into different types.
type typedKey struct {
	readKey
	result reflect.Type
}

type sharedRead struct {
	done    chan struct{}
	cancel  context.CancelFunc
	waiters int
	value   any
	err     error
}

func newSharedReads(keep bool) *sharedReads {
	return &sharedReads{keep: keep, reads: map[typedKey]*sharedRead{}}
}

func (s *sharedReads) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.reads)
}

// share runs read, or waits for a run of it that has the same key. The read is
// given up only when nobody waits for it any more. Callers must not alter the value.
func share[T any](ctx context.Context, s *sharedReads, key readKey, read func(context.Context) (T, error)) (T, error) {
	var none T
	if err := context.Cause(ctx); err != nil {
		return none, err
	}
	typed := typedKey{key, reflect.TypeFor[T]()}
	current := s.join(ctx, typed, func(ctx context.Context) (any, error) { return read(ctx) })
	select {
	case <-current.done:
		if current.err != nil {
			return none, current.err
		}
		return current.value.(T), nil
	case <-ctx.Done():
		s.leave(typed, current)
		return none, context.Cause(ctx)
	}
}

// remember makes value the outcome of a kept read for later callers, in place of one that has not ended.
func remember[T any](s *sharedReads, key readKey, value T) {
	ended := &sharedRead{done: make(chan struct{}), cancel: func() {}, value: value}
	close(ended.done)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reads[typedKey{key, reflect.TypeFor[T]()}] = ended
}

func (s *sharedReads) join(ctx context.Context, key typedKey, read func(context.Context) (any, error)) *sharedRead {
	s.mu.Lock()
	defer s.mu.Unlock()
	if running := s.reads[key]; running != nil {
		running.waiters++
		return running
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	started := &sharedRead{done: make(chan struct{}), cancel: cancel, waiters: 1}
	s.reads[key] = started
	go func() {
		defer cancel()
		started.value, started.err = read(ctx)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.reads[key] == started && (!s.keep || started.err != nil) {
			delete(s.reads, key)
		}
		close(started.done)
	}()
	return started
}

func (s *sharedReads) leave(key typedKey, read *sharedRead) {
	s.mu.Lock()
	defer s.mu.Unlock()
	read.waiters--
	if read.waiters > 0 {
		return
	}
	if s.reads[key] == read {
		delete(s.reads, key)
	}
	read.cancel()
}
