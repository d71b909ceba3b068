// Command xrel-sandbox runs a command or a shell against simulated Juju
// controllers. Under the name juju it is the stand-in for Juju's own command.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox"
)

// The sandbox's own exit codes. The last three are those of env(1).
const (
	exitUsage     = 2
	exitFailed    = 125
	exitCannotRun = 126
	exitNotFound  = 127
)

const usage = `Usage: xrel-sandbox [--round-trip D] [--schemas DIR] [SCENARIO] [-- COMMAND...]

Runs COMMAND, or a shell, against simulated Juju controllers on loopback, with a
temporary client store and a stand-in juju. Your own store is not touched.

  SCENARIO        a YAML file that describes the controllers; one is built in
  --round-trip D  make every controller seem this far away, such as 50ms
  --schemas DIR   check each request and reply against Juju's facade schemas

The exit code is the command's, or 2 for bad arguments or a bad scenario, 125 if
the sandbox fails or a frame does not fit its schema, and 126 or 127 if the
command cannot be run or found.

Example:
  xrel-sandbox -- juju xrel plan maas:db.postgresql:database lxd:bench.sysbench
`

//go:embed default.yaml
var defaultScenario []byte

type options struct {
	roundTrip time.Duration
	schemas   string
	// scenario is a file's name; empty means the built-in one.
	scenario string
	// command is empty for a shell.
	command []string
}

func main() {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "juju" {
		os.Exit(runStandIn(os.Args[1:]))
	}
	code, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "xrel-sandbox:", err)
	}
	os.Exit(code)
}

func run(args []string) (int, error) {
	opts, err := parseArgs(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(usage)
		return 0, nil
	} else if err != nil {
		return exitUsage, fmt.Errorf("%w; see xrel-sandbox --help", err)
	}
	scenario, err := readScenario(opts.scenario)
	if err != nil {
		return exitUsage, err
	}
	if opts.schemas != "" {
		// The sandbox would only notice at the first call.
		if _, err := os.ReadDir(opts.schemas); err != nil {
			return exitUsage, fmt.Errorf("cannot read schemas: %w", err)
		}
	}

	// From here on a signal must not end this process before it has cleaned up.
	signals := catchSignals()
	dir, err := os.MkdirTemp("", "xrel-sandbox-")
	if err != nil {
		return exitFailed, fmt.Errorf("cannot make a temporary directory: %w", err)
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return exitFailed, err
	}
	sb, err := sandbox.Start(scenario, sandbox.Options{
		StoreDir: filepath.Join(dir, "store"), RoundTrip: opts.roundTrip, SchemaDir: opts.schemas,
	})
	if err != nil {
		return exitFailed, err
	}
	defer sb.Close()
	if err := enter(dir, sb.Env()); err != nil {
		return exitFailed, err
	}

	var cmd *exec.Cmd
	if len(opts.command) > 0 {
		cmd = exec.Command(opts.command[0], opts.command[1:]...)
	} else {
		cmd = shell(dir)
		welcome(os.Stderr, scenario, opts.scenario == "")
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	code, err := exitCode(cmd, supervise(cmd, signals))
	if violations := sb.Violations(); len(violations) > 0 {
		for _, violation := range violations {
			fmt.Fprintln(os.Stderr, violation)
		}
		return exitFailed, errors.New("the frames above were not found to fit Juju's schemas")
	}
	return code, err
}

func parseArgs(args []string) (options, error) {
	var opts options
	if i := slices.Index(args, "--"); i >= 0 {
		if args, opts.command = args[:i], args[i+1:]; len(opts.command) == 0 {
			return opts, errors.New("no command after --")
		}
	}
	flags := flag.NewFlagSet("xrel-sandbox", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.DurationVar(&opts.roundTrip, "round-trip", 0, "")
	flags.StringVar(&opts.schemas, "schemas", "", "")
	err := flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		// Flags may follow the scenario too.
		opts.scenario = flags.Arg(0)
		err = flags.Parse(flags.Args()[1:])
	}
	switch {
	case err != nil:
		return opts, err
	case flags.NArg() > 0:
		return opts, fmt.Errorf("unexpected argument %q: a command goes after --", flags.Arg(0))
	case opts.roundTrip < 0:
		return opts, fmt.Errorf("--round-trip %s is negative", opts.roundTrip)
	}
	return opts, nil
}

func readScenario(file string) (*sandbox.Scenario, error) {
	if file == "" {
		return sandbox.ParseScenario(defaultScenario)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read scenario: %w", err)
	}
	scenario, err := sandbox.ParseScenario(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return scenario, nil
}
