package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// outside are the variables that could lead from the sandbox to the user's own
// controllers, or around its proxy. Every JUJU_ variable is dropped as well.
var outside = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "ENV", "BASH_ENV"}

// enter makes this process's environment the sandbox's, so that a command is
// looked up on the same PATH that it will see.
func enter(dir string, sandboxEnv []string) error {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return fmt.Errorf("cannot find this program's own file: %w", err)
	}
	bin := filepath.Join(dir, "bin")
	if err := installStandIn(self, bin); err != nil {
		return fmt.Errorf("cannot install the stand-in juju: %w", err)
	}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if upper := strings.ToUpper(name); strings.HasPrefix(upper, "JUJU_") || slices.Contains(outside, upper) {
			os.Unsetenv(name)
		}
	}
	path := append([]string{bin, filepath.Dir(self)}, filepath.SplitList(os.Getenv("PATH"))...)
	for _, pair := range append(sandboxEnv, "PATH="+strings.Join(path, string(os.PathListSeparator))) {
		name, value, _ := strings.Cut(pair, "=")
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("cannot set %s: %w", name, err)
		}
	}
	return nil
}

func installStandIn(self, bin string) error {
	if err := os.Mkdir(bin, 0o700); err != nil {
		return err
	}
	if runtime.GOOS != "windows" {
		return os.Symlink(self, filepath.Join(bin, "juju"))
	}
	// Windows lets only some users make symbolic links.
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(bin, "juju.exe"), program, 0o700)
}
