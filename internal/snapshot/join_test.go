package snapshot

import (
	"slices"
	"strings"
	"testing"
)

func TestJoinRenamesAnotherControllerOfTheSameName(t *testing.T) {
	other := mustRead(t, strings.ReplaceAll(small, `"c1"`, `"c2"`))
	joined, renamings := Join([]*Snapshot{mustRead(t, small), other})
	if want := []Renaming{{File: "file", From: "north", To: "north-2"}}; !slices.Equal(renamings, want) {
		t.Errorf("got %v", renamings)
	}
	model := joined.Controllers[joined.Store["north-2"]].Hosted["m1"].Ref
	if model.String() != "north-2:shop" || joined.Scopes[1].String() != "north-2" || joined.Store["north"] != "c1" {
		t.Errorf("got model %s, scopes %v and names %v", model, joined.Scopes, joined.Store)
	}
}

func TestJoinPrefersTheMoreCompleteReadingAndThenTheLater(t *testing.T) {
	newer := strings.NewReplacer("2026-01-02", "2026-02-02", "no database", "newer").Replace(small)
	newerButPartial := strings.Replace(newer, `"complete"`, `"partial"`, 1)
	for _, test := range []struct{ first, second, want string }{
		{small, newer, "newer"},
		{newer, small, "newer"},
		{small, newerButPartial, "no database"},
		{newerButPartial, small, "no database"},
	} {
		joined, _ := Join([]*Snapshot{mustRead(t, test.first), mustRead(t, test.second)})
		got := joined.Controllers["c1"].Hosted["m1"].Status.Value.Applications["till"].Workload.Message
		if got != test.want || !joined.Time.After(joined.Earliest) {
			t.Errorf("want %q, got %q from %s to %s", test.want, got, joined.Earliest, joined.Time)
		}
	}
}
