package prose_test

import (
	"strings"
	"testing"

	"juju-xrel/internal/prose"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		`plain 'café' \ 数据库`:     `plain 'café' \ 数据库`,
		"ok\n+ offer forged":     `ok\n+ offer forged`,
		"a\r\tb\x00\x7f":         `a\r\tb\x00\x7f`,
		"\x1b[2Jgone":            `\x1b[2Jgone`,
		"\u009b2J":               `\u009b2J`,
		"a\u202eb\u2028c\u200bd": `a\u202eb\u2028c\u200bd`,
		"bad \x9b byte":          "bad \ufffd byte",
	} {
		if got := prose.Printable(text); got != want || prose.Printable(got) != got {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCount(t *testing.T) {
	for n, want := range []string{"0 offers", "1 offer", "2 offers"} {
		if got := prose.Count(n, "offer"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestList(t *testing.T) {
	for items, want := range map[string]string{
		"": "", "a": "a", "ab": "a and b", "abc": "a, b and c", "abcdef": "a, b, c, d, e and f", "abcdefg": "a, b, c, d, e and 2 more",
	} {
		if got := prose.List(strings.Split(items, "")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	known := []string{"url", "application", "endpoint", "endpoints", "consume-as"}
	for word, want := range map[string]string{
		"URL": "url", "ulr": "url", "appliction": "application", "endponts": "endpoints", "consume_as": "consume-as", "consumeAs": "consume-as",
		"": "", "via": "", "password": "", strings.Repeat("url", 1000): "",
	} {
		if got, found := prose.Nearest(word, known); got != want || found != (want != "") {
			t.Errorf("Nearest(%.20q) = %q, %v; want %q", word, got, found, want)
		}
	}
}
