// Package generic holds the few generic functions that the sandbox needs beyond the standard library.
package generic

import (
	"fmt"
	"maps"
	"slices"
)

// PutFirst moves or adds an item to the front of a list, unless it is empty.
func PutFirst(first string, list []string) []string {
	if first == "" {
		return list
	}
	return append([]string{first}, Without(list, first)...)
}

// Without returns a copy of a list that lacks an item.
func Without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

// SortedKeys gives every walk over a map one order, so that ids and UUIDs repeat.
func SortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}

// SortedValues lists the values in the order of their keys.
func SortedValues[V any](m map[string]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range SortedKeys(m) {
		values = append(values, m[key])
	}
	return values
}

// OrZero reads a scenario's map entry, which may be nil.
func OrZero[T any](p *T) T {
	if p == nil {
		p = new(T)
	}
	return *p
}

// Must panics on an error, which is a mistake in the sandbox or in a test.
func Must[T any](value T, err error) T {
	if err != nil {
		panic("sandbox: " + err.Error())
	}
	return value
}

// Require returns an error unless ok holds.
func Require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}
