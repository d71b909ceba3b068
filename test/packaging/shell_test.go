//go:build packaging

package packaging_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// confineJuju puts first on the PATH a juju that, like the strict snap, looks
// for plugins only in the directory $1.
const confineJuju = `
	mkdir confined
	printf '#!/bin/sh\nPATH=%q exec %q "$@"\n' "$1" "$(command -v juju)" >confined/juju
	chmod +x confined/juju
	PATH=$PWD/confined:$PATH
`

// wantPlugin tries each spelling that Juju's plugin protocol has. Run gives the
// command that runs a script.
func wantPlugin(t *testing.T, run func(text string) *exec.Cmd) {
	t.Helper()
	wantMainJob(t, run(mainJob("juju xrel")))
	for typed, same := range map[string]string{
		`juju help xrel`:      `juju-xrel --help`,
		`juju help xrel plan`: `juju-xrel plan --help`,
		`juju xrel plan maas:db.postgresql:database till -m lxd:shop`: `juju-xrel plan maas:db.postgresql:database lxd:shop.till`,
		`juju xrel plan db.postgresql:database -c maas`:               `juju-xrel plan maas:db.postgresql:database`,
		`juju xrel plan -f "no such file"`:                            `juju-xrel plan -f "no such file"`,
	} {
		const status = ` || echo "exit $?"`
		if got, want := output(t, run(typed+status)), output(t, inSandbox(t, prefix+"/bin", same+status)); got != want {
			t.Errorf("%s gives\n%s\nbut %s gives\n%s", typed, got, same, want)
		}
	}
}

func TestWithAnUnconfinedJuju(t *testing.T) {
	wantPlugin(t, func(text string) *exec.Cmd { return inSandbox(t, prefix+"/bin", text) })
	if got := output(t, exec.Command(prefix+"/bin/juju-xrel", "--description")); got == "" || strings.Contains(got, "\n") {
		t.Errorf("--description says %q, want one line", got)
	}
}

func TestTheManualsShellFunction(t *testing.T) {
	function := regexp.MustCompile("(?s)```sh\n(juju\\(\\).*?)```").FindStringSubmatch(readFile(t, checkout, "docs/how-to/install.md"))
	if function == nil {
		t.Fatal("the manual has no shell function")
	}
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			without := func(text string) *exec.Cmd {
				return inSandbox(t, prefix+"/bin", confineJuju+`"$2" -uc "$3"`, "/nowhere", shell, text)
			}
			with := func(text string) *exec.Cmd { return without(function[1] + text) }

			wantText(t, output(t, without(`juju xrel version || true`)), `"xrel" is not a juju command`)
			wantPlugin(t, with)
			const others = `juju; juju help; juju status -m lxd:bench; juju "two words"; echo "exit $?"`
			if got, want := output(t, with(others)), output(t, without(others)); got != want {
				t.Errorf("Juju's own commands give\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// pressTab starts the shell $1 on a terminal, types $2 as its set-up and then
// $3 and a tab, and prints the line as the shell completed it.
const pressTab = `
	zmodload zsh/zpty
	zpty shell $1
	zpty -w shell $2'; PS1=$((6*7))ready'
	zpty -r shell seen '*42ready*'
	zpty -w shell $3$'\t\001echo >completed '
	zpty -w shell exit
	while zpty -r shell seen; do :; done
	cat completed
`

func TestInstalledCompletions(t *testing.T) {
	const terminal = `TERM=xterm timeout 60 zsh -fc "$3" zsh `
	for shell, complete := range map[string]string{
		"bash": terminal + `'bash --norc -i' 'source /usr/share/bash-completion/bash_completion' "$2"`,
		"zsh":  terminal + `'zsh -fi' 'fpath+=($XDG_DATA_DIRS/zsh/site-functions); bindkey -e; autoload compinit; compinit -u' "$2"`,
		"fish": `fish -c 'complete --do-complete $argv[1]' "$2"`,
	} {
		for typed, want := range map[string]string{
			"juju-xrel app":                      "apply",
			"juju-xrel plan --consume-a":         "--consume-as",
			"juju-xrel status --format mer":      "mermaid",
			"juju-xrel plan --ignore endpoint-l": "endpoint-limit",
			"juju-xrel plan -c micro":            "microk8s",
			"juju-xrel plan -m maas:admin/w":     "maas:admin/web",
		} {
			t.Run(shell+"/"+typed, func(t *testing.T) {
				wantText(t, output(t, inSandbox(t, prefix+"/bin", `export XDG_DATA_DIRS=$1/share; `+complete, prefix, typed, pressTab)), want)
			})
		}
	}
}
