package main

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

// child is the real program in a process of its own, which reaches the rig's controllers through their loopback proxy.
type child struct {
	*exec.Cmd
	stdout, stderr sharedBuffer
	ended          chan struct{}
}

func (r *rig) spawn(t *testing.T, args ...string) *child {
	t.Helper()
	return r.spawnWith(t, func(*exec.Cmd) {}, args...)
}

// spawnWith lets adjust change the command before it starts.
func (r *rig) spawnWith(t *testing.T, adjust func(*exec.Cmd), args ...string) *child {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot interrupt another here")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	c := &child{Cmd: exec.CommandContext(t.Context(), self, args...), ended: make(chan struct{})}
	c.Dir, c.Stdout, c.Stderr = r.dir, &c.stdout, &c.stderr
	c.Env = append(r.Env(), "HOME="+r.dir, asProgram+"=1", "GORACE=atexit_sleep_ms=0")
	adjust(c.Cmd)
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(c.ended)
		_ = c.Wait() // its state has the exit code
	}()
	return c
}

// interrupt returns once the program has said that it heard.
func (c *child) interrupt(t *testing.T) {
	t.Helper()
	if err := c.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	eventually(t, "word of the interruption", func() bool { return strings.Contains(c.stderr.String(), "Interrupted: sending nothing more") })
}

// result waits for the end. The code is -1 for a process that was killed.
func (c *child) result() result {
	<-c.ended
	return result{exitCode(c.ProcessState.ExitCode()), c.stdout.String(), c.stderr.String()}
}

// eventually waits for what another process or goroutine is sure to do.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for limit := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
