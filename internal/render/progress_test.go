package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// onScreen gives the lines that a terminal shows once the text has been written.
func onScreen(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		drawn := strings.Split(line, "\r"+ansi.EraseEntireLine)
		lines[i] = drawn[len(drawn)-1]
	}
	return lines
}

func TestProgressOnATerminalIsOneLine(t *testing.T) {
	var out strings.Builder
	g := NewProgress(&out, Screen{Width: 40}, time.Now)
	for _, step := range []struct {
		do   func()
		want []string
	}{
		{func() { g.Reading(1, 1) }, []string{""}},
		{func() { g.Clear(); g.drawHeld() }, []string{""}},
		{func() { g.Connecting([]string{"north"}) }, []string{""}},
		{g.drawHeld, []string{"Connecting to north"}},
		{func() { g.Reading(1, 2) }, []string{"Reading models: 1 of 2"}},
		{func() { fmt.Fprintln(g, "a note") }, []string{"a note", "Reading models: 1 of 2"}},
		{func() { g.Sending("Relating", 0, 1) }, []string{"a note", "Relating: 0 of 1"}},
		{func() { g.Waiting("Waiting for each SAAS to reach its offer", 7, 200) }, []string{"a note", "Waiting for each SAAS to r...: 7 of 200"}},
		{g.Clear, []string{"a note", ""}},
	} {
		if step.do(); !slices.Equal(onScreen(out.String()), step.want) {
			t.Fatalf("the screen shows %q, want %q", onScreen(out.String()), step.want)
		}
	}
}

func TestProgressNeverWraps(t *testing.T) {
	for width := 1; width < 30; width++ {
		var out strings.Builder
		NewProgress(&out, Screen{Width: width}, time.Now).Waiting("Waiting for the removal to finish on both sides", 150, 2000)
		if line := onScreen(out.String())[0]; len(line) >= width {
			t.Errorf("%q does not fit in %d columns", line, width)
		}
	}
}

func TestProgressInALogLeavesOutSmallWork(t *testing.T) {
	var out strings.Builder
	g := NewProgress(&out, Screen{}, time.Now)
	g.Connecting([]string{"north"})
	g.Reading(1, 2)
	g.Sending("Relating", 0, 3)
	for range 5 {
		g.Waiting("Confirming", 0, 3)
	}
	g.Waiting("Confirming", 2, 3)
	g.Clear()
	if want := "Confirming: 0 of 3\nConfirming: 2 of 3\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestProgressInALogIsBounded(t *testing.T) {
	var out strings.Builder
	g := NewProgress(&out, Screen{}, time.Now)
	const total = 2000
	// A removal goes back and forth between sending and waiting.
	for done := range total + 1 {
		g.Sending("Removing", done, total)
		g.Waiting("Waiting", done, total)
	}
	var want strings.Builder
	for done := 0; done <= total; done += total / 10 {
		fmt.Fprintf(&want, "Removing: %[1]d of %[2]d\nWaiting: %[1]d of %[2]d\n", done, total)
	}
	if out.String() != want.String() {
		t.Errorf("got:\n%swant:\n%s", &out, &want)
	}
}

func TestSlowCallsAreNamedOnceAndNotWithoutEnd(t *testing.T) {
	var out strings.Builder
	g := NewProgress(&out, Screen{}, time.Now)
	for i := range 600 {
		g.SlowCall(fmt.Sprint("FullStatus on model north:admin/m", i/2), time.Minute)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	want := "Waiting for an answer to FullStatus on model north:admin/m1, for up to 1m0s (--call-timeout)"
	if len(lines) != namedSlowCalls+1 || lines[1] != want {
		t.Errorf("got %q", lines)
	}
}

func TestALogIsToldOnlyOfAReadThatIsSlow(t *testing.T) {
	var out strings.Builder
	var now time.Time
	g := NewProgress(&out, Screen{}, func() time.Time { return now })
	now = now.Add(time.Second)
	g.Reading(10, 100)
	now = now.Add(slowRead)
	g.Reading(50, 100)
	if got := out.String(); got != "Reading models: 50 of 100\n" {
		t.Errorf("got %q", got)
	}
}
