//go:build interop

// Package interop puts juju-xrel and the sandbox before judges that were not
// written for them. install.sh installs what the tests need.
package interop

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/schema/schematest"
)

// patience bounds a step that takes seconds, so that a hang names its test.
const patience = 2 * time.Minute

// binaryVariable holds the path of juju-xrel, once the first test process has built it.
const binaryVariable = "XREL_INTEROP_BINARY"

func TestMain(m *testing.M) {
	os.Exit(runTests(m))
}

func runTests(m *testing.M) int {
	if os.Getenv(binaryVariable) != "" {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "xrel-interop-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "juju-xrel")
	build := exec.Command("go", "build", "-o", binary, "juju-xrel/cmd/juju-xrel")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // As it is shipped, with Go's own resolver.
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "cannot build juju-xrel: %v\n%s", err, out)
		return 1
	}
	os.Setenv(binaryVariable, binary)
	return m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// missing ends a test for want of something outside the repository.
func missing(t *testing.T, what string, err error) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("cannot use %s, which CI requires: %v", what, err)
	}
	t.Skipf("cannot use %s (see install.sh): %v", what, err)
}

// installed returns the path of something that install.sh puts under .tools/.
func installed(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", ".tools", name))
	must(t, err)
	if _, err := os.Stat(path); err != nil {
		missing(t, name, err)
	}
	return path
}

func onPath(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			missing(t, name, err)
		}
	}
}

func writeFile(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// start runs a scenario until the test ends, and holds every frame to Juju's schemas.
func start(t *testing.T, scenario string, options sandbox.Options) *sandbox.Sandbox {
	t.Helper()
	parsed, err := sandbox.ParseScenario([]byte(scenario))
	must(t, err)
	options.StoreDir, options.SchemaDir = t.TempDir(), schematest.Dir(t)
	sb, err := sandbox.Start(parsed, options)
	must(t, err)
	t.Cleanup(func() {
		for _, violation := range sb.Violations() {
			t.Errorf("a frame does not fit Juju's schema: %v", violation)
		}
		sb.Close()
	})
	return sb
}

// daemon runs a server until the test ends, and shows its log if the test fails.
func daemon(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, time.Second
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // Nothing that it holds is worth a clean stop.
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("the end of the log of %s:\n%s", cmd.Args[0], log.Bytes()[max(0, log.Len()-2000):])
		}
	})
}

// eventually polls until ready has no complaint.
func eventually(t *testing.T, ready func() error) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		err := ready()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// freeAddress is for a program that cannot be handed a listener.
func freeAddress(t *testing.T) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	return l.Addr().String()
}

// outcome is what one run of juju-xrel said.
type outcome struct {
	Checks []struct{ ID, Status, Evidence, Detail string }
	Steps  []struct{ Action, Change string }
	// Relations is filled by apply and status.
	Relations []struct{ Health, Confirmed string }

	stderr string
	// all is both streams.
	all string
}

// xrel runs juju-xrel with no environment but env, and checks its exit code.
func xrel(t *testing.T, env []string, wantCode int, commandLine string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, os.Getenv(binaryVariable), append(strings.Fields(commandLine), "--format", "json")...)
	var stdout, stderr bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = env, &stdout, &stderr
	err := cmd.Run()
	out := outcome{stderr: stderr.String(), all: stdout.String() + stderr.String()}
	if code := cmd.ProcessState.ExitCode(); code != wantCode {
		t.Fatalf("juju-xrel %s: exit %d (%v), want %d\n%s", commandLine, code, err, wantCode, out.all)
	}
	if stdout.Len() > 0 {
		must(t, json.Unmarshal(stdout.Bytes(), &out))
	}
	return out
}

func (o outcome) wantConfirmed(t *testing.T) {
	t.Helper()
	if got := fmt.Sprint(o.Relations); got != "[{ok both}]" {
		t.Fatalf("the relations are %s, want one that both sides confirm\n%s", got, o.all)
	}
}
