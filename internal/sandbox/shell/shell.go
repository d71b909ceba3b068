// Package shell runs a script as a simulated machine would. The host's bash
// does the parsing, so that quoting is put to a real test, but it has no
// programs to call and dials nothing.
package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// Outcome is what comes of a dial. Its value names a function in the prelude.
type Outcome string

// The outcomes of a dial.
const (
	Answers    Outcome = "_answers"
	Refused    Outcome = "_refused"
	Silent     Outcome = "_silent"
	Unresolved Outcome = "_unresolved"
)

// Machine is what a script finds around it.
type Machine struct {
	// Ports gives the outcome by host:port. Otherwise loopback refuses, any
	// other IP address is silent, and a name does not resolve.
	Ports map[string]Outcome
	// NoTimeout takes timeout(1) away.
	NoTimeout bool
}

// Output is what a script printed, and its exit status.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// dialScript is the one way to dial: timeout SECONDS bash -c dialScript _ HOST PORT.
const dialScript = `exec 3<>"/dev/tcp/$1/$2"`

// runLimit ends a script that loops. No simulated dial takes any time.
const runLimit = 10 * time.Second

// pathWord matches a word that begins as a path does.
var pathWord = regexp.MustCompile("(^|[\\s;|&(<>`\"'=])(\\.{1,2}|~)?/[A-Za-z]")

// Run runs a script. It refuses one that looks like reaching out of the
// simulation, which guards against mistakes and not against malice.
func (m Machine) Run(script string) (Output, error) {
	rest := strings.NewReplacer("bash -c '"+dialScript+"'", "", "/dev/null", "").Replace(script)
	if pathWord.MatchString(rest) || strings.Contains(rest, "/dev/") || strings.Contains(rest, "PATH") || strings.Contains(rest, "command -p") {
		return Output{}, errors.New("the sandbox cannot run a script that names a path")
	}
	empty, err := os.MkdirTemp("", "xrel-machine-")
	if err != nil {
		return Output{}, err
	}
	defer os.RemoveAll(empty)
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "bash", "--noprofile", "--norc", "-s")
	cmd.Dir, cmd.Env, cmd.WaitDelay = empty, []string{"PATH=" + empty}, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(m.prelude()+script+"\n"), &stdout, &stderr
	if err := cmd.Run(); ctx.Err() != nil {
		return Output{}, errors.New("command cancelled")
	} else if err != nil && !errors.As(err, new(*exec.ExitError)) {
		return Output{}, fmt.Errorf("cannot run bash: %w", err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}, nil
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// prelude defines bash and timeout as functions, which fail in bash's own words.
func (m Machine) prelude() string {
	var cases strings.Builder
	for hostPort, outcome := range m.Ports {
		if host, port, err := net.SplitHostPort(hostPort); err == nil {
			fmt.Fprintf(&cases, "%s) %s \"$@\";;\n", quote(host+" "+port), outcome)
		}
	}
	prelude := `_answers() { return 0; }
_silent() { return 124; }
_refused() { printf '%s\n' "_: connect: Connection refused" "_: line 1: /dev/tcp/$1/$2: Connection refused" >&2; return 1; }
_unresolved() { printf '%s\n' "_: line 1: $1: Name or service not known" "_: line 1: /dev/tcp/$1/$2: Invalid argument" >&2; return 1; }
_dial() { case "$1 $2" in
` + cases.String() + `127.*|"::1 "*|"localhost "*) _refused "$@";;
*) if [[ $1 == *:* || $1 =~ ^[0-9.]+$ ]]; then _silent; else _unresolved "$@"; fi;;
esac; }
bash() { if [[ $# == 5 && $1 == -c && $2 == ` + quote(dialScript) + ` ]]; then _dial "$4" "$5"; else echo "bash: not simulated" >&2; return 126; fi; }
`
	if !m.NoTimeout {
		prelude += "timeout() { shift; \"$@\"; }\n"
	}
	return prelude
}
