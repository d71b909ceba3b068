package prose_test

import (
	"strings"
	"testing"

	"juju-xrel/internal/prose"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "",
		"one  two\nsix ten":        "one two|six ten",
		"exactly 10 fits":          "exactly 10|fits",
		"see grafana-agent-k8s up": "see|grafana-agent-k8s|up",
		"日本語 日本":                   "日本語|日本",
	} {
		if got := strings.Join(prose.Wrap(text, 10, ""), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
