// Package jujucli is a stand-in for the juju command, for use in the sandbox. It
// takes Juju's syntax and opens the connections and makes the calls that Juju's
// CLI does, so it can run the fixes that juju-xrel prints and serve as the
// baseline that juju-xrel is timed against. It shares no code with juju-xrel.
// It plays a client of the same release as the controller that a command names.
package jujucli

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"slices"
)

// Env is the world in which one command runs.
type Env struct {
	// Getenv must give XREL_SANDBOX and JUJU_DATA; a user's own store is never read.
	Getenv func(string) string
	// Dial makes every connection.
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)
	// Roots verifies controllers that have no CA in the store; nil means the system's.
	Roots *x509.CertPool
	// Stdin answers prompts and is passed to plugins; nil is an empty input.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Environ is a plugin's environment. If it is nil, the variables that concern
	// Juju are taken from Getenv.
	Environ []string
	// RunPlugin runs a plugin to its end; nil means its Run method.
	RunPlugin func(*exec.Cmd) error
}

// usageError is a mistake that Juju finds before it connects, and exits 2 for.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// ExitNotSimulated is the exit status of a line that Juju would take, but that the sandbox cannot carry out.
const ExitNotSimulated = 3

// notSimulated names what the sandbox lacks.
type notSimulated string

func (n notSimulated) Error() string {
	return "Juju would take this line, but the sandbox does not simulate " + string(n)
}

// exitStatus is a plugin's failure, which the plugin has already explained.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Run runs the command line args, which lacks the program's name, and returns
// its exit status.
func Run(ctx context.Context, env Env, args []string) int {
	err := dispatch(ctx, env, args)
	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	}
	fmt.Fprintln(env.Stderr, "ERROR", err)
	switch {
	case errors.As(err, &usageError{}):
		return 2
	case errors.As(err, new(notSimulated)):
		return ExitNotSimulated
	default:
		return 1
	}
}

func dispatch(ctx context.Context, env Env, args []string) error {
	if env.Getenv("XREL_SANDBOX") == "" {
		return errors.New("cannot run outside xrel-sandbox: this juju is a stand-in")
	}
	// Juju keeps its own flags from a plugin when they come before its name.
	for len(args) > 0 && (args[0] == "--debug" || args[0] == "--verbose") {
		args = args[1:]
	}
	if len(args) > 1 && args[0] == "help" {
		args = slices.Concat(args[1:2], []string{"--help"}, args[2:])
	}
	if len(args) == 0 || slices.Contains([]string{"help", "--help", "-h"}, args[0]) {
		fmt.Fprint(env.Stdout, "This juju is the sandbox's stand-in. It runs plugins, such as juju xrel, and:\n\n")
		for _, c := range commands() {
			fmt.Fprintln(env.Stdout, " ", c.synopsis())
		}
		return nil
	}
	for _, c := range commands() {
		if slices.Contains(c.names, args[0]) {
			return c.run(ctx, env, args[0], args[1:])
		}
	}
	return runPlugin(ctx, env, args[0], args[1:])
}
