//go:build live

package live

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	// runLimit leaves time to clean up within "go test -timeout 75m".
	runLimit     = 45 * time.Minute
	cleanupLimit = 12 * time.Minute
	// settleLimit covers starting a machine on a slow cloud.
	settleLimit = 20 * time.Minute
)

func TestLive(t *testing.T) {
	c, err := readConfig(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	// An interrupt ends the run and not the process, so the models are still destroyed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	t.Cleanup(stop)
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	r := newRun(ctx, t, c)

	xrel := filepath.Join(t.TempDir(), "juju-xrel")
	// Outside a clone this is empty, and the log says that the version is unknown.
	commit, _, _ := output(ctx, "git", "describe", "--tags", "--always", "--dirty")
	r.must(ctx, "go", "build", "-ldflags=-X main.version="+string(bytes.TrimSpace(commit)), "-o", xrel, "juju-xrel/cmd/juju-xrel")
	r.must(ctx, xrel, "version")
	offering := r.deploy(ctx, c.offering, "provider")
	consuming := r.deploy(ctx, c.consuming, "requirer")
	r.await(ctx, offering, "provider", "ready")
	r.await(ctx, consuming, "requirer", "ready")

	// expect runs a command of ours and checks what it would change, or changed.
	expect := func(change string, args ...string) document {
		t.Helper()
		args = append(args, offering+".provider:greeting", consuming+".requirer", "--debug", "--format", "json")
		var doc document
		if err := json.Unmarshal(r.must(ctx, xrel, args...), &doc); err != nil {
			r.fatalf("cannot parse the output of %s: %v", args[0], err)
		}
		for _, action := range []string{"offer", "consume", "relate"} {
			if !slices.Contains(doc.Steps, step{action, change}) {
				r.fatalf("%s has the steps %v, want %q for %s", args[0], doc.Steps, change, action)
			}
		}
		return doc
	}
	expect("create", "plan")
	if got := expect("create", "apply", "--yes").Relations; !slices.Equal(got, []relation{{"ok", "both"}}) {
		r.fatalf("apply reports %v, want one relation confirmed by both sides", got)
	}
	r.await(ctx, consuming, "requirer", "greeted")
	expect("none", "apply", "--yes")
	r.must(ctx, xrel, "status", consuming, "--exit-code")
	r.dayTwo(ctx, xrel, offering, consuming)
	expect("remove", "remove", "--yes", "--offers")
	if left := len(r.status(ctx, offering).Offers) + len(r.status(ctx, consuming).SAAS); left > 0 {
		r.fatalf("juju status still shows the offer or the SAAS after remove")
	}
}

type document struct {
	Steps     []step
	Relations []relation
}

type step struct{ Action, Change string }

type relation struct{ Health, Confirmed string }

// run keeps the log. Nothing reaches it, or the terminal, without redaction.
type run struct {
	t        *testing.T
	config   config
	redactor *redactor
	log      *os.File
	// noPrompt is this Juju's flag for not asking.
	noPrompt string
}

func newRun(ctx context.Context, t *testing.T, c config) *run {
	r := &run{t: t, config: c, noPrompt: "--no-prompt"}
	var err error
	if r.redactor, err = newRedactor(c.store, os.Getenv); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if r.log, err = os.Create(filepath.Join(c.dir, "live.log")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.logf("failed: %v", t.Failed())
		r.log.Close()
		fmt.Printf("The redacted log is %s. Please read it before you send it.\n", r.log.Name())
	})
	if bytes.HasPrefix(r.must(ctx, "juju", "version"), []byte("2.")) {
		r.noPrompt = "--yes"
	}
	return r
}

func (r *run) logf(format string, args ...any) string {
	text := r.redactor.redact(fmt.Sprintf(format, args...))
	if _, err := fmt.Fprintln(r.log, text); err != nil {
		r.t.Errorf("cannot write the log: %v", err)
	}
	return text
}

func (r *run) fatalf(format string, args ...any) {
	r.t.Helper()
	r.t.Fatal(r.logf(format, args...))
}

// output runs a command without logging it.
func output(ctx context.Context, name string, args ...string) (stdout, stderr []byte, err error) {
	cmd := exec.CommandContext(ctx, name, args...)
	// Every command names its model, and these could only contradict that.
	cmd.Env = append(os.Environ(), "JUJU_MODEL=", "JUJU_CONTROLLER=")
	var errs bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &errs, time.Second
	stdout, err = cmd.Output()
	return stdout, errs.Bytes(), err
}

func (r *run) must(ctx context.Context, name string, args ...string) []byte {
	r.t.Helper()
	r.t.Log(r.logf("$ %s %s", filepath.Base(name), strings.Join(args, " ")))
	stdout, stderr, err := output(ctx, name, args...)
	text := r.logf("%s%s", stderr, stdout)
	if err != nil {
		r.t.Log(text)
		r.fatalf("%s %s: %v", filepath.Base(name), args[0], err)
	}
	return stdout
}

// deploy adds a model with one of the two charms in it, and returns its name.
func (r *run) deploy(ctx context.Context, controller, charm string) string {
	name := r.config.name + "-" + charm
	model := controller + ":" + name
	r.t.Log(r.logf("if this run is cut off, look for the model %s and destroy it", model))
	r.must(ctx, "juju", "add-model", "--no-switch", "-c", controller, name)
	// Only now is it certain that the model is ours: add-model refuses a name in use.
	r.t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), cleanupLimit)
		defer cancel()
		r.must(ctx, "juju", "destroy-model", r.noPrompt, "--force", "--destroy-storage", model)
	})

	packed, err := packCharm(filepath.Join("testdata", charm))
	path := filepath.Join(r.config.dir, charm+".charm")
	if err == nil {
		err = os.WriteFile(path, packed, 0o600)
	}
	if err != nil {
		r.fatalf("%v", err)
	}
	defer os.Remove(path)
	r.must(ctx, "juju", "deploy", "-m", model, path, charm)
	return model
}

// modelStatus is the output of "juju status --format json".
type modelStatus struct {
	Applications map[string]struct {
		Units map[string]struct {
			Workload struct{ Current, Message string } `json:"workload-status"`
		}
	}
	Offers map[string]struct{}
	SAAS   map[string]struct{} `json:"application-endpoints"`
}

func (r *run) status(ctx context.Context, model string) modelStatus {
	r.t.Helper()
	var status modelStatus
	stdout, stderr, err := output(ctx, "juju", "status", "-m", model, "--format", "json")
	if err == nil {
		err = json.Unmarshal(stdout, &status)
	}
	if err != nil {
		r.fatalf("cannot read the status of %s: %v\n%s", model, err, stderr)
	}
	return status
}

// await polls Juju's own CLI until an application's unit shows message.
func (r *run) await(ctx context.Context, model, application, message string) {
	r.t.Helper()
	r.t.Log(r.logf("waiting for %s to say %q", application, message))
	for deadline := time.Now().Add(settleLimit); ; time.Sleep(5 * time.Second) {
		workload := r.status(ctx, model).Applications[application].Units[application+"/0"].Workload
		if workload.Message == message {
			return
		}
		if workload.Current == "error" || time.Now().After(deadline) {
			r.must(ctx, "juju", "status", "-m", model, "--relations")
			r.fatalf("%s is %s (%q), want %q", application, workload.Current, workload.Message, message)
		}
	}
}
