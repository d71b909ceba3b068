package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/jujucli"
	"juju-xrel/internal/sandbox/schema/schematest"
)

// rig runs the whole command in this process against simulated controllers.
// Both share a clock that moves only when the command sleeps, and every dial
// and look-up goes to the sandbox's made-up network.
type rig struct {
	*sandbox.Sandbox
	clock *clock.Virtual
	dir   string
	// env is the command's whole environment.
	env map[string]string
}

// newRig starts a scenario for one test, and checks the rig's invariants when that ends.
func newRig(t *testing.T, scenario string) *rig {
	t.Helper()
	parsed, err := sandbox.ParseScenario([]byte(scenario))
	if err != nil {
		t.Fatal(err)
	}
	r, err := startRig(parsed, t.TempDir(), schematest.Dir(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.stop(); err != nil {
			t.Error(err)
		}
	})
	return r
}

// startRig keeps the store under dir. With no schemas, calls are not validated.
func startRig(scenario *sandbox.Scenario, dir, schemas string) (*rig, error) {
	r := &rig{clock: clock.NewVirtual(time.Now()), dir: dir, env: map[string]string{"HOME": dir}}
	store, err := os.MkdirTemp(dir, ".juju")
	if err != nil {
		return nil, err
	}
	if r.Sandbox, err = sandbox.Start(scenario, sandbox.Options{StoreDir: store, Now: r.clock.Now, SchemaDir: schemas}); err != nil {
		return nil, err
	}
	for _, pair := range r.Env() {
		// The injected dialler takes the place of the proxy that a child process needs.
		if name, value, _ := strings.Cut(pair, "="); !strings.HasSuffix(strings.ToLower(name), "_proxy") {
			r.env[name] = value
		}
	}
	return r, nil
}

func (r *rig) stop() error {
	defer r.Close()
	if violations := r.Violations(); len(violations) > 0 {
		return fmt.Errorf("calls that do not fit Juju's schemas: %v", violations)
	}
	return nil
}

// result is what one command gave.
type result struct {
	code           exitCode
	stdout, stderr string
}

func (r result) String() string {
	return fmt.Sprintf("exit %d\n--- stdout\n%s--- stderr\n%s", r.code, r.stdout, r.stderr)
}

// sharedBuffer takes writes from the command's several goroutines.
type sharedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *sharedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *sharedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

// run runs juju-xrel. adjust, if not nil, may change its streams or terminal.
// The error says that it showed a secret or wrote to the store.
func (r *rig) run(ctx context.Context, adjust func(*system), args ...string) (result, error) {
	var stdout, stderr sharedBuffer
	// A read that the command gave up on may still look at this after it has returned.
	env := maps.Clone(r.env)
	sys := system{
		stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr,
		dir: r.dir, getenv: func(name string) string { return env[name] }, clock: r.clock,
		network: clients.Config{Dial: r.Dial, LookupHost: r.LookupHost, Roots: r.SystemRoots()},
	}
	for name, value := range env {
		sys.environ = append(sys.environ, name+"="+value)
	}
	if adjust != nil {
		adjust(&sys)
	}
	before := filesUnder(r.StoreDir())
	got := result{code: run(ctx, sys, args)}
	got.stdout, got.stderr = stdout.String(), stderr.String()
	if !maps.Equal(before, filesUnder(r.StoreDir())) {
		return got, errors.New("the client store was written to")
	}
	return got, r.leak(got.stdout + got.stderr)
}

func (r *rig) leak(text string) error {
	for _, secret := range r.Secrets() {
		if strings.Contains(text, secret) {
			return fmt.Errorf("the secret %q was shown", secret)
		}
	}
	return nil
}

// xrel runs a command line, split at spaces, and requires an exit code.
func (r *rig) xrel(t *testing.T, want exitCode, line string) result {
	t.Helper()
	got, err := r.run(t.Context(), nil, strings.Fields(line)...)
	if err != nil || got.code != want {
		t.Fatalf("juju-xrel %s: want exit %d; %v\n%s", line, want, err, got)
	}
	return got
}

// juju runs the sandbox's stand-in for the juju command.
func (r *rig) juju(ctx context.Context, args ...string) result {
	var stdout, stderr sharedBuffer
	code := jujucli.Run(ctx, jujucli.Env{
		Getenv: func(name string) string { return r.env[name] },
		Dial:   r.Dial, Roots: r.SystemRoots(), Stdout: &stdout, Stderr: &stderr,
	}, args)
	return result{exitCode(code), stdout.String(), stderr.String()}
}

// changes lists the changing calls since the calls were last reset.
func (r *rig) changes() []sandbox.Call {
	var changing []sandbox.Call
	for _, call := range r.Calls() {
		if call.Changing {
			changing = append(changing, call)
		}
	}
	return changing
}

// filesUnder maps each file and directory to its time of change and content.
func filesUnder(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			content, _ := os.ReadFile(path) // a directory has none
			files[path] = info.ModTime().String() + string(content)
		}
		return err
	})
	return files
}
