// Package jujucli is a stand-in for the juju command, for use in the sandbox. It
// takes Juju's syntax and opens the connections and makes the calls that Juju's
// CLI does, so it can run the fixes that juju-xrel prints and serve as the
// baseline that juju-xrel is timed against. It shares no code with juju-xrel.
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
	"strings"

	"github.com/juju/gnuflag"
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

// scope says whether a command takes -m or -c. In Juju none takes both.
type scope int

const (
	noScope scope = iota
	modelScope
	controllerScope
)

type command struct {
	names []string
	scope scope
	usage string
	// minArgs and maxArgs bound the arguments that are not flags.
	minArgs, maxArgs int
	// setup declares the flags and returns what to run once they are parsed.
	setup func(*gnuflag.FlagSet) action
}

type action func(ctx context.Context, s *session, args []string) error

const many = 1 << 20

func noFlags(run action) func(*gnuflag.FlagSet) action {
	return func(*gnuflag.FlagSet) action { return run }
}

func commands() []command {
	const relation = "<application>[:<endpoint>] <application>[:<endpoint>]"
	const access = "<user> <permission> [<model> ... | <offer-url> ...]"
	const settings = "[<key> | <key>=<value> ...]"
	const commandSet = "destroy-model|remove-object|all"
	return []command{
		{[]string{"add-user"}, controllerScope, "<user> [<display name>]", 1, 2, noFlags(addUser)},
		{[]string{"consume"}, modelScope, "[<controller>:][<owner>/]<model>.<offer> [<alias>]", 1, 2, noFlags(consume)},
		{[]string{"controller-config"}, controllerScope, settings, 0, many, noFlags(controllerConfig)},
		{[]string{"disable-command"}, modelScope, commandSet + " [<message> ...]", 1, many, noFlags(switchBlock("SwitchBlockOn"))},
		{[]string{"enable-command"}, modelScope, commandSet, 1, 1, noFlags(switchBlock("SwitchBlockOff"))},
		{[]string{"grant"}, controllerScope, access, 2, many, noFlags(modifyAccess("grant"))},
		{[]string{"integrate", "relate"}, modelScope, relation + " [--via <cidr>,...]", 2, 2, integrate},
		{[]string{"model-config"}, modelScope, settings + " [--reset <key>,...]", 0, many, modelConfig},
		{[]string{"model-secret-backend"}, modelScope, "[<backend>]", 0, 1, noFlags(modelSecretBackend)},
		{[]string{"offer"}, controllerScope, "[<model>.]<application>:<endpoint>[,...] [<offer>]", 1, 2, noFlags(offer)},
		{[]string{"offers", "list-offers"}, modelScope, "[<offer>]", 0, 1, noFlags(offers)},
		{[]string{"remove-offer"}, controllerScope, "<offer-url> ... [--force] [-y]", 1, many, removeOffer},
		{[]string{"remove-relation"}, modelScope, relation + " | <id>", 1, 2, removeRelation},
		{[]string{"remove-saas"}, modelScope, "<saas> ... [--force] [--no-wait]", 1, many, removeSAAS},
		{[]string{"resume-relation"}, modelScope, "<id> ...", 1, many, noFlags(resumeRelation)},
		{[]string{"revoke"}, controllerScope, access, 2, many, noFlags(modifyAccess("revoke"))},
		{[]string{"set-firewall-rule"}, modelScope, "<service> --allowlist <cidr>,...", 1, 1, setFirewallRule},
		{[]string{"status"}, modelScope, "[--relations]", 0, 0, status},
		{[]string{"suspend-relation"}, modelScope, "<id> ... [--message <text>]", 1, many, suspendRelation},
		{[]string{"switch"}, noScope, "[<controller> | [<controller>:]<model>]", 0, 1, noFlags(switchTo)},
	}
}

// usageError is a mistake that Juju finds before it connects, and exits 2 for.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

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
	if errors.As(err, &usageError{}) {
		return 2
	}
	return 1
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
			return c.run(ctx, env, args[1:])
		}
	}
	return runPlugin(ctx, env, args[0], args[1:])
}

func (c command) synopsis() string {
	flag := map[scope]string{modelScope: " [-m <model>]", controllerScope: " [-c <controller>]"}[c.scope]
	return "juju " + c.names[0] + flag + " " + c.usage
}

func (c command) run(ctx context.Context, env Env, args []string) error {
	s := &session{env: env}
	defer s.close()
	flags := gnuflag.NewFlagSetWithFlagKnownAs(c.names[0], gnuflag.ContinueOnError, "option")
	flags.SetOutput(io.Discard)
	switch c.scope {
	case modelScope:
		flags.StringVar(&s.modelFlag, "m", "", "")
		flags.StringVar(&s.modelFlag, "model", "", "")
	case controllerScope:
		flags.StringVar(&s.controllerFlag, "c", "", "")
		flags.StringVar(&s.controllerFlag, "controller", "", "")
	case noScope:
	}
	run := c.setup(flags)
	err := flags.Parse(true, args)
	args = flags.Args()
	switch {
	case errors.Is(err, gnuflag.ErrHelp):
		fmt.Fprintln(env.Stdout, "Usage:", c.synopsis())
		return nil
	case err != nil:
		return usageError{err}
	case len(args) < c.minArgs:
		return usagef("too few arguments; usage: %s", c.synopsis())
	case len(args) > c.maxArgs:
		return usagef(`unrecognized args: ["%s"]`, strings.Join(args[c.maxArgs:], `" "`))
	}
	if s.store, err = readStore(env.Getenv("JUJU_DATA")); err != nil {
		return err
	}
	return run(ctx, s, args)
}
