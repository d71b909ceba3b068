package jujucli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/juju/gnuflag"
)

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
	// ignored and unsimulated list the rest of Juju's flags, with "=" after one that takes a value.
	// The first kind changes nothing that the sandbox can show, and the second gives ExitNotSimulated.
	ignored, unsimulated string
}

type action func(ctx context.Context, s *session, args []string) error

const many = 1 << 20

// globalFlags are those of every command. They concern Juju's own logging.
const globalFlags = "debug logging-config= quiet show-log verbose"

func noFlags(run action) func(*gnuflag.FlagSet) action {
	return func(*gnuflag.FlagSet) action { return run }
}

// stringList is a flag that may be repeated, and whose values are joined by commas.
type stringList []string

func (l *stringList) String() string { return strings.Join(*l, ",") }

func (l *stringList) Set(value string) error {
	*l = append(*l, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
	return nil
}

func listFlag(flags *gnuflag.FlagSet, names ...string) *stringList {
	list := &stringList{}
	for _, name := range names {
		flags.Var(list, name, "")
	}
	return list
}

// declare adds flags whose values nothing reads, and gives their names.
func declare(flags *gnuflag.FlagSet, list string) []string {
	var names []string
	for flag := range strings.FieldsSeq(list) {
		name, takesValue := strings.CutSuffix(flag, "=")
		if takesValue {
			flags.String(name, "", "")
		} else {
			flags.Bool(name, false, "")
		}
		names = append(names, name)
	}
	return names
}

func dashed(flag string) string {
	if len(flag) == 1 {
		return "-" + flag
	}
	return "--" + flag
}

func unknownCommand(name string) error {
	return usagef(`juju: %q is not a juju command. See "juju --help"`, name)
}

func (c command) synopsis() string {
	flag := map[scope]string{modelScope: " [-m <model>]", controllerScope: " [-c <controller>]"}[c.scope]
	return strings.TrimSpace("juju " + c.names[0] + flag + " " + c.usage)
}

// run runs the command under one of its names.
func (c command) run(ctx context.Context, env Env, name string, args []string) error {
	s := &session{env: env}
	defer s.close()
	flags := gnuflag.NewFlagSetWithFlagKnownAs(name, gnuflag.ContinueOnError, "option")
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
	declare(flags, globalFlags+" "+c.ignored)
	unsimulated := declare(flags, c.unsimulated)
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
	// A command that needs the controller says for itself that there is none.
	controller, _ := s.controller()
	if s.release, err = parseRelease(s.store.clientVersion(controller)); err != nil {
		return err
	}
	if !s.release.has(name) {
		return unknownCommand(name)
	}
	if err := c.checkFlags(flags, s.release, unsimulated); err != nil {
		return err
	}
	return run(ctx, s, args)
}

// checkFlags refuses a flag that the release lacks, and failing that one that the sandbox does.
func (c command) checkFlags(flags *gnuflag.FlagSet, r release, unsimulated []string) error {
	var given []string
	flags.Visit(func(flag *gnuflag.Flag) { given = append(given, flag.Name) })
	for _, name := range given {
		if !r.has(c.names[0] + " " + name) {
			return usagef("option provided but not defined: %s", dashed(name))
		}
	}
	for _, name := range given {
		if slices.Contains(unsimulated, name) {
			return notSimulated(dashed(name))
		}
	}
	return nil
}
