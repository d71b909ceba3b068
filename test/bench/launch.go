package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// launchCommand makes this program a launcher. Linux starts a child's peak
// memory at its parent's, and this process holds the controllers, so the
// program is started from a fresh and small one.
const launchCommand = "launch"

// usage is what the operating system says of one run.
type usage struct {
	Wall, CPU time.Duration
	Ended     time.Time
	// Lines counts the lines of output.
	Lines int
	// PeakBytes is zero where it cannot be told.
	PeakBytes int64
}

// launch runs a command, and prints its usage in place of its output.
func launch(command []string) error {
	cmd := exec.Command(command[0], command[1:]...)
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w:\n%s", err, output.String())
	}
	process, ended := cmd.ProcessState, time.Now()
	return json.NewEncoder(os.Stdout).Encode(usage{
		Wall:      ended.Sub(start),
		CPU:       process.UserTime() + process.SystemTime(),
		Ended:     ended,
		Lines:     strings.Count(output.String(), "\n"),
		PeakBytes: peakBytes(process),
	})
}

// runLaunched runs a command through a launcher, with no environment but env.
func runLaunched(dir string, env, command []string) (u usage, err error) {
	self, err := os.Executable()
	if err != nil {
		return u, err
	}
	cmd := exec.Command(self, append([]string{launchCommand}, command...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, os.Stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &u)
	}
	return u, err
}
