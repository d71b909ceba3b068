//go:build !windows

package main

import "os"

// enableEscapes reports whether a terminal takes ANSI escapes, as all do here.
func enableEscapes(*os.File) bool { return true }
