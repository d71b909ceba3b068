package main

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/jujucli"
)

// standIn is the test binary under the name juju.
func standIn() int {
	return jujucli.Run(context.Background(), jujucli.Env{
		Getenv: os.Getenv, Stdout: os.Stdout, Stderr: os.Stderr,
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if target, err := netip.ParseAddrPort(address); err != nil || !target.Addr().IsLoopback() {
				return nil, fmt.Errorf("%s is not the sandbox's proxy", address)
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	}, os.Args[1:])
}

// sh runs a script in a real shell, whose only program is the stand-in juju.
func (r *rig) sh(t *testing.T, script string) result {
	t.Helper()
	shell, err := exec.LookPath("sh")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("there is no POSIX shell")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	if err := os.Symlink(self, filepath.Join(bin, "juju")); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr sharedBuffer
	cmd := exec.CommandContext(t.Context(), shell, "-c", script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.dir, &stdout, &stderr
	cmd.Env = append(r.Env(), "PATH="+bin, "GORACE=atexit_sleep_ms=0")
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{exitCode(cmd.ProcessState.ExitCode()), stdout.String(), stderr.String()}
}

func TestShellPlanReachesTheSameState(t *testing.T) {
	t.Parallel()
	aliases := job{
		name: "aliases", command: "apply", versions: bothSeries,
		arguments: "north:store.books south:shop.till south:shop.scraper --application ledger-db --saas ledger --via 198.51.100.0/24,203.0.113.0/28 --grant bob=admin --grant everyone@external=read",
	}
	for _, j := range append([]job{aliases}, jobs...) {
		for _, version := range j.versions {
			t.Run(j.name+"/"+version, func(t *testing.T) {
				r := j.start(t, version)
				script := r.xrel(t, exitOK, j.planning()+" --format shell "+j.arguments).stdout
				got := r.sh(t, script)
				if want := j.undisturbed(t, version).end; got.code != exitOK || r.State().String() != want {
					t.Fatalf("%s%s\nended at\n%sand not\n%s", script, got, r.State(), want)
				}
			})
		}
	}
}

func TestShellPlanRunsNothingThatItShouldNot(t *testing.T) {
	t.Parallel()
	r := bareRig(t, "")
	refused := r.xrel(t, exitRefused, "plan --format shell "+tillRelation+" south:shop.nothing")
	if got := r.sh(t, refused.stdout); got.code != exitRefused || len(r.changes()) > 0 {
		t.Fatalf("a refused plan sent %v\n%s", r.changes(), got)
	}
	got := r.sh(t, r.xrel(t, exitOK, "plan --format shell --consume-as bob "+tillRelation).stdout)
	if _, consumed := r.State().Models["south:admin/shop"].SAAS["ledger-db"]; consumed || got.code != exitFailed || !strings.Contains(got.stderr, "another user") {
		t.Fatalf("the offer was to be consumed only as bob\n%s%s", r.State(), got)
	}
}

func TestShellPlanOffersForAnOwnerWithADot(t *testing.T) {
	t.Parallel()
	r := newRig(t, `
jaas:
  jimm: {controllers: [north]}
controllers:
  north:
    models:
      attic: {applications: {backend: }}
      store: {applications: {backend: }}
  south:
    version: "2.9"
    models:
      shop: {applications: {frontend: }}`)
	const arguments = "jimm:store.backend south:shop.frontend --via 198.51.100.0/24"
	script := r.xrel(t, exitOK, "plan --format shell "+arguments).stdout
	// Juju 2 takes --via only beside an offer's URL.
	if got := r.sh(t, script); got.code != exitOK {
		t.Fatal(script, got)
	}
	r.xrel(t, exitOK, "plan --exit-code "+arguments)
}

func TestShellPlanQuotesAControllersName(t *testing.T) {
	t.Parallel()
	const name = "it's $(>made) `>made`; *"
	r := newRig(t, strings.Replace(fmt.Sprintf(faultEstate, "3.6", "", "", ""), "  south:\n", fmt.Sprintf("  south:\n    client: {name: %q}\n", name), 1))
	planned, err := r.run(t.Context(), nil, "plan", "--format", "shell", "north:store.ledger-db", name+":shop.till")
	if err != nil || planned.code != exitOK {
		t.Fatal(err, planned)
	}
	got := r.sh(t, planned.stdout)
	if _, err := os.Stat(filepath.Join(r.dir, "made")); err == nil || got.code != exitOK {
		t.Fatal(planned.stdout, got)
	}
	r.requireState(t, "relation till:db ledger-db:database joined\n")
}

// hostile tries to clear the screen, reverse the text, forge a line of the diff and be run as a command.
const hostile = "oops\x1b[2J\u009b2J\u202e\r\n- relate forged\n>made\n'$(>made)'\u2028\\"

func TestTextFromControllersStaysText(t *testing.T) {
	t.Parallel()
	forged := regexp.MustCompile(`(?m)^\s*(- relate forged|>made|'\$\()`)
	requireText := func(t *testing.T, got result) {
		t.Helper()
		text := got.stdout + got.stderr
		if !strings.Contains(text, "oops") || forged.MatchString(text) || strings.ContainsFunc(text, func(c rune) bool { return c != '\n' && !unicode.IsGraphic(c) }) {
			t.Errorf("the message is missing or not tamed:\n%q", text)
		}
		if !strings.HasPrefix(got.stdout, "{") {
			return
		}
		for _, step := range documentOf(t, got).Steps {
			if fix := strings.Join(step.Fix, " "); strings.ContainsAny(fix, "\r\n") {
				t.Errorf("a line of a fix is several: %q", fix)
			}
		}
	}
	formats := []string{"tabular", "json", "yaml"}

	t.Run("statuses and blocks", func(t *testing.T) {
		suspended := fmt.Sprintf("{between: till ledger-db, state: suspended, message: %q}", hostile)
		r := newRig(t, fmt.Sprintf(faultEstate+"        blocks: {change: %[5]q}\n", "3.6", ledgerOffer, ledgerSAAS, suspended, hostile))
		for _, format := range formats {
			requireText(t, r.xrel(t, exitUnconfirmed, "apply --format "+format+" "+tillRelation))
			requireText(t, r.xrel(t, exitRefused, "remove --format "+format+" "+tillRelation))
		}
		script := r.xrel(t, exitOK, "plan --format shell "+tillRelation)
		requireText(t, script)
		if got := r.sh(t, script.stdout); got.code != exitOK || got.stderr != "" {
			t.Error(got)
		}
		if _, err := os.Stat(filepath.Join(r.dir, "made")); err == nil {
			t.Error("the message was run")
		}
	})
	for _, j := range jobs {
		for _, method := range j.calls {
			t.Run("errors/"+j.name+"/"+method, func(t *testing.T) {
				for _, format := range formats[:2] {
					r := j.start(t, j.versions[0])
					j.strike(r, method, func() sandbox.Fault { return sandbox.ItemError("", hostile) })
					requireText(t, r.xrel(t, exitFailed, j.command+" -y --debug --format "+format+" "+j.arguments))
				}
			})
		}
	}
}
