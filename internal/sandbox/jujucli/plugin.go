package jujucli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// runPlugin runs juju-NAME from PATH. As in Juju, -m and -c set a variable and
// stay among the arguments, and are noticed only with the value in its own word.
func runPlugin(ctx context.Context, env Env, name string, args []string) error {
	environ := pluginEnviron(env)
	variables := map[string]string{"-m": "JUJU_MODEL", "--model": "JUJU_MODEL", "-c": "JUJU_CONTROLLER", "--controller": "JUJU_CONTROLLER"}
	for i := 0; i < len(args); i++ {
		variable, ok := variables[args[i]]
		if !ok {
			continue
		}
		if i++; i == len(args) {
			return fmt.Errorf("option needs an argument: %s", args[i-1])
		}
		environ = append(environ, variable+"="+args[i])
	}
	path := findPlugin(env.Getenv("PATH"), name)
	if path == "" {
		return unknownCommand(name)
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = environ, env.Stdin, env.Stdout, env.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	run := env.RunPlugin
	if run == nil {
		run = (*exec.Cmd).Run
	}
	err := run(cmd)
	if cmd.ProcessState == nil {
		return err
	}
	switch code := cmd.ProcessState.ExitCode(); {
	case code == 0:
		return nil
	case code > 0:
		return exitStatus(code)
	}
	return errors.New(cmd.ProcessState.String())
}

func findPlugin(path, name string) string {
	if strings.ContainsAny(name, `/\`) {
		return ""
	}
	for _, dir := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(dir, "juju-"+name)); err == nil && filepath.IsAbs(found) {
			return found
		}
	}
	return ""
}

func pluginEnviron(env Env) []string {
	if env.Environ != nil {
		return slices.Clone(env.Environ)
	}
	var environ []string
	for _, name := range []string{
		"PATH", "HOME", "XREL_SANDBOX", "JUJU_DATA", "JUJU_MODEL", "JUJU_CONTROLLER", "JUJU_CLIENT_ID", "JUJU_CLIENT_SECRET",
		"https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY", "SSL_CERT_FILE", "NO_COLOR",
	} {
		if value := env.Getenv(name); value != "" {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}
