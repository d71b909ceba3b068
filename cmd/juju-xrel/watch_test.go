package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/sandbox"
)

const watchedEstate = `
controllers:
  north:
    models:
      web: {applications: {backend: }, offers: {backend: "backend:website"}}
  south:
    models:
      shop:
        applications: {frontend: }
        saas: {backend: "north:web.backend"}
        relations: [frontend:backend backend]
`

// stagedClock calls paused at each sleep of one length.
type stagedClock struct {
	clock.Clock
	interval time.Duration
	paused   func()
}

func (c stagedClock) Sleep(ctx context.Context, d time.Duration) error {
	if d == c.interval {
		c.paused()
	}
	return c.Clock.Sleep(ctx, d)
}

// watch runs a command with --watch, with one event between each two reads, and interrupts it after the last.
// It gives what each read printed.
func (r *rig) watch(t *testing.T, width int, arguments string, events ...func()) []string {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	events = append(events, interrupt)
	var stdout sharedBuffer
	var printed []string
	paused := func() {
		printed = append(printed, strings.TrimPrefix(stdout.String(), strings.Join(printed, "")))
		events[len(printed)-1]()
	}
	got, err := r.run(ctx, func(sys *system) {
		sys.stdout, sys.outWidth = &stdout, width
		sys.clock = stagedClock{Clock: r.clock, interval: 77 * time.Second, paused: paused}
	}, strings.Fields(arguments+" --watch=77s")...)
	if err != nil || got.code != exitInterrupted || got.stderr != "" || len(printed) != len(events) {
		t.Fatalf("%v after %q\n%s", err, printed, got)
	}
	return printed
}

func (r *rig) setDown(controller string, down bool) func() {
	return func() { r.SetDown(controller, down) }
}

