package observe

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"

	"juju-xrel/internal/state"
)

// lazy is a read that is made at most once. Its result is kept out of the estate
// unless something needed it, so that a guess never changes what a run reports.
type lazy[T any] struct {
	read   func() state.Fact[T]
	needed atomic.Bool
}

func newLazy[T any](read func() state.Fact[T]) *lazy[T] { return &lazy[T]{read: sync.OnceValue(read)} }

// lazyCall is a lazy that makes one call.
func lazyCall[T any](ctx context.Context, call func(context.Context) (T, error)) *lazy[T] {
	return newLazy(func() state.Fact[T] { return state.Read(call(ctx)) })
}

// prefetch begins the read on a guess.
func (l *lazy[T]) prefetch() { go l.read() }

// get waits for the read.
func (l *lazy[T]) get() state.Fact[T] {
	l.needed.Store(true)
	return l.read()
}

// need is get for a fact that only the estate wants.
func (l *lazy[T]) need() { l.get() }

func (l *lazy[T]) wasNeeded() bool { return l.needed.Load() }

// result is unread unless the fact was needed.
func (l *lazy[T]) result() state.Fact[T] {
	if !l.wasNeeded() {
		return state.Fact[T]{}
	}
	return l.read()
}

// lazyMap holds a lazy for each key that is asked for.
type lazyMap[K comparable, T any] struct {
	call func(K) (T, error)

	mu      sync.Mutex
	entries map[K]*lazy[T]
}

func newLazyMap[K comparable, T any](ctx context.Context, call func(context.Context, K) (T, error)) *lazyMap[K, T] {
	return &lazyMap[K, T]{call: func(key K) (T, error) { return call(ctx, key) }, entries: map[K]*lazy[T]{}}
}

func (m *lazyMap[K, T]) at(key K) *lazy[T] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == nil {
		m.entries[key] = newLazy(func() state.Fact[T] { return state.Read(m.call(key)) })
	}
	return m.entries[key]
}

// need reads the keys side by side.
func (m *lazyMap[K, T]) need(keys ...K) {
	each(keys, func(key K) { m.at(key).need() })
}

// results gives the facts that were needed.
func (m *lazyMap[K, T]) results() map[K]state.Fact[T] {
	m.mu.Lock()
	entries := maps.Clone(m.entries)
	m.mu.Unlock()
	facts := map[K]state.Fact[T]{}
	for key, entry := range entries {
		if entry.wasNeeded() {
			facts[key] = entry.get()
		}
	}
	return facts
}

// each runs a function on all the items side by side, and waits for them.
func each[T any](items []T, do func(T)) {
	var group sync.WaitGroup
	for _, item := range items {
		group.Go(func() { do(item) })
	}
	group.Wait()
}
