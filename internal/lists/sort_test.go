package lists

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortAgreesWithTheStableSort(t *testing.T) {
	type item struct{ key, place int }
	byKey := func(a, b item) int { return a.key - b.key }
	dice := rand.New(rand.NewPCG(1, 2))
	for size := range 100 {
		items := make([]item, size)
		for i := range items {
			items[i] = item{dice.IntN(5), i}
		}
		want := slices.SortedStableFunc(slices.Values(items), byKey)
		if Sort(items, byKey); !slices.Equal(items, want) {
			t.Fatalf("got %v, want %v", items, want)
		}
	}
}
