package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TestManualPipeline runs the jobs of the CI guide, with credentials from the environment and no client store.
func TestManualPipeline(t *testing.T) {
	t.Parallel()
	page := readText(t, filepath.Join(checkout, "docs/how-to/ci.md"))
	manifest := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(page)
	jobs := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1)
	if manifest == nil || len(jobs) != 3 {
		t.Fatalf("want a manifest and three jobs:\n%s", page)
	}
	pullRequest, merge, nightly := jobs[0][1], jobs[1][1], jobs[2][1]

	r := defaultRig(t)
	writeIfMissing(t, filepath.Join(r.dir, "fleet.yaml"), manifest[1])
	delete(r.env, "JUJU_DATA")
	r.useEnvironment("maas", "MAAS")
	r.useEnvironment("lxd", "LXD")

	for _, drift := range []struct{ byHand, step string }{
		{"", "+ relate   sysbench:postgresql"},
		{"grant -c maas bob admin admin/db.postgresql", "~ grant    bob consume postgresql"},
		{"remove-relation -m lxd:bench sysbench postgresql", "+ relate   sysbench:postgresql"},
	} {
		if drift.byHand != "" {
			r.changeByHand(t, drift.byHand)
		}
		r.job(t, exitPending, nightly)
		r.job(t, exitOK, pullRequest)
		wantText(t, readText(t, filepath.Join(r.dir, "plan.md")), drift.step)
		r.job(t, exitOK, merge)
		r.job(t, exitOK, nightly)
	}
}

// job runs a script's lines until one fails, as a CI system does, and requires an exit code.
func (r *rig) job(t *testing.T, want exitCode, script string) {
	t.Helper()
	var got result
	for line := range strings.Lines(script) {
		var err error
		got, err = r.run(t.Context(), nil, strings.Fields(line)[1:]...)
		if err != nil {
			t.Fatal(err)
		}
		if got.code != exitOK {
			break
		}
	}
	if got.code != want {
		t.Fatalf("%swant exit %d, got %s", script, want, got)
	}
}

// changeByHand runs a juju command with the client store that the jobs lack, and lets it take effect.
func (r *rig) changeByHand(t *testing.T, line string) {
	t.Helper()
	r.env["JUJU_DATA"] = r.StoreDir()
	defer delete(r.env, "JUJU_DATA")
	got := r.juju(t.Context(), strings.Fields(line)...)
	if got.code != exitOK {
		t.Fatal(got)
	}
	if err := r.clock.Sleep(t.Context(), time.Minute); err != nil {
		t.Fatal(err)
	}
}
