package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// frozenEstate must not change: the frozen plans hold its UUIDs and relation ids.
const frozenEstate = `
controllers:
  north:
    users: {bob: login, carol: login}
    models:
      store:
        applications: {ledger-db: , backend: }
        offers: {books: {application: ledger-db, endpoints: [database], grant: {carol: read}}}
  south:
    models:
      shop:
        applications: {till: , scraper: prometheus-k8s, frontend: }
        saas: {ledger: "north:store.books"}
        relations: [till ledger]
`

func TestFrozenPlansCanStillBeCarriedOut(t *testing.T) {
	t.Parallel()
	for command, c := range map[string]struct {
		file  string
		calls int
	}{"apply": {"plan-v1.json", 5}, "remove": {"plan-v1-removal.json", 3}} {
		t.Run(command, func(t *testing.T) {
			r := newRig(t, frozenEstate)
			text, err := os.ReadFile(filepath.Join("../../testdata/formats", c.file))
			if err != nil {
				t.Fatal(err)
			}
			got := r.adjusted(t, func(sys *system) { sys.stdin = strings.NewReader(string(text)) }, exitOK, command+" --format json --plan -")
			requireTrueReport(t, r.State(), got)
			if sent := r.changes(); len(sent) != c.calls {
				t.Errorf("sent %v", sent)
			}
			was, now := documentOf(t, result{stdout: string(text)}), documentOf(t, got)
			if a, b := fmt.Sprint(was.Goal, was.Request), fmt.Sprint(now.Goal, now.Request); a != b {
				t.Errorf("the request was\n%s\nand is read as\n%s", a, b)
			}
		})
	}
}

// A second link to the old file shows that it was never written to, so a crash could not have left half of it.
func TestSaveReplacesItsFileInOneMove(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("links and permissions differ here")
	}
	r := bareRig(t, "")
	dir := t.TempDir()
	file, link, old := filepath.Join(dir, "plan.json"), filepath.Join(dir, "link.json"), filepath.Join(dir, "old.json")
	for _, err := range []error{os.WriteFile(file, []byte("earlier"), 0o600), os.Link(file, old), os.Symlink(file, link)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	got, err := r.run(t.Context(), nil, append(strings.Fields("plan --format json "+tillRelation), "--save", link)...)
	if err != nil || got.code != exitOK {
		t.Fatal(err, got)
	}
	entries, _ := os.ReadDir(dir)
	info, _ := os.Stat(file)
	if readText(t, old) != "earlier" || readText(t, file) != got.stdout || len(entries) != 3 || info.Mode().Perm() != 0o600 {
		t.Errorf("left %v, with mode %v", entries, info.Mode())
	}
}
