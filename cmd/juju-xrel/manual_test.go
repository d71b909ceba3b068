package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"juju-xrel/internal/lists"
)

const checkout = "../.."

func defaultRig(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, readText(t, filepath.Join(checkout, "cmd/xrel-sandbox/default.yaml")))
	r.env["NO_COLOR"] = "1"
	return r
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func pages(t *testing.T) []string {
	t.Helper()
	docs, err := fs.Glob(os.DirFS(checkout), "docs/*.md")
	if err != nil || len(docs) == 0 {
		t.Fatalf("no manual: %v", err)
	}
	sections, err := fs.Glob(os.DirFS(checkout), "docs/*/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(docs, sections, []string{"README.md"})
}

var fenced = regexp.MustCompile("(?ms)^```(console|mermaid)\n(.*?)^```$")

// TestManual runs each page's console blocks in order, in the default sandbox
// and at 80 columns. A line of "..." stands for any lines, and progress is not shown.
func TestManual(t *testing.T) {
	for _, page := range pages(t) {
		blocks := fenced.FindAllStringSubmatch(readText(t, filepath.Join(checkout, page)), -1)
		if len(blocks) == 0 {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			r := defaultRig(t)
			for _, block := range blocks {
				if block[1] == "mermaid" {
					compareShown(t, "the picture", block[2], r.xrel(t, exitOK, "status --format mermaid").stdout)
				} else {
					replay(t, r, block[2])
				}
			}
		})
	}
}

func replay(t *testing.T, r *rig, transcript string) {
	var last result
	for _, entry := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(entry, "\n")
		words := shellWords(line)
		switch {
		case line == "echo $?":
			last = result{stdout: strconv.Itoa(int(last.code))}
		case last.code != exitOK:
			t.Fatalf("the command before %q exits %d, and the page does not say so", line, last.code)
		case words[0] == "cat":
			writeIfMissing(t, filepath.Join(r.dir, words[1]), shown+"\n")
			last = result{stdout: readText(t, filepath.Join(r.dir, words[1]))}
		case words[0] == "juju":
			last = r.juju(t.Context(), words[1:]...)
		case words[0] == "juju-xrel":
			var err error
			if last, err = r.run(t.Context(), func(sys *system) { sys.outWidth = 80 }, words[1:]...); err != nil {
				t.Fatal(err)
			}
		default:
			t.Fatalf("cannot run %q", line)
		}
		if _, failure, found := strings.Cut(last.stderr, "ERROR "); found {
			last.stdout += "ERROR " + failure
		}
		compareShown(t, line, shown, last.stdout)
	}
	if last.code != exitOK {
		t.Fatalf("a block ends with exit %d, and does not say so:\n%s", last.code, last)
	}
}

func shellWords(line string) []string {
	return lists.Map(shellWord.FindAllString(line, -1), func(word string) string { return strings.Trim(word, "'") })
}

// writeIfMissing lets a page give a file of its own, by showing it with cat.
func writeIfMissing(t *testing.T, path, text string) {
	t.Helper()
	if _, err := os.Stat(path); err == nil {
		return
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func compareShown(t *testing.T, what, shown, got string) {
	t.Helper()
	pattern := `\A`
	for line := range strings.Lines(strings.TrimSpace(shown) + "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	if !regexp.MustCompile(pattern + `\z`).MatchString(strings.TrimSpace(got) + "\n") {
		t.Errorf("%s\n--- the page shows\n%s\n--- it gives\n%s", what, shown, got)
	}
}

var link = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)

func TestManualLinks(t *testing.T) {
	readme := readText(t, filepath.Join(checkout, "README.md"))
	for _, page := range pages(t) {
		if page != "README.md" && page != "docs/index.md" && !strings.Contains(readme, "("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
		for _, target := range link.FindAllStringSubmatch(readText(t, filepath.Join(checkout, page)), -1) {
			if _, err := os.Stat(filepath.Join(checkout, filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

// TestHelp pastes each command's examples into the default sandbox.
func TestHelp(t *testing.T) {
	root := newRoot(&globals{})
	root.InitDefaultHelpCmd()
	for _, command := range append([]*cobra.Command{root}, root.Commands()...) {
		t.Run(command.Name(), func(t *testing.T) {
			t.Parallel()
			r := defaultRig(t)
			help := r.xrel(t, exitOK, strings.TrimPrefix(command.CommandPath(), "juju-xrel")+" --help").stdout
			if wide := regexp.MustCompile(`.{81,}`).FindString(help); wide != "" {
				t.Errorf("wider than 80 columns: %s", wide)
			}
			if command.Runnable() && command.Example == "" {
				t.Error("no example")
			}
			for example := range strings.Lines(command.Example) {
				// The packaging tests run these in real shells.
				if command.Name() == "completion" || command.Name() == "man" {
					break
				}
				got, err := r.run(t.Context(), func(sys *system) { sys.interactive, sys.stdin = true, strings.NewReader("y\n") }, strings.Fields(example)[1:]...)
				if err != nil || got.code != exitOK {
					t.Errorf("%s: %v\n%s", example, err, got)
				}
			}
		})
	}
}
