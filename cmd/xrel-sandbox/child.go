package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

func catchSignals() <-chan os.Signal {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	return signals
}

// supervise runs cmd to its end and passes signals on to it.
func supervise(cmd *exec.Cmd, signals <-chan os.Signal) error {
	early := len(signals)
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return err
		case sig := <-signals:
			// The terminal has told the child too, unless the child is younger than
			// the signal, and a program may take a second interrupt as "stop at once".
			typed := (sig == os.Interrupt || sig == syscall.SIGQUIT) && inForeground()
			if !typed || early > 0 {
				_ = cmd.Process.Signal(sig) // It may have just ended.
			}
			early--
		}
	}
}

// exitCode reports how cmd ended, as a shell would. err is from running it.
func exitCode(cmd *exec.Cmd, err error) (int, error) {
	if state := cmd.ProcessState; state != nil {
		if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return 128 + int(status.Signal()), nil
		}
		return state.ExitCode(), nil
	}
	code := exitCannotRun
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		code = exitNotFound
	}
	return code, fmt.Errorf("cannot run the command: %w", err)
}
