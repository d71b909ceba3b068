package lists

import (
	"cmp"
	"iter"
	"slices"
)

// Sort sorts in place, and keeps the order of equal items. It sorts their places, since slices.SortStableFunc
// would move each large item many times, and put a copy of its whole algorithm in the binary for each type.
func Sort[T any](items []T, compare func(a, b T) int) {
	if slices.IsSortedFunc(items, compare) {
		return
	}
	places := make([]int, len(items))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(i, j int) int { return cmp.Or(compare(items[i], items[j]), i-j) })
	copy(items, Map(places, func(i int) T { return items[i] }))
}

// Sorted gives the items in the order of Sort.
func Sorted[T any](items iter.Seq[T], compare func(a, b T) int) []T {
	sorted := slices.Collect(items)
	Sort(sorted, compare)
	return sorted
}
