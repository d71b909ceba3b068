//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"juju-xrel/internal/sandbox"
)

// throughShell starts the program from a script, in which it is "$@".
func throughShell(script string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) {
		cmd.Path = "/bin/sh"
		cmd.Args = append([]string{"sh", "-c", script, "sh"}, cmd.Args...)
	}
}

// applyWithPause runs apply, and calls during while its Consume call waits to be served.
func applyWithPause(t *testing.T, adjust func(*exec.Cmd), during func(*child)) (*rig, result) {
	t.Helper()
	r := jobs[0].start(t, "3.6")
	arrived, resume := make(chan struct{}), make(chan struct{})
	jobs[0].strike(r, "Consume", func() sandbox.Fault {
		close(arrived)
		select {
		case <-resume:
		case <-t.Context().Done():
		}
		return sandbox.Fault{}
	})
	c := r.spawnWith(t, adjust, strings.Fields("apply -y --wait 0 "+newRelation)...)
	select {
	case <-arrived:
	case <-c.ended:
		t.Fatalf("Consume was never called\n%s", c.result())
	}
	during(c)
	close(resume)
	return r, c.result()
}

func TestSignalsIgnoredAtTheStartStayIgnored(t *testing.T) {
	t.Parallel()
	r, got := applyWithPause(t, throughShell(`trap '' HUP INT; exec "$@"`), func(c *child) {
		if err := errors.Join(c.Process.Signal(syscall.SIGHUP), c.Process.Signal(os.Interrupt)); err != nil {
			t.Error(err)
		}
	})
	if got.code != exitOK {
		t.Fatal(got)
	}
	r.xrel(t, exitOK, "plan --exit-code "+newRelation)
}

func TestAClosedPipeDoesNotStopTheSteps(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	bothToThePipe := func(cmd *exec.Cmd) { cmd.Stdout, cmd.Stderr = writer, writer }
	r, got := applyWithPause(t, bothToThePipe, func(*child) { reader.Close() })
	if got.code != exitFailed {
		t.Fatal(got)
	}
	r.xrel(t, exitOK, "plan --exit-code "+newRelation)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestAClosedPipeEndsAReportQuietly(t *testing.T) {
	t.Parallel()
	closed := writerFunc(func([]byte) (int, error) { return 0, syscall.EPIPE })
	got, err := jobs[0].start(t, "3.6").run(t.Context(), func(s *system) { s.stdout = closed }, "status")
	if err != nil || got.code != exitFailed || got.stderr != "" {
		t.Fatal(err, got)
	}
}

func TestASignalDuringAFailingLastWriteTellsWhatWasChanged(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	full := writerFunc(func([]byte) (int, error) {
		interrupt()
		return 0, syscall.ENOSPC
	})
	args := strings.Fields("apply -y --format json " + newRelation)
	got, err := jobs[0].start(t, "3.6").run(ctx, func(s *system) { s.stdout = full }, args...)
	if err != nil || got.code != exitInterrupted || strings.Contains(got.stderr, "Nothing was changed") {
		t.Fatal(err, got)
	}
	for _, want := range []string{"steps done", "cannot write the result: no space left on device"} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(data []byte) (int, error) { return f(data) }

func TestAnInterruptEndsTheWaitForInput(t *testing.T) {
	t.Parallel()
	r := jobs[0].start(t, "3.6")
	for _, line := range []string{"apply -y -f -", "apply --plan -", "status -f -"} {
		ctx, interrupt := context.WithCancel(t.Context())
		silent := readerFunc(func([]byte) (int, error) {
			interrupt()
			<-t.Context().Done()
			return 0, io.EOF
		})
		r.ResetCalls()
		got, err := r.run(ctx, func(s *system) { s.stdin = silent }, strings.Fields(line)...)
		interrupt()
		if err != nil || got.code != exitInterrupted || got.stderr != "Interrupted. Nothing was changed.\n" {
			t.Errorf("%s: %v\n%s", line, err, got)
		}
		if calls := r.Calls(); len(calls) > 0 {
			t.Errorf("%s sent %v", line, calls)
		}
	}
}

func TestOutputKeepsALogThatTheShellOpened(t *testing.T) {
	t.Parallel()
	r := jobs[0].start(t, "3.6")
	for _, script := range []string{
		`{ echo before; "$@" -o /dev/stdout; echo after; } >>log`,
		`{ echo before; "$@" -o /dev/stdout; echo after; } >log`,
		`{ echo before >&2; "$@" -o /dev/stderr; echo after >&2; } 2>log`,
		`{ echo before >&3; "$@" -o /dev/fd/3; echo after >&3; } 3>>log`,
	} {
		got := r.spawnWith(t, throughShell(": >log; "+script), "export").result()
		log, err := os.ReadFile(filepath.Join(r.dir, "log"))
		text := string(log)
		whole := strings.HasPrefix(text, "before\n") && strings.HasSuffix(text, "\nafter\n")
		if err != nil || !whole || !strings.Contains(text, "version: 1\n") {
			t.Errorf("%s: %v\n%s\n%s", script, err, text, got)
		}
	}
}

func TestOutputLeavesAPipeAndALinkInPlace(t *testing.T) {
	t.Parallel()
	s := system{dir: t.TempDir()}
	if err := errors.Join(syscall.Mkfifo(s.path("pipe"), 0o600), os.Symlink("new", s.path("link"))); err != nil {
		t.Fatal(err)
	}
	var piped []byte
	var reading sync.WaitGroup
	reading.Go(func() { piped, _ = os.ReadFile(s.path("pipe")) })
	for _, name := range []string{"pipe", "link"} {
		if err := errors.Join(s.checkWritable(name, nil), s.writeFile(name, []byte("result"))); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Lstat(s.path(name)); err != nil || info.Mode().IsRegular() {
			t.Fatalf("%s was replaced: %v", name, err)
		}
	}
	reading.Wait()
	linked, _ := os.ReadFile(s.path("new"))
	if string(piped) != "result" || string(linked) != "result" {
		t.Errorf("the pipe gave %q, and the link's target holds %q", piped, linked)
	}
}
