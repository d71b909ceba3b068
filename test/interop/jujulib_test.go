//go:build interop

package interop

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"juju-xrel/internal/sandbox"
)

//go:embed jujulib.mjs
var jujulibScript string

var releases = []string{"2.9.47", "3.1.2", "3.4.0", "3.6.14", "4.0.12"}

const (
	jujulibScenario = `
controllers:
  north: {version: %[1]s, users: {bob: login}, models: {db: {applications: {postgresql: }}}}
  south: {version: %[1]s, models: {bench: {applications: {sysbench: }}}}
`
	jujulibRequest = " north:db.postgresql:database south:bench.sysbench --grant bob"
)

func TestPlanAdoptsWhatJujulibMade(t *testing.T) {
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			sb := start(t, fmt.Sprintf(jujulibScenario, release), sandbox.Options{})
			xrel(t, sb.Env(), 4, "plan --exit-code"+jujulibRequest)
			jujulib(t, sb, release, true)
			plan := xrel(t, sb.Env(), 0, "plan --exit-code"+jujulibRequest)
			if got := fmt.Sprint(plan.Steps); got != "[{offer none} {grant none} {consume none} {relate none}]" {
				t.Errorf("the steps are %s, want nothing to do", got)
			}
		})
	}
}

func TestJujulibReadsWhatApplyMade(t *testing.T) {
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			sb := start(t, fmt.Sprintf(jujulibScenario, release), sandbox.Options{})
			xrel(t, sb.Env(), 0, "apply --yes"+jujulibRequest).wantConfirmed(t)
			jujulib(t, sb, release, false)
		})
	}
}

// jujulib has Canonical's client make the relation, if relate is set, and
// checks what that client then sees on both sides.
func jujulib(t *testing.T, sb *sandbox.Sandbox, release string, relate bool) {
	t.Helper()
	onPath(t, "node")
	dir := t.TempDir()
	must(t, os.Symlink(installed(t, "js/node_modules"), filepath.Join(dir, "node_modules")))
	side := func(controller, model string) map[string]string {
		c := sb.Contact(controller)
		return map[string]string{
			"address": c.Addr, "ca": c.CACert, "user": c.User, "password": c.Password,
			"model": sb.ModelUUID(controller + ":admin/" + model),
		}
	}
	job, err := json.Marshal(map[string]any{
		"offering": side("north", "db"), "consuming": side("south", "bench"), "clientVersion": release, "relate": relate,
	})
	must(t, err)

	// The library waits for ever on a reply that it cannot read.
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "node", writeFile(t, dir, "jujulib.mjs", jujulibScript))
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(job), &stderr
	stdout, err := cmd.Output()
	var seen []string
	if err == nil {
		err = json.Unmarshal(stdout, &seen)
	}
	if err != nil {
		t.Fatalf("jujulib: %v\n%s%s", err, stdout, &stderr)
	}
	want := []string{
		"offer admin/db.postgresql of postgresql:database",
		"bob may consume",
		"connection from model-" + sb.ModelUUID("south:admin/bench") + " to database is joined",
		"saas postgresql is north:admin/db.postgresql",
		"relation sysbench:postgresql postgresql:database is joined",
	}
	if !slices.Equal(seen, want) {
		t.Errorf("jujulib sees\n%q, want\n%q", seen, want)
	}
}
