package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/report"
)

// everyRelease has one of each series whose commands or rules differ.
var everyRelease = []string{"2.9", "3.1", "3.6", "4.0"}

// fixCase is one kind of fix. Its finding must be given, and be gone once the fix has been pasted.
type fixCase struct {
	name string
	// releases each replace VERSION in the scenario. None means everyRelease.
	releases []string
	scenario string
	// before, if set, changes the estate once it has started.
	before func(*testing.T, *rig)
	// command is run with --format json, before and after the fix.
	command string
	// check and status pick the findings. With no check, the fixes of a status's relations are taken.
	check  finding.ID
	status string
	// uncomment matches the commented commands that are to be pasted too, after fill has filled in their blanks.
	uncomment string
	fill      *strings.Replacer
	// adminOf names a controller whose admin is to paste the fix. The scenario gives them adminPassword.
	adminOf string
	// then, if set, does what the fix's advice says to do afterwards.
	then func(*testing.T, *rig)
	// after replaces the command for the second run, if the fix is to change the request.
	after string
	// looksOnly says that the commands only show something: they must work, and the finding stays.
	looksOnly bool
}

// testFixes runs each case on each of its releases.
func testFixes(t *testing.T, cases []fixCase) {
	t.Helper()
	for _, c := range cases {
		releases := c.releases
		if releases == nil {
			releases = everyRelease
		}
		for _, release := range releases {
			t.Run(c.name+"/"+release, func(t *testing.T) {
				t.Parallel()
				c.run(t, strings.ReplaceAll(c.scenario, "VERSION", `"`+release+`"`))
			})
		}
	}
}

func (c fixCase) run(t *testing.T, scenario string) {
	r := newRig(t, scenario)
	if c.before != nil {
		c.before(t, r)
	}
	fix, found := c.fixes(t, r, c.command, c.status)
	if !found {
		t.Fatalf("%s gives no finding %s %s", c.command, c.status, c.check)
	}
	c.paste(t, r, fix)
	if c.looksOnly {
		return
	}
	// Longer than Juju takes to renew a relation, so that a fix which only seems to work is found out.
	if err := r.clock.Sleep(t.Context(), 5*time.Minute); err != nil {
		t.Fatal(err)
	}
	if c.then != nil {
		c.then(t, r)
	}
	command := c.command
	if c.after != "" {
		command = c.after
	}
	if again, found := c.fixes(t, r, command, c.status, "warn", "fail"); found {
		t.Errorf("the finding is still there, with the fix:\n%s", strings.Join(again, "\n"))
	}
}

// fixes runs a command, and gives the fixes of the case's findings that have one of the statuses.
func (c fixCase) fixes(t *testing.T, r *rig, command string, statuses ...string) (lines []string, found bool) {
	got, err := r.run(t.Context(), nil, append(strings.Fields(command), "--format", "json")...)
	if err != nil {
		t.Fatal(err)
	}
	var document report.Document
	if err := json.Unmarshal([]byte(got.stdout), &document); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, got)
	}
	t.Logf("%s: %s", command, got)
	if c.check == "" {
		for _, relation := range document.Relations {
			found = found || relation.Health != "ok"
			lines = append(lines, relation.Fix...)
		}
		return lines, found
	}
	for _, entry := range document.Checks {
		if entry.ID != c.check || !slices.Contains(statuses, entry.Status) {
			continue
		}
		found = true
		lines = append(lines, entry.Fix...)
		for _, main := range document.Checks {
			if main.ID == entry.SameAs && main.SameAs == "" {
				lines = append(lines, main.Fix...)
			}
		}
	}
	return lines, found
}

// paste runs every line of a fix that a shell would, and requires that each works.
func (c fixCase) paste(t *testing.T, r *rig, fix []string) {
	if c.adminOf != "" {
		r = r.asAdminOf(t, c.adminOf)
	}
	pasted := 0
	for _, line := range lists.Distinct(fix) {
		if c.uncomment != "" && regexp.MustCompile(c.uncomment).MatchString(line) {
			line = strings.TrimPrefix(line, "# ")
		}
		if c.fill != nil {
			line = c.fill.Replace(line)
		}
		words := lists.Map(shellWord.FindAllString(line, -1), func(word string) string {
			return strings.Trim(word, "'")
		})
		var got result
		var err error
		switch words[0] {
		case "#":
			continue
		case "juju":
			got = r.juju(t.Context(), words[1:]...)
		case "juju-xrel":
			got, err = r.run(t.Context(), answeringYes, words[1:]...)
		default:
			t.Fatalf("cannot paste %s", line)
		}
		if err != nil || got.code != 0 {
			t.Fatalf("%s: %v\n%s", line, err, got)
		}
		pasted++
	}
	if pasted == 0 && c.after == "" && c.then == nil {
		t.Fatalf("the fix has nothing to paste:\n%s", strings.Join(fix, "\n"))
	}
}

const adminPassword = "known-to-the-test"

// asAdminOf gives the rig as someone sees it whose copy of the store has a controller's admin.
func (r *rig) asAdminOf(t *testing.T, controller string) *rig {
	store := t.TempDir()
	if err := os.CopyFS(store, os.DirFS(r.StoreDir())); err != nil {
		t.Fatal(err)
	}
	accounts := fmt.Sprintf("controllers: {%s: {user: admin, password: %s}}", controller, adminPassword)
	if err := os.WriteFile(filepath.Join(store, "accounts.yaml"), []byte(accounts), 0o600); err != nil {
		t.Fatal(err)
	}
	admin := *r
	admin.env = maps.Clone(r.env)
	admin.env["JUJU_DATA"] = store
	return &admin
}

// answeringYes is the terminal of someone who has pasted a command, and agrees to what it asks.
func answeringYes(sys *system) { sys.interactive, sys.stdin = true, strings.NewReader("y\n") }
