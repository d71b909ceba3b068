// Package lists has the operations on slices that the standard library lacks.
// But for Sort, each leaves its input as it is, and keeps its order unless it gives a set.
// Those in common use are not inlined, since a copy at each of their hundreds of calls would swell the binary.
package lists

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"net/netip"
	"slices"
	"sync"
)

// Filter lists the items that pass a test, nil if none does.
//
//go:noinline
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Find gives the first item that passes a test, or the zero value.
func Find[T any](items []T, passes func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(items, passes); i >= 0 {
		return items[i], true
	}
	return item, false
}

// Count counts the items that pass a test.
func Count[T any](items []T, passes func(T) bool) int {
	n := 0
	for _, item := range items {
		if passes(item) {
			n++
		}
	}
	return n
}

// Map converts each item, and gives nil for none.
//
//go:noinline
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Distinct drops repeats.
//
//go:noinline
func Distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return Filter(items, func(item T) bool {
		repeat := seen[item]
		seen[item] = true
		return !repeat
	})
}

// DistinctBy keeps the first of the items that share a key.
func DistinctBy[T any, K comparable](items []T, key func(T) K) []T {
	var firsts []T
	for _, same := range GroupBy(items, key) {
		firsts = append(firsts, same[0])
	}
	return firsts
}

// TrueFirst compares two booleans, for sorting.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// GroupBy yields the items that share a key, in the order in which keys first appear.
func GroupBy[T any, K comparable](items []T, key func(T) K) iter.Seq2[K, []T] {
	return func(yield func(K, []T) bool) {
		var keys []K
		groups := map[K][]T{}
		for _, item := range items {
			k := key(item)
			if groups[k] == nil {
				keys = append(keys, k)
			}
			groups[k] = append(groups[k], item)
		}
		for _, k := range keys {
			if !yield(k, groups[k]) {
				return
			}
		}
	}
}

// Groups lists what GroupBy yields, without the keys.
func Groups[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	for _, group := range GroupBy(items, key) {
		groups = append(groups, group)
	}
	return groups
}

// PassingFirst puts the items that pass a test before the others. It tests each once.
func PassingFirst[T any](items []T, passes func(T) bool) []T {
	groups := maps.Collect(GroupBy(items, passes))
	return append(groups[true], groups[false]...)
}

// FlatMap joins the lists that each item gives.
//
//go:noinline
func FlatMap[T, U any](items []T, convert func(T) []U) []U {
	var all []U
	for _, converted := range Map(items, convert) {
		all = append(all, converted...)
	}
	return all
}

// Set gives a sorted copy without repeats, nil if empty.
//
//go:noinline
func Set[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// CIDRSet is Set for CIDRs.
func CIDRSet(cidrs []netip.Prefix) []netip.Prefix {
	return slices.Compact(Sorted(slices.Values(cidrs), netip.Prefix.Compare))
}

// Strings gives the text of each item, nil if there is none.
func Strings[T fmt.Stringer](items []T) []string { return Map(items, T.String) }

// InParallel works on all the items side by side, and returns when all are done.
func InParallel[T any](items []T, do func(T)) {
	var group sync.WaitGroup
	for _, item := range items {
		group.Go(func() { do(item) })
	}
	group.Wait()
}