var watchTime = regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ  `)

// wantReads takes a pattern for all that each read printed, without the times.
func wantReads(t *testing.T, printed []string, patterns ...string) {
	t.Helper()
	for i, pattern := range patterns {
		lines := strings.TrimSpace(watchTime.ReplaceAllString(printed[i], ""))
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(lines) {
			t.Errorf("read %d printed\n%s\nwant\n%s", i+1, lines, pattern)
		}
	}
}

func TestWatchPrintsChangesAndOutlivesControllers(t *testing.T) {
	t.Parallel()
	r := newRig(t, watchedEstate)
	printed := r.watch(t, 0, "status",
		func() {},
		r.setDown("south", true), func() {}, r.setDown("south", false),
		r.setDown("north", true), r.setDown("north", false),
		func() { r.juju(t.Context(), "suspend-relation", "-m", "north:web", "0") },
		func() { r.juju(t.Context(), "resume-relation", "-m", "north:web", "0") },
		func() { r.xrel(t, exitOK, "remove -y north:web.backend south:shop.frontend") }, func() {},
	)
	const relation = ` +south:admin/shop.frontend:backend -> north:admin/web.backend:website`
	wantReads(t, printed,
		`ok`+relation+`.*`, ``,
		`unread +south: .*\nunknown`+relation+` \(was ok\): south could not be read`, ``,
		`read +south can be read again\nok`+relation+` \(was unknown\).*`,
		`unread +north: .*\n\w+`+relation+` \(was ok\).*`,
		`read +north can be read again\nok`+relation+`.*`,
		`suspended`+relation+` \(was ok\).*`,
		`ok`+relation+` \(was suspended\).*`,
		`absent`+relation+` \(was ok\): it is no longer listed`, ``,
	)
}

func TestWatchStartsWithAControllerDownAndGivesJSONLines(t *testing.T) {
	t.Parallel()
	r := newRig(t, watchedEstate)
	r.SetDown("south", true)
	printed := r.watch(t, 0, "status --format json", r.setDown("south", false), r.setDown("south", true))
	var got []string
	var times []time.Time
	for line := range strings.Lines(strings.Join(printed, "")) {
		var e struct {
			Time                          time.Time
			Event, Name, Health, Previous string
		}
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		got, times = append(got, e.Event+" "+e.Name+e.Previous+">"+e.Health), append(times, e.Time)
	}
	want := []string{"unread south>", "read south>", "health >ok", "unread south>", "health ok>unknown"}
	if !slices.Equal(got, want) || times[1].Sub(times[0]) < 77*time.Second {
		t.Errorf("got %q at %v, want %q", got, times, want)
	}
}

func TestWatchOutlivesItsScope(t *testing.T) {
	t.Parallel()
	for offer, want := range map[string][]string{
		"site": {`ok .*`, `unread +north:web.site: you can see no offer .*\nunknown .*`, `read .*\nok .*`},
		// Once this offer has gone, the scope names its application.
		"backend": {`ok .*`, `absent .*\(was ok\).*`, `ok .*`},
	} {
		names := strings.NewReplacer("offers: {backend:", "offers: {"+offer+":", "web.backend", "web."+offer)
		r, url := newRig(t, names.Replace(watchedEstate)), "north:web."+offer
		manifest := "offers: [{url: '" + url + ":website', application: backend, consumers: ['south:shop.frontend']}]"
		if err := os.WriteFile(filepath.Join(r.dir, "m.yaml"), []byte(manifest), 0o600); err != nil {
			t.Fatal(err)
		}
		printed := r.watch(t, 0, "status "+url,
			func() { r.xrel(t, exitOK, "remove -y -f m.yaml --offers") },
			func() { r.xrel(t, exitOK, "apply -y -f m.yaml") },
		)
		wantReads(t, printed, want...)
	}
}

func TestWatchOfAManifestFollowsEachRelation(t *testing.T) {
	t.Parallel()
	r := newRig(t, watchedEstate)
	const manifest = "offers: [{url: 'north:web.backend', consumers: ['south:shop.frontend']}]"
	if err := os.WriteFile(filepath.Join(r.dir, "m.yaml"), []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	printed := r.watch(t, 0, "status -f m.yaml",
		r.setDown("south", true), r.setDown("south", false),
		func() { r.xrel(t, exitOK, "remove -y -f m.yaml") }, func() { r.xrel(t, exitOK, "apply -y -f m.yaml") },
	)
	wantReads(t, printed, `ok .*`, `unread .*\nunknown .*\(was ok\).*`, `read .*\nok .*\(was unknown\).*`,
		`absent .*\(was ok\).*`, `ok .*\(was absent\).*`)
}

func TestWatchRedrawsATerminalAndReplacesAFile(t *testing.T) {
	t.Parallel()
	r := newRig(t, watchedEstate)
	r.env["NO_COLOR"] = "1"
	const head = "\x1b\\[H\x1b\\[JRead at .* every 1m17s.*\n"
	wantReads(t, r.watch(t, 80, "status", r.setDown("south", true)),
		head+`(?s:.*)frontend(?s:.*)1 cross-model relation: 1 ok\.`,
		head+`(?s:.*) Not everything could\sbe\sread\.\nWorst: south(?s:.*)ERROR cannot reach controller "south"(?s:.*)`)

	wantReads(t, r.watch(t, 80, "doctor"), head+`(?s:.*)\nFound (?s:.*)`)

	var files []string
	keep := func() { files = append(files, readText(t, filepath.Join(r.dir, "xrel.prom"))) }
	r.watch(t, 80, "status --format prometheus -o xrel.prom", func() { keep(); r.SetDown("south", false) }, keep)
	const up = `juju_xrel_controller_up{controller="south"} `
	if !strings.Contains(files[0], up+"0") || !strings.Contains(files[1], up+"1") {
		t.Errorf("the file held %q", files)
	}
}

func TestWatchRefusesMistakes(t *testing.T) {
	t.Parallel()
	r := newRig(t, watchedEstate)
	for arguments, want := range map[string]string{
		"--watch 5s":            "write --watch=5s",
		"--watch=0s":            "at least 1s",
		"--watch=5":             "a number and its unit",
		"--watch --format yaml": "needs -o",
		"--watch north:wob":     "you can see no model",
	} {
		if got := r.xrel(t, exitUsage, "status "+arguments); !strings.Contains(got.stderr, want) {
			t.Errorf("%s: want %q\n%s", arguments, want, got)
		}
	}
}

func TestWatchKeepsItsConnectionsAndTakesUpANewLogin(t *testing.T) {
	t.Parallel()
	r := newRig(t, watchedEstate)
	// The rig's own store must not be written to.
	r.env["JUJU_DATA"] = t.TempDir()
	if err := os.CopyFS(r.env["JUJU_DATA"], os.DirFS(r.StoreDir())); err != nil {
		t.Fatal(err)
	}
	accounts := filepath.Join(r.env["JUJU_DATA"], "accounts.yaml")
	renewed := readText(t, accounts)
	write := func(content string) {
		if err := os.WriteFile(accounts, []byte(content), 0o600); err != nil {
			t.Error(err)
		}
	}
	var logins []int
	count := func() {
		isLogin := func(call sandbox.Call) bool { return call.Method == "Login" }
		logins = append(logins, len(lists.Filter(r.Calls(), isLogin)))
	}
	write(strings.ReplaceAll(renewed, "password: ", "password: stale"))
	printed := r.watch(t, 0, "status", func() { write(renewed) }, count, count, count)
	wantReads(t, printed, `unread .*run juju login.*\nunread .*`, `read .*\nread .*\nok .*`, ``, ``)
	if logins[0] != logins[2] {
		t.Errorf("the logins so far after each read: %v", logins)
	}
}

func TestWaitReadsUntilEveryRelationIsOK(t *testing.T) {
	t.Parallel()
	r := newRig(t, watchedEstate)
	r.FailHook("south:shop.frontend", "backend-relation-changed")
	began := r.clock.Now()
	r.xrel(t, exitPending, "status --wait 40s")
	if took := r.clock.Now().Sub(began); took < 40*time.Second || took > 45*time.Second {
		t.Errorf("it gave up after %s", took)
	}
	got, err := r.run(t.Context(), func(sys *system) {
		mend := func() { r.MendHook("south:shop.frontend") }
		sys.clock = stagedClock{Clock: r.clock, interval: 4 * time.Second, paused: mend}
	}, "status", "--wait", "1h")
	if err != nil || got.code != exitOK || strings.Count(got.stdout, "1 ok") != 1 {
		t.Errorf("%v\n%s", err, got)
	}
	r.SetDown("north", true)
	r.xrel(t, exitFailed, "status --wait 3s")
	r.xrel(t, exitUsage, "status --wait 3s --watch")
}

func TestWatchOfDoctorTellsOfFindings(t *testing.T) {
	t.Parallel()
	r := newRig(t, watchedEstate)
	printed := r.watch(t, 0, "doctor",
		func() { r.FailHook("south:shop.frontend", "backend-relation-changed") }, func() {},
		func() { r.MendHook("south:shop.frontend") },
	)
	wantReads(t, printed, `ok (?s:.*)`, `error .*\nfail +relation-health: .*failed its.*`, ``, `ok .*\ncleared +relation-health: .*`)
}
