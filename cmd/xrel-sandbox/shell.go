package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox"
)

// shell reads none of the user's start-up files, which could bring back their
// own juju and their own client store.
func shell(dir string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"), "/D")
		cmd.Env = append(os.Environ(), "PROMPT=sandbox$G ")
		return cmd
	}
	cmd := exec.Command("bash", "--noprofile", "--norc")
	if cmd.Err != nil {
		cmd = exec.Command("sh")
	}
	// Without its start-up files bash would cut the user's history to 500 lines.
	cmd.Env = append(os.Environ(), "PS1=sandbox$ ", "HISTFILE="+filepath.Join(dir, "history"))
	return cmd
}

const defaultTour = `  microk8s  db: postgresql-k8s, in a cluster that no other controller can reach
  maas      db: postgresql; web: two offers
  lxd       bench: sysbench (the current model); shop: 3 relations, 2 broken

Try:
  juju xrel plan microk8s:db.postgresql-k8s:database lxd:bench.sysbench
  juju xrel apply maas:db.postgresql:database lxd:bench.sysbench --grant bob
  juju xrel status lxd
`

func welcome(w io.Writer, scenario *sandbox.Scenario, builtIn bool) {
	fmt.Fprint(w, "These Juju controllers are simulated, and go when you leave with \"exit\":\n\n")
	if builtIn {
		fmt.Fprint(w, defaultTour)
	} else {
		for _, name := range slices.Sorted(maps.Keys(scenario.Controllers)) {
			models := "no models"
			if c := scenario.Controllers[name]; c != nil && len(c.Models) > 0 {
				models = strings.Join(slices.Sorted(maps.Keys(c.Models)), ", ")
			}
			fmt.Fprintf(w, "  %s: %s\n", name, models)
		}
		for _, name := range slices.Sorted(maps.Keys(scenario.JAAS)) {
			fmt.Fprintf(w, "  %s: JAAS\n", name)
		}
		fmt.Fprint(w, "\nTry:\n  juju xrel status\n")
	}
	fmt.Fprint(w, "  juju help    (this juju is a stand-in with a few of Juju's commands)\n\n")
	if _, err := exec.LookPath("juju-xrel"); err != nil {
		fmt.Fprint(w, "juju-xrel is neither beside xrel-sandbox nor on PATH; \"make build\" builds both.\n\n")
	}
}
