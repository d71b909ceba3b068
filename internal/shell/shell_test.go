package shell_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/shell"
)

func TestCommandQuotesOnlyWhereNeeded(t *testing.T) {
	got := shell.Command("juju", "-m", "lxd:ann@example.test/db", "key=a,b", "two words", "", "a\nb")
	if want := `juju -m lxd:ann@example.test/db key=a,b 'two words' '' 'a'\\'nb'`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestShellsReadACommandBackAsItsWords(t *testing.T) {
	words := []string{
		"", "a b", "it's", `\`, `\'`, `"`, "$HOME", "$(echo x)", "`echo x`", "(echo x)", "a;b", "a|b", "a&", "<a", "*", "?", "[a]",
		"{a,b}", "~", "#a", "!!", "=sh", "a=b", "%self", "^a", "café",
	}
	for _, sh := range [][]string{{"sh"}, {"bash"}, {"zsh", "-f"}, {"fish", "--no-config"}} {
		t.Run(sh[0], func(t *testing.T) {
			if _, err := exec.LookPath(sh[0]); err != nil && os.Getenv("CI") != "true" {
				t.Skipf("quoting is not tried in %s: %v", sh[0], err)
			}
			cmd := exec.Command(sh[0], append(sh[1:], "-c", shell.Command(append([]string{"printf", `%s\n`}, words...)...))...)
			cmd.Dir = t.TempDir()
			cmd.Env = []string{"HOME=" + cmd.Dir, "PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}
			out, err := cmd.Output()
			if got := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n"); err != nil || !slices.Equal(got, words) {
				t.Errorf("got %q, %v\nwant %q", got, err, words)
			}
		})
	}
}
