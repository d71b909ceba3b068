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
	return rigOfFile(t, "cmd/xrel-sandbox/default.yaml")
}

func rigOfFile(t *testing.T, scenario string) *rig {
	t.Helper()
	r := newRig(t, readText(t, filepath.Join(checkout, scenario)))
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

func pagesMatching(t *testing.T, patterns ...string) []string {
	t.Helper()
	var pages []string
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(checkout), pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		pages = append(pages, matches...)
	}
	return pages
}

func allPages(t *testing.T) []string {
	t.Helper()
	return pagesMatching(t, "*.md", "docs/*.md", "docs/*/*.md")
}

// runnable matches a fenced block, or a sentence's command that starts a sandbox.
var runnable = regexp.MustCompile(
	"(?ms)^```(console|mermaid)\n(.*?)^```$|`bin/xrel-sandbox (docs/scenarios/[^`]+)`")

// TestManual runs each page's console blocks in order, at 80 columns. They run in the sandbox that the page
// last told its reader to start, or else in the default one. A line of "..." stands for any lines, and
// progress is not shown.
func TestManual(t *testing.T) {
	for _, page := range allPages(t) {
		parts := runnable.FindAllStringSubmatch(readText(t, filepath.Join(checkout, page)), -1)
		if len(parts) == 0 {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			followPage(t, parts)
		})
	}
}

func followPage(t *testing.T, parts [][]string) {
	// The reader's files outlast a sandbox.
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "docs/scenarios"), os.DirFS(checkout+"/docs/scenarios")); err != nil {
		t.Fatal(err)
	}
	var r *rig
	for _, part := range parts {
		language, block, scenario := part[1], part[2], part[3]
		if scenario != "" {
			r = rigOfFile(t, scenario)
			continue
		}
		if r == nil {
			r = defaultRig(t)
		}
		r.dir = dir
		if language == "mermaid" {
			compareShown(t, "the picture", block, r.xrel(t, exitOK, "status --format mermaid").stdout)
		} else {
			replay(t, r, block)
		}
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
		case words[0] == "export":
			for _, assignment := range words[1:] {
				name, value, _ := strings.Cut(assignment, "=")
				r.env[name] = value
			}
			last = result{}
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

var (
	link         = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^a-z0-9_ -]`)
)

// anchors names a page's headings as GitHub does.
func anchors(text string) []string {
	return lists.Map(heading.FindAllStringSubmatch(text, -1), func(match []string) string {
		return strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
	})
}

func TestManualLinks(t *testing.T) {
	for _, page := range allPages(t) {
		path := filepath.Join(checkout, page)
		for _, match := range link.FindAllStringSubmatch(readText(t, path), -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(readText(t, target)), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

func TestManualIndexListsEveryPage(t *testing.T) {
	index := readText(t, filepath.Join(checkout, "docs/index.md"))
	for _, page := range pagesMatching(t, "docs/*.md", "docs/*/*.md") {
		name := strings.TrimPrefix(page, "docs/")
		if name != "index.md" && !strings.Contains(index, "("+name+")") {
			t.Errorf("docs/index.md does not list %s", name)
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
