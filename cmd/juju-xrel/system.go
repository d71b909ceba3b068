package main

import (
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clock"
)

// system is all that a command can touch, so that a test can stand in for it.
type system struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// interactive says that standard input is a terminal.
	interactive bool
	// The widths of the terminals on standard output and standard error; zero for none.
	outWidth, errWidth int
	// outHeight is for a standard output that cannot be asked for its size.
	outHeight int

	dir     string // for relative paths; empty for the process's own
	getenv  func(string) string
	environ []string // as from os.Environ
	clock   clock.Clock
	// network has only the dialler, resolver and roots set, or none for the machine's own.
	network clients.Config
}

func hostSystem() system {
	return system{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
		interactive: term.IsTerminal(int(os.Stdin.Fd())),
		outWidth:    terminalWidth(os.Stdout), errWidth: terminalWidth(os.Stderr),
		getenv: os.Getenv, environ: os.Environ(),
		clock: clock.Wall{},
	}
}

func terminalWidth(f *os.File) int {
	if !term.IsTerminal(int(f.Fd())) || !enableEscapes(f) {
		return 0
	}
	// A serial line or a bare pty reports no size.
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func (s system) path(name string) string {
	if s.dir == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

// outSize asks the terminal each time, since its window may have been resized. The height is zero if it is not known.
func (s system) outSize() (width, height int) {
	if file, isFile := s.stdout.(*os.File); isFile && s.outWidth > 0 {
		if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width, height
		}
	}
	return s.outWidth, s.outHeight
}
