package lists

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
)

// Set gives a sorted copy without repeats, nil if empty.
func Set[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// CIDRSet is Set for CIDRs.
func CIDRSet(cidrs []netip.Prefix) []netip.Prefix {
	return slices.Compact(slices.SortedFunc(slices.Values(cidrs), netip.Prefix.Compare))
}

// Strings gives the text of each item, nil if there is none.
func Strings[T fmt.Stringer](items []T) []string { return Map(items, T.String) }
