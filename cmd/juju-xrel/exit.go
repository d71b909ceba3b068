package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"juju-xrel/internal/prose"
)

// exitCode is a promise to scripts.
type exitCode int

const (
	exitOK          exitCode = 0
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitRefused     exitCode = 3
	exitPending     exitCode = 4
	exitUnconfirmed exitCode = 5
	exitInterrupted exitCode = 130
)

// exitError ends a command with a code. Without a cause, the output has said it all.
type exitError struct {
	code  exitCode
	cause error
}

func (e exitError) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e exitError) Unwrap() error { return e.cause }

func exit(code exitCode) error { return exitError{code: code} }

// exitFor is nil if there is no cause, and so are failed and badInput.
func exitFor(code exitCode, cause error) error {
	if cause == nil {
		return nil
	}
	return exitError{code, cause}
}

func failed(cause error) error { return exitFor(exitFailed, cause) }

// badInput is for a mistake in what the arguments refer to, which help would not mend.
func badInput(cause error) error { return exitFor(exitUsage, cause) }

// conclude reports an error and gives its code. One that has no code is a
// mistake in the command line, whether cobra found it or a command did.
func conclude(ctx context.Context, stderr io.Writer, command string, err error) exitCode {
	coded, hasCode := errors.AsType[exitError](err)
	switch {
	case err == nil:
		return exitOK
	case coded.code == exitInterrupted:
		return exitInterrupted
	// Once changes are being sent, an interruption is part of the outcome and never this error.
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "Interrupted. Nothing was changed.")
		return exitInterrupted
	}
	printError(stderr, err)
	switch {
	case ctx.Err() != nil && err.Error() != "":
		return exitInterrupted
	case !hasCode:
		fmt.Fprintf(stderr, "See '%s --help'.\n", command)
		return exitUsage
	}
	return coded.code
}

func printError(stderr io.Writer, err error) {
	lead := "ERROR "
	for line := range strings.FieldsFuncSeq(err.Error(), func(r rune) bool { return r == '\n' }) {
		fmt.Fprintln(stderr, lead+prose.Printable(strings.ReplaceAll(line, "\t", "  ")))
		lead = "      "
	}
}
