package observe

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"

	"juju-xrel/internal/lists"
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
	// prepare gives the reads of keys that are asked for together.
	prepare func([]K) []*lazy[T]

	mu      sync.Mutex
	entries map[K]*lazy[T]
}

// newLazyMap makes a call for each key.
func newLazyMap[K comparable, T any](ctx context.Context, call func(context.Context, K) (T, error)) *lazyMap[K, T] {
	one := func(key K) *lazy[T] { return newLazy(func() state.Fact[T] { return state.Read(call(ctx, key)) }) }
	return &lazyMap[K, T]{prepare: func(keys []K) []*lazy[T] { return lists.Map(keys, one) }, entries: map[K]*lazy[T]{}}
}

// newBulkLazyMap makes one call for all the keys that are asked for together.
func newBulkLazyMap[K comparable, T any](call func([]K) []state.Fact[T]) *lazyMap[K, T] {
	prepare := func(keys []K) (reads []*lazy[T]) {
		all := sync.OnceValue(func() []state.Fact[T] { return call(keys) })
		for i := range keys {
			reads = append(reads, newLazy(func() state.Fact[T] { return all()[i] }))
		}
		return reads
	}
	return &lazyMap[K, T]{prepare: prepare, entries: map[K]*lazy[T]{}}
}

func (m *lazyMap[K, T]) atEach(keys ...K) []*lazy[T] {
	m.mu.Lock()
	defer m.mu.Unlock()
	added := lists.Filter(lists.Distinct(keys), func(key K) bool { return m.entries[key] == nil })
	for i, read := range m.prepare(added) {
		m.entries[added[i]] = read
	}
	return lists.Map(keys, func(key K) *lazy[T] { return m.entries[key] })
}

func (m *lazyMap[K, T]) at(key K) *lazy[T] { return m.atEach(key)[0] }

// need reads the keys side by side.
func (m *lazyMap[K, T]) need(keys ...K) { lists.InParallel(m.atEach(keys...), (*lazy[T]).need) }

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
