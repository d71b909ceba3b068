//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"juju-xrel/internal/sandbox/schema/schematest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"xrel-sandbox": main, "juju": main})
}

func TestScripts(t *testing.T) {
	schemas := schematest.Dir(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SCHEMAS", schemas)
			return nil
		},
	})
}

func TestSignalsReachTheCommandAndTheStoreIsRemoved(t *testing.T) {
	plugins := t.TempDir()
	const plugin = "#!/bin/sh\ntrap 'exit 41' INT; trap 'exit 42' TERM; trap 'exit 43' HUP\necho \"$JUJU_DATA\"\nwhile :; do sleep 0.05; done\n"
	if err := os.WriteFile(filepath.Join(plugins, "juju-wait"), []byte(plugin), 0o700); err != nil {
		t.Fatal(err)
	}
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 41, syscall.SIGTERM: 42, syscall.SIGHUP: 43} {
		t.Run(signal.String(), func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "xrel-sandbox", "--", "juju", "wait")
			cmd.Env = append(os.Environ(), "PATH="+plugins+":"+os.Getenv("PATH"))
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Away from the terminal of whoever runs this.
			stdout, err := cmd.StdoutPipe()
			if err == nil {
				err = cmd.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			store, _ := bufio.NewReader(stdout).ReadString('\n')
			store = strings.TrimSpace(store)
			if _, err := os.Stat(filepath.Join(store, "controllers.yaml")); err != nil {
				t.Errorf("there is no store while the command runs: %v", err)
			}
			if err := cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != want {
				t.Errorf("got %v, want exit status %d", err, want)
			}
			if _, err := os.Stat(filepath.Dir(store)); !os.IsNotExist(err) {
				t.Errorf("%s was left behind (%v)", filepath.Dir(store), err)
			}
		})
	}
}
