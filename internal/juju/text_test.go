package juju_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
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
		if got := juju.Printable(text); got != want || juju.Printable(got) != got {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCommandQuotesOnlyWhereNeeded(t *testing.T) {
	got := juju.Command("juju", "-m", "lxd:ann@example.test/db", "key=a,b", "two words", "", "a\nb")
	if want := `juju -m lxd:ann@example.test/db key=a,b 'two words' '' 'a'\\'nb'`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestShellsReadACommandBackAsItsWords(t *testing.T) {
	words := []string{
		"", "a b", "it's", `\`, `\'`, `"`, "$HOME", "$(echo x)", "`echo x`", "(echo x)", "a;b", "a|b", "a&", "<a", "*", "?", "[a]",
		"{a,b}", "~", "#a", "!!", "=sh", "a=b", "%self", "^a", "café",
	}
	for _, shell := range [][]string{{"sh"}, {"bash"}, {"zsh", "-f"}, {"fish", "--no-config"}} {
		t.Run(shell[0], func(t *testing.T) {
			if _, err := exec.LookPath(shell[0]); err != nil && os.Getenv("CI") != "true" {
				t.Skipf("quoting is not tried in %s: %v", shell[0], err)
			}
			cmd := exec.Command(shell[0], append(shell[1:], "-c", juju.Command(append([]string{"printf", `%s\n`}, words...)...))...)
			cmd.Dir = t.TempDir()
			cmd.Env = []string{"HOME=" + cmd.Dir, "PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}
			out, err := cmd.Output()
			if got := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n"); err != nil || !slices.Equal(got, words) {
				t.Errorf("got %q, %v\nwant %q", got, err, words)
			}
		})
	}
}

func TestCount(t *testing.T) {
	for n, want := range []string{"0 offers", "1 offer", "2 offers"} {
		if got := juju.Count(n, "offer"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestList(t *testing.T) {
	for items, want := range map[string]string{
		"": "", "a": "a", "ab": "a and b", "abc": "a, b and c", "abcdef": "a, b, c, d, e and f", "abcdefg": "a, b, c, d, e and 2 more",
	} {
		if got := juju.List(strings.Split(items, "")); got != want {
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
		if got, found := juju.Nearest(word, known); got != want || found != (want != "") {
			t.Errorf("Nearest(%.20q) = %q, %v; want %q", word, got, found, want)
		}
	}
}
